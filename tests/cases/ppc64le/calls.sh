# Code with a TOC pointer and Power10 code without one call each other, in a module and across.
cat >unit.c <<'EOF'
#define NAMED(name) JOINED(name, SELF)
#define OTHERS(name) JOINED(name, OTHER)
#define JOINED(name, unit) PASTED(name, unit)
#define PASTED(name, unit) name##_##unit
int atoi(const char *), getpid(void), OTHERS(count)(int), OTHERS(chosen)(void);
static volatile int step = 1;
static int plain(void) { return step; }
static void *resolve(void) { return getpid() ? plain : 0; }
static int own(void) __attribute__((ifunc("resolve")));
int NAMED(chosen)(void) { return own(); }
// Each call is followed by a use of this file's data, which needs the TOC pointer back.
int NAMED(count)(int n) { return n ? OTHERS(count)(n - 1) + atoi("10") * step + OTHERS(chosen)() * step : 0; }
EOF
cc -c -O2 -fPIC unit.c -DSELF=a -DOTHER=b -o toc.o
cc -c -O2 -fPIC unit.c -DSELF=b -DOTHER=a -mcpu=power10 -o pcrel.o
cc -c -O2 -fPIC unit.c -DSELF=a -DOTHER=b -fno-plt -o toc-inline.o
cc -c -O2 -fPIC unit.c -DSELF=b -DOTHER=a -fno-plt -mcpu=power10 -o pcrel-inline.o
compile main.c <<<'int count_a(int), printf(const char *, ...); int main(void) { printf("%d", count_a(6)); }'
for units in 'toc.o pcrel.o' 'toc-inline.o pcrel-inline.o'; do
  read -ra units <<<"$units"
  for kind in -no-pie -pie -Wl,-z,now; do
    link main "$kind" main.o "${units[@]}"
    expect_output 66 ./main
  done
  # glibc would bind the library's calls to itself to local entry points, if it were not told.
  link libboth.so -shared "${units[@]}"
  link main main.o libboth.so
  expect_output 66 ./main
  LD_BIND_NOW=1 expect_output 66 ./main
  link libpcrel.so -shared "${units[1]}"
  link main main.o "${units[0]}" libpcrel.so
  expect_output 66 ./main
done
link libtoc.so -shared toc.o
expect 'PPC64_OPT.* 0x0$' readelf -d libtoc.so

link main main.o toc.o pcrel.o
expect '\spld\s+r12' objdump -d -j .glink main
for option in --no-power10-stubs --power10-stubs=no; do
  link main main.o toc.o pcrel.o "-Wl,$option"
  expect_no '\s(pld|pla)\s+r12' objdump -d main
  expect_output 66 ./main
done

# A caller without a TOC pointer that is not for Power10 gets stubs that any processor runs.
compile older.s <<'EOF'
.abiversion 2
.globl older; .type older, @function
older: .localentry older, 1
  mflr 0; std 0,16(1); stdu 1,-32(1)
  li 2,0; bl atoi@notoc
  li 2,0; bl doubled@notoc
  addi 1,1,32; ld 0,16(1); mtlr 0; blr
EOF
expect_count 2 REL24_P9NOTOC readelf -r older.o
compile main.c <<'EOF'
int older(const char *), printf(const char *, ...), factor = 2;
int doubled(int n) { return n * factor; }
int main(void) { printf("%d", older("21")); }
EOF
link main main.o older.o
RUNNER=("${RUNNER[@]/power10/power8}")
expect_output 42 ./main
