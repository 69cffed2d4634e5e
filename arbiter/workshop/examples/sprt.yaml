# Did a change help? Play it with: arbiter run sprt.yaml
# The sequential test stops as soon as the games settle it.
format: sprt
players: 2
games: 20000         # the most to play before it says `undecided`
sprt:
  elo0: 0            # the gain that counts as none
  elo1: 20           # the gain worth finding; half of it takes about four times the games
  alpha: 0.05        # the chance of a false `stronger`
  beta: 0.05         # the chance of a false `not_stronger`

bots:
  - {name: new, builtin: greedy}  # the challenger; for yours: {name: new, dir: mybot}
  - {name: old, builtin: random}
