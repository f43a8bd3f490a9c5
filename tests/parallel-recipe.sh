#!/usr/bin/env bash
# Runs scripts/sweep-parallel.sh, kills one shard, and compares the result with a sweep in one piece.
# GAMETAB names the binary.
set -euo pipefail

recipe=$(realpath "$(dirname "$0")/../scripts/sweep-parallel.sh")
GAMETAB=$(realpath "$GAMETAB")
export GAMETAB
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$recipe" 4 "$folder/merged table.gtab" '0.??4' --max 20000 &
until pkill -KILL -f -- "^$GAMETAB sweep .*--shard 2/4 --dir $folder/"; do
    kill -0 $! # Fails if the recipe ended before there was a shard to kill.
    sleep 0.01
done
wait $!

"$GAMETAB" sweep '0.??4' --max 20000 --dir whole >/dev/null
cmp "merged table.gtab" whole/*.gtab
echo "The merged table is the unsharded one."
