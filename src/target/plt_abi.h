// The form of a target's PLT, and the hook that writes its code.
#pragma once

#include "target/attributes_abi.h"

// Tells the loader where the PLT's code is, so that it can turn each jump through a slot into a
// direct one. Dynamic tags describe the section that calls go to, and the addend of each slot's
// relocation is the address of its jump. Only glibc knows not to add that to the function's.
struct plt_marks {
  uint32_t addr_tag, size_tag, entry_size_tag; // Zero if the PLT is not marked.
  uint32_t jump_offset;                        // In the entry or the stub.
  // The version of glibc that stands for knowing this, and the first release that did.
  const char *version, *release;
};

// PLT entry n is `entry_size` bytes after a header, and jumps through slot n. If `stub_size` is
// not zero, code calls stub n instead, and the entry serves only lazy binding.
struct plt_shape {
  uint32_t header_size, entry_size, stub_size;
  uint32_t ifunc_entry_size;
  uint32_t reserved_slot_count; // Words at the start of the slots' section.
  uint32_t alignment;
  // In lazy binding, glibc's PPC32 loader never reads .rela.plt, so IRELATIVEs go in .rela.dyn.
  bool loader_skips_lazy_relocs;
  // Under RTLD_NOW that loader does read .rela.plt, but only after .rela.dyn, whose resolvers would
  // find the PLT unbound. So an IRELATIVE in .rela.dyn calls a guard of this size, which does
  // nothing under RTLD_NOW, and .rela.plt repeats the relocation. The guards follow the IFUNC
  // entries.
  uint32_t ifunc_guard_size;
  // glibc's loaders for ARM32 and LoongArch refuse a lazy IRELATIVE in .rel.plt, and one in
  // .rel.dyn would run its resolver before the PLT works. So an output with IFUNCs gets
  // DF_BIND_NOW.
  bool ifuncs_need_bind_now;
  // Entries authenticate their slots, which the loader signs: see signing_abi.h.
  bool signs_slots;
  bool ifunc_slots_lead_to_plt; // Until they are relocated. Otherwise each holds its resolver.
  // The bits of st_other that describe a function's own code, and so not an entry that stands for
  // it.
  uint8_t code_marks;
  uint32_t entry_offset; // From an entry's first byte to its address, such as a mode bit.
  const char
      *mapping_symbol; // Optional. The mapping symbol for the start of each section of entries.
  uint32_t tags[2];    // Dynamic tags that tell the loader of this form; the first zero ends them.
  // Optional. A dynamic tag for the address of entry 0 less `entries_tag_bias`, and one for flags.
  uint32_t entries_tag, entries_tag_bias;
  uint32_t flags_tag, flags;
  struct plt_marks marks;
};

struct placed_bytes {
  uint8_t *bytes;
  uint64_t addr;
};

static inline struct placed_bytes placed_at(struct placed_bytes start, uint64_t offset) {
  return (struct placed_bytes){start.bytes + offset, start.addr + offset};
}

// Writes at `at`, and advances it.
static inline void emit_le32(struct placed_bytes *at, uint64_t word) {
  write_le32(at->bytes, word);
  *at = placed_at(*at, 4);
}

struct plt_job {
  struct placed_bytes plt, stubs, slots, ifunc_plt;
  uint64_t ifunc_slots_addr;
  const uint8_t *guarded_resolvers; // Their addresses, a word each. NULL if there are no guards.
  size_t entry_count, ifunc_count;
  uint64_t got_addr, dynamic_addr;
  uint32_t flags; // The output's e_flags.
  feature_bits features;
  struct elf_format format;
  bool is_pic;
  bool has_signing_abi; // The objects are marked as compiled for it, so the loader knows it too.
  const struct options *options;
};

struct plt_abi {
  struct plt_shape (*shape)(const struct options *options, feature_bits features);
  // Writes the header, the entries, the stubs, and the slots as the loader first finds them.
  void (*write)(const struct plt_job *job);
  uint64_t reach; // How far its code reaches, either way. Zero if it reaches every address.
  // An import's entry in position-independent output works only if the caller has set a register.
  bool pic_needs_register;
  // The bit of st_other that marks a function whose registers lazy binding would not keep, or zero,
  // and the dynamic tag that makes the loader look for it.
  uint8_t variant_call_flag;
  uint32_t variant_call_tag;
};
