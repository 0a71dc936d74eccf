// The procedure linkage tables, which got.h explains: .plt for functions that the loader binds, and
// .iplt for this output's own IFUNCs, whose slots are filled by running their resolvers.
#pragma once

#include "synth/image.h"

struct tables;

struct plt {
  struct plt_shape shape;
  id_vec imports, ifuncs;
  const uint32_t *numbers; // By symbol id: its index in `imports` or `ifuncs`.
  enum synthetic_id ifunc_reloc_section;
  bool keeps_slots;      // .got.plt is wanted even if there is no entry.
  bool has_ifunc_guards; // See the shape's `ifunc_guard_size`.
};

struct plt plt_plan(const struct env *env, const struct image *image, const id_vec *needy,
                    bool keeps_slots);

// Dynamic relocations go in this order, because an IFUNC resolver may use what earlier ones set up.
enum resolver_rank {
  RESOLVER_NONE,
  RESOLVER_IN_LIBRARY, // A library's resolver, which may read a variable that this output copies.
  RESOLVER_EXPORTED,   // This output's own, run when the loader looks the symbol up.
  RESOLVER_PRIVATE,    // This output's own, run by IRELATIVE.
};

// For a relocation that names the symbol.
static inline enum resolver_rank plt_resolver_rank(const struct symbol *symbol) {
  if (LIKELY(symbol->type != STT_GNU_IFUNC))
    return RESOLVER_NONE;
  return symbol_is_defined(symbol) ? RESOLVER_EXPORTED : RESOLVER_IN_LIBRARY;
}

// The section through which imports are called, and the size of each one's code there.
static inline enum synthetic_id plt_call_section(const struct plt *plt) {
  return plt->shape.stub_size ? SYNTHETIC_PLT_STUBS : SYNTHETIC_PLT;
}

static inline uint32_t plt_call_size(const struct plt *plt) {
  return plt->shape.stub_size ? plt->shape.stub_size : plt->shape.entry_size;
}

// See struct plt_marks.
static inline bool plt_is_marked(const struct plt *plt) {
  return plt->shape.marks.addr_tag && plt->imports.count;
}

// For a symbol with NEED_PLT: where calls go, and the slot that they go through.
uint64_t plt_entry_addr(const struct image *image, const struct plt *plt, uint32_t symbol_id);
uint64_t plt_slot_addr(const struct env *env, const struct image *image, const struct plt *plt,
                       uint32_t symbol_id);

// The IRELATIVE relocation, in `ifunc_reloc_section`, for the slot of one of `ifuncs`.
struct elf_reloc plt_ifunc_reloc(const struct tables *tables, uint32_t symbol_id);

// The section that plt_entry_addr() is in.
enum synthetic_id plt_entry_section(const struct image *image, const struct plt *plt,
                                    uint32_t symbol_id);

// The address that the program sees for a symbol: that of its canonical PLT entry, if it has one.
static inline uint64_t plt_symbol_value(const struct image *image, const struct plt *plt,
                                        uint32_t symbol_id) {
  if (UNLIKELY(image->needs->of[symbol_id] & NEED_CANONICAL_PLT))
    return plt_entry_addr(image, plt, symbol_id);
  const struct symbol *symbol = &image->symbols->items[symbol_id];
  // Code that never runs may name an undefined weak TLS variable; its offset must still fit.
  if (UNLIKELY(symbol->type == STT_TLS) && !symbol_is_defined(symbol))
    return image->placement->tls.addr;
  return image_symbol_addr(image, symbol);
}

// Reports a script that leaves out a section of the PLT that is needed, or misaligns a marked PLT.
void plt_check_kept(const struct tables *tables);
