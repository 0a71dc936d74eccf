# What the benchmark commands share. Sets top (the checkout) and work (where workloads are kept).

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=${SKALD_BENCH_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/skald-bench}

# install_peers: installs the other linkers, and sets mold to the path of that one.
install_peers() {
  local version=2.40.4
  mold=${MOLD:-$work/mold-$version/bin/mold}
  if [[ -z ${MOLD:-} && ! -x $mold ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "$0: install micromamba, or set MOLD to the path of mold $version"
      exit 1
    fi
    micromamba create -q -y -p "${mold%/bin/mold}" --override-channels -c conda-forge "mold=$version"
  fi
  "$top/third_party/install-packages" python3 binutils lld-22
} >&2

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
