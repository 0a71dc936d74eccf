# A dropped library takes its version needs with it, or the loader stops at a file it never opened.
# needs: glibc
echo 'V1 { optional; };' >weak.map
shared_library libweak.c -Wl,--version-script=weak.map <<<'int optional(void) { return 1; }'
compile main.c -fPIC <<'EOF'
__attribute__((weak)) int optional(void);
int main(void) { return optional ? optional() : 0; }
EOF
link main main.o -Wl,--as-needed libweak.so
run ./main
expect_no libweak readelf -d -V main
