# shellcheck shell=bash
# Sets BENCH, unless the caller has: the checkout's own build, or else the one on PATH.
if [[ -z ${BENCH:-} ]]; then
  BENCH=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/bench
  [[ -x $BENCH ]] || BENCH=bench
fi
export BENCH

# Before bash 4.4, and so on macOS, an empty array counts as unset.
((BASH_VERSINFO[0] > 4)) || set +u
