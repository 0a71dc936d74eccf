# An executable exports what its libraries use, and what it is told to.
shared_library lib.c <<<'int callback(void); int use(void) { return callback(); }'
compile main.c <<'EOF'
int use(void);
int callback(void) { return 0; }
int listed_one(void) { return 1; }
int unlisted(void) { return 2; }
int main(void) { return use(); }
EOF
exports() { nm -D --defined-only -j main | grep -E 'callback|listed' | xargs; }

link main main.o lib.so
expect_equal "$(exports)" callback
echo '{ listed_*; };' >list
link main main.o lib.so -Wl,--dynamic-list=list
run ./main
expect_equal "$(exports)" 'callback listed_one'
link main main.o lib.so -Wl,--export-dynamic-symbol=unlisted
expect_equal "$(exports)" 'callback unlisted'
link main main.o lib.so -Wl,--export-dynamic
expect_equal "$(exports)" 'callback listed_one unlisted'
