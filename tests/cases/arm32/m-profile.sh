# The M profile has only Thumb, so nothing that the linker writes may switch to ARM.
assemble() { compile "$1" -mcpu="$2" -mthumb -mfloat-abi=soft <<<".syntax unified; $3"; }
for cpu in cortex-m0 cortex-m4 cortex-m23; do
  assemble rom.s $cpu '.globl near, far; .type near, %function; .type far, %function
    near = 0x21000; far = 0x10000000'
  assemble main.s $cpu '.globl _start; .thumb_func; _start: bl near; bl far; bl imported'
  link_raw lib.so -shared rom.o --defsym imported=0
  link_raw main main.o rom.o lib.so -Ttext=0x20000
  expect 'bl\s+21000' objdump -d main
  expect 'bl\s.*far\.thunk' objdump -d main
  expect_no blx objdump -d main
  expect_no ' [$]a' readelf -s main
done

# The thunk enters a function at an even address in Thumb state.
assemble main.s cortex-m4 '.globl _start; .thumb_func; _start: b.w even
  .section .far, "ax"; movs r0, 0; movs r7, 1; svc 0'
assemble rom.s cortex-m4 '.globl even; .type even, %function; even = 0x10000000'
link_raw main main.o rom.o --section-start=.far=0x10000000
run ./main

compile arm.s -march=armv4t -marm -mfloat-abi=soft <<<'.globl even; .type even, %function; even: bx lr'
refused link_raw bad main.o arm.o
expect_message 'main\.o.*even.*ARM code.*M profile.*-mthumb'
