#include "relink/part.h"

#include "base/number_map.h"
#include "base/trace.h"
#include "debug/dead_code.h"
#include "output/chunk_writer.h"
#include "relink/interface.h"
#include "relink/keepers.h"
#include "relink/mentions.h"
#include "relink/record.h"
#include "relink/samples.h"
#include "unwind/eh_frame_trim.h"

static bool scan(struct part *part) {
  const struct env *env = part->env;
  const struct link_record *link = part->state->link;
  struct image *image = &part->tables.image;
  struct exports *exports = arena_new(env->arena, struct exports);
  *exports =
      (struct exports){link->is_dynamic, link->is_relocated, .has_libraries = link->has_libraries};
  *image = (struct image){part->sections,
                          part->symbols,
                          exports,
                          .placement = &part->placement,
                          .got_base_offset = link->got_base_offset,
                          .features = link->features};
  part->tables.env = env;
  part->tables.got.module_word = link->tls_module_word;
  if (env->target->plt.shape)
    part->tables.plt.shape = env->target->plt.shape(env->options, image->features);
  struct plan *plan = plan_build(env, &part->attempt->script, part->sections->inputs);
  if (!plan)
    return attempt_is_sound(part->attempt);
  synthetic_declare_sections(env, part->sections, &image->gateways);
  image->matches = plan_match(env, plan, part->sections);
  image->scan = scan_sections(env, part->symbols, image->matches);
  if (!image->scan->is_compact || image->matches->unloaded_roots.count)
    attempt_give_up(part->attempt,
                    "an object is now huge, or has debug information that keeps code");
  if (!attempt_is_sound(part->attempt))
    return false;
  image->chunks = part->chunks = chunks_create(env, part->sections, image->scan->live_bits);
  return part_settle_symbols(part);
}

static bool size_chunks(struct part *part, struct debug_keeping *keeping) {
  const struct env *env = part->env;
  struct image *image = &part->tables.image;
  const struct file_record **records =
      arena_array(env->arena, const struct file_record *, part->sections->inputs.count);
  for (uint32_t id = 1; part_is_subject(part, id); id++)
    records[id] = part_subject(part, id)->is_changed ? NULL : part_record(part, id);
  *keeping = (struct debug_keeping){part->state, records, part->state->link->dictionary};
  struct debug_strings *strings = debug_strings_find(env, part->chunks);
  image->debug_strings = strings;
  if (!samples_recall_dictionary(part, strings))
    return false;
  debug_shares_size_strings(env, keeping, strings, part->chunks);
  const struct trimmed_frames *frames = image->frames =
      eh_frames_trim(env, part->symbols, image->matches, image->scan->frames, part->chunks);
  // The terminator belongs to the last object of the whole link.
  if (frames->last_id)
    chunks_set_size(part->chunks, frames->last_id, OWNER_EH_FRAME,
                    trimmed_frame_of(frames, part->sections, frames->last_id)->records_size);
  return attempt_is_sound(part->attempt);
}

// Zeroes all that the file is about to write.
static void clear_places(struct part *part, uint32_t file_id, const struct output_buffer *buffer) {
  const struct image *image = &part->tables.image;
  const struct share *shares = part->placement.shares[file_id];
  for (const struct share *share = shares; share; share = share->next) {
    const struct output_section *output = placement_output(&part->placement, share->members[0]);
    if (output->type != SHT_NOBITS && share->end > share->addr &&
        (!output->has_debug_shares || output_buffer_has_debug(buffer, file_id)))
      patch_clear(part->attempt->patch, output->file_offset + share->addr - output->addr,
                  share->end - share->addr);
  }
  id_vec ids = outline_list_dense(image, file_id, shares);
  vec_each (id, &ids)
    if (image_has_bytes(image, *id))
      patch_clear(part->attempt->patch, placement_file_offset(&part->placement, *id),
                  part->chunks->sizes[*id]);
  vec_free(&ids);
}

static struct output_buffer make_buffer(const struct part *part, const bool *keeps_debug) {
  const struct patch *patch = part->attempt->patch;
  uint8_t **sections = arena_array(part->env->arena, uint8_t *, part->placement.output_count);
  vec_each (id, &part->placement.file_order)
    if (part->placement.outputs[*id].type != SHT_NOBITS)
      sections[*id] = patch->bytes + part->placement.outputs[*id].file_offset;
  return (struct output_buffer){sections, NULL, {patch->bytes, patch->size}, true, keeps_debug};
}

// What is found out about a subject as it is written.
struct findings {
  struct debug_uses uses;
  struct file_relocs relocs;
  uint64_t outline;
  const char *obstacle;
};

struct writing {
  const struct part *part;
  struct contents_job job;
  struct findings *findings; // By file id.
};

static void write_subject(void *context, size_t index, unsigned worker) {
  const struct writing *writing = context;
  const struct part *part = writing->part;
  uint32_t file_id = (uint32_t)index + 1;
  contents_write(&writing->job, file_id, worker);
  const uint8_t *known =
      output_buffer_has_debug(writing->job.buffer, file_id)
          ? NULL
          : store_read_all(&part->state->store, part_record(part, file_id)->debug_uses);
  struct findings *findings = &writing->findings[file_id];
  findings->uses = debug_uses_find(&writing->job, file_id, known);
  findings->relocs = dynamic_relocs_of_file(&part->tables, file_id);
  findings->outline = outline_digest(&part->tables, file_id, findings->relocs.others_digest);
  findings->obstacle = outline_obstacle(&part->tables, file_id, &findings->uses);
}

static bool record_subject(struct part *part, const struct recorder *recorder, uint32_t file_id,
                           const struct findings *findings, struct interface_doubts *doubts) {
  const struct subject *subject = part_subject(part, file_id);
  const struct file_record old = *part_record(part, file_id);
  if (findings->obstacle)
    return attempt_give_up(part->attempt, "%s %s", subject->file->name, findings->obstacle);
  if (findings->outline != old.outline)
    return attempt_give_up(part->attempt,
                           "%s has other notes, kinds of sections or symbolic dynamic relocations",
                           subject->file->name);
  struct file_record *record = state_edit_file(part->state, subject->file_id);
  if (subject->is_changed) {
    if (!keepers_check(part, file_id))
      return false;
    interface_compare_needs(part, file_id, doubts);
    record_symbols(recorder, file_id, &findings->uses, record);
    id_vec groups = {0};
    vec_each (group, &part->files[file_id].groups)
      vec_push(&groups, group->name_id);
    store_put(recorder->store, &record->groups, groups.items, groups.count * sizeof *groups.items);
    vec_free(&groups);
  }
  if (output_buffer_has_debug(recorder->buffer, file_id))
    record_debug_shares(recorder, file_id, &findings->uses, record);
  record->relative_count = (uint32_t)findings->relocs.relative_count;
  return part_splice_tables(part, file_id, &old, recorder->buffer);
}

static bool write_subjects(struct part *part, const struct debug_keeping *keeping,
                           struct interface_doubts *doubts) {
  const struct env *env = part->env;
  static const struct reloc_sections no_relocs;
  struct writing writing = {part, chunk_writer_prepare(&part->tables, NULL, &no_relocs),
                            arena_array(env->arena, struct findings, part->subjects.count + 1)};
  struct output_buffer buffer =
      make_buffer(part, debug_shares_choose(&writing.job, keeping, part->chunks));
  writing.job.buffer = &buffer;
  writing.job.scratch = arena_array(env->arena, struct contents_scratch, pool_size(env->pool));
  for (uint32_t id = 1; part_is_subject(part, id); id++)
    clear_places(part, id, &buffer);
  if (!attempt_is_sound(part->attempt))
    return false;
  pool_for(env->pool, part->subjects.count, write_subject, &writing);
  for (unsigned worker = 0; worker < pool_size(env->pool); worker++)
    contents_free_scratch(&writing.job.scratch[worker]);
  dead_code_erase(env, &part->tables.image, &buffer);
  if (part->subjects.items->is_changed)
    part->tables.symtab = symtab_plan(env, &part->tables.image, 0);
  struct recorder recorder = {&writing.job, &buffer, &part->state->store, part->numbers.items,
                              keeping->dictionary};
  for (uint32_t id = 1; part_is_subject(part, id) && attempt_is_sound(part->attempt); id++)
    record_subject(part, &recorder, id, &writing.findings[id], doubts);
  return attempt_is_sound(part->attempt);
}

// Stores the new addresses of the subjects' definitions, and lists the numbers of those that moved.
static bool move_symbols(struct part *part, id_vec *moved) {
  part_find_got_relocs(part);
  for (uint32_t id = 1; id < part->symbols->count; id++) {
    const struct symbol *symbol = &part->symbols->items[id];
    if (!part_is_subject(part, symbol->file_id))
      continue;
    struct name_record old = names_get(part->state, part->numbers.items[id]), name = old;
    names_note_place(&part->tables.image, symbol, &name);
    if (names_is_foreign(&part->tables, symbol) != !!(name.traits & NAME_IS_FOREIGN))
      return attempt_give_up(part->attempt, "%s is now in another kind of section",
                             symbol_describe(part->env, part->symbols, id));
    if (part_subject(part, symbol->file_id)->is_changed)
      part_update_export(part, id);
    if (name.addr == old.addr && name.traits == old.traits)
      continue;
    if (!part_subject(part, symbol->file_id)->is_changed)
      return attempt_give_up(part->attempt, "a symbol has moved in %s, which has not changed",
                             part_subject(part, symbol->file_id)->file->name);
    if (!part_move_symbol(part, id, &name))
      return false;
    names_set(part->state, part->numbers.items[id], name);
    vec_push(moved, part->numbers.items[id]);
  }
  return attempt_is_sound(part->attempt);
}

// The scan stops relaxing GOT loads when the loaded inputs near 2 GiB. Dead sections count too, and
// those have no room to limit their growth.
static bool check_loaded_size(struct part *part) {
  enum { LOADED_SIZE_LIMIT = 1 << 30 };
  uint64_t size = 0;
  for (uint32_t id = 1; id < part->state->file_count; id++)
    size += part->state->files[id].loaded_size;
  return size < LOADED_SIZE_LIMIT || attempt_give_up(part->attempt, "the objects are now huge");
}

static void list_referrers(struct part *part, const id_vec *moved) {
  struct number_map listed = {0};
  vec_each (subject, &part->subjects)
    number_map_add(&listed, subject->file_id, true);
  mention_vec mentions = mentions_find(part->env, part->state, moved, false);
  vec_each (mention, &mentions) {
    if (!(mention->word & MENTION_IS_USED) || number_map_find(&listed, mention->file_id))
      continue;
    number_map_add(&listed, mention->file_id, true);
    vec_push(&part->attempt->referrers, (struct subject){.file_id = mention->file_id});
  }
  vec_free(&mentions);
  number_map_free(&listed);
}

bool part_link(struct attempt *attempt, subject_vec subjects) {
  struct part part = {attempt, &attempt->env, attempt->state, .subjects = subjects};
  struct interface_doubts doubts = {0};
  struct debug_keeping keeping;
  id_vec moved = {0};
  bool is_changed = subjects.items->is_changed;
  bool is_linked = part_select_sections(&part) &&
                   (!is_changed || interface_compare(&part, &doubts)) && part_bind_symbols(&part) &&
                   scan(&part) && part_read_headers(&part) && size_chunks(&part, &keeping) &&
                   part_place_chunks(&part) && write_subjects(&part, &keeping, &doubts) &&
                   interface_settle(&part, &doubts) && check_loaded_size(&part) &&
                   (!is_changed || keepers_extend(&part)) && move_symbols(&part, &moved);
  if (is_linked)
    list_referrers(&part, &moved);
  vec_free(&moved);
  vec_free(&part.numbers);
  return attempt_is_sound(attempt);
}
