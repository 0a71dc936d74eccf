#include "synth/synthetic.h"

#include "options/options.h"
#include "symbols/exports.h"
#include "target/target.h"

enum { READ = SHF_ALLOC, CODE = SHF_ALLOC | SHF_EXECINSTR, DATA = SHF_ALLOC | SHF_WRITE };

static uint32_t stack_flags_of(const struct env *env, const struct section_table *sections) {
  enum choice choice = env->options->layout.execstack;
  for (uint32_t id = 1; id < sections->inputs.count && choice == CHOICE_DEFAULT; id++)
    if (sections->objects[id].wants_executable_stack)
      choice = CHOICE_YES;
  return choice == CHOICE_YES ? SHF_EXECINSTR : 0;
}

void synthetic_declare_sections(const struct env *env, struct section_table *sections,
                                const struct gateways *gateways) {
  const struct target *target = env->target;
  // A static executable can still need relocations for its signed pointers.
  bool is_self_signing = target->signing && !exports_output_is_dynamic(env, sections->inputs);
  bool is_rela = target->has_addends;
  bool is_packed = env->options->relocs.pack_android && !is_self_signing;
  uint32_t word = elf_word_size(target->format), symbol = elf_symbol_size(target->format);
  uint32_t reloc = elf_reloc_size(target->format, is_rela), relocs = is_rela ? SHT_RELA : SHT_REL;
  uint32_t slot = target_got_word_size(target),
           hash_word = elf_word_size(target_hash_format(target));
  uint32_t packed = is_rela ? SHT_ANDROID_RELA : SHT_ANDROID_REL;
  uint32_t dynamic_relocs_type = is_packed ? packed : relocs,
           dynamic_reloc_size = is_packed ? 1 : reloc;
  uint32_t memtag_type = target->memtag ? target->memtag->table_type : SHT_PROGBITS;
  uint32_t attributes_type = target->attributes.section_type,
           stack_flags = stack_flags_of(env, sections);
  uint32_t relr = env->options->relocs.android_relr_tags ? SHT_ANDROID_RELR : SHT_RELR;
  uint32_t signed_relr = target->signing ? target->signing->relr_type : SHT_RELR;
  const struct synthetic_header headers[SYNTHETIC_COUNT] = {
#define RELOC_NAME(suffix) (is_rela ? ".rela" suffix : ".rel" suffix)
#define SYNTHETIC(id, owner, ...) [SYNTHETIC_##id] = {__VA_ARGS__},
#include "target/synthetic.def"
  };
  for (uint32_t id = SECTION_NONE + 1; id < SYNTHETIC_COUNT; id++) {
    struct synthetic_header header = headers[id];
    if (id == SYNTHETIC_GOT && target->got.code && target->got.code(env->options).size)
      header.flags |= SHF_EXECINSTR;
    if (id == SYNTHETIC_DYNAMIC && env->options->dynamic.z_rodynamic)
      header.flags = READ;
    if (id == SYNTHETIC_DYNAMIC_RELOCS && is_self_signing)
      header.name = headers[SYNTHETIC_IFUNC_RELOCS].name;
    if (target->sections.synthetic_names[id])
      header.name = target->sections.synthetic_names[id];
    // Even if empty, these would decide the order of the debug sections.
    bool is_absent = (id == SYNTHETIC_DICTIONARY || id == SYNTHETIC_FILLER_ABBREVS) &&
                     !env->options->policy.leaves_room;
    is_absent |= id == SYNTHETIC_DEBUG_NAMES && !env->options->debug.debug_names;
    is_absent |= id == SYNTHETIC_ROUTINES && !target->routines;
    is_absent |= id == SYNTHETIC_SIGNED_RELR && !target->signing;
    is_absent |= id == SYNTHETIC_GATEWAYS && !gateways->vector_size;
    is_absent |= (id == SYNTHETIC_SMALL_DATA || id == SYNTHETIC_SMALL_CONSTANTS) &&
                 !target->small_data.constants_symbol;
    writable(sections->items)[id] =
        (struct section){.name = header.name,
                         .type = header.type,
                         .flags = header.flags,
                         .entry_size = (uint16_t)header.entry_size,
                         .align_log2 = (uint8_t)log2_ceil(header.alignment),
                         .kind = is_absent ? SECTION_UNUSED : SECTION_SYNTHETIC};
  }
}

static void provide(const struct env *env, struct symbol_table *symbols, struct str name,
                    enum synthetic_id section_id) {
  symbol_define(env, symbols, name,
                (struct linker_definition){.kind = SYMBOL_IN_SECTION,
                                           .section_id = section_id,
                                           .type = STT_OBJECT,
                                           .is_hidden = true,
                                           .is_provided = true});
}

void synthetic_define_symbols(const struct env *env, struct symbol_table *symbols) {
  routines_define_symbols(env, symbols);
  if (!env->options->policy.defines_symbols)
    return;
  provide(env, symbols, target_got_symbol(env->target), env->target->got.symbol_section);
  if (env->options->output.eh_frame_hdr)
    provide(env, symbols, STR("__GNU_EH_FRAME_HDR"), SYNTHETIC_EH_FRAME_HDR);
  if (exports_output_is_dynamic(env, symbols->sections->inputs)) {
    symbol_add_reference(env, symbols, STR("_DYNAMIC")); // Debuggers look for it.
    provide(env, symbols, STR("_DYNAMIC"), SYNTHETIC_DYNAMIC);
  }
}

const struct synthetic_owner *synthetic_owner_of(enum synthetic_id id) {
  static const struct synthetic_owner *const owners[SYNTHETIC_COUNT] = {
#define SYNTHETIC(id, owner, ...) [SYNTHETIC_##id] = &owner##_owner,
#include "target/synthetic.def"
  };
  return owners[id];
}

bool synthetic_size_chunks(const struct tables *tables, struct chunks *chunks) {
  bool has_changed = false;
  for (enum synthetic_id id = SECTION_NONE + 1; id < SYNTHETIC_COUNT; id++) {
    const struct synthetic_owner *owner = synthetic_owner_of(id);
    uint64_t size = owner->measure ? owner->measure(tables, id) : 0;
    uint64_t alignment = owner->alignment ? owner->alignment(tables, id) : 0;
    has_changed |= size != chunks->sizes[id];
    if (!chunks_has(chunks, id) && (size || (owner->is_kept_empty && owner->is_kept_empty(tables))))
      chunks_add(chunks, id, OWNER_SYNTHETIC);
    chunks_set_size(chunks, id, OWNER_SYNTHETIC, size);
    if (alignment)
      chunks_set_alignment(chunks, id, OWNER_SYNTHETIC, log2_ceil(alignment));
  }
  return has_changed;
}
