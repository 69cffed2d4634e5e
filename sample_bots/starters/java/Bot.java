import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * An Auction Pitch bot. Edit bid and play; State.java lists what they know.
 *
 * <p>Standard output belongs to the protocol. Debug with System.err.println, which the transcript
 * keeps, or call Protocol.remark, which the replay shows beside your move.
 */
final class Bot {
    /** Choose one of the legal bids, which come in rising order. */
    int bid(State state, List<Integer> options) {
        char suit = bestSuit(state.hand);
        int worth = (strength(state.hand, suit) - 1) / 2;
        Protocol.remark("best suit " + suit + ", worth " + worth);
        for (int option : options) {
            if (option != State.PASS && option <= worth) {
                return option;
            }
        }
        return options.get(0); // PASS, or the lowest bid for a dealer who may not pass
    }

    /** Lead our best card. Otherwise win as cheaply as we can, or throw our worst. */
    Card play(State state, List<Card> options) {
        // The first lead makes trump.
        char trump = state.trump != null ? state.trump : bestSuit(state.hand);
        char led = state.trick.isEmpty() ? trump : state.trick.get(0).card.suit;
        Comparator<Card> byPower = Comparator.comparingInt(card -> power(card, trump, led));
        if (state.trick.isEmpty()) {
            return Collections.max(options, byPower);
        }
        Card toBeat = state.trick.stream().map(played -> played.card).max(byPower).orElseThrow();
        return options.stream()
                .filter(card -> byPower.compare(card, toBeat) > 0)
                .min(byPower)
                .orElse(Collections.min(options, byPower));
    }

    /** One for each card of the suit, or two for a jack or better. */
    private static int strength(List<Card> hand, char suit) {
        return hand.stream()
                .filter(card -> card.suit == suit)
                .mapToInt(card -> card.rank >= Card.JACK ? 2 : 1)
                .sum();
    }

    private static char bestSuit(List<Card> hand) {
        return Collections.max(Card.SUITS, Comparator.comparingInt(suit -> strength(hand, suit)));
    }

    /** The card with the most power takes the trick. */
    private static int power(Card card, char trump, char led) {
        if (card.suit == trump) {
            return 200 + card.rank;
        }
        return card.suit == led ? 100 + card.rank : card.rank;
    }
}
