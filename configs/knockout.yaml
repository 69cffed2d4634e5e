# A cup for partnerships. Each bot holds a side: two processes, which see only their own cards.
name: Partnership cup
format: knockout     # seeded in the order of the list; the better side of each table goes on
players: 4
rules: {preset: partnership, target: 11}
games: 10            # at each table, in each round
on_fault: autoplay   # after a fault the arbiter moves for the seat, with no penalty

x-expert: &expert    # keys that begin with x- are free, to hold YAML anchors
  builtin: expert
  clock: {move: 2s}

bots:
  - {<<: *expert, name: careful, env: {PITCH_EXPERT_SIMULATIONS: 40}}
  - {<<: *expert, name: hasty, env: {PITCH_EXPERT_SIMULATIONS: 10}}
  - greedy
  - random
