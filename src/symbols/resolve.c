#include "symbols/resolve.h"

#include "base/atomic.h"
#include "input/identify.h"
#include "model/candidate.h"
#include "model/symbol.h"
#include "options/options.h"
#include "script/glob_set.h"
#include "symbols/extraction.h"

enum { NAMES_PER_TASK = 2048, PREFETCH_DISTANCE = 16 };

struct matching {
  const struct name_table *names;
  struct glob_set patterns;
  uint8_t *is_match; // By name id.
};

static void match_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct matching *matching = context;
  for (size_t id = begin; id < end; id++) {
    const struct name *name = &matching->names->names[id];
    matching->is_match[id] = name->data && glob_set_match(&matching->patterns, name_text(name));
  }
}

// --undefined-glob: the names that it matches among those that objects define, in their order.
static id_vec find_glob_matches(const struct interning *interning) {
  const struct env *env = interning->env;
  id_vec matches = {0};
  if (!env->options->symbols.undefined_globs.count)
    return matches;
  struct matching matching = {interning->names,
                              .is_match = memory_alloc(interning->names->count, 1)};
  vec_each (pattern, &env->options->symbols.undefined_globs)
    glob_set_add(&matching.patterns, *pattern, 1);
  pool_for_ranges(env->pool, interning->names->count, NAMES_PER_TASK, match_range, &matching);
  for (uint32_t file_id = 1; file_id < interning->inputs.count; file_id++) {
    const struct input_file *file = interning->inputs.items[file_id];
    const struct file_names *own = &interning->files.items[file_id];
    for (uint32_t i = 0; i < file->symbol_count - file->first_global; i++) {
      if ((own->uses[i] & USE_DEFINES) && matching.is_match[own->ids[i]]) {
        matching.is_match[own->ids[i]] = false;
        vec_push(&matches, own->ids[i]);
      }
    }
  }
  glob_set_free(&matching.patterns);
  memory_free(matching.is_match);
  return matches;
}

static void give_id(struct resolution *result, const struct interning *interning,
                    uint32_t given_id) {
  uint32_t id = result->inputs.count++;
  writable(result->inputs.items)[id] = interning->inputs.items[given_id];
  writable(result->given_ids)[id] = given_id;
  writable(result->file_ids)[given_id] = id;
}

// A member that is left out stays before the files that followed it on the command line.
static struct resolution *number_files(const struct interning *interning, const id_vec *linked) {
  struct arena *arena = interning->env->arena;
  uint32_t count = interning->inputs.count;
  struct resolution *result = arena_new(arena, struct resolution);
  *result = (struct resolution){
      .inputs.items = arena_array(arena, const struct input_file *, count),
      .names = interning->names,
      .given_ids = arena_array(arena, uint32_t, count),
      .global_ids = arena_array(arena, const uint32_t *, count),
      .common_counts = arena_array(arena, uint32_t, count),
      .has_versioned_names = interning->has_versioned_names,
      .has_tried_gnu_order = interning->has_tried_gnu_order,
      .gnu_openings = interning->gnu_openings,
      .file_ids = arena_array(arena, uint32_t, count),
  };
  uint8_t *is_linked = arena_array(arena, uint8_t, count);
  vec_each (given_id, linked)
    is_linked[*given_id] = true;
  for (uint32_t i = 0, passed_id = 0; i <= linked->count; i++) {
    uint32_t given_id = i < linked->count ? linked->items[i] : count;
    for (; passed_id < given_id; passed_id++)
      if (!is_linked[passed_id])
        give_id(result, interning, passed_id);
    if (given_id < count) {
      writable(result->global_ids)[result->inputs.count] = interning->files.items[given_id].ids;
      give_id(result, interning, given_id);
    }
  }
  return result;
}

struct ranking {
  const struct env *env;
  struct resolution *result;
  symbol_span_vec spans;
};

// Of two strong definitions, at least one sees the other, whichever comes first.
static void add_candidate(struct name *name, uint64_t candidate) {
  uint64_t held = relaxed_load(&name->best_candidate);
  while (candidate < held && !relaxed_compare_exchange(&name->best_candidate, &held, candidate)) {
  }
  if (candidate_rank(candidate) == RANK_STRONG && candidate_rank(held) == RANK_STRONG)
    relaxed_or(&name->flags, NAME_NEEDS_RECHECK);
}

static void add_from_object(const struct ranking *ranking, uint32_t file_id, uint32_t index,
                            struct name *name) {
  const struct input_file *file = ranking->result->inputs.items[file_id];
  const struct elf_symbol *symbol = &file->symbols[index];
  if (UNLIKELY(elf_symbol_binding(symbol) == STB_LOCAL))
    input_file_damaged(ranking->env, file, "local symbol %u is among the global ones", index);
  uint32_t flags = name_flags_of_other(symbol);
  enum candidate_rank rank = RANK_UNDEFINED;
  if (symbol->section_index != SHN_UNDEF)
    rank = candidate_rank_of(symbol);
  else
    flags |= SYMBOL_IS_REFERENCED | (elf_symbol_binding(symbol) == STB_WEAK ? 0 : SYMBOL_IS_WANTED);
  add_candidate(name, candidate_make(rank, file_id, index));
  relaxed_or(&name->flags, flags);
  if (UNLIKELY(rank == RANK_COMMON))
    relaxed_add(&writable(ranking->result->common_counts)[file_id], 1);
}

static void add_from_library(const struct input_file *file, uint32_t file_id, uint32_t index,
                             struct name *name) {
  const struct elf_symbol *symbol = &file->symbols[index];
  bool is_reference = symbol->section_index == SHN_UNDEF;
  uint32_t flags = SYMBOL_IN_LIBRARY | (is_reference ? SYMBOL_LIBRARY_REFERS : 0);
  relaxed_or(&name->flags, flags);
  relaxed_min(
      &name->best_candidate,
      candidate_make(is_reference ? RANK_UNDEFINED_IN_LIBRARY : RANK_SHARED, file_id, index));
}

static void add_span(void *context, size_t span_index, unsigned worker UNUSED) {
  const struct ranking *ranking = context;
  symbol_spans_prefetch(&ranking->spans, span_index + 1, ranking->result->inputs);
  struct symbol_span span = ranking->spans.items[span_index];
  const struct input_file *file = ranking->result->inputs.items[span.file_id];
  const uint32_t *ids = ranking->result->global_ids[span.file_id];
  struct name *names = resolution_edit_names(ranking->result);
  for (uint32_t i = span.begin; i < min_u64(span.end, span.begin + PREFETCH_DISTANCE); i++)
    __builtin_prefetch(&names[ids[i - file->first_global]]);
  for (uint32_t index = span.begin; index < span.end; index++) {
    const uint32_t *id = &ids[index - file->first_global];
    if (index + PREFETCH_DISTANCE < span.end)
      __builtin_prefetch(&names[id[PREFETCH_DISTANCE]]);
    if (file->kind == FILE_OBJECT)
      add_from_object(ranking, span.file_id, index, &names[*id]);
    else if (*id)
      add_from_library(file, span.file_id, index, &names[*id]);
  }
}

// A lazy file for another machine does no harm until it is extracted.
static void add_files(const struct env *env, struct resolution *result) {
  struct ranking ranking = {env, result, {0}};
  for (uint32_t id = 1; id < result->inputs.count; id++) {
    const struct input_file *file = result->inputs.items[id];
    if (result->global_ids[id] && (!file->is_lazy || identify_check_target(env, file)))
      symbol_spans_add(&ranking.spans, file, id);
  }
  pool_for(env->pool, ranking.spans.count, add_span, &ranking);
  vec_free(&ranking.spans);
}

static void add_root(struct resolution *result, uint32_t id) {
  struct name *name = &resolution_edit_names(result)[id];
  name->flags |= SYMBOL_IS_ROOT;
  relaxed_min(&name->best_candidate, candidate_make(RANK_UNDEFINED, 0, result->request_count++));
}

// The requests count as file 0's symbols, numbered as they come. They come after the objects, whose
// strong definitions must first have seen each other.
static void add_requests(struct interning *interning, const struct symbol_requests *requests,
                         const id_vec *matches, struct resolution *result) {
  vec_each (text, &requests->definitions) {
    uint32_t id = interning_add_name(interning, *text);
    resolution_edit_names(result)[id].flags |= NAME_IS_ASSIGNED;
    relaxed_min(&resolution_edit_names(result)[id].best_candidate,
                candidate_make(RANK_LINKER, 0, result->request_count++));
  }
  vec_each (text, &requests->first_references)
    add_root(result, interning_add_name(interning, *text));
  vec_each (text, &requests->references)
    add_root(result, interning_add_name(interning, *text));
  vec_each (id, matches)
    add_root(result, *id);
  const char *entry = requests->optional_entry;
  uint32_t entry_id = entry ? name_table_find(result->names, str_from(entry)) : 0;
  if (entry_id && candidate_rank(result->names->names[entry_id].best_candidate) < RANK_SHARED)
    resolution_edit_names(result)[entry_id].flags |= SYMBOL_IS_ROOT;
}

// After LTO: takes from the libraries the names for which they yield to a member.
static void prefer_members(const struct interning *interning, const struct resolution *trial) {
  for (uint32_t file_id = 1; file_id < interning->inputs.count; file_id++) {
    const struct file_names *own = &interning->files.items[file_id];
    for (uint32_t i = 0; i < own->count; i++) {
      const struct name *name = &interning->names->names[own->ids[i]];
      if (own->uses[i] != USE_SHARED || name->member_id == UINT32_MAX)
        continue;
      uint32_t old_id = name_table_find(trial->names, name_text(name));
      if (old_id && resolve_find_member(trial, &trial->names->names[old_id]))
        own->uses[i] = 0;
    }
  }
}

struct resolution *resolve_names(const struct env *env, struct input_files inputs,
                                 const struct symbol_requests *requests) {
  struct interning interning = interning_begin(env, inputs);
  if (env->options->policy.leaves_room)
    name_table_note_lookups(interning.names);
  id_vec matches = find_glob_matches(&interning);
  if (requests->trial)
    prefer_members(&interning, requests->trial);
  id_vec linked = extraction_choose(&interning, requests, &matches);
  struct resolution *result = number_files(&interning, &linked);
  add_files(env, result);
  add_requests(&interning, requests, &matches, result);
  vec_free(&linked);
  vec_free(&matches);
  interning_end(&interning);
  return result;
}

// GNU ld searches the archives again after LTO, and by then has dropped the --as-needed libraries
// that were of no use. So libgcc_s.so does not take a new reference from an archive before it.
static bool library_yields(const struct resolution *trial, const struct name *name,
                           uint32_t member_id) {
  uint32_t library_id = candidate_file_id(name->best_candidate);
  return name_flags_visibility(name->flags) != STV_DEFAULT ||
         (!(name->flags & (SYMBOL_IS_WANTED | SYMBOL_IS_ROOT | SYMBOL_LIBRARY_REFERS)) &&
          trial->inputs.items[library_id]->is_as_needed && member_id < library_id);
}

uint32_t resolve_find_member(const struct resolution *trial, const struct name *name) {
  enum candidate_rank rank = candidate_rank(name->best_candidate);
  if (name->member_id == UINT32_MAX || rank < RANK_SHARED)
    return 0;
  uint32_t member_id = trial->file_ids[name->member_id];
  return rank > RANK_SHARED || library_yields(trial, name, member_id) ? member_id : 0;
}
