# The checker accepts what GNU ld and lld make of a varied program, so its rules are not just
# skald's habits.
# needs: c++
compile library.cc -O1 -g -fPIC -ffunction-sections <<'END'
thread_local int zeroed, filled = 1;
int variable = 1, *pointers[] = {&variable, &variable};
inline int shared_copy() { return zeroed + filled; }
int (*volatile chosen)() = shared_copy;
[[gnu::constructor]] static void start() { variable++; }
void thrower() { throw chosen(); }
END
compile main.cc -O1 -g -fPIE <<'END'
extern thread_local int filled;
extern int variable, __start_items[];
[[gnu::used, gnu::section("items")]] static int item = 3;
void thrower();
int main() {
  try {
    thrower();
  } catch (int code) {
    return code + variable + filled + __start_items[0] != 7;
  }
  return 1;
}
END
echo 'V1 { *; };' >versions.map

peers=()
# lld refuses x32's instructions for thread-local variables.
[[ $TARGET == x32 ]] || peers+=(ld.lld-22)
if has gcc; then peers+=("${BINUTILS/\%s/ld.bfd}"); fi
# shellcheck disable=SC2034 # The link words read it. The suite's flags are skald's own.
LINKER_FLAGS=()
LINKER=$LINKER_DIRECTORY/ld
for peer in "${peers[@]}"; do
  rm "$LINKER"
  make_checked_linker "$LINKER" "$(command -v "$peer")" "$CHECKER" "$SCRATCH/complaints"
  # lld joins the inputs' sections of PowerPC's attributes, which makes them unreadable.
  words=()
  [[ $TARGET/$peer != ppc32/ld.lld* ]] || words=(waiving attributes)
  # It also gives s390x's .hash words of 4 bytes, which glibc's loader would misread.
  [[ $TARGET/$peer != s390x/ld.lld* ]] || words=(waiving sysv-hash)
  "${words[@]}" link_cxx library.so -shared library.o \
    -Wl,--version-script=versions.map,--hash-style=both,--gc-sections,-z,now
  "${words[@]}" link_cxx main -pie main.o library.so
  "${words[@]}" link_raw joined.o -r main.o library.o
  "${words[@]}" link_cxx fixed -no-pie joined.o
  expect_no skald readelf -p .comment main
done
