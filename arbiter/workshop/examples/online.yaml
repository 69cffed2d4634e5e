# A contest to which entrants hand in their own bots. It needs Linux and bubblewrap.
#   arbiter league new contest online.yaml
#   arbiter league invite contest --open --url http://127.0.0.1:8643/
#   arbiter serve contest
name: Open contest
clock: {move: 100ms, bank: 2s}
sandbox: true        # uploads are strangers' programs
compress: true
anchor: greedy
# deadline: 2027-02-05 23:59 Europe/Berlin
# roster: class.csv  # then `league invite`, without --open, makes a link for each person
# teams: team

uploads:             # for each entrant
  size: 50MiB
  per_day: 20
  storage: 1GiB
  practice_games: 2000

bots:                # they play from the start, so the first upload has opponents
  - greedy
  - random
