# BusyBox's own build, with its partial links, against the static C library; and some of its tests.
# shellcheck source=../../support/kbuild.sh
source "$TOP/tests/support/kbuild.sh"
applets=(basename cut expand fold grep sed seq uniq)

printf 'CONFIG_%s=y\n' LFS BUSYBOX SHOW_USAGE LONG_OPTS DEBUG DEBUG_PESSIMIZE EGREP \
  "${applets[@]^^}" >settings
kbuild_start "$CACHE/busybox-source" "$CACHE/busybox-$TARGET" "$LINKER" \
  CC="${CC[*]}" AR="${BINUTILS/\%s/ar}" STRIP="${BINUTILS/\%s/strip}" \
  CFLAGS_busybox="-static -B$CACHE/busybox-$TARGET/"
kbuild_configure allnoconfig settings
kbuild busybox &>log || fail "$(tail -n 30 log)"
expect '-r .*built-in\.o' cat "$objects/links"
expect '-o busybox_unstripped' cat "$objects/links"

# The tests reach each applet through a link to ./busybox.
cat >busybox <<EOT
#!/bin/sh
exec ${RUNNER[*]} -0 "\${0##*/}" ${objects@Q}/busybox "\$@"
EOT
chmod +x busybox
cp -r "$objects/.config" "$CACHE"/busybox-source/{testsuite,scripts} .
cd testsuite || exit
SKIP_KNOWN_BUGS=1 ./runtest "${applets[@]}" &>../results || fail "$(grep -v ^PASS ../results)"
for applet in "${applets[@]}"; do expect "^PASS: $applet" cat ../results; done
