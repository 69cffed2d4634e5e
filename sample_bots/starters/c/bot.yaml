# Both run in this folder. The build is a line for sh; the command has no *, && or $VARIABLE.
build: cc -std=c11 -O2 -Wall -o bot bot.c protocol.c
command: ./bot
