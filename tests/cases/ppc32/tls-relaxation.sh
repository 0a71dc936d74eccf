# Each shape of TLS code finds its variable, and only those that the ABI defines are rewritten.
cat >shapes.S <<'EOF'
.macro shape name
  .section .text.\name, "ax"; .globl \name
  \name: mflr 0; stwu 1,-16(1); stw 0,20(1); stw 30,8(1); bcl 20,31,1f
  1: mflr 30; addis 30,30,_GLOBAL_OFFSET_TABLE_-1b@ha; addi 30,30,_GLOBAL_OFFSET_TABLE_-1b@l
.endm
.macro done
  lwz 0,20(1); mtlr 0; lwz 30,8(1); addi 1,1,16; blr
.endm
.macro initial_exec name, code:vararg
  shape \name; lwz 9,x@got@tprel(30); \code; done
.endm
shape gd;       addi 3,30,x@got@tlsgd; bl __tls_get_addr(x@tlsgd)@plt; lwz 3,0(3); done
shape gd_moved; addi 9,30,x@got@tlsgd; mr 3,9; bl __tls_get_addr(x@tlsgd)@plt; lwz 3,0(3); done
shape gd_large; addis 9,30,x@got@tlsgd@ha; addi 3,9,x@got@tlsgd@l
                bl __tls_get_addr(x@tlsgd)@plt; lwz 3,0(3); done
shape ld;       addi 3,30,own@got@tlsld; bl __tls_get_addr(own@tlsld)@plt
                addis 3,3,own@dtprel@ha; lwz 3,own@dtprel@l(3); done
shape ld_large; addis 3,30,own@got@tlsld@ha; addi 3,3,own@got@tlsld@l
                bl __tls_get_addr(own@tlsld)@plt; lwz 9,own@got@dtprel(30); lwzx 3,3,9; done
shape ie_large; addis 9,30,x@got@tprel@ha; lwz 9,x@got@tprel@l(9); add 9,9,x@tls; lwz 3,0(9); done
initial_exec ie_lwz, lwzx 3,9,x@tls
initial_exec ie_lbz, lbzx 3,9,x@tls
initial_exec ie_lhz, lhzx 3,9,x@tls
initial_exec ie_lha, lhax 3,9,x@tls
initial_exec ie_stw, stwx 3,9,x@tls
initial_exec ie_stb, stbx 3,9,x@tls
initial_exec ie_sth, sthx 3,9,x@tls
initial_exec ie_lfs, lfsx 1,9,x@tls
initial_exec ie_lfd, lfdx 1,9,x@tls
initial_exec ie_stfs, stfsx 1,9,x@tls
initial_exec ie_stfd, stfdx 1,9,x@tls
#ifdef ODD
shape gd_old;   addi 3,30,x@got@tlsgd; bl __tls_get_addr@plt
                addi 3,30,x@got@tlsgd; bl __tls_get_addr(x@tlsgd)@plt; lwz 3,0(3); done
shape gd_apart; addi 3,30,x@got@tlsgd; nop; bl __tls_get_addr@plt; lwz 3,0(3); done
shape ie_update; lwz 9,x@got@tprel(30); lwzux 3,9,x@tls; lwz 3,0(9); done
#endif
#ifdef SPLIT
shape gd_split; addi 3,30,x@got@tlsgd; bl __tls_get_addr(x@tlsgd)@plt; addi 3,30,x@got@tlsgd; b 2f
shape ie_split; lwz 9,x@got@tprel(30); b 3f
.section .text.unlikely, "ax"
2: bl __tls_get_addr(x@tlsgd)@plt; lwz 3,0(3); done
3: lwzux 3,9,x@tls; lwz 3,0(9); done
#endif
.section .tdata, "awT"; .skip 0x12340; own: .long 22
EOF
cat >main.c <<'EOF'
#include <assert.h>
extern __thread union { unsigned word; float single; double twice; } x;
#define LOADS(type, name, value) { type name(void); assert(name() == value); }
#define STORES(type, name, member, value, after) { void name(type); name(value); assert(x.member == after); }
int main(void) {
  LOADS(unsigned, gd, 0x81828384) LOADS(unsigned, gd_moved, 0x81828384)
  LOADS(unsigned, gd_large, 0x81828384) LOADS(int, ld, 22) LOADS(int, ld_large, 22)
  LOADS(unsigned, ie_large, 0x81828384) LOADS(unsigned, ie_lwz, 0x81828384)
  LOADS(int, ie_lbz, 0x81) LOADS(int, ie_lhz, 0x8182) LOADS(int, ie_lha, -0x7e7e)
#ifdef ODD
  LOADS(unsigned, gd_old, 0x81828384) LOADS(unsigned, gd_apart, 0x81828384)
  LOADS(unsigned, ie_update, 0x81828384)
#endif
#ifdef SPLIT
  LOADS(unsigned, gd_split, 0x81828384) LOADS(unsigned, ie_split, 0x81828384)
#endif
  STORES(int, ie_stw, word, 0x11111111, 0x11111111) STORES(int, ie_sth, word, 0x2222, 0x22221111)
  STORES(int, ie_stb, word, 0x33, 0x33221111)
  STORES(float, ie_stfs, single, 1.5, 1.5) LOADS(float, ie_lfs, 1.5)
  STORES(double, ie_stfd, twice, 0.1, 0.1) LOADS(double, ie_lfd, 0.1)
}
EOF
shared_library libx.c <<<'__thread unsigned x[2] __attribute__((aligned(8))) = {0x81828384};'

for shapes in -UODD -DODD -DSPLIT; do
  recompile shapes.S $shapes
  recompile main.c $shapes
  for kind in $(output_kinds); do
    link own "$kind" main.o shapes.o libx.o
    run ./own
    [[ $kind != -static ]] || continue
    link imported "$kind" main.o shapes.o libx.so
    run ./imported
    [[ $shapes == -UODD ]] || continue
    expect_no '__tls_get_addr|TPREL|DTPMOD' readelf -r own
    expect_no '__tls_get_addr|DTP' readelf -r imported
    expect_count 1 TPREL32 readelf -r imported
  done
  link libshapes.so -shared shapes.o libx.so
  link user main.o libshapes.so libx.so
  run ./user
done
