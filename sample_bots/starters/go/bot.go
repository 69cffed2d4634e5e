// An Auction Pitch bot. Edit bid and play; protocol.go lists what they know.
//
// Standard output belongs to the protocol. Debug with log.Println(state), which goes to standard
// error and is kept in the transcript, or call remark, which the replay shows beside your move.
package main

// bid chooses one of the legal bids, which come in rising order.
func bid(state *State, options []int) int {
	suit := bestSuit(state.Hand)
	worth := (strength(state.Hand, suit) - 1) / 2
	remark("best suit %c, worth %d", suit, worth)
	for _, option := range options {
		if option != Pass && option <= worth {
			return option
		}
	}
	return options[0] // Pass, or the lowest bid for a dealer who may not pass
}

// play leads our best card. Otherwise it wins as cheaply as it can, or throws our worst.
func play(state *State, options []Card) Card {
	trump := state.Trump
	if trump == 0 {
		trump = bestSuit(state.Hand) // the first lead makes trump
	}
	if len(state.Trick) == 0 {
		return maxBy(options, func(card Card) int { return power(card, trump, trump) })
	}
	led := state.Trick[0].Card.Suit
	toBeat := maxBy(state.Trick, func(played Play) int { return power(played.Card, trump, led) })
	winners := filter(options, func(card Card) bool {
		return power(card, trump, led) > power(toBeat.Card, trump, led)
	})
	if len(winners) > 0 {
		options = winners
	}
	return minBy(options, func(card Card) int { return power(card, trump, led) })
}

// strength counts one for each card of the suit, or two for a jack or better.
func strength(hand []Card, suit byte) int {
	total := 0
	for _, card := range hand {
		if card.Suit == suit && card.Rank >= Jack {
			total += 2
		} else if card.Suit == suit {
			total++
		}
	}
	return total
}

func bestSuit(hand []Card) byte {
	return maxBy([]byte(Suits), func(suit byte) int { return strength(hand, suit) })
}

// power is highest for the card that takes the trick.
func power(card Card, trump, led byte) int {
	switch card.Suit {
	case trump:
		return 200 + card.Rank
	case led:
		return 100 + card.Rank
	}
	return card.Rank
}

func maxBy[T any](items []T, key func(T) int) T {
	best := items[0]
	for _, item := range items {
		if key(item) > key(best) {
			best = item
		}
	}
	return best
}

func minBy[T any](items []T, key func(T) int) T {
	return maxBy(items, func(item T) int { return -key(item) })
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
