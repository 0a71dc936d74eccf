# ARM and Thumb code call and jump through the PLT, however far its slots are. For a processor
# without ARM, the PLT is Thumb.
shared_library libnext.c <<<'int next(int a, int b) { return a + b; }'
for set in arm thumb; do
  compile $set.c -O2 -m$set <<<"int next(int, int); int $set(int n) { return next(next(n, 1), 2); }"
done
compile main.c <<<'int arm(int), thumb(int); int main(void) { return arm(thumb(0)) != 6; }'
for binding in lazy now; do
  link main main.o arm.o thumb.o libnext.so -Wl,-z,$binding,--section-start=.got.plt=0x23456780
  run ./main
done
expect '<next@plt>:' objdump -d main
expect "^0*$(printf %x "$(section_address main .plt)") t [$]a$" nm --special-syms main

compile small.s -march=armv6-m -mfloat-abi=soft <<'END'
  .syntax unified
  .thumb
  .globl twice
  .thumb_func
twice: push {r4, lr}; movs r1, 3; bl next; movs r1, 4; bl next; pop {r4, pc}
END
link_raw libsmall.so -shared small.o libnext.so
expect "^0*$(printf %x "$(section_address libsmall.so .plt)") t [$]t$" nm --special-syms libsmall.so
compile user.c <<<'int twice(int); int main(void) { return twice(1) != 8; }'
link user user.o libsmall.so libnext.so
run ./user
