# The seeds of the short pass: a few links that give every reader something to read, on any target.
thread_local=__thread
[[ $TARGET != amdgpu ]] || thread_local=''
compile library.c -fPIC -fvisibility=default -O1 <<SOURCE
$thread_local int per_thread = 1;
int variable = 2;
__attribute__((common)) int first_common, second_common;
int function(void) { return per_thread + variable; }
SOURCE
cat >main.cc <<SOURCE
extern $thread_local int per_thread;
extern "C" { extern int variable, function(); int absent() __attribute__((weak)); }
static $thread_local int own;
template <int N> __attribute__((noinline)) int twin() { return function() + own++; }
const char *words[] = {"one", "two"};
extern "C" int _start() { return twin<1>() + twin<2>() + per_thread + variable + absent(); }
SOURCE
cc -c main.cc -fPIC -fvisibility=default -O1 -g -ffunction-sections \
  -fasynchronous-unwind-tables
archive library.a library.o

echo 'V1 { global: function; extern "C++" { t*; }; }; V2 { [pv]*; local: *; } V1;' >versions
cat >script <<'SCRIPT'
MEMORY { rom (rx) : ORIGIN = 0x10000, LENGTH = 1M
         ram (rw) : ORIGIN = 0x200000, LENGTH = 64K }
PHDRS { code PT_LOAD; copied PT_LOAD; data PT_LOAD; tls PT_TLS; }
SECTIONS {
  .text : { KEEP(*(.text)) *(SORT(.text.*)) . = ALIGN(16); LONG(end - 1) } >rom :code =0x90
  .ARM.exidx : { *(.ARM.exidx*) } >rom :code
  .tdata : { *(.tdata) } >ram AT>rom :copied :tls
  .tbss : { *(.tbss) } >ram
  .data 0x201000 : SUBALIGN(8) { *(.data*) PROVIDE(end = .); } >ram :data
  .bss (NOLOAD) : { *(.bss*) . += 32; } >ram
  /DISCARD/ : { *(.comment) }
  ASSERT(SIZEOF(.text) > 0, "no code")
}
SCRIPT

link_raw library.so -shared library.o --version-script=versions
link_raw main.so -shared main.o library.so --icf=all --eh-frame-hdr --gdb-index
link_raw joined.o -r main.o library.a
if [[ $TARGET != amdgpu ]]; then
  link_raw program main.o library.a -T script --unresolved-symbols=ignore-all
  # As in firmware, the unwind records are copied whole, and one function is far from the rest.
  echo 'SECTIONS { .text 0x10000 : { library.a:(.text*) } .ram 0x8000000 : { *(.text*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    .rodata : { *(.rodata*) KEEP(*(.eh_frame)) } }' >board
  link_raw firmware main.o library.a -T board --unresolved-symbols=ignore-all --gc-sections -q
fi
if [[ $TARGET == x86_64 ]]; then
  refused link_raw twice main.o main.o # Its messages read the lines of the debug information.
  cc -c main.cc -o split.o -fPIC -g -gsplit-dwarf
  printf '%s\n' :ir :temporal_prof_traces 1 1 1 function,_start, >profile
  link_raw split.so -shared split.o library.o --gdb-index --debug-names --separate-debug-file \
    --bp-startup-sort=function --irpgo-profile=profile
fi
