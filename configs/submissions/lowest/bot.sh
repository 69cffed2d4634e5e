# Takes the first option: it passes, and plays the first of its legal cards.
while read -r word id _ options _; do
  case $word in
    hello) echo ready ;;
    ask) echo "move $id ${options%%,*}" ;;
    quit) exit ;;
  esac
done
