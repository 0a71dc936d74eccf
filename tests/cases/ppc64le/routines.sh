# The routines that save and restore registers are supplied, near and far, unless an input has them.
compile main.c -Os <<'EOF'
int printf(const char *, ...);
volatile long one = 1;
volatile double half = 0.5;
#define KEEP(type, from) type a = from, b = from, c = from, d = from, e = from, f = from, g = from, h = from
#define SUM (a + b + c + d + e + f + g + h)
#define OWN __attribute__((noipa, section(".own")))
OWN long integers(int n) { KEEP(long, one); return n ? integers(n - 1) * one + SUM : 0; }
OWN double both(int n) {
  long p = one, q = one, r = one, s = one, t = one, u = one;
  KEEP(double, half);
  return n ? both(n - 1) * one + SUM + (p + one) * (q + one) * (r + one) * (s + one) * (t + one) * (u + one) : 0;
}
int main(void) { printf("%ld %g", integers(3), both(3)); }
EOF
for family in savegpr0 restgpr0 savegpr1 restgpr1 savefpr restfpr; do expect " U _${family}_" nm main.o; done
for kind in $(output_kinds); do
  link main "$kind" main.o
  expect_output '24 204' ./main
done
echo 'SECTIONS { .own . + 64M : { *(.own) } } INSERT AFTER .fini;' >far.ld
link main main.o -T far.ld
expect_output '24 204' ./main
link libmain.so -shared main.o
expect_no '_(save|rest)' readelf --dyn-syms libmain.so
link_raw joined.o -r main.o
expect ' U _savegpr0_' nm joined.o
link_raw joined.o -r main.o --save-restore-funcs
compile other.s <<<'bl _savegpr0_20; bl _restgpr1_26'
link_raw other-joined.o -r other.o --save-restore-funcs
expect_no ' U _(save|rest)' nm joined.o other-joined.o
link main joined.o other-joined.o -Wl,--no-save-restore-funcs
expect_output '24 204' ./main
refused link bad main.o -Wl,--no-save-restore-funcs
expect_message 'undefined.*_savegpr0_'

# Each entry point starts with its own register's slot.
expected=()
for number in {14..31}; do
  offset=$((8 * (number - 32)))
  expected+=("_savegpr0_$number std r$number,$offset(r1)" "_restgpr0_$number ld r$number,$offset(r1)"
    "_savegpr1_$number std r$number,$offset(r12)" "_restgpr1_$number ld r$number,$offset(r12)"
    "_savefpr_$number stfd f$number,$offset(r1)" "_restfpr_$number lfd f$number,$offset(r1)")
  ((number < 20)) || expected+=("_savevr_$number li r12,$((2 * offset))" "_restvr_$number li r12,$((2 * offset))")
done
printf 'bl %s\n' "${expected[@]%% *}" | compile all.s
link_raw all -e 0 all.o
expect_equal "$(objdump -d --no-show-raw-insn -j .sfpr all |
  awk '/>:$/ { name = substr($2, 2, length($2) - 3); getline; print name, $2, $3 }' | sort)" \
  "$(printf '%s\n' "${expected[@]}" | sort)"
expect_count 24 '\s(stvx|lvx) +v(2[0-9]|3[01]),r12,r0$' objdump -d all

compile own.s <<<'.globl _start, _savegpr0_14; _start: bl _savegpr0_14; _savegpr0_14: blr'
link_raw own own.o
expect_no sfpr readelf -S own
