# shellcheck shell=bash
# Sets BENCH, unless the caller has: the checkout's own build, or else the one on PATH.
if [[ -z ${BENCH:-} ]]; then
  BENCH=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/../build/bench")
  [[ -x $BENCH ]] || BENCH=bench
fi
export BENCH
