# Position-independent objects in firmware get GNU ld's GOT, wherever the script puts its parts.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
flags=(-mcpu=cortex-m4 -mfloat-abi=soft -O2 -fPIC)
compile slots.c "${flags[@]}" -mno-pic-data-is-text-relative <<'END'
int alpha = 1, beta = 2, third = 3, fourth = 4;
static volatile int own = 5;
extern int absent __attribute__((weak));
__thread int per_thread __attribute__((tls_model("initial-exec"))), general;
static __thread volatile int local[2], other;
int sum(void) { return alpha + beta + third + fourth + own + absent + per_thread + general + local[1] + other; }
void __aeabi_read_tp(void) {}
void __tls_get_addr(void) {}
END
compile offsets.s "${flags[@]}" <<<'.word _GLOBAL_OFFSET_TABLE_ - (. + 4), value(GOTOFF); .data; value: .word 1'
for rules in '*(.got.plt) *(.got)' '*(.got) *(.got.plt)' '*(.got*)' ''; do
  for object in slots.o offsets.o; do
    script_agrees $object <<<"SECTIONS { .text 0x1000 : { *(.text*) } .data : { *(.data*) $rules } }"
  done
done
