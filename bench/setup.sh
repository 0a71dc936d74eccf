# What bench/run and bench/demo share. Sets top (the checkout) and work (where workloads are kept).

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=${SKALD_BENCH_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/skald-bench}

# prepare WORKLOAD...: builds skald and those workloads, and sets workloads to their directories.
# Progress goes to standard error, which leaves standard output to the results.
prepare() {
  "$top/bench/make-workloads" "$work" "$@"
  CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S "$top" -B "$top/build" -DCMAKE_BUILD_TYPE=Release
  cmake --build "$top/build" --parallel "$(nproc)" --target ld.skald
  workloads=("${@/#/$work/}")
} >&2

# race OPTION...: races skald against the linkers that the options add, on the prepared workloads.
race() { "$top/bench/race" -l skald="${top@Q}/build/ld.skald" "$@" "${workloads[@]}"; }
