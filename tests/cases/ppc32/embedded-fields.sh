# The types that no compiler emits have the values of the ABI. GNU ld knows few of them.
compile before.s <<<'.data; .skip 0x10; .globl inner; inner: .long 0'
# relocated TYPE EXPRESSION WORD [OPTION...]: links that word with such a relocation on it.
relocated() {
  compile field.s <<<".globl _start; .weak missing; .balign 4; _start: .reloc ., R_PPC_ADDR32, $2; .long $3"
  # The assembler has no names for some.
  printf '%b' "\\x$(printf %02x "$1")" | overwrite field.o .rela.text 7
  link_raw field field.o before.o -Ttext=0x10000 -Tdata=0x1234fff0 --defsym=number=0x1234 "${@:4}"
}
# gives BYTES TYPE EXPRESSION [WORD]
gives() {
  relocated "$2" "$3" "${4:-0xffffffff}"
  expect_equal "$(section_bytes field .text)" "$1"
}
gives 12350004 27 inner+4          # PLT32
gives 12340004 28 inner+4          # PLTREL32
gives ffff0000 28 missing          # It is no call, so it does not become a nop.
gives 12340007 37 inner+4          # ADDR30
gives ffffedcd 101 number+1        # EMB_NADDR32 is A - S.
gives edcdffff 102 number+1        # EMB_NADDR16
gives 8000ffff 103 inner+0x8000    # EMB_NADDR16_LO
gives edcbffff 104 inner+0x8000    # EMB_NADDR16_HI
gives edccffff 105 inner+0x8000    # EMB_NADDR16_HA
gives 0014ffff 111 inner+4         # EMB_RELSEC16 is the offset in the section,
gives fff4ffff 112 inner+4         # and EMB_RELST_LO its start.
gives 1234ffff 113 inner+4         # EMB_RELST_HI
gives 1235ffff 114 inner+4         # EMB_RELST_HA
gives f1234fff 115 number+0x40010  # EMB_BIT_FLD, from bit 4 for 16 bits.
gives 00001234 115 number+0x20     # The whole word.
gives ffffffff 110 inner           # EMB_MRKREF only keeps the symbol's section.
relocated 110 inner 0 --gc-sections
expect ' inner$' nm field

refused relocated 102 inner 0
expect_message 'field\.o.*R_PPC_EMB_NADDR16 has no room'
for addend in 0x0d 0x110010 0x40000; do
  refused relocated 115 number+$addend 0
  expect_message 'field\.o.*R_PPC_EMB_BIT_FLD has no room for the value 4660'
done
compile askew.s <<<'.globl _start; _start: .reloc .+2, R_PPC_EMB_SDA21, inner; .long 0, 0'
refused link_raw askew askew.o before.o
expect_message 'askew\.o.*R_PPC_EMB_SDA21.*not on the instructions'

# The words that lead to a function reach a library's too.
shared_library library.c <<<'int answer(void) { return 42; }'
compile words.s <<'EOF'
.data
.globl absolute, relative
absolute: .reloc ., R_PPC_PLT32, answer; .long 0
relative: .reloc ., R_PPC_PLTREL32, answer; .long 0
EOF
compile main.c -fPIE <<'EOF'
#include <stdio.h>
typedef int function(void);
extern function *absolute;
extern int relative;
int main(void) { printf("%d %d", absolute(), ((function *)((char *)&relative + relative))()); }
EOF
for kind in -no-pie -pie; do
  link main $kind main.o words.o library.so
  expect_output '42 42' ./main
done
