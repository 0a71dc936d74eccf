# zstd as a shared library with hidden symbols and threads, and as an archive: its shorter checks.
zstd=$CACHE/libzstd-source

# compile_into DIR FILE...
compile_into() {
  local file
  mkdir -p "$1"
  for file in "${@:2}"; do
    cc -c -O0 -fPIC -fvisibility=hidden -DZSTD_{MULTITHREAD,NO_INLINE,DISABLE_ASM,NOBENCH,NOTRACE} \
      -DXXH_NAMESPACE=ZSTD_ -w -I"$zstd"/{lib,lib/common,lib/compress,programs} "$file" -o "$1/${file##*/}.o"
  done
}
compile_into library "$zstd"/lib/{common,compress,decompress,dictBuilder}/*.c
compile_into support "$zstd"/programs/{util,timefn,datagen}.c
compile_into command "$zstd"/programs/{zstdcli,fileio,fileio_asyncio,dibio}.c
compile_into tests "$zstd"/tests/{invalidDictionaries,poolTests}.c
archive libzstd.a library/*.o
link libzstd.so -shared -pthread -Wl,-soname,libzstd.so,-z,defs library/*.o

link invalid-dictionaries tests/invalidDictionaries.c.o libzstd.so
run ./invalid-dictionaries
link pool -static -pthread tests/poolTests.c.o support/*.o libzstd.a
expect 'PASS: all POOL tests' run ./pool

link zstd -pthread -Wl,--gc-sections command/*.o support/*.o libzstd.a
run ./zstd -q -t "$zstd"/tests/golden-decompression/*.zst
cat "$zstd"/lib/common/*.c >text
run ./zstd -q -T2 -9 text
run ./zstd -q -d text.zst -o back
cmp text back
