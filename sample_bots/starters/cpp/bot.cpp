// An Auction Pitch bot. Edit bid and play; protocol.hpp lists what they know.
//
// Standard output belongs to the protocol. Debug with std::cerr, which the transcript keeps, or
// call remark, which the replay shows beside your move.

#include <algorithm>
#include <iostream>

#include "protocol.hpp"

static int strength(const std::vector<Card>& hand, char suit);
static char best_suit(const std::vector<Card>& hand);
static int power(Card card, char trump, char led);

// Choose one of the legal bids, which come in rising order.
int bid(const State& state, const std::vector<int>& options) {
    char suit = best_suit(state.hand);
    int worth = (strength(state.hand, suit) - 1) / 2;
    remark(std::string("best suit ") + suit + ", worth " + std::to_string(worth));
    for (int option : options) {
        if (option != PASS && option <= worth) return option;
    }
    return options.front();  // PASS, or the lowest bid for a dealer who may not pass
}

// Lead our best card. Otherwise win as cheaply as we can, or throw our worst.
Card play(const State& state, const std::vector<Card>& options) {
    char trump = state.trump.value_or(best_suit(state.hand));  // the first lead makes trump
    char led = state.trick.empty() ? trump : state.trick.front().card.suit;
    auto weaker = [&](Card a, Card b) { return power(a, trump, led) < power(b, trump, led); };
    if (state.trick.empty()) return *std::max_element(options.begin(), options.end(), weaker);

    Card to_beat = state.trick.front().card;
    for (const Play& played : state.trick) to_beat = std::max(to_beat, played.card, weaker);
    std::vector<Card> winners;
    for (Card card : options) {
        if (weaker(to_beat, card)) winners.push_back(card);
    }
    const std::vector<Card>& choices = winners.empty() ? options : winners;
    return *std::min_element(choices.begin(), choices.end(), weaker);
}

// One for each card of the suit, or two for a jack or better.
static int strength(const std::vector<Card>& hand, char suit) {
    int total = 0;
    for (Card card : hand) {
        if (card.suit == suit) total += card.rank >= JACK ? 2 : 1;
    }
    return total;
}

static char best_suit(const std::vector<Card>& hand) {
    return *std::max_element(SUITS.begin(), SUITS.end(),
                             [&](char a, char b) { return strength(hand, a) < strength(hand, b); });
}

// The card with the most power takes the trick.
static int power(Card card, char trump, char led) {
    if (card.suit == trump) return 200 + card.rank;
    if (card.suit == led) return 100 + card.rank;
    return card.rank;
}
