# Under a script, the members that only the compiled code turns out to need go where GNU ld puts them.
compile main.c -O2 -flto -fno-pic <<'END'
void early_b(void), early_c(void);
void _start(void) { early_b(), early_c(); asm("call late_a; call late_b; call late_c; call late_d"); }
END
for name in late_{a,b,c,d} early_{b,c} one two; do
  compile "$name.s" <<<".globl $name; $name: ret"
done
archive liba.a late_a.o
archive libb.a late_b.o early_b.o
archive libc.a late_c.o early_c.o
archive libd.a late_d.o
# In a group, libe.a gives its first member only in the second round.
compile early_e.s <<<'.globl early_e; early_e: ret'
compile late_e.s <<<'.globl late_e; late_e: ret'
compile early_f.s <<<'.globl early_f; early_f: call early_e'
archive libe.a early_e.o late_e.o
archive libf.a early_f.o
compile wants_e.c -flto -fno-pic <<<'__attribute__((used)) void wants_e(void) { asm("call late_e"); }'
# The second search goes back and forth between these two.
compile first_g.s <<<'.globl late_a; late_a: call last_h'
compile last_h.s <<<'.globl last_h; last_h: call last_g'
compile last_g.s <<<'.globl last_g; last_g: ret'
archive libg.a first_g.o last_g.o
archive libh.a last_h.o late_d.o
echo 'SECTIONS { .text 0x10000 : { *(.text*) } }' >board.ld
common=(-flto -nostdlib -static -e _start -T board.ld -L. '-Wl,--build-id=none')
order() { nm -n "$1" | awk '$2 == "T" { print $3 }' | paste -sd ' '; }
while read -ra inputs; do
  "${CC[@]}" -o theirs "${common[@]}" "${inputs[@]}"
  link ours "${common[@]}" "${inputs[@]}"
  expect_equal "$(order ours)" "$(order theirs)"
done <<'END'
main.o -la -lb -lc -ld
main.o -la one.o -lb -ld -lc two.o
one.o main.o -ld -la -lc -lb two.o
main.o -Wl,-( -lb -lc -la -Wl,-) -ld two.o
main.o -Wl,-( -le -la -lb -lf -lc -Wl,-) -ld two.o -u early_f wants_e.o
main.o -Wl,-( -lg -lh -Wl,-) -lb -lc
main.o -lb -lc one.o -la -ld
END

# A weak definition that was read first still wins.
compile late_a.s <<<'.globl late_a; late_a: ret; .weak choice; choice = 1'
compile one.s <<<'.weak choice; choice = 2'
rm liba.a
archive liba.a late_a.o
link ours "${common[@]}" main.o -la one.o -lb -lc -ld
expect_true "$(symbol_address ours choice) == 2"
# That holds among the late members too, though libb.a's goes before liba.a's.
compile late_b.s <<<'.globl late_b; late_b: ret; .weak choice; choice = 3'
archive libb.a late_b.o early_b.o
"${CC[@]}" -o theirs "${common[@]}" main.o -la -lb -lc -ld
link ours "${common[@]}" main.o -la -lb -lc -ld
expect_true "$(symbol_address theirs choice) == 1 && $(symbol_address ours choice) == 1"

# Of two archives that define a name, the next one on the line gives it, and not the first.
compile late_a.s <<<'.globl late_a, rival; late_a: ret; rival = 1'
archive librival.a late_a.o
"${CC[@]}" -o theirs "${common[@]}" -lrival main.o -la -lb -lc -ld
link ours "${common[@]}" -lrival main.o -la -lb -lc -ld
expect_no rival nm theirs ours
