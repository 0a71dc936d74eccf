#include "model/shrunk.h"

struct shrink_job shrunk_job(const struct env *env, const struct section_table *sections,
                             uint32_t id, const uint8_t *actions, bool relaxes_small_data) {
  const struct section *section = &sections->items[id];
  const struct input_file *file = section_file(sections, id);
  return (struct shrink_job){.bytes = section->data,
                             .size = section->size,
                             .relocs = section->relocs,
                             .actions = actions,
                             .reloc_count = section->reloc_count,
                             .symbols = file->symbols,
                             .object_flags = file->header.flags,
                             .relaxes = env->options->relocs.relax,
                             .relaxes_small_data = relaxes_small_data,
                             .makes_gnu_image = shrunk_is_swept(env)};
}

static uint64_t padding_size(const struct shrink_site *site, uint64_t addr) {
  uint64_t size = align_up(addr, UINT64_C(1) << site->align_log2) - addr;
  return site->padding_limit && size > site->padding_limit ? 0 : size;
}

void shrunk_place_pieces(struct chunks *chunks, struct shrunk_section *shrunk, bool trims_padding) {
  uint64_t offset = 0;
  for (uint32_t i = 0; i < shrunk->cut_count; i++) {
    const struct cut *cut = &shrunk->cuts[i];
    offset += cut->lead;
    if (!cut->site.form_count && trims_padding)
      offset += padding_size(&cut->site, shrunk->assumed_addr + offset);
    else
      offset += cut->form < cut->site.form_count ? cut->site.forms[cut->form].size : cut->site.size;
    writable(shrunk->map.homes)[i + 1].offset = (uint32_t)offset;
  }
  chunks_set_size(chunks, shrunk->section_id, OWNER_RELAX,
                  shrunk_offset(shrunk, shrunk->map.input_size));
}

void shrunk_copy(const struct env *env, const struct section *section,
                 const struct shrunk_section *shrunk, uint8_t *out) {
  const uint32_t *starts = shrunk->map.starts;
  uint32_t count = shrunk->cut_count;
  env->target->sections.fill_code(out, shrunk->map.homes[0].offset);
  for (uint32_t i = 0; i < count; i++) {
    const struct cut *cut = &shrunk->cuts[i];
    const uint8_t *piece = section->data + starts[i];
    uint8_t *place = mempcpy(out + shrunk->map.homes[i].offset, piece, cut->lead);
    size_t size = (size_t)(out + shrunk->map.homes[i + 1].offset - place);
    if (!cut->site.form_count && size != cut->site.size)
      env->target->sections.fill_code(place, size);
    else if (cut->form == cut->site.form_count)
      memcpy(place, piece + cut->lead, size);
    else
      memcpy(place, &(uint32_t){cut->site.forms[cut->form].code | cut->site.operands}, size);
  }
  memcpy(out + shrunk->map.homes[count].offset, section->data + starts[count],
         section->size - starts[count]);
}

bool shrunk_relocs(const struct env *env, const struct section_table *sections,
                   const struct shrunk_section *shrunk, elf_reloc_vec *out) {
  const struct section *section = &sections->items[shrunk->section_id];
  out->count = 0;
  if (shrunk->map.homes[0].offset)
    vec_push(out, (struct elf_reloc){.type = env->target->shrink->padding_type,
                                     .addend = shrunk->map.homes[0].offset});
  if (!section->reloc_count)
    return true;
  struct elf_reloc *relocs = vec_extend(out, section->reloc_count);
  memcpy(relocs, section->relocs, section->reloc_count * sizeof *relocs);
  for (uint32_t i = 0; i < shrunk->cut_count; i++) {
    const struct cut *cut = &shrunk->cuts[i];
    struct elf_reloc *reloc = &relocs[cut->site.reloc_number];
    if (!cut->site.form_count) {
      *reloc = (struct elf_reloc){.offset = reloc->offset};
    } else if (cut->form < cut->site.form_count) {
      reloc->type = cut->site.forms[cut->form].type;
      if (cut->site.partner_distance)
        reloc[cut->site.partner_distance].type = 0;
    }
  }
  uint64_t size = shrunk_offset(shrunk, section->size);
  for (uint32_t i = 0; i < section->reloc_count; i++) {
    relocs[i].offset = shrunk_offset(shrunk, relocs[i].offset);
    // Only a relocation on deleted bytes can end up past the end of the section.
    if (!range_fits(relocs[i].offset, env->target->relocs.types[relocs[i].type].field_size, size)) {
      diag_error(
          env->diag, "%s: relocation %s is on bytes that relaxation removes; check the assembly",
          section_describe_place(env, sections, shrunk->section_id, section->relocs[i].offset),
          env->target->relocs.types[section->relocs[i].type].name);
      return false;
    }
  }
  return true;
}
