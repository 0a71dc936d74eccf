# An exact name wins, then the glob of the latest version, and a bare * last.
# needs: glibc
cat >lib.map <<'EOF'
V1 { global: api_exact; api_*; local: api_new_secret; };
V2 { global: api_new*; api_e*; } V1;
V3 { global: *; } V2;
EOF
shared_library lib.c -Wl,--version-script=lib.map <<'EOF'
int api_exact = 1, api_old = 2, api_new = 3, api_new_secret = 4, other = 5;
EOF
for symbol in api_exact@@V1 api_old@@V1 api_new@@V2 other@@V3; do
  expect " $symbol\$" readelf --dyn-syms lib.so
done
expect_no api_new_secret readelf --dyn-syms lib.so
expect 'Parent 1: V1' readelf -V lib.so

compile main.c -fPIC <<<'extern int api_exact, other; int main(void) { return api_exact + other - 6; }'
link main main.o lib.so
run ./main
expect 'UND api_exact@V1' readelf --dyn-syms main

# A later version's local glob takes no export away, except in lld.
echo 'V1 { global: api_*; }; V2 { local: api_new*; } V1;' >later.map
link lib.so -shared lib.o -Wl,--version-script=later.map
expect ' api_new@@V1$' readelf --dyn-syms lib.so
as_lld link_raw lib.so -shared lib.o --version-script=later.map
expect_no api_new readelf --dyn-syms lib.so
