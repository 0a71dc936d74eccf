# A library that uses the bounds of a section that it lacks gets the program's, though another
# library exports bounds of its own.
shared_library libown.c <<'EOF'
extern int __start_plugs[];
static int mine __attribute__((used, section("plugs"))) = 1;
int own(void) { return *__start_plugs; }
EOF
compile main.c <<'EOF'
static int entry __attribute__((used, section("plugs"))) = 2;
int own(void), borrowed(void);
int main(void) { return own() != 1 || borrowed() != 2; }
EOF
for binding in '' '__attribute__((weak))'; do
  shared_library libuser.c <<EOF
$binding extern int __start_plugs[];
int borrowed(void) { return *__start_plugs; }
EOF
  link main main.o libown.so libuser.so -Wl,--gc-sections
  run ./main
done
