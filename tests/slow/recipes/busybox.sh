# Partial links, groups and garbage collection, against the static glibc with its ifuncs and TLS.
PACKAGES=(bzip2 zip)
PRODUCTS=(busybox_unstripped)

configure() {
  make -C "$SOURCE" O="$PWD" defconfig
  cp -r "$SOURCE/testsuite" .
  cp "$SOURCE/scripts/echo.c" scripts
}

build() { make CONFIG_STATIC=y CONFIG_EXTRA_CFLAGS='-O1 -w'; }

# Left out: the applets whose tests use the network, or change the system when root runs them.
applets() {
  basename -a -s .tests "$SOURCE"/testsuite/* | sort -u | grep -xFf <(./busybox --list) |
    grep -vxE 'wget|hostname|hostid|nslookup|mount|mdev|makedevs|start-stop-daemon'
}

check() {
  local outcome name
  applets | SKIP_KNOWN_BUGS=1 SKIP_INTERNET_TESTS=1 env -C testsuite xargs ./runtest >results || true
  cat results
  while read -r outcome name; do
    case $outcome in
    PASS:) verdict PASS "$name" ;;
    FAIL:) verdict FAIL "$name" ;;
    SKIPPED: | UNTESTED:) verdict SKIP "$name" ;;
    esac
  done <results
}
