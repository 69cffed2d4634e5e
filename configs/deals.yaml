# Fixed cards, to see how bots handle chosen hands. Afterwards, `arbiter replay` the games.
name: Chosen hands
players: 2
rules: {preset: auction, max_hands: 2}  # a preset with one option changed
games: 6             # three boards, each played from both seats
deals: deals.txt     # what the file leaves open is dealt from the seed
seed: chosen hands
on_fault: stop       # end the run at the first fault

bots: [expert, greedy]
