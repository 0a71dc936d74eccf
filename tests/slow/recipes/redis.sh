# A server that exports its symbols, and loads modules. The tests start it on the loopback interface.
PACKAGES=(tcl procps pkg-config)
PRODUCTS=(src/redis-server tests/modules/basics.so)

configure() { cp -r "$SOURCE"/. .; }

build() {
  make -C src OPTIMIZATION=-O0 DEBUG= MALLOC=libc USE_SYSTEMD=no
  make -C tests/modules SHOBJ_CFLAGS='-O0 -w -fno-common -std=c99'
}

# Those about modules, stack traces and the main commands. `cluster` is slow, and `misc` connects to
# a port that is not the suite's.
list_tests() {
  basename -s .tcl tests/unit/moduleapi/*.tcl | sed '/^cluster$/d; /^misc$/d; s|^|unit/moduleapi/|'
  printf '%s\n' integration/logging unit/{type/{string,incr,hash},keyspace,pubsub}
}

run_test() { ./runtest --clients 1 --tags -slow --single "$1"; }
