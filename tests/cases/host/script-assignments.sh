# The finer points of DEFINED, PROVIDE, --wrap and a script's place on the command line.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<<'.data aw 8 8'
compile user.s <<<$'.data\n.quad x'
compile absolute.s <<<$'.globl x\nx = 0x4000'
compile member.s <<<$'.data\n.globl x, witness\nx: .long 1\nwitness: .long 2'
archive lib.a member.o
layout='SECTIONS { .data 0x1000 : { *(.data) } }'
while read -r assignments; do
  echo "$assignments $layout" >script.ld
  for input in absolute.o member.o lib.a a.o; do
    agrees_with_gnu_ld user.o "$input" -T script.ld
  done
done <<'EOF'
x = DEFINED(x) ? x : 0x400;
before = DEFINED(x); x = 5; after = DEFINED(x);
PROVIDE(x = 1); x += 2; x *= 3;
EOF
script_agrees a.o absolute.o <<<"old = x; x += 1; new = x; $layout"
script_agrees a.o <<<"PROVIDE(x = 1); early = x; x += 1; $layout"
# An archive after the script has nothing left to define.
script_agrees a.o user.o lib.a <<<"x = DEFINED(x) ? x : 0x400; $layout"
expect_no witness nm ours

compile wrapped.s <<<$'.data\n.globl f, __wrap_f\nf: .long 1\n__wrap_f: .long 2'
script_agrees wrapped.o --wrap=f <<<"outer = f; inner = __real_f; known = DEFINED(__real_f); $layout"

# A later --defsym or script replaces a PROVIDE's default, even where that has been read already.
echo 'PROVIDE(size = 4); SECTIONS { .data : { *(.data) } .stack : { . += size; } }' >stack.ld
echo 'size = 64;' >board.ld
for override in --defsym=size=64 -Tboard.ld; do
  agrees_with_gnu_ld -T stack.ld "$override" a.o
  expect_equal "$(section_size ours .stack)" 64
done
# To lld, DEFINED sees a --defsym that comes later.
echo 'SECTIONS { .stack : { . += DEFINED(size) ? size : 4; } }' >stack.ld
as_lld link_raw lld -e 0 -T stack.ld --defsym=size=64 a.o
expect_equal "$(section_size lld .stack)" 64

# A library's definition yields to a PROVIDE.
link_raw lib.so -shared member.o
echo 'PROVIDE(x = 7);' >provide.ld
link_raw main -e 0 a.o lib.so provide.ld
expect_equal "$(symbol_address main x)" 7

script_refused user.o <<<'SECTIONS { .data : ONLY_IF_RO { x = .; *(.data) } }'
expect_message 'undefined symbol: x'

cat >next.ld <<'EOF'
SECTIONS { size = SIZEOF(NEXT_SECTION); .empty : { *(.empty) } .data : { *(.data) LINKER_VERSION }
  last = ALIGNOF(NEXT_SECTION); }
EOF
link_raw next a.o -T next.ld
expect_equal "$(symbol_address next size) $(symbol_address next last)" '8 0'

# To lld a number in a section is no offset, and a missing section has no size.
echo 'SECTIONS { .data 0x1000 : { *(.data) x = 16; . = 0x1100; } none = SIZEOF(.none); }' >lld.ld
as_lld link_raw lld -e 0 a.o -T lld.ld
expect_equal "$(symbol_address lld x) $(section_size lld .data) $(symbol_address lld none)" '16 256 0'

echo 'SECTIONS { .data : { . += SIZEOF_HEADERS; *(.data) } }' >raw.ld
link_raw raw a.o -T raw.ld --oformat=binary
expect_equal "$(stat -c %s raw)" 8
