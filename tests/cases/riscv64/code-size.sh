# The C++ runtime comes to no more code than lld makes of it. Which calls reach depends on the order
# of the objects, and --whole-archive makes that the same.
compile main.c <<<'int main(void) {}'
inputs=(-no-pie main.o '-Wl,--whole-archive' -lsupc++ -lgcc_eh '-Wl,--no-whole-archive')
link ours "${inputs[@]}"
run ./ours
link unrelaxed "${inputs[@]}" -Wl,--no-relax
mkdir lld
ln -s "$(command -v ld.lld-22)" lld/ld
cc -Blld "${inputs[@]}" -o theirs
expect_true "$(section_size ours .text) <= $(section_size theirs .text)"
expect_true "$(section_size ours .text) < $(section_size unrelaxed .text)"
