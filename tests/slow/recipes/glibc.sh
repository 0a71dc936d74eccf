# The C library and its loader, with the tests of every TLS model, ifuncs, versions, RELR, auditing
# and filters. The build reads the linker's map, and edits the script that --verbose prints.
PACKAGES=(bison gawk g++ python3)
PRODUCTS=(libc.so elf/ld.so math/libm.so elf/tst-tls1-static)
# The loader is tested on a malformed note, on pages of 256 bytes and on a read-only .dynamic.
ODD_OUTPUTS='tst-(big-note-lib|p_alignmod3|ro-dynamic-mod)\.so'
directories=(csu dlfcn elf)

configure() {
  echo 'CFLAGS-libc-tls.c = -O2' >configparms # With less, it calls a function that does not exist.
  "$SOURCE/configure" --prefix=/usr --without-selinux CFLAGS=-O1 CXXFLAGS=-O1 MAKEINFO=: \
    --disable-{werror,mathvec,crypt,nscd,build-nscd,timezone-tools}
}

build() { make -s; }

# make_in DIRECTORY TARGET...: leaves out the tests that need glibc installed in a container.
make_in() { make -sk -C "$SOURCE/$1" objdir="$PWD" tests-container= "${@:2}"; }

# These two expect the PLT in the order of GNU ld's hash table, which no ABI asks for. Each failure
# prints the bindings that were seen, and then those that were expected.
differs_only_in_order() {
  local lists
  [[ $1 == elf/tst-audit25[ab] ]] && lists=$(grep '^ *"la_symbind' "$1.out") || return
  bindings() { sed -n "$1~2p" <<<"$lists" | grep -o 'tst_[^\]*' | sort; }
  [[ $(bindings 1) == "$(bindings 2)" ]] &&
    ! grep error: "$1.out" | grep -qvE 'string comparison failed|test failures'
}

check() {
  local directory name outcome
  find "${directories[@]}" \( -name '*.out' -o -name '*.test-result' \) -delete
  if (($#)); then
    for name; do make_in "${name%%/*}" "$PWD/$name.out" || true; done
  else
    # A test that fails leaves make content; one that cannot be built does not.
    for directory in "${directories[@]}"; do make_in "$directory" tests; done
  fi
  find "${directories[@]}" -name '*.test-result' -exec head -qn1 {} + | while read -r outcome name; do
    case $outcome in
    PASS: | XPASS:) verdict PASS "$name" ;;
    UNSUPPORTED:) verdict SKIP "$name" ;;
    *) if differs_only_in_order "$name"; then verdict SKIP "$name"; else verdict FAIL "$name"; fi ;;
    esac
  done
}
