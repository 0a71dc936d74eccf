# Old programs keep the old version of a function; new ones get the default, or the one they ask for.
# needs: glibc
echo 'V1 { global: f; local: *; };' >old.map
shared_library lib.c -Wl,--version-script=old.map <<<'const char *f(void) { return "old"; }'
compile main.c <<<'int puts(const char *); const char *f(void); int main(void) { puts(f()); }'
link early main.o lib.so

echo 'V1 { global: f; local: *; }; V2 { global: f; } V1;' >new.map
shared_library lib.c -Wl,--version-script=new.map <<'EOF'
char *getenv(const char *);
const char *f_old(void) { return "old"; }
const char *f_new(void) { return getenv("SKALD_UNSET") ? "" : "new"; }
__asm__(".symver f_old, f@V1\n.symver f_new, f@@V2");
EOF
link late main.o lib.so
expect_output old ./early
expect_output new ./late

compile pinned.c <<'EOF'
int puts(const char *);
const char *f(void);
__asm__(".symver f, f@V1");
int main(void) { puts(f()); }
EOF
link pinned pinned.o lib.so
expect_output old ./pinned

# Defined and needed versions share one index space, and names carry no suffix.
expect_equal "$(readelf -V lib.so | grep -oE '(Index|Version): [0-9]+( +Cnt|$)' |
  awk '{ print $2 }' | sort -n | uniq -d)" ''
expect 'Name: GLIBC_.* Version: ([4-9]|[1-9][0-9])$' readelf -V lib.so
expect_no @ readelf -p .dynstr lib.so

refused link bad.so -shared lib.o -Wl,--version-script=old.map
expect_message V2
