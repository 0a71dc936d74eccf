// The PLT, in the ABI's form for position-independent code, which suits any output. Tools such as
// objdump and gdb count on its sizes to name the entries. It changes only %r1.
#include "arch/s390x/internal.h"

enum { HEADER_SIZE = 32, ENTRY_SIZE = 32, IFUNC_ENTRY_SIZE = 16, SLOT_SIZE = 8 };

// The loader's resolver takes its handle and the offset of the relocation in the caller's register
// save area. It has left that handle and its own address in the second and third words of the GOT.
static const uint8_t header[HEADER_SIZE] = {
    0xe3, 0x10, 0xf0, 0x38, 0x00, 0x24, // stg  %r1, 56(%r15)
    0xc0, 0x10, 0,    0,    0,    0,    // larl %r1, _GLOBAL_OFFSET_TABLE_
    0xd2, 0x07, 0xf0, 0x30, 0x10, 0x08, // mvc  48(8, %r15), 8(%r1)
    0xe3, 0x10, 0x10, 0x10, 0x00, 0x04, // lg   %r1, 16(%r1)
    0x07, 0xf1,                         // br   %r1
    0x07, 0x00, 0x07, 0x00, 0x07, 0x00, // nopr; nopr; nopr
};
enum { HEADER_LARL_OFFSET = 6 };

// Until the function is bound, its slot leads to the basr. An IFUNC's entry ends before that.
static const uint8_t entry[ENTRY_SIZE] = {
    0xc0, 0x10, 0,    0,    0,    0,    // larl %r1, slot
    0xe3, 0x10, 0x10, 0x00, 0x00, 0x04, // lg   %r1, 0(%r1)
    0x07, 0xf1,                         // br   %r1
    0x0d, 0x10,                         // basr %r1, 0
    0xe3, 0x10, 0x10, 0x0c, 0x00, 0x14, // lgf  %r1, 12(%r1)
    0xc0, 0xf4, 0,    0,    0,    0,    // jg   header
    0,    0,    0,    0,                // The offset of the slot's relocation in .rela.plt.
};
enum { LAZY_OFFSET = 14, JUMP_OFFSET = 22, RELOC_OFFSET = 28 };

struct plt_shape s390x_plt_shape(const struct options *options UNUSED,
                                 feature_bits features UNUSED) {
  return (struct plt_shape){.header_size = HEADER_SIZE,
                            .entry_size = ENTRY_SIZE,
                            .ifunc_entry_size = IFUNC_ENTRY_SIZE,
                            .alignment = 16};
}

static void aim(struct placed_bytes code, uint64_t addr) {
  write_be32(code.bytes + FIELD_OFFSET, (addr - code.addr) >> 1);
}

void s390x_write_plt(const struct plt_job *job) {
  if (job->plt.bytes) {
    memcpy(job->plt.bytes, header, HEADER_SIZE);
    aim(placed_at(job->plt, HEADER_LARL_OFFSET), job->got_addr);
  }
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes code = placed_at(job->plt, HEADER_SIZE + i * ENTRY_SIZE);
    struct placed_bytes slot = placed_at(job->slots, i * SLOT_SIZE);
    memcpy(code.bytes, entry, ENTRY_SIZE);
    aim(code, slot.addr);
    aim(placed_at(code, JUMP_OFFSET), job->plt.addr);
    write_be32(code.bytes + RELOC_OFFSET, i * sizeof(Elf64_Rela));
    write_be64(slot.bytes, code.addr + LAZY_OFFSET);
  }
  for (size_t i = 0; i < job->ifunc_count; i++) {
    struct placed_bytes code = placed_at(job->ifunc_plt, i * IFUNC_ENTRY_SIZE);
    memset(mempcpy(code.bytes, entry, LAZY_OFFSET), NO_OP_BYTE, IFUNC_ENTRY_SIZE - LAZY_OFFSET);
    aim(code, job->ifunc_slots_addr + i * SLOT_SIZE);
  }
}
