# Where GNU ld and lld resolve differently, docs/compatibility.md says which one skald follows.
compile start.s <"$TOP/tests/support/exit.s"

# --wrap leaves alone a reference from the object that defines the symbol.
compile wrapped.s <<<'.globl f, __wrap_f; f: nop; __wrap_f: ret; .data; .quad f'
link_raw out start.o wrapped.o --wrap=f --emit-relocs
expect ' f \+ 0' kept_relocs out .data

# A library stays needed though its only user is collected.
link_raw libf.so -shared wrapped.o
compile user.s <<<'.section .text.dead, "ax"; dead: call f@PLT'
link_raw out start.o user.o --as-needed libf.so --gc-sections
expect_no dead nm out
expect_equal "$(needed_libraries out)" libf.so

# So does one that is used only through a version.
echo 'V { f; };' >versions
link_raw libf.so -shared wrapped.o --version-script versions
compile pinned.s <<<'.symver pinned, f@V; call pinned@PLT'
link_raw out start.o pinned.o --as-needed libf.so
expect_equal "$(needed_libraries out)" libf.so

# An undefined symbol stops the link before the layout, so a map needs --noinhibit-exec.
warned link_raw out start.o user.o -Map=map --noinhibit-exec
expect '\.text\.dead .*user\.o' cat map
