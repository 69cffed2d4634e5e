command: "{python} bot.py"
