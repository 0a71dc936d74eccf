# x86 outputs that rely on glibc's TLS functions keeping registers need the versions that say so.
needs() {
  link_raw lib.so -shared -m "$emulation" "$@"
  readelf -V lib.so | sed -n 's/.*Name: GLIBC_ABI_\([A-Z0-9_]*\).*/\1/p' | xargs
}
echo 'GLIBC_2.0 { *; };' >old.map
echo 'GLIBC_2.0 { *; }; GLIBC_ABI_GNU_TLS { }; GLIBC_ABI_GNU2_TLS { };' >new.map
source='__thread int value; int getpid(void); int f(void) { return value + getpid(); }'
while read -r bits emulation of_calls; do
  compile libc.s "-m$bits" <<<'.irp name, getpid, __tls_get_addr, ___tls_get_addr
    .globl \name; \name: ret; .endr'
  for age in old new; do
    link_raw $age.so -shared -m "$emulation" libc.o -soname libc.so.6 --version-script $age.map
  done
  compile calls.c "-m$bits" -fPIC -mtls-dialect=gnu <<<"$source"
  compile descriptors.c "-m$bits" -fPIC -mtls-dialect=gnu2 <<<"$source"
  expect_equal "$(needs descriptors.o new.so)" GNU2_TLS
  expect_equal "$(needs descriptors.o new.so --no-gnu2-tls-tag)" ''
  expect_equal "$(needs descriptors.o old.so)" ''
  expect_equal "$(needs descriptors.o old.so --gnu2-tls-tag)" GNU2_TLS
  expect_equal "$(needs calls.o new.so)" "$of_calls"
  expect_equal "$(needs calls.o new.so --no-gnu-tls-tag)" ''
  expect_equal "$(needs calls.o old.so --gnu-tls-tag)" "$of_calls"
done <<<$'64 elf_x86_64\n32 elf_i386 GNU_TLS'
