# The start of a command of the slower tier whose one argument is the build directory. It moves to
# the top of the checkout, and sets BUILD, and CACHE for what is fetched or built once.
# shellcheck disable=SC2034

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=$(realpath -m "${1:-$top/build}")
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/skald
cd "$top" || exit
# shellcheck source=checking.sh
source "$top/tests/support/checking.sh"

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

need_micromamba() {
  command -v micromamba >/dev/null || die "install micromamba, which fetches from conda-forge"
}

[[ -x $BUILD/ld.skald ]] || die "$BUILD/ld.skald does not exist: build it, or name another directory"

# expect_lines FILE PATTERN...: each extended regular expression must match a line of the file.
expect_lines() {
  local pattern
  for pattern in "${@:2}"; do
    grep -aqE -e "$pattern" "$1" || die "no line of $1 matches '$pattern'"
  done
}

# need_linked_by_skald FILE...: a build system may have found some other linker.
need_linked_by_skald() {
  local file
  for file; do
    [[ $(readelf -p .comment "$file") == *skald* ]] || die "skald did not link $file"
  done
}

# Sets CHECKED to a directory whose ld and ld.lld are skald with the checker behind it. At its end
# the command fails for any complaint that does not match the pattern EXPECTED_COMPLAINTS.
need_checked_linker() {
  CHECKED=$CACHE/checked/${0##*/}
  mkdir -p "$CHECKED"
  make_checked_linker "$CHECKED/ld" "$BUILD/ld.skald" "$BUILD/check-elf" "$CHECKED/complaints"
  ln -sf ld "$CHECKED/ld.lld"
  trap die_for_complaints EXIT
}

die_for_complaints() {
  local complaints
  complaints=$(grep -vE -e "${EXPECTED_COMPLAINTS:-^$}" "$CHECKED/complaints" || (($? == 1)))
  [[ ! $complaints ]] || die "outputs break the checker's rules:"$'\n'"$complaints"
}

# need_musl TARGET: builds musl for Hexagon or LoongArch once, links its libc.so with skald, and has
# the cases use it.
need_musl() {
  local sysroot=$CACHE/$1-sysroot builtins=libgcc.a
  local libraries=$sysroot/usr/lib
  [[ $1 != hexagon ]] || builtins=libclang_rt.builtins-hexagon.a
  export "${1^^}_SYSROOT=$sysroot"
  if [[ ! -d $sysroot ]]; then
    need_micromamba
    tests/support/musl-sysroot "$1" "$sysroot"
  fi
  "$BUILD/ld.skald" -o "$libraries/libc.so" -shared -e _dlstart --no-undefined --gc-sections \
    --exclude-libs=$builtins --dynamic-list="$libraries/libc.list" \
    --whole-archive "$libraries/libc-pic.a" --no-whole-archive "$libraries/$builtins"
  "$BUILD/check-elf" "$libraries/libc.so"
}

# Unpacks Debian 13's libraries and qemu for LoongArch once, and has the cases use them.
need_loongarch64_glibc() {
  export LOONGARCH64_GLIBC=$CACHE/loongarch64-glibc
  tests/support/loongarch64-glibc "$LOONGARCH64_GLIBC"
}

# run_cases_for TARGET: those of tests/slow/TARGET/, and the generic ones that apply.
run_cases_for() {
  local generic
  mapfile -t generic < <(tests/run-case --list | sed -n "s|^$1 generic/|tests/cases/generic/|p")
  tests/run-case -b "$BUILD" -t "$1" "tests/slow/$1"/*.sh "${generic[@]}"
}
