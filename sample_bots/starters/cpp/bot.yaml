# Both run in this folder, without a shell: no *, && or $VARIABLE.
build: c++ -std=c++17 -O2 -Wall -o bot bot.cpp protocol.cpp
command: ./bot
