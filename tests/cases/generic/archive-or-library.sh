# Of a shared library and an archive, the earlier supplies a name; but never to a hidden reference.
shared_library libshared.c <<<'const char *from(void) { return "shared"; }'
compile member.c <<<'const char *from(void) { return "archive"; }'
archive libstatic.a member.o
compile main.c -DVISIBILITY='"default"' <<'EOF'
int puts(const char *);
__attribute__((visibility(VISIBILITY))) const char *from(void);
int main(void) { puts(from()); }
EOF
link main main.o libshared.so libstatic.a
expect_output shared ./main
link main main.o libstatic.a libshared.so
expect_output archive ./main

for visibility in hidden protected; do
  recompile main.c -DVISIBILITY="\"$visibility\""
  link main main.o libshared.so libstatic.a
  expect_output archive ./main
  refused link bad main.o libshared.so
  expect_message '\bfrom\b' 'main\.o'
done
