//! An Auction Pitch bot. Edit `bid` and `play`; protocol.rs lists what they know.
//!
//! Standard output belongs to the protocol. Debug with `eprintln!("{state:?}")`, which the
//! transcript keeps, or call `remark`, which the replay shows beside your move.

mod protocol;

use protocol::{remark, Card, State, JACK, PASS, SUITS};
use std::cmp::Reverse;

/// Choose one of the legal bids, which come in rising order.
fn bid(state: &State, options: &[u8]) -> u8 {
    let suit = best_suit(&state.hand);
    let worth = (strength(&state.hand, suit) - 1) / 2;
    remark(&format!("best suit {suit}, worth {worth}"));
    let affordable = options.iter().find(|&&bid| bid != PASS && bid <= worth);
    // The first option is PASS, or the lowest bid for a dealer who may not pass.
    *affordable.unwrap_or(&options[0])
}

/// Lead our best card. Otherwise win as cheaply as we can, or throw our worst.
fn play(state: &State, options: &[Card]) -> Card {
    // The first lead makes trump.
    let trump = state.trump.unwrap_or_else(|| best_suit(&state.hand));
    let led = state.trick.first().map_or(trump, |lead| lead.card.suit);
    let power = |card: &Card| power(*card, trump, led);
    let cards = || options.iter().copied();
    let choice = match state.trick.iter().map(|played| power(&played.card)).max() {
        None => cards().min_by_key(|card| Reverse(power(card))),
        Some(to_beat) => cards()
            .filter(|card| power(card) > to_beat)
            .min_by_key(power)
            .or_else(|| cards().min_by_key(power)),
    };
    choice.expect("there is always a legal card")
}

/// One for each card of the suit, or two for a jack or better.
fn strength(hand: &[Card], suit: char) -> u8 {
    hand.iter()
        .filter(|card| card.suit == suit)
        .map(|card| if card.rank >= JACK { 2 } else { 1 })
        .sum()
}

fn best_suit(hand: &[Card]) -> char {
    SUITS
        .into_iter()
        .min_by_key(|&suit| Reverse(strength(hand, suit)))
        .expect("there are four suits")
}

/// The card with the most power takes the trick.
fn power(card: Card, trump: char, led: char) -> u8 {
    if card.suit == trump {
        200 + card.rank
    } else if card.suit == led {
        100 + card.rank
    } else {
        card.rank
    }
}

fn main() -> std::io::Result<()> {
    protocol::run(bid, play)
}
