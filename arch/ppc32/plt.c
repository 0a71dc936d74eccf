// The Secure PLT. Its slots, .plt, are data, and all of its code is in .glink. A call goes to a
// stub, which jumps through the slot. Until the function is bound, the slot leads to the
// function's own branch in a run of branches, and that to the header, which calls the loader.
//
// The ABI lets a position-independent stub find its slot from r30, but what that register holds
// depends on the calling file, and on nothing at all in a call through a pointer. These stubs use
// their own address instead, so that one serves every caller.
#include "arch/ppc32/internal.h"
#include "options/parse.h"

enum { HEADER_SIZE = 64, SLOT_SIZE = 4, GUARD_SIZE = 64 };

// Where the loader leaves its words, from _GLOBAL_OFFSET_TABLE_.
enum { RESOLVER_OFFSET = 4, HANDLE_OFFSET = 8 };

static uint32_t stub_size(bool is_pic) {
  return is_pic ? FIND_SELF_SIZE + JUMP_SIZE : JUMP_SIZE;
}

struct plt_shape ppc32_plt_shape(const struct options *options, feature_bits features UNUSED) {
  return (struct plt_shape){
      .header_size = HEADER_SIZE,
      .entry_size = INSTRUCTION_SIZE,
      .stub_size = stub_size(options_is_pic(options)),
      .ifunc_entry_size = stub_size(options_is_pic(options)),
      .ifunc_guard_size = GUARD_SIZE,
      .alignment = 16,
      .loader_skips_lazy_relocs = !(options->dynamic.flags & DF_BIND_NOW),
  };
}

static void emit_add(struct code_cursor *at, unsigned result, uint64_t value) {
  emit(at, add_high(result, result, value));
  emit(at, with_immediate(OPCODE_ADDI, result, result, value));
}

// On entry r11 holds the address of branch n. The resolver wants the offset of relocation n in
// r11, which is three times that of the branch, and its handle for this image in r12.
static void write_header(const struct plt_job *job) {
  struct code_cursor at = {job->plt, job->format};
  uint64_t self_addr = emit_find_self(&at, R12);
  emit(&at, 0x7d6c5850); // sub r11,r11,r12
  emit(&at, with_immediate(OPCODE_ADDI, R11, R11, self_addr - (job->plt.addr + HEADER_SIZE)));
  emit(&at, add_registers(R0, R11, R11));
  emit(&at, add_registers(R11, R0, R11));
  emit_add(&at, R12, job->got_addr - self_addr);
  emit(&at, with_immediate(OPCODE_LWZ, R0, R12, RESOLVER_OFFSET));
  emit(&at, with_immediate(OPCODE_LWZ, R12, R12, HANDLE_OFFSET));
  emit(&at, move_to_counter(R0));
  emit(&at, BRANCH_TO_COUNTER);
  while (at.place.addr < job->plt.addr + HEADER_SIZE)
    emit(&at, NOP);
}

// The loader leaves its resolver in the GOT only if it binds lazily. Otherwise the slots are not
// filled yet, and the IFUNC's resolver waits for its second relocation.
static void write_guard(const struct plt_job *job, struct placed_bytes place,
                        uint64_t resolver_addr) {
  struct code_cursor at = {place, job->format};
  uint64_t distance = job->got_addr + RESOLVER_OFFSET - emit_find_self(&at, R11);
  emit(&at, add_high(R11, R11, distance));
  emit(&at, with_immediate(OPCODE_LWZ, R11, R11, distance));
  emit(&at, 0x2c0b0000); // cmpwi r11,0
  emit(&at, 0x4d820020); // beqlr
  emit_jump(&at, OPCODE_ADDI, R11, resolver_addr, true);
}

void ppc32_write_plt(const struct plt_job *job) {
  struct code_cursor stub = {job->stubs, job->format}, ifunc_stub = {job->ifunc_plt, job->format};
  if (job->plt.bytes)
    write_header(job);
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, i * SLOT_SIZE);
    struct placed_bytes branch = placed_at(job->plt, HEADER_SIZE + i * INSTRUCTION_SIZE);
    elf_write32(job->format, slot.bytes, branch.addr);
    elf_write32(job->format, branch.bytes,
                BRANCH | ((job->plt.addr - branch.addr) & BRANCH24_MASK));
    emit_jump(&stub, OPCODE_LWZ, R11, slot.addr, job->is_pic);
  }
  for (size_t i = 0; i < job->ifunc_count; i++)
    emit_jump(&ifunc_stub, OPCODE_LWZ, R11, job->ifunc_slots_addr + i * SLOT_SIZE, job->is_pic);
  for (size_t i = 0; job->guarded_resolvers && i < job->ifunc_count; i++)
    write_guard(job, placed_at(ifunc_stub.place, i * GUARD_SIZE),
                elf_read32(job->format, job->guarded_resolvers + i * SLOT_SIZE));
}

bool ppc32_wants_old_got(const struct options *options) {
  return options_target_flag(options, "--bss-plt", "--secure-plt");
}

bool ppc32_gnu_wants_old_got(const struct options *options, const uint32_t *findings,
                             size_t count) {
  bool is_secure = options_target_flag(options, "--secure-plt", "--bss-plt");
  for (size_t i = 0; i < count; i++) {
    if ((findings[i] & (HAS_REL16 | CALLS_THROUGH_PLT)) == CALLS_THROUGH_PLT)
      return true;
    is_secure |= (findings[i] & HAS_REL16) != 0;
  }
  return !is_secure || ppc32_wants_old_got(options);
}
