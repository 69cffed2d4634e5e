"""The built-in `master`: it searches as `expert` does, but in bulk, and with learned parts.

Every module works on thousands of hands at once, as NumPy arrays with one column for each hand.

1. `guesses` deals the hidden cards many times, and keeps each deal as often as the other seats
   would have bid and played as they did with it.
2. `auction` and `tricks` finish the hand after each option. Small networks (`nets`) choose for
   every seat, each from that seat's own cards and what has been played.
3. `scores` turns each result into a chance to win the game.

`player` takes the option with the best mean. `train` made the networks' weights, by self-play.
`arbiter.learn.vector_env` also plays its games with `auction`, `tricks` and `scores`.
"""

__all__: list[str] = []
