# Low levels of LTO optimise less at link time, but code is still generated as lld does it.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
bitcode dot.c -O2 -flto=thin <<'EOF'
long twice(long);
long dot(const long *a, const long *b, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++) sum += a[i] * b[i];
  return twice(sum);
}
EOF
bitcode twice.c -O2 -flto=thin -fvisibility=hidden <<<'long twice(long n) { return 2 * n; }'
link_raw lib.so -shared dot.o twice.o --lto-O0 -mllvm -import-instr-limit=30
expect_no '\(%rsp\)' objdump --disassemble=dot lib.so
expect '<twice>' objdump --disassemble=dot lib.so
link_raw lib.so -shared dot.o twice.o --lto-O0 --lto-CGO0
expect '\(%rsp\)' objdump --disassemble=dot lib.so

link_raw lib.so -shared dot.o twice.o --lto-basic-block-sections=all --lto-basic-block-address-map \
  --no-lto-pgo-warn-mismatch
expect 'dot\.__part\.' nm lib.so
expect llvm_bb_addr_map readelf -S lib.so

# Loads from the GOT are relaxed once a version script has made their symbol local.
echo '{ global: get; local: *; };' >map
for bits in 64 32; do
  bitcode get.c "-m$bits" <<<'extern int value; int get(void) { return value; }'
  compile value.c "-m$bits" <<<'int value = 1;'
  link_raw lib.so -shared get.o value.o --version-script=map
  expect_no RELATIVE readelf -r lib.so
done

# A later link can still collect each function of a partial one.
link_raw partial.o -r dot.o
expect '\.text\.dot' readelf -S partial.o
