# The options that add a note, a tag or a property to the output, or leave a header out.
compile main.c -fPIC <<<'int main(void) { return 0; }'
link main main.o -Wl,--package-metadata='%[lbrace]"name":"a%20b"%2c"load":"9%"}' -Wl,-z,nognustack
expect 'Packaging Metadata: \{"name":"a b","load":"9%"\}' readelf -n main
expect_no GNU_STACK readelf -l main
run ./main
link main main.o -Wl,--package-metadata={},--package-metadata=,-z,indirect-extern-access
expect_no note.package readelf -S main
expect 'indirect external access' readelf -n main

link main main.o -Wl,--gdb-index,--compress-debug-sections=zlib,-z,nosectionheader,-z,rodynamic
expect 'no sections' readelf -S main
expect 'DYNAMIC .* R  ' readelf -l main
expect_no DEBUG readelf -d main
run ./main
refused link_raw bad.o -r main.o -z nosectionheader

link_raw plain.so -shared main.o -z unique -Bgroup
expect_count 2 'Flags: (UNIQUE|GROUP)' readelf -d plain.so
link_raw roomy.so -shared main.o -z unique -Bgroup --spare-dynamic-tags=3
expect_true "$(section_size roomy.so .dynamic) == $(section_size plain.so .dynamic) - (5 - 3) * 16"

link_raw marked.so -shared main.o --audit=one.so --audit=two.so -P three.so \
  -z{globalaudit,interpose,loadfltr,nodefaultlib,nodlopen,nodump}
for tag in '\(AUDIT\).*\[one.so:two.so\]' 'DEPAUDIT.*\[three.so\]' \
  'Flags:.* '{GLOBAUDIT,INTERPOSE,LOADFLTR,NODEFLIB,NOOPEN,NODUMP}; do
  expect "$tag" readelf -d marked.so
done
