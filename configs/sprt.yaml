# Is greedy stronger than the Python starter? The sequential test stops once the games settle it.
name: greedy against the Python starter
format: sprt         # the first bot is the challenger
players: 2
sprt: {elo0: 0, elo1: 10, alpha: 0.01, beta: 0.05}

bots:
  - greedy
  - ../sample_bots/starters/python  # a bare folder with a bot.yaml
