# Several scripts merge, even an anonymous one with named versions. Globs work under local: too.
# needs: glibc
echo 'V1 { global: named; local: private_*; };' >named.map
echo '{ global: plain; local: secret; };' >anonymous.map
shared_library lib.c -Wl,--version-script=named.map,--version-script=anonymous.map <<'EOF'
int named, plain, private_one, secret, unlisted;
EOF
for symbol in named@@V1 plain unlisted; do expect " $symbol\$" readelf --dyn-syms lib.so; done
expect_no 'private_one|secret' readelf --dyn-syms lib.so

echo 'V1 { global: named' >broken.map
refused link bad.so -shared lib.o -Wl,--version-script=broken.map
expect_message 'broken\.map:[0-9]'
