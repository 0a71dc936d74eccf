# Local-dynamic code looks in its own module's block, where another module's variable is not.
shared_library owner.c <<<'__thread int first = 1, second = 2;'
compile user.c -fPIC -O2 -ftls-model=local-dynamic <<'EOF'
extern __thread int first, second;
int main(void) { return first + second != 3; }
EOF
for inputs in '-pie owner.so' '-shared owner.so' -shared; do
  # shellcheck disable=SC2086
  refused link refused user.o $inputs
  expect_message "user\.o.*'first'.*local-dynamic"
done
