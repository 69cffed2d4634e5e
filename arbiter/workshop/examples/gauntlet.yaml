# One challenger against a field. Play it with: arbiter run gauntlet.yaml
format: gauntlet
rules: cutthroat
games: 20            # for the challenger, which holds one side in every game

bots:
  - name: challenger # the first bot; put yours here, with `dir: mybot`
    builtin: expert
    env: {PITCH_EXPERT_SIMULATIONS: 20}  # a quick and weaker expert
  - greedy
  - random
