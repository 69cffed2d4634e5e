import java.util.List;

/** A card, written as a rank and a suit: TH is the ten of hearts. */
final class Card {
    static final String RANKS = "23456789TJQKA";
    static final List<Character> SUITS = List.of('C', 'D', 'H', 'S');
    static final int JACK = 11;

    final int rank; // 2 to 14, ace high
    final char suit;

    Card(String word) {
        rank = RANKS.indexOf(word.charAt(0)) + 2;
        suit = word.charAt(1);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Card && ((Card) other).rank == rank && ((Card) other).suit == suit;
    }

    @Override
    public int hashCode() {
        return 31 * suit + rank;
    }

    @Override
    public String toString() {
        return "" + RANKS.charAt(rank - 2) + suit;
    }
}
