# An undefined weak symbol extracts nothing and reads as zero.
compile main.c <<'EOF'
#include <assert.h>
__attribute__((weak)) int function(void);
__attribute__((weak)) extern int variable;
__attribute__((weak, visibility("hidden"))) extern int unseen;
int *pointers[] = {&variable, &unseen};
int main(void) {
  assert(!&variable && !&unseen && !pointers[0] && !pointers[1]);
  return function ? function() : 0;
}
EOF
compile member.c <<<'int function(void) { return 1; }'
archive libmember.a member.o
for kind in $(output_kinds); do
  link main "$kind" main.o libmember.a
  run ./main
  expect_no unseen readelf -r main
done
