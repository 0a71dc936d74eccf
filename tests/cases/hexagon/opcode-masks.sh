# Linking an operand gives the bytes that the assembler gives for the same constant.
forms=(
  'r1 = X' 'r1 = add(r2, X)' 'r1 = sub(X, r2)' 'r1 = and(r2, X)' 'r1 = or(r2, X)'
  'if (p0) r1 = X' 'if (!p1) r1 = add(r2, X)' 'r1 = mux(p0, r2, X)' 'r1 = mux(p0, X, #3)'
  'p0 = cmp.eq(r2, X)' 'p0 = cmp.gtu(r2, X)' 'r1 = cmp.eq(r2, X)' 'p0 = cmpb.gtu(r2, X)'
  'p0 = cmph.eq(r2, X)' 'r9:8 = combine(X, #3)' 'r9:8 = combine(#3, X)' 'r9:8 = combine(r2, X)'
  'r1 = memb(X)' 'r1 = memuh(X)' 'r1 = memw(X)' 'r1:0 = memd(X)' 'r1 = memub(r2 + X)'
  'r1 = memh(r2 + X)' 'r1 = memw(r2 + X)' 'r1:0 = memd(r2 + X)' 'r1 = memw(r2 = X)'
  'r1 = memw(r2 << #2 + X)' 'if (p0) r1 = memw(X)' 'if (!p0) r1 = memb(r2 + X)'
  'if (p0) r1:0 = memd(r2 + X)' 'memb(X) = r1' 'memw(X) = r1' 'memd(X) = r1:0' 'memh(r2 + X) = r1'
  'memw(r2 + X) = r1' 'memw(r2 = X) = r1' 'memw(r2 << #2 + X) = r1' 'if (p0) memw(X) = r1'
  'if (p0) memw(r2 + X) = r1' 'if (!p0) memh(r2 + X) = r1' 'memw(r2 + #4) = X'
  'if (p0) memw(r2 + #4) = X' 'memw(r2 + X) += r1' 'memb(r2 + X) += #3' 'r1 += add(r2, X)'
  'r1 += mpyi(r2, X)' 'r1 = +mpyi(r2, X)' 'r1 |= and(r2, X)' 'r1 = add(r2, add(r3, X))'
  'r1 = add(X, mpyi(r2, r3))' 'r1 = add(X, mpyi(r2, #3))' 'r1 = add(r2, mpyi(r3, X))'
  'r1 = add(X, asl(r1, #3))' 'r1 = or(X, lsr(r1, #3))'
  'r1 = X; r2 = r3' 'r1 = add(r1, X); r2 = memw(r3 + #0)' # Duplexes.
  'r1 = add(r8, r9); memw(X) = r1.new' 'r1 = add(r8, r9); memw(r2 + X) = r1.new'
  'p0 = cmp.eq(r8, r9); if (p0.new) r1 = memw(X)'
)
definitions=(--defsym _SDA_BASE_=0x4000)
# add_packets PREFIX BASE OPERAND: each form twice, with the operand and with a symbol that far
# from BASE.
add_packets() {
  local name=x${#definitions[@]}
  definitions+=("--defsym=$name=$(($2 + $3))")
  printf '{ %s }\n' "${forms[@]//X/$1$name}" >>symbolic.s
  printf '{ %s }\n' "${forms[@]//X/$1$3}" >>constant.s
}

# Between them, these set and clear each bit and tell it from the others.
for value in 0x1234567f 0xedcba980 0x55555555 0x33333333 0x0f0f0f0f; do add_packets '##' 0 $value; done

sizes=(b h w d) registers=(r1 r1 r1 r1:0)
for n in 0 1 2 3; do
  forms=("${registers[n]} = mem${sizes[n]}(gp + X)" "mem${sizes[n]}(gp + X) = ${registers[n]}")
  for offset in 0xffff 0xaaaa 0xcccc 0xf0f0 0xff00; do add_packets '#' 0x4000 $((offset << n)); done
done

recompile symbolic.s
recompile constant.s
link_raw out symbolic.o "${definitions[@]}" -e 0
expect_equal "$(section_bytes out .text)" "$(section_bytes constant.o .text)"
