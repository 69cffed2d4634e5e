# A season in which bots join late and hand in new versions. Found it, and play, with:
#   arbiter league new season league.yaml
#   arbiter league play season
name: Club league
format: adaptive     # a league always seats newcomers first, and then the bots that are in doubt
games: 100           # for each bot, at each `league play`
anchor: greedy       # its rating is 0, so that figures compare from week to week
sandbox: false       # must be stated; use true for strangers' programs
# sealed: season.seal  # from `arbiter seal season.seal`, so that the draw can be proved
# deadline: 2027-02-05 23:59 Europe/Berlin
# roster: class.csv    # id, name and alias of each person
# teams: team          # the heading of its column that names each team

bots:
  - greedy
  - random
  # - each: submissions/*   # looked at again by every `league play`

# For a final, write another match file with:
# bots: [{from: season, top: 8}]
