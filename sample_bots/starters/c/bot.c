/* An Auction Pitch bot. Edit bid and play; protocol.h lists what they know.
 *
 * Standard output belongs to the protocol. Debug with fprintf(stderr, ...), which the transcript
 * keeps, or call remark, which the replay shows beside your move.
 */

#include <stdio.h>

#include "protocol.h"

static int strength(const State *state, char suit);
static char best_suit(const State *state);
static int power(Card card, char trump, char led);

/* Choose one of the legal bids, which come in rising order. */
int bid(const State *state, const int options[], int count) {
    char suit = best_suit(state);
    int worth = (strength(state, suit) - 1) / 2;
    remark("best suit %c, worth %d", suit, worth);
    for (int i = 0; i < count; i++) {
        if (options[i] != PASS && options[i] <= worth) return options[i];
    }
    return options[0]; /* PASS, or the lowest bid for a dealer who may not pass */
}

/* Lead our best card. Otherwise win as cheaply as we can, or throw our worst. */
Card play(const State *state, const Card options[], int count) {
    char trump = state->trump ? state->trump : best_suit(state); /* the first lead makes trump */
    if (state->trick_size == 0) {
        Card best = options[0];
        for (int i = 1; i < count; i++) {
            if (power(options[i], trump, trump) > power(best, trump, trump)) best = options[i];
        }
        return best;
    }
    char led = state->trick[0].card.suit;
    int to_beat = 0;
    for (int i = 0; i < state->trick_size; i++) {
        int played = power(state->trick[i].card, trump, led);
        if (played > to_beat) to_beat = played;
    }
    int worst = 0, winner = -1;
    for (int i = 0; i < count; i++) {
        int ours = power(options[i], trump, led);
        if (ours < power(options[worst], trump, led)) worst = i;
        if (ours > to_beat && (winner < 0 || ours < power(options[winner], trump, led))) winner = i;
    }
    return options[winner >= 0 ? winner : worst];
}

/* One for each of our cards in the suit, or two for a jack or better. */
static int strength(const State *state, char suit) {
    int total = 0;
    for (int i = 0; i < state->hand_size; i++) {
        if (state->hand[i].suit == suit) total += state->hand[i].rank >= JACK ? 2 : 1;
    }
    return total;
}

static char best_suit(const State *state) {
    char best = SUITS[0];
    for (const char *suit = SUITS; *suit; suit++) {
        if (strength(state, *suit) > strength(state, best)) best = *suit;
    }
    return best;
}

/* The card with the most power takes the trick. */
static int power(Card card, char trump, char led) {
    if (card.suit == trump) return 200 + card.rank;
    if (card.suit == led) return 100 + card.rank;
    return card.rank;
}
