# One huge object, libtool, and extensions that are loaded at run time.
DEBIAN_SOURCE=sqlite3
PACKAGES=(ccache tcl-dev)
PRODUCTS=(.libs/{libsqlite3.so,sqlite3} testfixture testdir/libtestloadext.so)

# A new link of the parser generator makes the sources look new, hence ccache.
configure() { "$SOURCE/configure" --disable-{static,readline} CC='ccache gcc' CFLAGS='-O0 -w'; }

build() {
  rm -f ./*.la
  make sqlite3 testfixture
}

# Of over a thousand files: those about extensions, the C interface, threads and the shell, and the
# main ones about SQL.
list_tests() {
  cd "$SOURCE/test" || return
  basename -s .test {loadext*,capi*,shell[1-5],thread[12],select[1-8],func,expr,date,printf}.test \
    {insert,update,delete,index,join,trigger1,vtab1,json101,wal,pragma}.test
}

run_test() { ./testfixture "$SOURCE/test/$1.test" --verbose=0; }
