# one
while read -r word id kind options rest; do
  case $word in
    hello) :; echo ready ;;
    ask) :; echo "move $id ${options%%,*}" ;;
    quit) exit ;;
  esac
done
