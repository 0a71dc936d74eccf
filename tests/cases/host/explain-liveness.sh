# --print-gc-sections lists what went, and --why-live gives a shortest path to a root for what stayed.
compile main.s -g <<'EOF'
.macro function name, flags=ax
.section .text.\name, "\flags"
.type \name, @function
\name:
.endm
.globl _start
function _start
  call middle
  call _ZN5space4nearEi
  .size _start, . - _start
function middle
  call _ZN5space4nearEi
  call leaf
function _ZN5space4nearEi
  lea __start_table(%rip), %rax
function leaf
  call missing
function unused
  call leaf
function retained, axR
  ret
.section table, "a"
row: .byte 1
EOF
refused link_raw main main.o --gc-sections --print-gc-sections >said
expect_equal "$(<said)" 'removing unused section main.o:(.text.unused)'

why() { link_raw main main.o --defsym=missing=0 "$@" >said; }
why --gc-sections --why-live=leaf --why-live='space::*'
expect_equal "$(sed 's/main\.s:[0-9]*/LINE/' said)" 'space::near(int), in main.o:(.text._ZN5space4nearEi), is live
  referenced by LINE in _start, from main.o:(.text._start+0x6)
  _start is the entry, or named by an option or a script
leaf, in main.o:(.text.leaf), is live
  referenced by LINE, from main.o:(.text.middle+0x6)
  referenced by LINE in _start, from main.o:(.text._start+0x1)
  _start is the entry, or named by an option or a script'
why --gc-sections --why-live='r*' --why-live=unused --why-live=typo
expect 'unused, .* is not live' cat said
expect 'retained\) is marked to be retained' cat said
expect 'its __start_ or __stop_ symbol is referenced by .*near' cat said
expect 'and so on|_start is the entry' cat said
expect 'typo matches no symbol' cat said
why --why-live=unused --print-gc-sections
expect_equal "$(<said)" 'unused, in main.o:(.text.unused), is live, as there is no --gc-sections'
