#include "sections/eh_frame.h"

#include "base/sort.h"
#include "sections/shrunk.h"
#include "target/target.h"

// A record is a length, then zero in a CIE or the distance back to the CIE, then in an FDE the
// function's address and its size.
enum { LENGTH_SIZE = 4, FUNCTION_FIELD_OFFSET = 8 };

struct parser {
  const struct env *env;
  const struct symbol_table *symbols;
  const struct input_file *file;
  const struct section *section;
  struct eh_section *out;
};

struct eh_frames *eh_frames_create(const struct env *env, const struct section_table *sections) {
  struct eh_frames *frames = arena_new(env->arena, struct eh_frames);
  frames->by_file = arena_array(env->arena, struct eh_section *, sections->inputs.count);
  frames->attachments = arena_array(env->arena, const struct eh_attachment *, sections->count);
  return frames;
}

static void sort_relocs(const struct env *env, struct section *section) {
  uint32_t count = section->reloc_count, sorted_count = 1;
  while (sorted_count < count &&
         section->relocs[sorted_count - 1].offset <= section->relocs[sorted_count].offset)
    sorted_count++;
  if (sorted_count >= count)
    return;
  struct keyed_id *order = memory_alloc(count, sizeof *order);
  for (uint32_t i = 0; i < count; i++)
    order[i] = (struct keyed_id){section->relocs[i].offset, i};
  sort_by_key(order, count);
  struct elf_reloc *relocs = arena_array(env->arena, struct elf_reloc, count);
  for (uint32_t i = 0; i < count; i++)
    relocs[i] = section->relocs[order[i].id];
  section->relocs = relocs;
  memory_free(order);
}

static uint32_t word_at(const struct parser *parser, uint64_t offset) {
  return elf_read32(parser->file->format, parser->section->data + offset);
}

static bool count_records(const struct parser *parser) {
  uint64_t size = parser->section->size;
  for (uint64_t offset = 0; offset < size; parser->out->record_count++) {
    uint64_t length = range_fits(offset, LENGTH_SIZE, size) ? word_at(parser, offset) : UINT32_MAX;
    if (!range_fits(offset, LENGTH_SIZE + length, size) || (length && length < 4))
      return input_file_damaged(parser->env, parser->file,
                                "the .eh_frame record at 0x%x has an impossible length",
                                (uint32_t)offset);
    offset += LENGTH_SIZE + length;
  }
  return true;
}

// The relocations of a record are checked here because those of most FDEs are never scanned.
static bool take_relocs(const struct parser *parser, uint32_t number) {
  const struct section *section = parser->section;
  const struct eh_section *out = parser->out;
  uint32_t next = out->records[number].first_reloc, end = out->starts[number + 1];
  for (; next < section->reloc_count && section->relocs[next].offset < end; next++) {
    const struct elf_reloc *reloc = &section->relocs[next];
    const struct reloc_type *type = target_reloc_type(parser->env->target, reloc->type);
    if (!type || reloc->symbol_index >= parser->file->symbol_count ||
        !range_fits(reloc->offset, type->field_size, end)) {
      section_report_bad_reloc(parser->env, parser->symbols->sections, out->section_id, reloc);
      return false;
    }
  }
  out->records[number + 1].first_reloc = next;
  return true;
}

static bool find_cie(const struct parser *parser, uint32_t number) {
  struct eh_section *out = parser->out;
  uint32_t field = out->starts[number] + LENGTH_SIZE, offset = field - word_at(parser, field);
  uint32_t cie = number ? out->records[number - 1].cie : 0;
  if (number && out->starts[cie] != offset) {
    struct offset_map earlier = {.starts = out->starts, .piece_count = number, .input_size = field};
    cie = offset_map_piece(&earlier, offset);
  }
  out->records[number].cie = cie;
  return (out->starts[cie] == offset && out->records[cie].kind == RECORD_CIE) ||
         input_file_damaged(parser->env, parser->file, "the .eh_frame record at 0x%x has no CIE",
                            out->starts[number]);
}

// An empty FDE would share its address with the next function, and could be found in its stead.
static bool describes_nothing(const struct parser *parser, uint32_t number, unsigned field_size) {
  const struct eh_section *out = parser->out;
  const struct eh_record *record = &out->records[number];
  uint32_t offset = out->starts[number] + FUNCTION_FIELD_OFFSET + field_size;
  if (record[1].first_reloc - record->first_reloc > 1 &&
      parser->section->relocs[record->first_reloc + 1].offset == offset)
    return false;
  return range_fits(offset, field_size, out->starts[number + 1]) && field_size >= 4 &&
         word_at(parser, offset) == 0 && word_at(parser, offset + field_size - 4) == 0;
}

// Returns whether the address needs no scan: it is measured from the place, and is not
// piecewise.
static bool find_function(const struct parser *parser, uint32_t number) {
  struct eh_record *record = &parser->out->records[number];
  if (record->first_reloc == record[1].first_reloc)
    return true;
  const struct elf_reloc *reloc = &parser->section->relocs[record->first_reloc];
  const struct reloc_type *type = &parser->env->target->reloc_types[reloc->type];
  if (reloc->offset != parser->out->starts[number] + FUNCTION_FIELD_OFFSET ||
      describes_nothing(parser, number, type->field_size))
    return true;

  const struct input_file *file = parser->file;
  uint32_t file_id = parser->section->file_id, index = reloc->symbol_index;
  uint32_t section_index = input_file_symbol_section(file, index);
  if (section_index >= file->section_count)
    return true;
  if (index >= file->first_global &&
      parser->symbols->items[parser->symbols->global_ids[file_id][index - file->first_global]]
              .file_id != file_id)
    return true;
  record->function_id = parser->symbols->sections->files[file_id].ids[section_index];
  record->function_offset = (uint32_t)(file->symbols[index].value + (uint64_t)reloc->addend);
  return type->subject == SUBJECT_SYMBOL && reloc_base_is_place(type->base) &&
         !section_may_shrink(parser->env, &parser->symbols->sections->items[record->function_id]);
}

static bool parse_records(const struct parser *parser, id_vec *to_attach) {
  struct eh_section *out = parser->out;
  for (uint32_t number = 0; number < out->record_count; number++) {
    struct eh_record *record = &out->records[number];
    uint32_t offset = out->starts[number], length = word_at(parser, offset);
    out->starts[number + 1] = offset + LENGTH_SIZE + length;
    record->kind = !length                                 ? RECORD_TERMINATOR
                   : word_at(parser, offset + LENGTH_SIZE) ? RECORD_FDE
                                                           : RECORD_CIE;
    if (!take_relocs(parser, number))
      return false;
    if (record->kind != RECORD_FDE)
      continue;
    if (!find_cie(parser, number))
      return false;
    const struct eh_record *cie = &out->records[record->cie];
    bool is_simple = find_function(parser, number) && cie->first_reloc == cie[1].first_reloc &&
                     record[1].first_reloc - record->first_reloc <= 1;
    if (record->function_id && !is_simple)
      vec_push(to_attach, number);
  }
  return true;
}

void eh_frames_parse(const struct env *env, struct eh_frames *frames,
                     struct section_table *sections, const struct symbol_table *symbols,
                     uint32_t section_id) {
  struct section *section = &sections->items[section_id];
  struct eh_section *out = arena_new(env->arena, struct eh_section);
  struct parser parser = {env, symbols, section_file(sections, section_id), section, out};
  out->section_id = section_id;
  sort_relocs(env, section);
  if (!count_records(&parser))
    return;
  out->records = arena_array(env->arena, struct eh_record, out->record_count + 1);
  out->starts = arena_array(env->arena, uint32_t, out->record_count + 1);
  out->homes = arena_array(env->arena, struct piece_home, out->record_count);

  id_vec to_attach = {0};
  if (parse_records(&parser, &to_attach)) {
    struct eh_attachment *attachment =
        arena_array(env->arena, struct eh_attachment, to_attach.count);
    vec_each (number, &to_attach) {
      const struct eh_attachment **list = &frames->attachments[out->records[*number].function_id];
      *attachment = (struct eh_attachment){out, *number, *list};
      *list = attachment++;
    }
    out->next = frames->by_file[section->file_id];
    frames->by_file[section->file_id] = out;
  }
  vec_free(&to_attach);
}
