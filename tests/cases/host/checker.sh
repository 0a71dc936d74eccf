# Each rule of the checker fires on a file that is damaged for it, and it survives random damage.
compile main.c -O1 -g -fPIC -Wa,--gsframe <<'END'
#include <stdio.h>
__thread long zeroed, filled = 1;
int variable = 1, *pointers[] = {&variable, &variable};
static int chosen(void) { return 0; }
static void *resolve(void) { return chosen; }
static int indirect(void) __attribute__((ifunc("resolve")));
int main(void) { return puts("") + indirect() + zeroed + filled; }
__asm__(".section .text.grouped, \"axG\", @progbits, grouped, comdat; grouped: ret; .previous");
__asm__(".section items, \"a\"; .long __start_items - .; .section .gcc_except_table, \"a\"; .byte 0");
__asm__(".section .note.stapsdt; .long 0, 0, 3; .section .stapsdt.base, \"a\"; .byte 0");
__asm__(".text; mov stdout(%rip), %rax");
END
echo 'V1 { *; };' >versions.map
flags=(-pie main.o '-Wl,-E,--hash-style=both,--version-script=versions.map,-z,shstk')
link program "${flags[@]}"
link packed "${flags[@]}" -Wl,--pack-dyn-relocs=android+relr
link_raw joined.o -r main.o
clang-22 --target=armv7a-linux-gnueabihf -c -x assembler -o arm.o - <<'END'
.globl _start
.type _start, %function
__acle_se_finish: _start: .fnstart; .save {r4, lr}; push {r4, lr}; nop; pop {r4, pc}; .fnend
.size _start, 12
.eabi_attribute Tag_CPU_arch, 10
end: nop
.section .debug_aranges
.long 36; .short 2; .long 0; .byte 4, 0; .long 0, _start, 12, end, 4, 0, 0
END
link_raw arm arm.o -Ttext=0
clang-22 --target=aarch64-linux-gnu -c -x assembler -o signed.o - <<<'.data; .balign 8
own: .quad own@AUTH(ia, 1), (own + 0x40000000)@AUTH(ia, 1)'
link_raw signed -shared signed.o -z pack-relative-relocs
clang-22 --target=powerpc64le-linux-gnu -c -x assembler -o power.o - <<<'bl imported; nop'
link_raw power -shared power.o

# complaints FILE...: the checker must find a fault, and must not crash.
complaints() { "$CHECKER" "$@" || (($? == 1)); }
"$TOP/tests/checker/damage"
said=$(complaints damaged/*)
for file in damaged/*; do
  rule=${file#*/} rule=${rule%.*}
  [[ $said == *"$file: $rule: "* ]] || fail "$rule does not fire on $file"
done
while read -r rule _; do
  [[ $said == *"damaged/$rule."* ]] || fail "no file is damaged for $rule"
done < <("$CHECKER" --rules)
expect scrambled complaints scrambled/*

# A bad output is noted however the linker is reached, and whatever names the output.
compile bad.s <<<'.type f, @function; f: ret; .size f, 100'
echo "-o 'by list'" >list
"$LINKER" -e0 bad.o
"$LINKER" -e0 bad.o --output=by-option
"$LINKER" -e0 bad.o -oby-letter
"$LINKER" -e0 bad.o @list
"${CC[@]}" -B"$LINKER_DIRECTORY" -nostdlib -shared bad.o -o by-driver
expect_count 5 '/(a\.out|by.(option|letter|list|driver)): symbol-value: ' cat "$SCRATCH/complaints"
: >"$SCRATCH/complaints"

"$CHECKER" --waive=entry damaged/entry.*
"$CHECKER" --waive=misspelt program 2>said && fail 'a misspelt rule was waived'
expect 'names no rule' cat said
