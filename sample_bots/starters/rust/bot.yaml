# Both run in this folder, without a shell: no *, && or $VARIABLE.
build: rustc --edition 2021 -O -o bot bot.rs
command: ./bot
