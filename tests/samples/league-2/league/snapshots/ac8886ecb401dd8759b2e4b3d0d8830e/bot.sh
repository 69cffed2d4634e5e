# three
while read -r word id kind options rest; do
  case $word in
    hello) [ ! -e /contest/flag ] || exit 1; echo ready ;;
    ask) [ -e /contest/go ] || sleep 0.05; echo "move $id ${options%%,*}" ;;
    quit) exit ;;
  esac
done
