# Both run in this folder. The build is a line for sh; the command has no *, && or $VARIABLE.
build: go build -buildvcs=false -o bot .
command: ./bot
