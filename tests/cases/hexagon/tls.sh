# The compiler's TLS models and the assembler's other calls find the same variables. The calls go
# to __tls_get_addr, which no object names.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
start_file
compile resolver.c -O1 <<'EOF'
extern char block[];
void *__tls_get_addr(unsigned *index) { return index[0] == 1 ? block + index[1] : 0; }
EOF
archive libresolver.a resolver.o
for model in global-dynamic initial-exec local-exec; do
  compile $model.c -fPIC -O1 -ftls-model=$model <<EOF
extern __thread int shared;
int *${model/-/_}(void) { return &shared; }
EOF
done
compile calls.s <<'EOF'
.macro function name, slot, call:vararg
.globl \name
\name:
  allocframe(#0)
  r0 = add(pc, ##_GLOBAL_OFFSET_TABLE_@PCREL)
  r0 = add(r0, ##\slot)
  \call
  dealloc_return
.endm
function long_call, shared@GDGOT, call ##shared@GDPLT
function module, shared@LDGOT, call shared@LDPLT
function long_module, shared@LDGOT, call ##shared@LDPLT
EOF
compile main.c -O1 <<'EOF'
__thread int before = 1, shared = 2;
__thread char after;
_Alignas(4) char block[12];
void *global_dynamic(void), *initial_exec(void), *local_exec(void);
void *long_call(void), *module(void), *long_module(void);
int main(void) {
  __asm__ volatile("ugp = %0" ::"r"(block + sizeof block) : "memory");
  void *place = block + 4;
  return global_dynamic() != place || initial_exec() != place || local_exec() != place ||
         long_call() != place || module() != block || long_module() != block;
}
EOF
objects=(start.o main.o global-dynamic.o initial-exec.o local-exec.o calls.o)
link_raw main "${objects[@]}" libresolver.a
run ./main

refused link_raw missing "${objects[@]}"
expect_message 'undefined symbol: __tls_get_addr' 'global-dynamic\.o'

# A link without such calls neither needs the function nor extracts it.
link_raw unused -shared initial-exec.o libresolver.a
expect_no __tls_get_addr readelf -s unused

waiving reloc-symbol link_raw library.so -shared global-dynamic.o calls.o
expect_count 1 'JMP_SLOT' readelf -r library.so
expect 'JMP_SLOT.*__tls_get_addr' readelf -r library.so
expect 'DTPMOD_32.*shared' readelf -r library.so
expect 'DTPREL_32.*shared' readelf -r library.so

# Initial exec in a library, by code and by words of data. tests/slow/hexagon runs such words.
expect 'TPREL_32 .*shared' readelf -r unused
cc -c "$TOP/tests/support/hexagon-tls-words.s" -o words.o
link_raw words.so -shared words.o
expect STATIC_TLS readelf -d words.so
expect_count 2 'R_HEX_RELATIVE' readelf -r words.so
expect_count 2 'R_HEX_TPREL_32 .*shared \+ 0$' readelf -r words.so
expect_count 2 'R_HEX_TPREL_32 +8$' readelf -r words.so
