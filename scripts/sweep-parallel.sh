#!/usr/bin/env bash
# Runs a sweep in shards under GNU parallel, and merges them.
#
#   scripts/sweep-parallel.sh SHARDS OUT.gtab PATTERN... --max N
#
# The shards are kept in OUT.gtab.shards. A shard that dies is tried again, and running the same
# command again skips all that is done. Options for parallel go in $PARALLEL: with
# PARALLEL='--sshloginfile hosts --workdir .' the shards run on hosts that share this folder.
set -euo pipefail

if (($# < 3)); then
    echo "usage: $0 SHARDS OUT.gtab PATTERN... --max N" >&2
    exit 2
fi
shards=$1 out=$2
shift 2
gametab=${GAMETAB:-gametab}

seq "$shards" | parallel --retries 3 --quote \
    "$gametab" sweep "$@" --shard "{}/$shards" --dir "$out.shards" --threads 1 --quiet >/dev/null
"$gametab" merge "$out.shards"/*.gtab -o "$out"
