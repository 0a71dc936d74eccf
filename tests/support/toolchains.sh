# Words for the cases in which some other program decides how to call the linker.

# expect_our_link FILE...: no other linker has made them, if skald is the one under test.
expect_our_link() {
  local file
  [[ $("$LINKER" --version) == *skald* ]] || return 0
  for file; do expect skald readelf -p .comment "$file"; done
}

# quietly COMMAND...: it must succeed. What it prints is shown only if it does not.
quietly() { "$@" >"$SCRATCH/log" 2>&1 || fail "status $? from: $*"$'\n'"$(tail -n 40 "$SCRATCH/log")"; }

# said: prints what the last `quietly` or `stopped` kept back.
said() { cat "$SCRATCH/log"; }

# stopped PROGRAM [ARGUMENT...]: it must fail.
stopped() { if run "$@" >"$SCRATCH/log" 2>&1; then fail "$* did not fail"; fi; }

# exported_names FILE: the functions and variables that it exports, with their versions, on one line.
exported_names() { nm -D --defined-only "$1" | awk '$2 != "A" { print $3 }' | sort | paste -sd ' '; }

# use_compiler gcc|clang-22: for `compile` and `link`.
# shellcheck disable=SC2034
use_compiler() {
  CC=("$1")
  if [[ $1 == gcc ]]; then CXX=(g++); else CXX=("$1" --driver-mode=g++); fi
}
