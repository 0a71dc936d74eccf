# Functions with the same code fold only if they catch the same things.
# needs: c++
compile main.cc -O1 -ffunction-sections <<'EOF'
extern "C" int printf(const char *, ...);
void (*thrower)() = [] { throw 1; };
template <class Caught, int> __attribute__((noinline)) int attempt() {
  try { thrower(); } catch (Caught) { return 1; }
  return 0;
}
int main() {
  printf("%d %d ", attempt<int, 0>(), attempt<int, 1>());
  try { attempt<long, 0>(); } catch (int) { printf("passed through\n"); }
}
EOF
link_cxx main main.o -Wl,--icf=all
expect_output '1 1 passed through' ./main
expect_true "$(symbol_address main _Z7attemptIiLi0EEiv) == $(symbol_address main _Z7attemptIiLi1EEiv)"
