# A large gap takes no disk space, and reads as zeros.
compile main.s <<'EOF'
.globl _start
_start: mov $60, %eax; mov value(%rip), %edi; sub $7, %edi; syscall
.data
.long 1
.section .data.late, "aw"
value: .long 7
EOF
recompile main.s -g
expect_sparse() {
  expect_true "$(stat -c %s "$1") >= 16 << 20"
  expect_true "$(du -k "$1" | cut -f 1) < 512"
}

link_raw pages main.o -z max-page-size=0x1000000 -z separate-code --build-id
expect_sparse pages
run ./pages

echo 'SECTIONS { . = 0x400000; .text : { *(.text) }
  .data 0x500000 : { *(.data) . += 1 << 24; *(.data.late) } }' >skip.ld
for option in --no-gdb-index --compress-debug-sections=zlib; do
  link_raw skipped main.o -T skip.ld $option
  expect_sparse skipped
  run ./skipped
done

objcopy --set-section-alignment .data.late=$((1 << 24)) main.o aligned.o
link_raw aligned aligned.o
expect_sparse aligned
run ./aligned

compile zeros.s <<<'.bss; .skip 1 << 24'
echo 'SECTIONS { . = 0x400000; .text : { *(.text) } .data 0x500000 : { *(.bss) *(.data*) } }' >mix.ld
link_raw mixed main.o zeros.o -T mix.ld
expect_sparse mixed
run ./mixed

link_raw image main.o -T skip.ld --oformat=binary
expect_sparse image
objcopy -O binary skipped expected
cmp expected image
