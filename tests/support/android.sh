# What the Android cases share. No package carries bionic, so their programs use no C library, a
# checker holds each output to the rules of bionic's loader, and a small loader runs it.
# From here on the compiler is clang for Android, and the linker runs as ld.lld.
# shellcheck disable=SC2034

export PYTHONDONTWRITEBYTECODE=1
stand_ins=$TOP/tests/support/android
glibc_cc=("${CC[@]}")

LINKER=$(named_lld)
CC=(clang-22 --target="${ANDROID_TRIPLE}35" --ld-path="$LINKER" -nostdlib -Qunused-arguments)

# What Soong gives every link for a device, but for the packing of relocations.
soong_flags=(--icf=safe --no-demangle -z noexecstack -z relro -z now --build-id=md5 --fatal-warnings
  --no-undefined-version --gc-sections --exclude-libs libunwind.a --hash-style=gnu --eh-frame-hdr
  -z max-page-size=$((WORD_SIZE == 8 ? 16384 : 4096)))
((WORD_SIZE == 4)) || soong_flags+=(-z separate-code -z separate-loadable-segments)

check_android() { "$stand_ins/check" "$@"; }
describe_relocations() { "$stand_ins/describe" "$@"; }

run_android() {
  if [[ ! -e loader ]]; then
    local CC=("${glibc_cc[@]}")
    cc -O1 -c "$stand_ins/loader.c" -o loader.o
    link loader loader.o
  fi
  run ./loader "$1"
}

# android_sources: makes program.o and library.o, which use each kind of dynamic relocation. The
# program returns 0, or the line of the check that failed.
android_sources() {
  compile library.c -O1 -fPIC -ffunction-sections -fdata-sections <<'EOF'
int shared[4] = {1, 2, 3, 4};
__thread int shared_tls = 5;
static __thread int own_tls = 6;
static int is_constructed;
__attribute__((constructor)) static void construct(void) { is_constructed = shared[0]; }
int count(void) { return is_constructed + shared_tls + own_tls++; }
EOF
  compile program.c -O1 -fPIE -ffunction-sections -fdata-sections <<'EOF'
// As in bionic's start file, nothing but a relocation of no effect keeps the aligned TLS section.
#define TEXT(value) #value
#define EXPANDED(value) TEXT(value)
__asm__(".section .tdata, \"awT\", %progbits; .balign 8 * " EXPANDED(__SIZEOF_POINTER__) "\n"
        ".section .text._start, \"ax\"; .reloc ., BFD_RELOC_NONE, .tdata\n"
        ".section .note.android.ident, \"a\", %note; .balign 4\n"
        ".long 8, 4, 1; .asciz \"Android\"; .long 35; .text");
extern int shared[4], missing __attribute__((weak));
extern __thread int shared_tls;
int count(void);
__thread int own_tls = 7;
int own[40];
int *dense[40] = {[0 ... 38] = own, own + 39}, *sparse[200] = {[3] = own + 1, [199] = own + 2};
int *imported[] = {shared, shared + 3, shared, shared + 1, &missing};
struct __attribute__((packed, aligned(8))) { char pad; int *pointer; } odd = {1, own};
static int eight(void) { return 8; }
int (*choices[])(void) = {eight, count};
static void *choose(void) { return choices[0]; }
int chosen(void) __attribute__((ifunc("choose")));

#define CHECK(condition) if (!(condition)) return __LINE__
int _start(void) {
  for (int i = 0; i < 40; i++)
    CHECK(dense[i] == own + i / 39 * 39);
  CHECK(sparse[3] == own + 1 && sparse[199] == own + 2 && !sparse[4] && odd.pointer == own);
  CHECK(*imported[0] == 1 && *imported[1] == 4 && *imported[3] == 2 && !imported[4]);
  CHECK(count() == 12 && shared_tls++ == 5 && choices[1]() == 14);
  CHECK(own_tls++ == 7 && chosen() == 8);
  return 0;
}
EOF
}
