#include "output/reloc_faults.h"

#include <inttypes.h>

#include "explain/describe.h"
#include "input/survey.h"
#include "options/options.h"
#include "output/distance.h"

static const char *remedy_for_range(const struct env *env, const struct image *image,
                                    uint32_t section_id, const struct elf_reloc *reloc,
                                    const struct reloc_type *type) {
  const struct section *section = &image->sections->items[section_id];
  if (!section_is_loaded(section))
    return survey_is_debug_name(section->name)
               ? "32-bit DWARF ends at 4 GiB, so compile with -gdwarf64 or -gsplit-dwarf"
               : "use a wider field";
  if (section->kind == SECTION_PLAIN && !env->target->reach &&
      image->scan->actions[section_id][reloc - section->relocs] == ACTION_RELAX_GOT)
    return "pass --no-relax to reach it through the GOT";
  if (type->base == BASE_SMALL_DATA || type->base == BASE_SMALL_AREA)
    return "small data is full, or the variable is not in it; compile and link everything with one "
           "-G, or with -G0";
  if (type->subject != SUBJECT_SYMBOL && (type->base == BASE_GOT || type->base == BASE_GOT_PAGE))
    return "the GOT is too large for code from -fpic; recompile with -fPIC";
  return "bring the two closer, or compile with a larger code model";
}

static const char *explain(const struct env *env, const struct image *image, uint32_t section_id,
                           const struct elf_reloc *reloc, enum apply_fault fault, uint64_t value) {
  const struct reloc_type *type = &env->target->relocs.types[reloc->type];
  switch (fault) {
  case FAULT_OUT_OF_RANGE:
    return text_format(
        env->arena, "out of range: %" PRId64 " is not in [%" PRId64 ", %" PRId64 "]; %s",
        (int64_t)value, type->range.minimum,
        (int64_t)((uint64_t)type->range.minimum + type->range.span),
        env->options->policy.applies_relocs ? remedy_for_range(env, image, section_id, reloc, type)
                                            : "the field cannot hold the offset into the joined "
                                              "section; leave this object out of -r");
  case FAULT_MISALIGNED:
    return text_format(env->arena,
                       "is misaligned: 0x%" PRIx64 " is not a multiple of %u; align the symbol",
                       value, type->alignment);
  case FAULT_INSTRUCTION:
    return env->target->relocs.misfit
               ? env->target->relocs.misfit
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

struct fault_details {
  const struct env *env;
  const struct image *image;
  uint32_t section_id;
  struct elf_reloc reloc;
  enum apply_fault fault;
  uint64_t value;
};

// The address that the value is measured from. False if the value is no distance in memory.
static bool find_origin(const struct fault_details *details, uint64_t *origin) {
  const struct env *env = details->env;
  const struct image *image = details->image;
  const struct reloc_type *type = &env->target->relocs.types[details->reloc.type];
  if (type->subject == SUBJECT_SIZE || type->subject == SUBJECT_TP_OFFSET ||
      type->subject == SUBJECT_DTP_OFFSET || !env->options->policy.applies_relocs ||
      !section_is_loaded(&image->sections->items[details->section_id]))
    return false;
  *origin = 0;
  if (reloc_base_is_place(type->base) || type->base == BASE_PAGE)
    *origin =
        placement_addr(image->placement, image->chunks, details->section_id, details->reloc.offset);
  else if (type->base == BASE_GOT || type->base == BASE_GOT_PAGE)
    *origin = image_bases(env, image).got_addr;
  else if (type->base == BASE_SMALL_DATA)
    *origin = image_bases(env, image).small_data_addr;
  return type->base != BASE_TARGET && type->base != BASE_SMALL_AREA;
}

static const char *elaborate(const void *context, const char *summary) {
  enum { DISTANCES_SHOWN = 100 };
  const struct fault_details *details = context;
  const struct env *env = details->env;
  const char *distance = "";
  uint64_t origin;
  if (details->fault == FAULT_OUT_OF_RANGE && diag_shown_count(env->diag) < DISTANCES_SHOWN &&
      find_origin(details, &origin)) {
    uint64_t end = origin + details->value;
    distance = distance_explain(env, details->image, origin,
                                env->target->format.is_64_bit ? end : (uint32_t)end);
  }
  return text_format(
      env->arena, "%s%s%s", summary,
      describe_source(env, details->image->sections, details->section_id, details->reloc.offset),
      distance);
}

void reloc_fault_report(const struct env *env, const struct image *image, uint32_t section_id,
                        const struct elf_reloc *reloc, enum apply_fault fault, uint64_t value) {
  // In a section that is not loaded, a target may find fault before anything has seen the symbol.
  if (fault == FAULT_UNKNOWN_TYPE || fault == FAULT_DAMAGED ||
      reloc->symbol_index >= section_file(image->sections, section_id)->symbol_count) {
    section_report_bad_reloc(env, image->sections, section_id, reloc);
    return;
  }
  uint32_t file_id = image->sections->items[section_id].file_id;
  uint32_t id = image_symbol_id(image, file_id, reloc->symbol_index);
  const struct symbol *symbol = &image->symbols->items[id];
  const char *home = symbol_is_defined(symbol) && symbol->file_id && symbol->file_id != file_id
                         ? text_format(env->arena, ", defined in %s",
                                       image->sections->inputs.items[symbol->file_id]->name)
                         : "";
  struct fault_details details = {env, image, section_id, *reloc, fault, value};
  diag_report(env->diag, true, (struct diag_details){elaborate, &details, sizeof details, false},
              "%s: relocation %s %s\n  it refers to %s%s",
              section_describe_place(env, image->sections, section_id, reloc->offset),
              env->target->relocs.types[reloc->type].name,
              explain(env, image, section_id, reloc, fault, value),
              describe_reloc_symbol(env, image->symbols, file_id, reloc->symbol_index), home);
}
