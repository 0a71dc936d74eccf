# Input section descriptions choose and sort by file, archive, name, alignment, priority and flags.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
for stem in one two member_b member_a; do
  sections $stem.s <<EOF
.x.c a 3 4
.x.a a 5 1
.x.b a 2 $((${#stem} > 3 ? 16 : 2))
.flagged.w aw 4 1
.flagged.r a 6 1
.priority.200 a 1 1
.priority.30 a 1 1
EOF
done
archive lib.a member_b.o member_a.o
while read -r rules; do
  script_agrees two.o one.o --whole-archive lib.a <<<"SECTIONS { . = 0x1000; .all : { $rules *(.[xfp]*) } }"
done <<'EOF'
*(.x.a) *(.x.b .x.c)
*(.f*.r .x*.a.x.a) one.o(.x.*) *lib.a:member_a.o(.x.?)
lib.a:(.x.b) :*(.x.c)
*(EXCLUDE_FILE(*two.o *lib.a:) .x.a .x.b)
EXCLUDE_FILE(*two.o *lib.a) *(.x.a .x.b)
EXCLUDE_FILE(:t*.o lib.a:*_b.o other.a:one.o) *(.x.a .x.b)
*(SORT(.x.*))
*(SORT_BY_ALIGNMENT(.x.*))
*(SORT_BY_ALIGNMENT(SORT_BY_NAME(.x.*)))
*(SORT_BY_NAME(SORT_BY_ALIGNMENT(.x.*)))
SORT(*)(.x.a)
*(SORT(.x.[ac]) .x.b)
*(.x.c SORT_BY_ALIGNMENT(.x.[ab]))
*(SORT(.x.a) SORT_BY_ALIGNMENT(.x.b) .x.c)
two.o(.x.c) *(SORT(.x.[ac]) .x.b)
*(SORT_BY_INIT_PRIORITY(.[xp]*))
*(SORT_BY_INIT_PRIORITY(.priority.*))
INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(.flagged.*)
KEEP(*(".x.b", .x.[!ab]))
EOF

# So many wildcards are matched by automata.
script_agrees two.o one.o --whole-archive lib.a <<<"SECTIONS { .all 0x1000 : {
  $(seq -f '*(*.%g)' 40) $(seq -f '*%g.o(*)' 40) *wo.o(*.b) *(EXCLUDE_FILE(one.o) *.a) *b.a:*_a.*(.x.*)
  **wo.o(*.c) *(*.a) *b.a:(*.w) *b.a:(.x.?) *ne*(*.r) *(.[xfp]*) } }"

script_agrees two.o <<<'SECTIONS { .all 0x1000 : { one.o(.x.b) *(.[xfp]*) } }'

script_agrees one.o <<<'SECTIONS { .all 0x1000 : { *(*) } }'

mkdir elsewhere
cp one.o elsewhere/found.o
script_agrees two.o -L elsewhere <<<'SECTIONS { .all 0x1000 : { found.o(.x.b) *(.[xfp]*) } }'

for order in name alignment; do
  script_agrees two.o one.o --sort-section=$order <<<'SECTIONS {
    .all 0x1000 : { *(SORT_NONE(.priority.*)) *(.x.*) *(SORT_BY_NAME(.flagged.*)) } }'
  script_agrees two.o one.o member_a.o --sort-section=$order <<<'SECTIONS {
    .all 0x1000 : { *(SORT_BY_NAME(SORT_BY_NAME(.x.*))) *(.[fp]*) } }'
done

script_agrees one.o <<'EOF'
SECTIONS {
  .never 0x1000 : ONLY_IF_RO { PROVIDE(start = .); *(.flagged.*) }
  .read_only 0x2000 : ONLY_IF_RO { *(.x.* .priority.*) }
  .writable 0x3000 : ONLY_IF_RW { PROVIDE(start = .); *(.flagged.*) }
}
EOF

link_raw provided -e 0 -T script.ld one.o -u start
expect_equal "$(symbol_address provided start)" $((0x3000))

echo 'SECTIONS { .all : { *(REVERSE(SORT(.x.*))) } }' >reverse.ld
link_raw reversed -e 0 -T reverse.ld one.o
expect_equal "$(nm -n reversed | awk '/one_x/ { printf "%s ", $3 }')" 'one_x_c one_x_b one_x_a '

echo 'SECTIONS { .all : { *(SORT(.x.c EXCLUDE_FILE(two.o) .x.b)) } .rest : { *(.x.*) } }' >several.ld
link_raw several -T several.ld one.o two.o
expect_equal "$(nm -n several | awk '/_x_/ && n++ < 4 { printf "%s ", $3 }')" \
  'one_x_b one_x_c two_x_c one_x_a '

echo 'SECTIONS { .all : { *(SORT(.x.c .x.b) SORT(.x.a)) } }' >apart.ld
as_lld link_raw apart -e 0 -T apart.ld one.o
expect_equal "$(nm -n apart | awk '/_x_/ { printf "%s ", $3 }')" 'one_x_b one_x_c one_x_a '

# Naming an archive does not put it before those of the command line.
compile user.s <<<'.quad member_a_x_a'
compile small.s <<<$'.globl member_a_x_a\nmember_a_x_a: from_small: .byte 0'
archive elsewhere/libsmall.a small.o
echo 'SECTIONS { .text : { *(.text) } /DISCARD/ : { lib.a(.comment) } }' >discard.ld
link_raw small -T discard.ld user.o -L elsewhere -lsmall
expect from_small nm small
# Nor does its bare name stand for its members, which ST's scripts would then discard.
echo 'SECTIONS { .text : { *(.text) } /DISCARD/ : { libsmall.a(*) } }' >discard.ld
agrees_with_gnu_ld user.o -L elsewhere -lsmall -T discard.ld

compile optimised.c -flto <<<'int value = 1;'
echo 'SECTIONS { .named 0x1000 : { out.lto.0.o(.data) } }' >lto.ld
link out -nostdlib -static -flto optimised.o -T lto.ld -u value
expect_equal "$(symbol_address out value)" $((0x1000))
