# A function with its own calling convention must be bound before it is called, because the loader's
# resolver would change registers that it takes arguments in.
compile library.s <<'END'
  .globl odd
  .variant_pcs odd
  .type odd, %function
odd: mov x0, x9; ret
END
compile main.s <<'END'
  .globl main
main: mov x9, 0; b odd
END
link library.so -shared library.o
expect_no VARIANT_PCS readelf -d library.so
link main main.o library.so
expect AARCH64_VARIANT_PCS readelf -d main
expect 'VARIANT_PCS.* odd' readelf --dyn-syms main
run ./main
