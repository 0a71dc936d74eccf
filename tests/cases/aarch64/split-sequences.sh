# An ADRP may lead to a load in another section, so all of a symbol's are relaxed or none.
compile parts.s <<'END'
  .globl joins_pair, other_register, whole
joins_pair: b 2f
  adrp x0, :got:plain
1: ldr x0, [x0, :got_lo12:plain]; ret
other_register: adrp x3, :gottprel:split; b 3f
whole: adrp x0, :gottprel:joined; ldr x0, [x0, :gottprel_lo12:joined]
4: mrs x1, tpidr_el0; add x0, x0, x1; ret
  .section .text.unlikely, "ax"
2: adrp x0, :got:plain; b 1b
3: ldr x0, [x3, :gottprel_lo12:split]; b 4b
END
compile main.c <<'END'
int plain = 1;
__thread int split, joined;
int *joins_pair(void), *other_register(void), *whole(void);
int main(void) { return joins_pair() != &plain || other_register() != &split || whole() != &joined; }
END
for kind in $(output_kinds); do
  link main "$kind" main.o parts.o -Wl,--emit-relocs
  run ./main
  expect_count 2 'TLSIE_.* split' kept_relocs main .text
  expect_count 2 'TLSLE_MOVW.* joined' kept_relocs main .text
done
