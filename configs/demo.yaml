# Three bots, needing only Python and sh. Play it with: arbiter run configs/demo.yaml
name: Demo
format: round-robin  # the default
players: 3
games: 300           # for each bot: 100 boards, each played once from every seat
seed: the demo       # so every run deals the same cards and ends in the same standings

bots:
  - greedy           # built in
  - random
  - name: shell-starter
    dir: ../sample_bots/starters/shell  # relative to this file; its bot.yaml gives the command
