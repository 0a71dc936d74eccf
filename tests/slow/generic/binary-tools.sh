# Every kind of output satisfies eu-elflint, and still runs when binutils, LLVM or elfutils rewrite it.
source "$TOP/tests/support/toolchains.sh"

compile part.cc -g -fPIC -ffunction-sections <<'END'
int variable = 2;
thread_local int per_thread = 3, zeroed;
const char *const names[] = {"one", "two"};
extern "C" int thrower(int x) { if (x) throw *names[x]; return per_thread + zeroed; }
END
cat >main.cc <<'END'
#include <stdio.h>
extern int variable;
extern thread_local int per_thread;
thread_local char own[100];
char large[1 << 20];
static int started = (own[3] = 1);
extern "C" int thrower(int);
int main() {
  try { thrower(1); } catch (char c) { fprintf(stdout, "%c%d\n", c, variable + per_thread + own[3]); }
  return !started + large[sizeof large - 1];
}
END
echo 'V1 { global: thrower; variable; per_thread; local: *; };' >versions

# check FILE: `main` must work with each rewritten form of the file in its place.
check() {
  local file=$1 tool
  expect_no . elf_complaints "$file"
  cp "$file" original
  for tool in strip 'strip -g' 'strip --strip-unneeded' objcopy 'objcopy -R .comment' \
    'objcopy --compress-debug-sections' 'objcopy --add-section .extra=versions' llvm-strip-22 \
    'llvm-objcopy-22 --strip-sections' eu-strip; do
    read -ra words <<<"$tool"
    cp original "$file"
    quietly "${words[@]}" "$file"
    expect_no . said
    [[ $tool == *--strip-sections ]] || expect_equal "$(mapping "$file")" "$(mapping original)"
    expect_output t6 ./main
  done
  cp original "$file"
}
mapping() { readelf -l "$1" | awk '$2 ~ /^0x/ { print $1, $3, $6 }'; }

link_cxx libpart.so -shared part.o -Wl,--version-script=versions
recompile main.cc -g -fno-pie
link_cxx main -no-pie main.o -L. -lpart
check libpart.so
check main
recompile main.cc -g -fPIE
for options in -pie -Wl,-z,now,--gc-sections,--icf=all,--hash-style=both -Wl,-z,noseparate-code,-z,norelro \
  -Wl,--emit-relocs -Wl,--compress-debug-sections=zlib; do
  link_cxx main main.o -L. -lpart $options
  check main
done
for options in $(output_kinds | grep static); do
  link_cxx main "$options" main.o part.o
  check main
done

link both.o -r main.o part.o
expect_no . elf_complaints both.o
strip -g both.o
link_cxx main both.o
expect_output t6 ./main
