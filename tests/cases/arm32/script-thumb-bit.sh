# In an expression a Thumb function is even, and a symbol computed from it alone is Thumb code again.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile a.s <<'EOF'
.syntax unified
.thumb
.globl reset
.type reset, %function
nop
nop
reset: bx lr
nop
EOF
script_agrees a.o <<'EOF'
alias = reset; odd = reset + 1; later = reset + 2; fixed = ABSOLUTE(reset); distance = later - alias;
chosen = SIZEOF(.text) ? reset : 0;
SECTIONS {
  .text 0x1000 : { *(.text) }
  .vectors : { LONG(reset + 1) LONG(reset | 1) LONG(alias + 1) LONG(odd) LONG(reset) }
}
EOF
expect_equal "$(section_bytes ours .vectors)" 0510000005100000051000000510000004100000
expect_count 5 '0000100[57] .* FUNC .* (alias|odd|later|fixed|chosen)$' readelf -s ours

echo 'SECTIONS { .text 0x1000 : { *(.text) } .vectors : { LONG(reset) } }' >lld.ld
as_lld link_raw lld -e 0 a.o -T lld.ld
expect_equal "$(section_bytes lld .vectors)" 05100000
