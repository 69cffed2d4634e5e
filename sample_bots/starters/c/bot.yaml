# Both run in this folder, without a shell: no *, && or $VARIABLE.
build: cc -std=c11 -O2 -Wall -o bot bot.c protocol.c
command: ./bot
