# A static program under Soong's flags finds what bionic's start-up code looks for.
# needs: android
source "$TOP/tests/support/android.sh"
compile start.c -O1 <<'EOF'
#if __SIZEOF_POINTER__ == 8
#define IPLT(bound) __rela_iplt_##bound
#else
#define IPLT(bound) __rel_iplt_##bound
#endif
extern char __preinit_array_start[], __preinit_array_end[], __init_array_start[],
    __init_array_end[], __fini_array_start[], __fini_array_end[], __ehdr_start[],
    __executable_start[], IPLT(start)[], IPLT(end)[];
static void *choose(void) { return 0; }
void chosen(void) __attribute__((ifunc("choose")));
char *bounds[] = {__preinit_array_start, __preinit_array_end, __init_array_start, __init_array_end,
                  __fini_array_start, __fini_array_end, __ehdr_start, __executable_start,
                  IPLT(start), IPLT(end)};
char **_start(void) { return chosen(), bounds; }
EOF
link_raw main -static start.o "${soong_flags[@]}" --pack-dyn-relocs=android+relr
declare -A at
while read -r address _ name; do at[$name]=$((0x$address)); done < <(nm main)
for array in preinit init fini; do
  expect_equal "${at[__${array}_array_start]}" "${at[__${array}_array_end]}"
done
read -r _ base _ < <(segments main LOAD)
expect_equal "${at[__ehdr_start]} ${at[__executable_start]}" "$base $base"
if ((WORD_SIZE == 8)); then form=rela size=24; else form=rel size=8; fi
expect_true "${at[__${form}_iplt_end]} - ${at[__${form}_iplt_start]} == $size"
