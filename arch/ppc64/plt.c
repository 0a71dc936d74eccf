// The PLT's slots, .plt, are data, and all of its code is in .glink. A call goes to a stub, which
// jumps through the slot. Until the function is bound, the slot leads to the function's own branch
// in a run of branches, and that to the header, which calls the loader.
//
// One stub serves every caller of a function, with an entry point for each kind:
//
//   with a TOC pointer     std r2,24(r1), and on to the next
//   its tail calls         addis r12,r2,...; ld r12,...(r12); 1: mtctr r12; bctr
//   through a pointer      addis r12,r12,...; ld r12,...(r12); b 1b
//   from Power10 code      pld r12,...; mtctr r12; bctr       (only if the output has such code)
#include "arch/ppc64/internal.h"
#include "options/options.h"

enum { HEADER_SIZE = 64, SLOT_SIZE = 8, GUARD_SIZE = 32 };

// The loader leaves two words at the start of .plt.
enum { RESOLVER_OFFSET = 0, HANDLE_OFFSET = 8, RESERVED_SLOT_COUNT = 2 };

static uint32_t stub_size(feature_bits features) {
  return STUB_POWER10_ENTRY + (features & HAS_POWER10_CALLS ? 16 : 0);
}

struct plt_shape ppc64_plt_shape(const struct options *options, feature_bits features) {
  return (struct plt_shape){
      .header_size = HEADER_SIZE,
      .entry_size = INSTRUCTION_SIZE,
      .stub_size = stub_size(features),
      .ifunc_entry_size = stub_size(features),
      .ifunc_guard_size = GUARD_SIZE,
      .reserved_slot_count = RESERVED_SLOT_COUNT,
      .alignment = 16,
      .loader_skips_lazy_relocs = !(options->dynamic.flags & DF_BIND_NOW),
      .code_marks = STO_PPC64_LOCAL_MASK,
      .entry_offset = STUB_GLOBAL_ENTRY,
      .entries_tag = DT_PPC64_GLINK,
      .entries_tag_bias = 32,
      // glibc binds a slot to the local entry point of a function in the same module, unless it is
      // told that r2 may not be right for all of them.
      .flags_tag = DT_PPC64_OPT,
      .flags = features & HAS_CALLS_WITHOUT_TOC ? PPC64_OPT_MULTI_TOC : 0,
  };
}

// On entry r12 holds the address of branch n. The resolver wants n in r0, and its handle for this
// image in r11.
static void write_header(const struct plt_job *job) {
  struct placed_bytes at = job->plt;
  uint64_t own_addr = emit_own_address(&at, R11);
  emit_le32(&at, 0x7d8b6050); // sub r12,r12,r11
  emit_le32(&at, with_immediate(OPCODE_ADDI, R12, R12, own_addr - (job->plt.addr + HEADER_SIZE)));
  emit_le32(&at, 0x7980f082); // srdi r0,r12,2
  emit_from_base(&at, OPCODE_ADDI, R11, R11, job->slots.addr - own_addr);
  emit_le32(&at, with_immediate(OPCODE_LD, R12, R11, RESOLVER_OFFSET));
  emit_le32(&at, with_immediate(OPCODE_LD, R11, R11, HANDLE_OFFSET));
  emit_jump_to_r12(&at);
  while (at.addr < job->plt.addr + HEADER_SIZE)
    emit_le32(&at, NOP);
}

static void emit_stub(const struct plt_job *job, struct placed_bytes *at, uint64_t slot_addr) {
  emit_le32(at, SAVE_TOC);
  emit_from_base(at, OPCODE_LD, R12, TOC_POINTER, slot_addr - job->got_addr);
  uint64_t jump_addr = at->addr;
  emit_jump_to_r12(at);
  emit_from_base(at, OPCODE_LD, R12, R12, slot_addr - at->addr);
  emit_branch(at, jump_addr);
  if (job->features & HAS_POWER10_CALLS) {
    emit_from_pc(at, OPCODE_PLD, slot_addr);
    emit_jump_to_r12(at);
  }
}

// The loader leaves its resolver in .plt only if it binds lazily. Otherwise the slots are not
// filled yet, and the IFUNC's resolver waits for its second relocation.
static void emit_guard(const struct plt_job *job, struct placed_bytes *at, uint64_t resolver_addr) {
  uint64_t own_addr = at->addr;
  emit_from_base(at, OPCODE_LD, R11, R12, job->slots.addr + RESOLVER_OFFSET - own_addr);
  emit_le32(at, 0x2c2b0000); // cmpdi r11,0
  emit_le32(at, 0x4d820020); // beqlr
  emit_from_base(at, OPCODE_ADDI, R12, R12, resolver_addr - own_addr);
  emit_jump_to_r12(at);
}

void ppc64_write_plt(const struct plt_job *job) {
  struct placed_bytes stubs = job->stubs, ifunc_stubs = job->ifunc_plt;
  if (job->plt.bytes)
    write_header(job);
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOT_COUNT + i) * SLOT_SIZE);
    struct placed_bytes branch = placed_at(job->plt, HEADER_SIZE + i * INSTRUCTION_SIZE);
    write_le64(slot.bytes, branch.addr);
    emit_branch(&branch, job->plt.addr);
    emit_stub(job, &stubs, slot.addr);
  }
  for (size_t i = 0; i < job->ifunc_count; i++)
    emit_stub(job, &ifunc_stubs, job->ifunc_slots_addr + i * SLOT_SIZE);
  for (size_t i = 0; job->guarded_resolvers && i < job->ifunc_count; i++)
    emit_guard(job, &ifunc_stubs, read_le64(job->guarded_resolvers + i * SLOT_SIZE));
}
