# The command runs in this folder, without a shell: no *, && or $VARIABLE.
command: sh bot.sh
