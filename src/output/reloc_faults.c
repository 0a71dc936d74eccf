#include "output/reloc_faults.h"

#include <inttypes.h>

#include "input/survey.h"
#include "options/options.h"
#include "sections/describe.h"

static const char *remedy_for_range(const struct image *image, uint32_t section_id,
                                    const struct elf_reloc *reloc, const struct reloc_type *type) {
  const struct section *section = &image->sections->items[section_id];
  if (!section_is_loaded(section))
    return survey_is_debug_name(section->name)
               ? "32-bit DWARF ends at 4 GiB, so compile with -gdwarf64 or -gsplit-dwarf"
               : "use a wider field";
  if (section->kind == SECTION_PLAIN &&
      image->scan->actions[section_id][reloc - section->relocs] == ACTION_RELAX_GOT)
    return "pass --no-relax to reach it through the GOT";
  if (type->base == BASE_SMALL_DATA)
    return "small data is full, or the variable is not in it; compile and link everything with one "
           "-G, or with -G0";
  if (type->subject != SUBJECT_SYMBOL && (type->base == BASE_GOT || type->base == BASE_GOT_PAGE))
    return "the GOT is too large for code from -fpic; recompile with -fPIC";
  return "bring the two closer, or compile with a larger code model";
}

static const char *explain(const struct env *env, const struct image *image, uint32_t section_id,
                           const struct elf_reloc *reloc, enum apply_fault fault, uint64_t value) {
  const struct reloc_type *type = &env->target->reloc_types[reloc->type];
  switch (fault) {
  case FAULT_OUT_OF_RANGE:
    return text_format(
        env->arena, "out of range: %" PRId64 " is not in [%" PRId64 ", %" PRId64 "]; %s",
        (int64_t)value, type->range.minimum,
        (int64_t)((uint64_t)type->range.minimum + type->range.span),
        options_is_relocatable(env->options) ? "the field cannot hold the offset into the joined "
                                               "section; leave this object out of -r"
                                             : remedy_for_range(image, section_id, reloc, type));
  case FAULT_MISALIGNED:
    return text_format(env->arena,
                       "is misaligned: 0x%" PRIx64 " is not a multiple of %u; align the symbol",
                       value, type->alignment);
  case FAULT_INSTRUCTION:
    return env->target->misfit ? env->target->misfit
                               : "does not fit the instruction there, whose opcode is unknown to "
                                 "it; check the assembly";
  case FAULT_UNPAIRED:
    return "lacks the relocation that it must be paired with in this section; check the assembly";
  case FAULT_NO_ROOM:
    return text_format(env->arena, "has no room for the value %" PRId64 "; check the assembly",
                       (int64_t)value);
  default:
    return "cannot be used in a section that is not loaded; give the section the \"a\" flag";
  }
}

void reloc_fault_report(const struct env *env, const struct image *image, uint32_t section_id,
                        const struct elf_reloc *reloc, enum apply_fault fault, uint64_t value) {
  if (fault == FAULT_UNKNOWN_TYPE || fault == FAULT_DAMAGED) {
    section_report_bad_reloc(env, image->sections, section_id, reloc);
    return;
  }
  uint32_t file_id = image->sections->items[section_id].file_id;
  uint32_t id = scan_symbol_id(image->scan, image->symbols, file_id, reloc->symbol_index);
  const struct symbol *symbol = &image->symbols->items[id];
  const char *home = symbol_is_defined(symbol) && symbol->file_id && symbol->file_id != file_id
                         ? text_format(env->arena, ", defined in %s",
                                       image->sections->inputs.items[symbol->file_id]->name)
                         : "";
  diag_error(env->diag, "%s: relocation %s %s\n  it refers to %s%s",
             section_describe_place(env, image->sections, section_id, reloc->offset),
             env->target->reloc_types[reloc->type].name,
             explain(env, image, section_id, reloc, fault, value),
             describe_reloc_symbol(env, image->symbols, file_id, reloc->symbol_index), home);
}
