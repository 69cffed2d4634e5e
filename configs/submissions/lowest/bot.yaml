command: sh bot.sh
