# A contest among strangers' programs. It needs Linux and bubblewrap.
# Entrants rehearse with: arbiter check mybot --match contest.yaml
# There is no `seed`: a bot that knew it would know every card.
name: Open contest
format: swiss        # each round, bots of near rating meet
rounds: 3
players: 2
games: 40            # for each bot, in each round
clock: {move: 200ms, bank: 2s, start: 20s, build: 2min}
sandbox: true        # no network, and no sight of this file, the run or a rival's folder
limits: {memory: 512MiB, processes: 64, cores: 1}
compress: true

bots:
  - each: submissions/*           # a bot a folder; --skip-broken drops those that fail to start
  - {name: house, builtin: greedy}
  - random
