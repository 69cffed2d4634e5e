# The command runs in this folder, without a shell: no *, && or $VARIABLE.
command: node bot.mjs
