# Both run in this folder. The build is a line for sh; the command has no *, && or $VARIABLE.
build: rustc --edition 2021 -O -o bot bot.rs
command: ./bot
