# What the freestanding Hexagon cases share.

# start_file: makes start.o, which sets gp, calls main and exits with its result.
start_file() {
  compile start.s <<'EOF'
.globl _start
_start:
  r0 = add(pc, ##_SDA_BASE_@PCREL)
  gp = r0
  call main
  r6 = #93
  trap0(#1)
EOF
}

# checks NAME.s <<SOURCE: assembles code that may say `same REGISTER, REGISTER`, which exits with
# its own ordinal if they differ, and `pass`, which exits with 0.
checks() {
  local source
  source=$(cat)
  compile "$@" <<EOF
.set ordinal, 0
.macro same a, b
  .set ordinal, ordinal + 1
  p3 = cmp.eq(\a, \b)
  if (p3) jump 9f
  r0 = #ordinal
  r6 = #93
  trap0(#1)
9:
.endm
.macro pass
  r0 = #0
  r6 = #93
  trap0(#1)
.endm
$source
EOF
}

# retype OBJECT NUMBER TYPE: changes the type of that relocation of .text, counting from 0. The
# assembler has no way to write some types.
retype() { printf '%b' "\\x$(printf %02x "$3")" | overwrite "$1" .rela.text $((12 * $2 + 4)); }
