# A weak reference through the GOT stays dynamic, so a library loaded at run time can satisfy it.
compile main.c -fPIC <<'EOF'
int puts(const char *);
__attribute__((weak)) const char *optional(void);
const char *ask(void);
int main(void) { puts(optional ? optional() : "absent"), puts(ask()); }
EOF
compile ask.c -fPIC <<'EOF'
__attribute__((weak)) const char *optional(void);
const char *ask(void) { return optional ? optional() : "absent"; }
EOF
link libask.so -shared ask.o -Wl,-soname,libask.so,-z,defs
link main -pie main.o libask.so
expect_output $'absent\nabsent' ./main

shared_library libextra.c <<<'const char *optional(void) { return "present"; }'
link libask.so -shared ask.o -Wl,--no-as-needed libextra.so
expect_output $'present\npresent' ./main
link main -pie main.o libask.so -Wl,-z,nodynamic-undefined-weak,-rpath-link,.
expect_output $'absent\npresent' ./main
link main -no-pie main.o libask.so -Wl,-z,dynamic-undefined-weak,-rpath-link,.
expect_output $'present\npresent' ./main

link libask.so -shared ask.o -Wl,-z,nodynamic-undefined-weak
link main -pie main.o libask.so -Wl,--no-as-needed libextra.so
expect_output $'present\nabsent' ./main
if has static-pie; then
  compile alone.c -fPIC <<<'__attribute__((weak)) extern int none; int main(void) { return !!&none; }'
  link alone -static-pie alone.o -Wl,-z,dynamic-undefined-weak
  run ./alone
fi
