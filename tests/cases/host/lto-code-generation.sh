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
