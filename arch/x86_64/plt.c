// A call to an imported function goes to a PLT entry, which jumps through a slot. At first the
// slot leads back into the entry, which pushes its number and goes to the header; that calls the
// loader, which fills the slot. Under -z now the loader fills every slot at once, but the lazy
// path stays, because glibc takes it all the same when it profiles or audits calls.
//
// With indirect branch tracking both halves need an endbr64 and no longer fit in one entry, so the
// jump moves to a stub in .plt.sec.
#include "arch/x86/code.h"
#include "arch/x86/properties.h"
#include "arch/x86_64/internal.h"

enum { ENTRY_SIZE = 16, SLOT_SIZE = 8 };
// _DYNAMIC, and two for the loader: its handle for this image, and its resolver.
enum { RESERVED_SLOTS = 3 };

#define END_BRANCH STR("\xf3\x0f\x1e\xfa") // endbr64
#define JUMP_THROUGH STR("\xff\x25")       // jmp *x(%rip)
#define PUSH_FROM STR("\xff\x35")          // push x(%rip)
#define PUSH_NUMBER STR("\x68")
#define JUMP STR("\xe9")

struct plt_shape x86_64_plt_shape(const struct options *options, feature_bits features) {
  return (struct plt_shape){
      .header_size = ENTRY_SIZE,
      .entry_size = ENTRY_SIZE,
      .stub_size = x86_plt_has_ibt(options, features) ? ENTRY_SIZE : 0,
      .ifunc_entry_size = ENTRY_SIZE,
      .reserved_slot_count = RESERVED_SLOTS,
      .alignment = ENTRY_SIZE,
  };
}

static void write_header(const struct plt_job *job) {
  struct placed_bytes at = job->plt;
  emit_relative(&at, PUSH_FROM, job->slots.addr + SLOT_SIZE);
  emit_relative(&at, JUMP_THROUGH, job->slots.addr + 2 * SLOT_SIZE);
  x86_64_fill_code(at.bytes, job->plt.addr + ENTRY_SIZE - at.addr);
}

static void write_stub(struct placed_bytes stub, bool has_ibt, uint64_t slot_addr) {
  struct placed_bytes at = stub;
  if (has_ibt)
    emit(&at, END_BRANCH);
  emit_relative(&at, JUMP_THROUGH, slot_addr);
  x86_64_fill_code(at.bytes, stub.addr + ENTRY_SIZE - at.addr);
}

static void write_entry(const struct plt_job *job, bool has_ibt, size_t number) {
  struct placed_bytes entry = placed_at(job->plt, (1 + number) * ENTRY_SIZE), at = entry;
  struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOTS + number) * SLOT_SIZE);
  if (has_ibt) {
    write_stub(placed_at(job->stubs, number * ENTRY_SIZE), true, slot.addr);
    emit(&at, END_BRANCH);
  } else {
    emit_relative(&at, JUMP_THROUGH, slot.addr);
  }
  write_le64(slot.bytes, has_ibt ? entry.addr : at.addr);
  emit_with_word(&at, PUSH_NUMBER, number);
  emit_relative(&at, JUMP, job->plt.addr);
  x86_64_fill_code(at.bytes, entry.addr + ENTRY_SIZE - at.addr);
}

void x86_64_write_plt(const struct plt_job *job) {
  bool has_ibt = x86_plt_has_ibt(job->options, job->features);
  if (job->slots.bytes)
    write_le64(job->slots.bytes, job->dynamic_addr);
  if (job->plt.bytes)
    write_header(job);
  for (size_t i = 0; i < job->entry_count; i++)
    write_entry(job, has_ibt, i);
  for (size_t i = 0; i < job->ifunc_count; i++)
    write_stub(placed_at(job->ifunc_plt, i * ENTRY_SIZE), has_ibt,
               job->ifunc_slots_addr + i * SLOT_SIZE);
}
