# Words for the cases about link-time optimisation.

# bitcode NAME.{c,cc} [FLAG...] <<SOURCE: makes NAME.o with clang, for full LTO unless a flag says
# otherwise.
bitcode() {
  cat >"$1"
  ccache clang-22 -c -O1 -fPIC -flto "$@" -o "${1%.*}.o"
}

# gcc_ir NAME.{c,cc} [FLAG...] <<SOURCE: makes NAME.o, a slim object of GCC's.
gcc_ir() { compile "$@" -O1 -fPIC -flto; }

# link_lld OUTPUT ARGUMENT...: through clang, which takes the linker for lld and names no plugin.
link_lld() {
  judge_link "$1" clang-22 -fuse-ld=lld --ld-path="$(named_lld)" \
    "${LINKER_FLAGS[@]/#/-Wl,}" -o "$@"
}

# for_each_compiler FUNCTION: calls it in a directory of its own, with `ir` as each of the first two
# words. gcc's driver links both, since the linker finds LLVM's plugin.
for_each_compiler() {
  local maker
  for maker in gcc_ir bitcode; do
    mkdir "$maker"
    cd "$maker" || return
    # shellcheck disable=SC2317 # The case calls it.
    ir() { "$maker" "$@"; }
    "$1"
    cd ..
  done
}
