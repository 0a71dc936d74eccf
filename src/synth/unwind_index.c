#include "synth/unwind_index.h"

#include "base/sort.h"
#include "options/parse.h"

enum { FILES_PER_TASK = 16 };

struct planning {
  const struct env *env;
  const struct image *image;
  struct unwind_index *index;
  struct chunks *chunks;
  // The table's last entry so far, and the last section of code that it rightly covers.
  uint32_t piece_id, code_id, rule;
};

static const struct unwind_index_abi *abi_of(const struct env *env) {
  return env->target->sections.unwind_index;
}

// The entries of code that takes no room describe nothing. GNU ld keeps them, which does no harm:
// the layout puts them before those of the code that follows, so a search passes over them.
static bool is_wanted(const struct planning *planning, const struct section *piece) {
  return chunks_has(planning->chunks, piece->linked_id) &&
         (planning->chunks->sizes[piece->linked_id] ||
          planning->env->options->policy.makes_gnu_image);
}

// If some code has several pieces, all but the last stay as they are, and the last follows no rule.
static void survey_piece(const struct planning *planning, uint32_t id) {
  const struct section *piece = &planning->image->sections->items[id];
  if (piece->size % abi_of(planning->env)->entry_size) {
    input_file_damaged(planning->env, section_file(planning->image->sections, id),
                       "section %s ends within an entry", piece->name);
  } else if (!is_wanted(planning, piece)) {
    chunks_set_size(planning->chunks, id, OWNER_UNWIND_INDEX, 0);
  } else {
    uint32_t *last_id = &planning->index->piece_ids[piece->linked_id];
    planning->index->edits[id].has_sibling = *last_id;
    *last_id = id;
  }
}

static void survey_files(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct planning *planning = context;
  const struct section_table *sections = planning->image->sections;
  for (uint32_t id = sections->objects[begin].first_id; id < sections->objects[end - 1].end_id;
       id++) {
    const struct section *section = &sections->items[id];
    if (planning->image->placement->output_ids[id] &&
        planning->chunks->owners[id] == OWNER_UNWIND_INDEX && section->linked_id && section->size &&
        section_is_loaded(section))
      survey_piece(planning, id);
  }
}

// `rule` is that of the entry before, and becomes this one's. GNU ld drops a repeated stop even if
// told to merge nothing.
static bool is_repeat(const struct env *env, const struct unwind_index *index, const uint8_t *entry,
                      uint32_t *rule) {
  uint32_t before = *rule;
  *rule = abi_of(env)->rule_in(entry);
  return before && before == *rule &&
         (index->merges ||
          (before == abi_of(env)->stop_rule && env->options->policy.makes_gnu_image));
}

static void end_cover(struct planning *planning) {
  const struct unwind_index_abi *abi = abi_of(planning->env);
  uint32_t id = planning->piece_id;
  if (!id || planning->rule == abi->stop_rule)
    return;
  chunks_set_size(planning->chunks, id, OWNER_UNWIND_INDEX,
                  planning->chunks->sizes[id] + abi->entry_size);
  planning->index->edits[id].stop_code_id = planning->code_id;
  planning->rule = abi->stop_rule;
}

static void cover_code(struct planning *planning, uint32_t code_id) {
  uint32_t id = planning->index->piece_ids[code_id];
  if (!id) {
    if (planning->chunks->sizes[code_id])
      end_cover(planning);
    return;
  }
  const struct section *piece = &planning->image->sections->items[id];
  struct unwind_edit *edit = &planning->index->edits[id];
  // In an object, an entry's first word is the offset of its code. The section may begin earlier.
  if (read_le32(piece->data) && !edit->has_sibling)
    end_cover(planning);
  edit->rule_before = planning->rule = edit->has_sibling ? 0 : planning->rule;
  edit->stop_code_id = SECTION_NONE;
  edit->is_planned = true;
  uint64_t size = 0, entry_size = abi_of(planning->env)->entry_size;
  for (uint64_t at = 0; at < piece->size; at += entry_size)
    if (!is_repeat(planning->env, planning->index, piece->data + at, &planning->rule))
      size += entry_size;
  chunks_set_size(planning->chunks, id, OWNER_UNWIND_INDEX, size);
  planning->piece_id = id;
  planning->code_id = code_id;
}

struct unwind_index unwind_index_plan(const struct env *env, const struct image *image,
                                      struct chunks *chunks) {
  const struct unwind_index_abi *abi = abi_of(env);
  if (!abi || !env->options->policy.makes_tables)
    return (struct unwind_index){0};
  struct unwind_index index = {
      arena_array(env->arena, struct unwind_edit, image->sections->count),
      arena_array(env->arena, uint32_t, image->sections->count),
      !options_target_flag(env->options, abi->keeping_option, abi->merging_option)};
  struct planning planning = {env, image, &index, .chunks = chunks};
  pool_for_ranges(env->pool, image->sections->inputs.count, FILES_PER_TASK, survey_files,
                  &planning);
  // Output sections may yet change places, so each begins and ends its own entries.
  vec_each (id, &image->placement->file_order) {
    const struct output_section *output = &image->placement->outputs[*id];
    planning.piece_id = planning.rule = 0;
    for (uint32_t i = 0; (output->flags & SHF_EXECINSTR) && i < output->member_count; i++)
      cover_code(&planning, output->members[i]);
    end_cover(&planning);
  }
  return index;
}

// By address, and an empty section before its neighbour.
static keyed_id_vec list_code(const struct image *image) {
  keyed_id_vec code = {0};
  vec_each (output_id, &image->placement->file_order) {
    const struct output_section *output = &image->placement->outputs[*output_id];
    for (const uint32_t *id = output->members; id < output->members + output->member_count; id++) {
      const struct section *section = &image->sections->items[*id];
      if ((section->flags & SHF_EXECINSTR) && section->type != SHT_NOBITS)
        vec_push(&code,
                 (struct keyed_id){placement_order_key(image->placement, image->chunks, *id), *id});
    }
  }
  sort_by_key(code.items, code.count);
  return code;
}

bool unwind_index_refit(const struct env *env, const struct image *image,
                        struct unwind_index *index, struct chunks *chunks) {
  if (!index->edits || !env->options->policy.makes_gnu_image)
    return false;
  keyed_id_vec code = list_code(image);
  vec_each (item, &code)
    item->key = chunks->sizes[index->piece_ids[item->id]];
  struct planning planning = {env, image, index, .chunks = chunks};
  vec_each (item, &code)
    cover_code(&planning, item->id);
  end_cover(&planning);
  bool has_changed = false;
  vec_each (item, &code)
    has_changed |= item->key != chunks->sizes[index->piece_ids[item->id]];
  vec_free(&code);
  return has_changed;
}

// GNU ld's stop begins with the code's thunks, and skald's after them.
static void write_stop(const struct env *env, const struct image *image, uint32_t code_id,
                       uint8_t *entry, uint64_t addr) {
  uint64_t size = env->options->policy.makes_gnu_image ? image->chunks->sizes[code_id]
                                                       : chunks_span(image->chunks, code_id);
  abi_of(env)->write_stop(entry, addr, image_addr(image, code_id) + size);
}

void unwind_index_copy(const struct env *env, const struct image *image,
                       const struct unwind_index *index, uint32_t piece_id, uint8_t *bytes,
                       struct elf_reloc *relocs, uint8_t *actions) {
  const struct section *piece = &image->sections->items[piece_id];
  const struct unwind_edit *edit = &index->edits[piece_id];
  uint32_t entry_size = abi_of(env)->entry_size, rule = edit->rule_before;
  size_t count = piece->size / entry_size;
  // By entry: where it goes, and then the end. One that is dropped has the offset of the next.
  uint64_t *offsets = memory_alloc_zeroed(count + 1, sizeof *offsets);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *entry = piece->data + i * entry_size;
    bool is_kept = !is_repeat(env, index, entry, &rule);
    if (is_kept)
      memcpy(bytes + offsets[i], entry, entry_size);
    offsets[i + 1] = offsets[i] + (is_kept ? entry_size : 0);
  }
  for (size_t i = 0; i < piece->reloc_count; i++) {
    size_t number = relocs[i].offset / entry_size;
    if (number < count && offsets[number] < offsets[number + 1]) {
      relocs[i].offset = offsets[number] + relocs[i].offset % entry_size;
    } else {
      relocs[i] = (struct elf_reloc){0};
      actions[i] = ACTION_SKIP;
    }
  }
  if (edit->stop_code_id)
    write_stop(env, image, edit->stop_code_id, bytes + offsets[count],
               image_addr(image, piece_id) + offsets[count]);
  memory_free(offsets);
}
