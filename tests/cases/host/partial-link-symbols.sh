# -r leaves commons, versions and the linker's own symbols to the final link.
compile one.s <<'EOF'
.comm block, 8, 32
.largecomm large, 16, 8
.globl new, old, current
new: old: current:
.symver old, f@V1
.symver new, f@@V2
.symver current, current@@V2
.symver import, g@V3
  call import; call member; call wrapped
  mov counter(%rip), %eax
  lea _GLOBAL_OFFSET_TABLE_(%rip), %rax
  lea _end(%rip), %rax
  mov slot@GOTPCREL(%rip), %rax
slot: counter: idle: ret
EOF
compile two.s <<<'.comm block, 64, 4'
compile member.s <<<$'.globl member\nmember: ret'
archive libmember.a member.o
link_raw libmember.so -shared member.o

link_raw out.o -r one.o two.o -L. -lmember --wrap=wrapped
expect '0020 +64 OBJECT .* COM block$' readelf -s out.o
expect 'LARGE_COM large$' readelf -s out.o
expect_count 4 ' T (f@V1|f@@V2|current@@V2|member)$' nm out.o
expect_count 4 ' U (g@V3|_GLOBAL_OFFSET_TABLE_|_end|__wrap_wrapped)$' nm out.o
link_raw out.o -r -d one.o two.o
expect ' B block$' nm out.o
link_raw out.o -r -s one.o
expect_equal "$(nm out.o | awk '$2 == "t" { print $3 }')" slot

refused link_raw bad.o -r one.o libmember.so
expect_message 'libmember\.so.*final link'
for option in -shared -pie --icf=all --oformat=binary; do
  refused link_raw bad.o -r one.o $option
  expect_message '-r '
done
refused link_raw bad --emit-relocs -s one.o
expect_message 'use -S'
