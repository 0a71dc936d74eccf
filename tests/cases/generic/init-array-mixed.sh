# Pieces of .init_array that differ in flags or type make one array, as the loader hears of only one.
compile main.c <<'EOF'
int count;
void bump(void) { count++; }
__attribute__((constructor)) static void usual(void) { count++; }
int main(void) { return count != 3; }
EOF
compile piece.S -DWORD="$WORD_SIZE" <<<$'.section piece, "aw", %progbits\n.balign WORD\n.dc.a bump'
objcopy --rename-section piece=.init_array piece.o progbits.o
objcopy --rename-section piece=.init_array,alloc,load,readonly,data piece.o readonly.o
link main main.o progbits.o readonly.o
run ./main
expect_count 1 ' \.init_array ' readelf -S main
