"""`arbiter audit`: evidence of copied bots, and of bots that give their games to a friend."""
