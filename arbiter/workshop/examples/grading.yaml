# Fair grades: every bot plays the same boards and seats against the house, and meets no classmate.
# See how small a difference it can show:  arbiter run grading.yaml --dry-run
# Fill your class list with the points:     arbiter grades RUN --column Bot --scale 0.15=0,0.30=10
name: Grading
format: benchmark
games: 200           # for each bot

field:               # the house bots, which are not ranked
  - greedy
  - random

bots:                # for a class: `- each: submissions/*`, with `sandbox: true` above
  - {name: alice, builtin: greedy}
  - {name: bob, builtin: random}
