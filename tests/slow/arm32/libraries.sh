# Programs with newlib, newlib-nano and picolibc have GNU ld's image, and that image runs.
cat >board.ld <<'END'
MEMORY { FLASH : ORIGIN = 0, LENGTH = 2M  RAM : ORIGIN = 0x20000000, LENGTH = 256K }
ENTRY(_start)
SECTIONS {
  .text : {
    LONG(ORIGIN(RAM) + LENGTH(RAM)) LONG(_start | 1)
    *(.text*) KEEP(*(.init)) KEEP(*(.fini)) *(.rodata*) KEEP(*(.eh_frame*))
  } >FLASH
  .ARM.extab : { *(.ARM.extab*) } >FLASH
  .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } >FLASH
  .init_array : {
    __init_array_start = .; KEEP(*(SORT(.init_array.*) .init_array)) __init_array_end = .;
  } >FLASH
  .fini_array : { KEEP(*(.fini_array*)) } >FLASH
  .data : { *(.data.fast) *(.data*) } >RAM
  .bss : { __bss_start__ = .; *(.bss*) *(COMMON) __bss_end__ = .; } >RAM
  end = .; __end__ = .;
}
END
cat >main.c <<'END'
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int first, second[5];
volatile double two = 2;
__attribute__((section(".data.fast"), noinline)) static char *in_ram(const char *text) {
  return strcat(strcpy(calloc(1, strlen(text) + 2), text), strchr("?!", first));
}
int main(void) {
  first = '!';
  second[1] = (int)(1000 * sqrt(two));
  printf("%s %d\n", in_ram("done"), second[1]);
  exit(0);
}
END
cat >thrower.cc <<'END'
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
__attribute__((section(".data.fast"), noinline)) static void in_ram(const char *text) {
  throw std::runtime_error(text);
}
int main() {
  std::map<std::string, int> numbers{{"done!", 1414}};
  try {
    in_ram("done!");
  } catch (const std::exception &error) {
    std::printf("%s %d\n", error.what(), numbers[error.what()]);
  }
  std::exit(0);
}
extern "C" __attribute__((used)) int getentropy(void *, size_t) { return -1; }
END

# same_image DRIVER ARGUMENT...
same_image() {
  "$@" -o theirs -Wl,--no-warn-rwx-segments
  # shellcheck disable=SC2034
  CC=("$1")
  link ours "${@:2}" -Wl,--no-warn-rwx-segments
  objcopy -O ihex theirs theirs.hex
  objcopy -O ihex ours ours.hex
  cmp theirs.hex ours.hex || fail "the images differ: $*"
}

for cpu in m0 m3 m4 m23 m33; do
  for source in main.c thrower.cc; do
    for library in newlib nano picolibc; do
      driver=arm-none-eabi-gcc picolibc=picolibc
      [[ $source == *.c ]] || driver=arm-none-eabi-g++ picolibc=picolibcpp
      case $library in
      newlib) specs=(--specs=rdimon.specs) script=(-T board.ld) ;;
      nano) specs=(--specs=rdimon.specs --specs=nano.specs) script=(-T board.ld) ;;
      picolibc)
        specs=(--specs="$picolibc.specs" --oslib=semihost)
        script=('-Wl,--defsym=__flash=0,--defsym=__flash_size=2M,--defsym=__ram_size=256K')
        ;;
      esac
      for lto in -fno-lto -flto; do
        flags=(-mcpu="cortex-$cpu" -mthumb -O2 -fcommon -ffunction-sections "$lto" '-Wa,-W' "${specs[@]}")
        ccache $driver "${flags[@]}" -c $source -o main.o
        for gc in --gc-sections --no-gc-sections; do
          same_image $driver "${flags[@]}" main.o -lm "${script[@]}" -Wl,$gc
          # The board's Cortex-M4 runs no Armv8-M code, and libstdc++'s nano form cannot catch.
          [[ $cpu == m?3 || $source/$library == *.cc/nano ]] ||
            expect '^done! 1414$' timeout 60 qemu-system-arm -M mps2-an386 -display none \
              -chardev stdio,id=out -semihosting-config enable=on,chardev=out -kernel ours </dev/null
        done
      done
    done
  done
done
