# The ways to say which of a library's symbols stay interposable, and --default-symver.
compile lib.s <<'EOF'
.irp name, function, _Znwm
  .globl \name; .type \name, @function; \name: ret
.endr
.data
.irp name, variable, _ZTI1A
  .globl \name; .type \name, @object; \name: .quad 0
.endr
.quad function, _Znwm, variable, _ZTI1A
EOF
interposable() {
  link_raw lib.so -shared lib.o "$@"
  readelf -r lib.so | awk '$3 == "R_X86_64_64" { print $5 }' | LC_ALL=C sort | paste -sd ' '
}
echo '{ function; };' >list
expect_equal "$(interposable --dynamic-list-data)" '_ZTI1A variable'
expect_equal "$(interposable --dynamic-list-cpp-new --dynamic-list-cpp-typeinfo)" '_ZTI1A _Znwm'
expect_equal "$(interposable --dynamic-list list)" function
expect_equal "$(interposable --dynamic-list list -Bsymbolic-functions)" '_ZTI1A function variable'
expect_equal "$(interposable --export-dynamic-symbol-list list)" '_ZTI1A _Znwm function variable'
expect_equal "$(interposable --export-dynamic-symbol-list list -Bsymbolic)" function

echo 'V1 { variable; };' >versions
link_raw lib.so -shared lib.o --default-symver -soname lib.so.3 --version-script versions
expect_count 2 ' (function@@lib\.so\.3|variable@@V1)$' readelf --dyn-syms lib.so

shared_library libf.c -Wl,--default-symver <<<'int f(void) { return 0; }'
compile main.c <<<'int f(void); int main(void) { return f(); }'
link main main.o libf.so
expect ' f@libf\.so' readelf --dyn-syms main
run ./main
