# An indirect function works through a pointer, whatever %ebx holds, and gets its arguments in
# whichever registers they come.
compile define.c -fPIC <<'EOF'
typedef __attribute__((regparm(3))) int function(int, int, int, int);
static __attribute__((regparm(3))) int chosen(int a, int b, int c, int d) {
  return a * 1000 + b * 100 + c * 10 + d;
}
static function *resolve(void) { return chosen; }
static function indirect __attribute__((ifunc("resolve")));
function *pointer(void) { return indirect; }
EOF
compile call.s <<'EOF'
.globl call_it
call_it:
  push %ebx; xor %ebx, %ebx
  mov $1, %eax; mov $2, %edx; mov $3, %ecx; push $4
  call *12(%esp)
  pop %ecx; pop %ebx; ret
EOF
compile main.c <<'EOF'
void *pointer(void);
int call_it(void *);
int main(void) { return call_it(pointer()) != 1234; }
EOF
for kind in $(output_kinds); do
  link main "$kind" main.o call.o define.o
  run ./main
done
link define.so -shared define.o
link main main.o call.o define.so
run ./main
