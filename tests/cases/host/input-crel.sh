# Compact relocations give the same program as ordinary ones.
cat >main.c <<'EOF'
int puts(const char *);
_Thread_local int choice = 1;
const char *words[] = {"zero", "one", "two"};
int main(void) { puts(words[choice]); }
EOF
clang=(ccache clang-22 "-fdebug-prefix-map=$PWD=." -g -O1 -c main.c -o main.o)
"${clang[@]}"
link plain main.o
"${clang[@]}" -Wa,--crel,--allow-experimental-crel
expect CREL llvm-readelf-22 -S main.o
link compact main.o
expect_output one ./compact
cmp plain compact
