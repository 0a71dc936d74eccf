# The options that extract, keep, tolerate, rebind or list single symbols.
compile start.s <"$TOP/tests/support/exit.s"
compile plugin.s <<'EOF'
.irp name, plugin_a, other, secret
  .section .text.\name, "ax"; .globl \name; \name: ret
.endr
.hidden secret
.data
.globl block, once; .type once, @gnu_unique_object
local: block: once: .quad __start_table
.section table, "aw"
.byte 0
EOF
archive libplugin.a plugin.o

link_raw out start.o libplugin.a --gc-sections --undefined-glob 'plugin_*'
expect plugin_a nm out
expect_no other nm out
link_raw out start.o plugin.o --gc-sections --gc-keep-exported
expect other nm out
expect_no secret nm out

compile common.s <<<'.comm block, 8, 1'
link_raw out start.o common.o libplugin.a --no-fortran-common
expect 'B block' nm out
link_raw out start.o common.o libplugin.a --no-fortran-common --fortran-common
expect 'D block' nm out

link_raw out.so -shared plugin.o --no-gnu-unique -z start-stop-visibility=default
expect_count 2 'GLOBAL +DEFAULT .* (once|__start_table)$' readelf --dyn-syms out.so
link_raw out.so -shared plugin.o -z start-stop-visibility=hidden
expect_no __start_table readelf --dyn-syms out.so

printf 'other\r\nlocal' >list
link_raw out start.o plugin.o -s --retain-symbols-file list
expect_equal "$(nm -j out | paste -sd ' ')" 'local other'
run ./out
link_raw part.o -r plugin.o --retain-symbols-file list
expect_equal "$(nm -j part.o | paste -sd ' ')" '__start_table local other'
refused link_raw bad start.o --retain-symbols-file absent
expect_message 'cannot open absent'

compile user.s <<<'call missing@PLT; call lost@PLT'
refused link_raw bad.so -shared -z defs user.o --ignore-unresolved-symbol missing
expect_no missing messages
tolerance=(--ignore-unresolved-symbol={missing,lost})
link_raw user.so -shared -z defs user.o "${tolerance[@]}"
link_raw out start.o user.so "${tolerance[@]}"

warned link_raw out start.o start.o user.o --noinhibit-exec
expect_message 'duplicate symbol: _start' 'undefined symbol: lost'
run ./out
