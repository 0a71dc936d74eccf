# --fix-arm1176 avoids BLX in code that an ARM1176 could run. Two other fixes can only be declined.
cat >main.s <<'END'
.syntax unified
.globl _start, in_thumb, in_arm
.type in_thumb, %function; .type in_arm, %function
.arm; _start: bl in_thumb; mov r7, 1; svc 0
.thumb; in_thumb: push {lr}; bl in_arm; pop {pc}
.arm; in_arm: mov r0, 0; bx lr
END
recompile main.s -march=armv6kz -mfloat-abi=soft
link_raw main main.o --fix-arm1176
expect_no blx objdump -d main
QEMU_CPU=arm1176 run ./main
link_raw main main.o --fix-arm1176 --no-fix-arm1176
expect_count 2 blx objdump -d main
recompile main.s -march=armv7-a -mfloat-abi=soft
link_raw main main.o --fix-arm1176 --vfp11-denorm-fix=none --fix-stm32l4xx-629360=none
expect_count 2 blx objdump -d main

for option in --vfp11-denorm-fix=scalar --fix-stm32l4xx-629360 --fix-stm32l4xx-629360=all; do
  refused link_raw bad main.o $option
  expect_message "${option%=*} is not supported but as =none"
done
