# --emit-relocs gives the literal of a relaxed descriptor its new type, and the call none.
shared_library libv.c <<<'__thread int theirs;'
compile code.c -O1 -fPIC "$TLSDESC_FLAG" <<'EOF'
__thread int own;
extern __thread int theirs;
int _start(void) { return own + theirs; }
EOF
link_raw main -q code.o libv.so --allow-shlib-undefined
expect_equal "$(kept_relocs main .text | cut -d' ' -f2- | sort)" "\
R_ARM_TLS_IE32 theirs
R_ARM_TLS_LE32 own"
