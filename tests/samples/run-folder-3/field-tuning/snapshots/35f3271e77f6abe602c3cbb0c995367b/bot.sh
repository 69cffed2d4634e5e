[ "$N" -gt "${CRASHES_ABOVE:-1000}" ] && exit 3
read -r built < built
while read -r word id kind options seed; do
  case $word in
    hello) echo ready ;;
    game)  luck=$((seed % 100))
           if [ "$id" = "$HELD_IN" ]; then
             touch "$GATE/held"
             until [ -e "$GATE/open" ]; do sleep 0.05; done
           fi ;;
    ask)   echo "info N=$N X=$X BUILT=$built"
           if [ "$kind" = bid ] && [ $luck -ge "${N:-50}" ]; then
             echo "move $id ${options##*,}"
           else
             echo "move $id ${options%%,*}"
           fi ;;
    quit)  exit ;;
  esac
done
