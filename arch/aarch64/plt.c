// A PLT entry jumps through its slot, and leaves the slot's address in x16. Until the function is
// bound the slot leads to the header, which passes that address to the loader's resolver.
#include "arch/aarch64/internal.h"
#include "options/parse.h"

#define CODE_AUTIA1716 0xd503219fU
#define CODE_BRAA_X17_X16 0xd71f0a30U
#define CODE_PUSH_X16_X30 0xa9bf7bf0U // stp x16, x30, [sp, #-16]!

enum { HEADER_SIZE = 32, PLAIN_ENTRY_SIZE = 16, GUARDED_ENTRY_SIZE = 24, SLOT_SIZE = 8 };
// The loader keeps its handle for this image in slot 1, and its resolver in slot 2.
enum { RESERVED_SLOTS = 3, RESOLVER_SLOT = 2 };

static bool authenticates_slots(const struct options *options) {
  return options_target_flag(options, "-z pac-plt", NULL);
}

struct plt_shape aarch64_plt_shape(const struct options *options, feature_bits features) {
  bool is_guarded = (features & FEATURE_BTI) || authenticates_slots(options);
  uint32_t entry_size = is_guarded ? GUARDED_ENTRY_SIZE : PLAIN_ENTRY_SIZE;
  struct plt_shape shape = {
      .header_size = HEADER_SIZE,
      .entry_size = entry_size,
      .ifunc_entry_size = entry_size,
      .reserved_slot_count = RESERVED_SLOTS,
      .alignment = PLAIN_ENTRY_SIZE,
      .signs_slots = authenticates_slots(options),
      .ifunc_slots_lead_to_plt = options->policy.makes_gnu_image,
  };
  uint32_t *tag = shape.tags;
  if (features & FEATURE_BTI)
    *tag++ = DT_AARCH64_BTI_PLT;
  if (authenticates_slots(options))
    *tag = DT_AARCH64_PAC_PLT;
  return shape;
}

struct entry_form {
  uint32_t size;
  bool has_landing_pad, saves_slot_addr, authenticates;
  bool has_pauth; // The processor is sure to have it, so the code need not keep to hints.
};

static void write_entry(struct placed_bytes at, struct entry_form form, uint64_t slot_addr) {
  const uint8_t *end = at.bytes + form.size;
  if (form.has_landing_pad)
    emit_le32(&at, CODE_BTI_C);
  if (form.saves_slot_addr)
    emit_le32(&at, CODE_PUSH_X16_X30);
  emit_le32(&at, code_adrp(X16, at.addr, slot_addr));
  emit_le32(&at, code_with_page_offset(CODE_LDR | code_registers(X17, X16), slot_addr, SLOT_SIZE));
  emit_le32(&at,
            code_with_page_offset(CODE_ADD_IMMEDIATE | code_registers(X16, X16), slot_addr, 1));
  if (form.authenticates && !form.has_pauth)
    emit_le32(&at, CODE_AUTIA1716);
  emit_le32(&at, form.authenticates && form.has_pauth ? CODE_BRAA_X17_X16
                                                      : CODE_BR | code_registers(0, X17));
  while (at.bytes < end)
    emit_le32(&at, CODE_NOP);
}

void aarch64_write_plt(const struct plt_job *job) {
  // Any entry may be reached indirectly: as a function's address, or from a thunk.
  bool has_bti = job->features & FEATURE_BTI;
  struct entry_form header = {HEADER_SIZE, has_bti, .saves_slot_addr = true};
  struct entry_form entry = {aarch64_plt_shape(job->options, job->features).entry_size, has_bti,
                             .authenticates = authenticates_slots(job->options),
                             .has_pauth = job->has_signing_abi};
  if (job->entry_count)
    write_entry(job->plt, header, job->slots.addr + (uint64_t)RESOLVER_SLOT * SLOT_SIZE);
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOTS + i) * SLOT_SIZE);
    write_entry(placed_at(job->plt, HEADER_SIZE + i * entry.size), entry, slot.addr);
    write_le64(slot.bytes, job->plt.addr);
  }
  // Outside the PAuth ABI, no relocation signs the slot of an IFUNC.
  entry.authenticates &= job->has_signing_abi;
  for (size_t i = 0; i < job->ifunc_count; i++)
    write_entry(placed_at(job->ifunc_plt, i * entry.size), entry,
                job->ifunc_slots_addr + i * SLOT_SIZE);
}
