# The old output is replaced, never written to, and only by a link that succeeds.
compile old.c <<<'int getchar(void), puts(const char *);
int main(void) { getchar(); return puts("old") < 0; }'
compile new.c <<<'int puts(const char *); int main(void) { return puts("new") < 0; }'
compile bad.s <<<'.reloc ., R_X86_64_PC32, main + (1 << 40); .long 0'
mkdir out
link out/program old.o
ln out/program hard-link
cp out/program copy

refused link out/program new.o bad.o
cmp out/program copy

mkfifo input
out/program <input >printed &
exec {writer}>input
until [[ /proc/$!/exe -ef out/program ]]; do kill -0 $!; done
link out/program new.o
exec {writer}>&-
wait $!
expect_equal "$(<printed)" old
expect_output new out/program
cmp hard-link copy

for _ in 1 2 3; do
  link out/program old.o &
  "${CC[@]}" -B"$LINKER_DIRECTORY" -o out/program old.o
  wait $!
  cmp out/program copy
done
expect_equal "$(ls -A out)" program

# A path through /proc leads to an ordinary file, unless it names a descriptor.
ln out/program cached
link /proc/self/cwd/out/program new.o
cmp cached copy

refused link absent/program new.o
expect_message 'absent/program: .*No such file'
refused link out new.o
expect_message 'out: .*directory'
