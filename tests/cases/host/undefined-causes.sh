# An undefined symbol comes with its likely cause.
compile uses.cc -g <<'EOF'
int from_c(int), resize(int), colour(int), kept(int), unheard_of(int);
extern "C" int from_cxx(int), in_secret(int), old_only(int), Capital(int), shy_function(int);
extern int limit;
struct Shape { int area(); virtual void draw(); };
extern "C" void _start() {
  from_c(from_cxx(resize(colour(kept(unheard_of(in_secret(old_only(Capital(limit)))))))));
  shy_function(Shape().area());
}
EOF
compile defines.cc -g <<'EOF'
extern "C" int from_c(int) { return 0; }
int from_cxx(int) { return 0; }
int resize(long) { return 0; }
int color(int) { return 0; }
static int kept(int) { return 0; }
int area() { return kept(0); }
extern "C" int capital(int) { return 0; }
extern "C" { static int shy_function(int) { return 0; } }
const int limit = 1;
const void *uses[] = {&limit, (void *)shy_function};
EOF
archive libdefines.a defines.o
echo 'V1 { old_only; local: *; };' >versions
shared_library libold.c -Wl,--version-script=versions <<'EOF'
int in_secret(int x) { return x; }
__attribute__((symver("old_only@V1"))) int old(int x) { return x; }
EOF
refused link_raw main -nostdlib uses.o libdefines.a libold.so
expect_message \
  'defines\.cc:1 \(libdefines\.a\(defines\.o\)\) defines from_c, with C linkage; declare it extern "C"' \
  'cc:2 .* defines from_cxx\(int\), with C\+\+ linkage' \
  'cc:3 .* defines resize\(long\), with another signature' \
  'cc:4 .* defines color\(int\), which is spelt nearly' 'cc:7 .* defines capital, which is spelt' \
  'cc:5 .* but as local' 'cc:8 .* but as local' 'cc:9 .* but as local' \
  'cc:6 .* defines area\(\), in another class' 'first virtual function' \
  'libold\.so defines it, but does not export it' 'libold\.so defines old_only@V1, which is another'
expect_count 1 'add the object or library' messages

# Some names tell their own cause.
compile kinds.s <<'END'
.globl _start
_start: .long _Z5twiceIiET_S0_, _ZN3BoxIiE3getEv, _ZN5Shape5countE, _ZTI5Shape, __real_f, main
  .long _ZN5ShapelsEi, _ZN5ShapessEi, _ZN5Shape4areaEv
END
refused link_raw main kinds.o
expect_count 2 'define the template where' messages
expect_count 1 'a static member' messages
expect_count 3 'add the object or library' messages
expect_message 'without -fno-rtti' 'pass --wrap' 'define main; or pass -c'
: >empty.o
refused link_raw main -nostdlib kinds.o empty.o
expect_message 'empty\.o is empty; rebuild it'
mkdir -p root/usr/lib && echo '!<arch>' | tee libcut.a >root/usr/lib/libdl.a
refused link_raw main -nostdlib kinds.o root/usr/lib/libdl.a libcut.a
expect_message 'libcut\.a is empty; rebuild it'

# Definitions that are there, but out of reach.
compile hidden.s <<<$'.globl _start\n.hidden old\n_start: .long old, old, old, old, dropped'
compile dropped.s <<<$'.section .dropped, "a"\n.globl dropped\ndropped: .byte 1'
link_raw libopen.so -shared libold.o --version-script=<(echo 'V1 { old; };')
echo 'SECTIONS { /DISCARD/ : { *(.dropped) } } INSERT AFTER .text' >drop.ld
refused link_raw main -nostdlib hidden.o dropped.o libopen.so -T drop.ld
expect_message 'libopen\.so defines it, but a hidden' 'and by 1 more' 'discards \.dropped of dropped\.o'

# Libraries on the search path: archives, shared ones and scripts. Junk and pipes do no harm.
mkdir libs
compile main.s <<<$'.globl _start\n_start: call in_archive; call in_shared; call in_script'
compile one.s <<<$'.globl in_archive\nin_archive: ret'
archive libs/libone.a one.o
shared_library libs/libtwo.c <<<'void in_shared(void) {}'
shared_library three.c -Wl,--hash-style=sysv <<<'void in_script(void) {}'
echo 'GROUP(three.so)' >libs/libthree.so
head -c 200 libs/libtwo.so >libs/libcut.so
head -c 70 libs/libone.a >libs/libcut.a
echo 'GROUP(' >libs/libjunk.so
mkfifo libs/libpipe.a
refused link_raw main -nostdlib -Llibs main.o
expect_message 'libs/libone\.a defines it; add -lone' 'add -ltwo' 'add -lthree'
expect_count 3 error messages
refused link_raw main -nostdlib -static -Llibs main.o
expect_count 1 'add -l' messages

# The same for what a shared library or an option wants.
shared_library libuser.c -nostdlib <<<'void in_archive(void); void _start(void) { in_archive(); }'
refused link_raw main -nostdlib -Llibs libuser.so
expect_message 'referenced by libuser\.so' 'add -lone'
refused link_raw main -nostdlib -Llibs one.o --require-defined=in_shared
expect_message 'add -ltwo'

compile root.c <<<'double cbrt(double); int main(int count) { return cbrt(count); }'
refused link main root.o
expect_message 'libm\.so defines it; add -lm$'
expect_no '/\.\./.* defines it' messages

# A sanitizer is named for its own functions, and not for those that it wraps.
shared_library libs/libasan.c <<<'void in_shared(void) {} void __asan_init(void) {}'
refused link_raw main -nostdlib -Llibs one.o --require-defined={in_shared,__asan_init}
expect_count 1 'add -lasan' messages
