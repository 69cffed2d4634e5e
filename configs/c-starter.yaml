# A compiled bot as the challenger of a gauntlet. It needs a C compiler.
name: The C starter
format: gauntlet     # the first bot holds one side of every game, and the others fill the rest
rules: hoyle
games: 200

bots:
  - name: c-starter
    # Without `dir`, both run in this file's folder. The build is a shell line, run once.
    build: cc -std=c11 -O2 -o c-starter ../sample_bots/starters/c/*.c
    command: ./c-starter
    clock: {move: 10ms, bank: 1s}  # time odds, for this bot alone
  - greedy
  - random
