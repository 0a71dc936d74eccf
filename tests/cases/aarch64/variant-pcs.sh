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

# Any mention can set the mark, whatever the others and the library say, and -r keeps it.
compile plain.s <<<'bl late'
compile marked.s <<<'.variant_pcs late; bl late'
compile defining.s <<<'.globl late; .type late, %function; late: ret'
link_raw defining.so -shared defining.o
link_raw part.o -r plain.o marked.o defining.o
for inputs in 'plain.o marked.o' 'marked.o defining.so' 'defining.o marked.o' part.o; do
  # shellcheck disable=SC2086 # The inputs are words.
  link_raw user.so -shared $inputs
  expect AARCH64_VARIANT_PCS readelf -d user.so
  expect 'VARIANT_PCS.* late' readelf --dyn-syms user.so
done
