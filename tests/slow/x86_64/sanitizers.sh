# Each sanitizer passes a sound program, and finds the fault and its line in a shared library.
source "$TOP/tests/support/toolchains.sh"
export ASAN_SYMBOLIZER_PATH=/usr/lib/llvm-22/bin/llvm-symbolizer PATH=/usr/lib/llvm-22/bin:$PATH
# The thread sanitizer cannot cope with the wider randomisation of newer kernels.
# shellcheck disable=SC2034
RUNNER=(setarch -R)

cat >faults.c <<'END'
#include <stdlib.h>
int table[4], shared, unused[9];
int overrun(int index) { return table[index]; }
int stale(void) { int *p = malloc(4); free(p); return *(volatile int *)p; }
void *race(void *unused) { shared++; return unused; }
int overflow(int x) { return x + 0x7fffffff; }
END
cat >main.cc <<'END'
#include <pthread.h>
#include <string.h>
extern "C" { int overrun(int), stale(), overflow(int); void *race(void *); }
int own[4];
inline int in_group[4];
thread_local int per_thread = 1;
int main(int count, char **words) {
  const char *fault = words[1];
  pthread_t threads[2];
  int thread_count = strcmp(fault, "race") ? 1 : 2;
  for (int i = 0; i < thread_count; i++) pthread_create(&threads[i], 0, race, 0);
  for (int i = 0; i < thread_count; i++) pthread_join(threads[i], 0);
  if (!strcmp(fault, "overrun")) overrun(count + 2);
  if (!strcmp(fault, "own")) per_thread = own[count + 2];
  if (!strcmp(fault, "stale")) stale();
  if (!strcmp(fault, "overflow")) overflow(count);
  try { throw per_thread; } catch (int x) { return x - 1 + in_group[count]; }
}
END

# build SANITIZER [LINK_FLAG...]
build() {
  local flags=(-g -fsanitize="$1" -fno-sanitize-recover=all -fdata-sections -ffunction-sections)
  recompile faults.c "${flags[@]}" -fPIC
  recompile main.cc "${flags[@]}" -std=c++17
  link libfaults.so -shared faults.o -fsanitize="$1" "${@:2}"
  link_cxx main main.o -fsanitize="$1" -L. -lfaults "${@:2}"
  quietly run ./main none
}
# finds FAULT PATTERN...
finds() {
  local pattern
  stopped ./main "$1"
  for pattern in "${@:2}"; do expect "$pattern" said; done
}

for compiler in gcc clang-22; do
  use_compiler $compiler
  other_runtime=-static-libasan
  [[ $compiler == gcc ]] ||
    other_runtime="-shared-libasan -Wl,-rpath,$(dirname "$(cc -print-file-name=libclang_rt.asan-x86_64.so)")"
  for options in '' -Wl,--gc-sections,--icf=all -Wl,--gc-sections,-z,start-stop-gc "$other_runtime"; do
    read -ra words <<<"$options"
    build address "${words[@]}"
    finds overrun global-buffer-overflow 'in overrun .*faults\.c:3' "variable 'table'"
    finds own global-buffer-overflow 'in main .*main\.cc:14' "variable 'own'"
    finds stale heap-use-after-free 'in stale .*faults\.c:4'
  done
  build thread -Wl,--gc-sections
  finds race 'data race' 'race .*faults\.c:5' "global 'shared'"
  build undefined -Wl,--gc-sections
  finds overflow 'faults\.c:6:.*signed integer overflow'
done

# libFuzzer finds its counters and its table of addresses through __start_ and __stop_ symbols.
compile fuzzed.c -g -fsanitize=fuzzer -ffunction-sections <<'END'
int dead(int x) { return x ? 2 : 3; }
int LLVMFuzzerTestOneInput(const char *data, unsigned long size) {
  if (size > 2 && data[0] == 'b' && data[1] == 'u' && data[2] == 'g') __builtin_trap();
  return 0;
}
END
link fuzzed fuzzed.o -fsanitize=fuzzer -Wl,--gc-sections
stopped ./fuzzed -seed=1 -runs=1000000
expect 'in LLVMFuzzerTestOneInput .*fuzzed\.c:3' said
