# shellcheck shell=bash
# Sourced by the benchmarks that set clbench against a peer.

# Prints the wall time of a command in seconds, and sends its output to $scratch/log.
seconds_of() {
  local TIMEFORMAT=%R
  { time "$@" >"${scratch:?}/log" 2>&1; } 2>&1 || {
    tail "$scratch/log" >&2
    return 1
  }
}

median() {
  printf '%s\n' "$@" | sort -n | sed -n "$((($# + 1) / 2))p"
}

# side_by_side TITLE ROUNDS PEER OURS: runs two functions in turn, and prints their median times.
side_by_side() {
  local theirs=() ours=() round
  for ((round = 0; round < $2; ++round)); do
    theirs+=("$(seconds_of "$3")")
    ours+=("$(seconds_of "$4")")
  done
  awk -v title="$1" -v theirs="$(median "${theirs[@]}")" -v ours="$(median "${ours[@]}")" \
    -v names="$3 %.2f s, $4 %.2f s" \
    'BEGIN { printf "%s: " names ", %.2f times\n", title, theirs, ours, ours / theirs }'
}
