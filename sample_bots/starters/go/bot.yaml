# Both run in this folder, without a shell: no *, && or $VARIABLE.
build: go build -buildvcs=false -o bot .
command: ./bot
