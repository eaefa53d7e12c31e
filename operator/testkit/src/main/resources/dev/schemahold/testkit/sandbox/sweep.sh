# Removes the directory $1 when this script's input closes. The input names the pids that write there, which get
# ten seconds to end first, or says "stopped" when all of them have.
trap '' HUP INT TERM
pids=
while read -r line; do
  if [ "$line" = stopped ]; then pids=; else pids="$pids $line"; fi
done
tenths=0
for pid in $pids; do
  while kill -0 "$pid" && [ $((tenths += 1)) -le 100 ]; do sleep 0.1; done
done
# It may be a mount point.
rm -rf -- "$1" || { umount -l "$1" && rmdir -- "$1"; }
