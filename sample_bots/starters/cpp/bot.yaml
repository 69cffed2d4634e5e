# Both run in this folder. The build is a line for sh; the command has no *, && or $VARIABLE.
build: c++ -std=c++17 -O2 -Wall -o bot bot.cpp protocol.cpp
command: ./bot
