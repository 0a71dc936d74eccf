#include "symbols/resolve.h"

#include "base/atomic.h"
#include "base/sort.h"
#include "base/str_map.h"
#include "input/identify.h"
#include "input/shared_library.h"
#include "input/versioned_records.h"
#include "options/options.h"
#include "script/glob.h"
#include "symbols/offer.h"
#include "symbols/symbol.h"

enum {
  SYMBOLS_PER_TASK = 2048, // So that one huge object does not hold up a round.
  PREFETCH_DISTANCE = 16,
  LEAST_PARALLEL_ROUND = 2048, // In symbols. A long chain of members makes many tiny rounds.
};

// Some of the global symbols of one file.
struct span {
  uint32_t file_id, begin, end;
};

// A name that may have to be extracted.
struct search {
  uint32_t id;
  uint32_t place; // Of the reference, or of the member if that is later.
};

struct findings {
  VEC(struct search) sought;
  size_t definition_count;
  uint8_t padding[CACHE_LINE_SIZE];
};

struct resolver {
  const struct env *env;
  struct resolution *result;
  struct name_table *names;
  uint8_t *is_linked;     // By file id.
  uint8_t *has_versions;  // By file id: whether a name with an @ has been interned.
  uint32_t *places;       // By file id: that of its archive's first member, or else its own.
  uint32_t *data_members; // By name id. NULL until a common symbol asks.
  VEC(struct span) spans;
  size_t span_symbol_count;
  size_t global_count;       // Of all the files, linked or not.
  struct findings *findings; // By worker.
  struct str_map wrapped;    // From a name to the id that references to it get.
};

// Symbols of one file whose names are being interned together.
struct batch {
  size_t count;
  uint32_t indices[NAME_BATCH_SIZE];
  uint32_t ids[NAME_BATCH_SIZE];
  struct str names[NAME_BATCH_SIZE];
};

static bool is_undefined(const struct elf_symbol *symbol) {
  return symbol->section_index == SHN_UNDEF;
}

// Only the default version of a library's symbol answers to its plain name.
static bool is_importable(const struct input_file *file, uint32_t index) {
  return !(shared_library_version_index(file, index) & VERSYM_HIDDEN) &&
         elf_symbol_binding(&file->symbols[index]) != STB_LOCAL;
}

// NAME@@VERSION is known as NAME, but NAME@VERSION only as itself.
static struct str name_of(const struct resolver *resolver, uint32_t file_id, uint32_t index) {
  const struct input_file *file = resolver->result->inputs.items[file_id];
  const struct elf_symbol *symbol = &file->symbols[index];
  if (UNLIKELY(symbol->name >= file->symbol_names.size)) {
    input_file_damaged(resolver->env, file, "the name of symbol %u is out of bounds", index);
    return STR("");
  }
  const char *name = file->symbol_names.data + symbol->name;
  const char *end = strchrnul(name, '@');
  if (UNLIKELY(*end)) {
    if (file->kind == FILE_OBJECT) {
      relaxed_store(&resolver->has_versions[file_id], true);
      relaxed_store(&resolver->result->has_versioned_names, true);
    }
    if (end[1] != '@')
      end += strlen(end);
  }
  return (struct str){name, (size_t)(end - name)};
}

// Interns the next definitions, or the next references, of a span. False when there are no more.
static bool intern_next(const struct resolver *resolver, struct span *span, bool wants_references,
                        unsigned worker, struct batch *batch) {
  const struct input_file *file = resolver->result->inputs.items[span->file_id];
  size_t count = 0;
  for (; span->begin < span->end && count < NAME_BATCH_SIZE; span->begin++) {
    const struct elf_symbol *symbol = &file->symbols[span->begin];
    batch->indices[count] = span->begin;
    count += is_undefined(symbol) == wants_references &&
             (file->kind != FILE_SHARED || wants_references || is_importable(file, span->begin));
  }
  for (size_t i = 0; i < count; i++) {
    uint32_t offset = file->symbols[batch->indices[i]].name;
    const char *name = input_file_string(file->symbol_names, offset);
    __builtin_prefetch(name);
  }
  for (size_t i = 0; i < count; i++)
    batch->names[i] = name_of(resolver, span->file_id, batch->indices[i]);
  name_table_intern_batch(resolver->names, worker, batch->names, count, batch->ids);

  uint32_t *ids = resolver->result->global_ids[span->file_id];
  for (size_t i = 0; i < count; i++)
    ids[batch->indices[i] - file->first_global] = batch->ids[i];
  batch->count = count;
  return count > 0;
}

// Most members' tables are over before the processor has noticed that they are being read. GCC
// would drop a call that only prefetches, so this is inlined.
static ALWAYS_INLINE void prefetch_span(const struct resolver *resolver, size_t span_index) {
  if (span_index >= resolver->spans.count)
    return;
  struct span span = resolver->spans.items[span_index];
  const struct input_file *file = resolver->result->inputs.items[span.file_id];
  const char *symbols = (const char *)&file->symbols[span.begin];
  size_t size = min_u64(span.end - span.begin, NAME_BATCH_SIZE) * sizeof *file->symbols;
  for (size_t offset = 0; offset < size; offset += CACHE_LINE_SIZE)
    __builtin_prefetch(symbols + offset);
}

static void intern_definitions(void *context, size_t span_index, unsigned worker) {
  const struct resolver *resolver = context;
  prefetch_span(resolver, span_index + 1);
  struct span span = resolver->spans.items[span_index];
  const struct input_file *file = resolver->result->inputs.items[span.file_id];
  for (struct batch batch; intern_next(resolver, &span, false, worker, &batch);) {
    resolver->findings[worker].definition_count += batch.count;
    for (size_t i = 0; i < batch.count; i++) {
      struct name *name = &resolver->names->names[batch.ids[i]];
      uint32_t index = batch.indices[i];
      if (file->is_lazy) {
        relaxed_min(&name->member_id, span.file_id);
      } else if (file->kind == FILE_SHARED) {
        relaxed_min(&name->best_offer, offer_make(RANK_SHARED, span.file_id, index));
        relaxed_or(&name->mentions, SYMBOL_IN_LIBRARY);
      }
    }
  }
}

// Of two strong definitions, at least one sees the other, whichever comes first.
static void offer_definition(struct name *name, uint64_t offer) {
  uint64_t held = relaxed_load(&name->best_offer);
  while (offer < held && !__atomic_compare_exchange_n(&name->best_offer, &held, offer, true,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  if (offer_rank(offer) == RANK_STRONG && offer_rank(held) == RANK_STRONG)
    relaxed_or(&name->mentions, MENTION_IS_CONTESTED);
}

static void offer_definitions(const struct resolver *resolver, struct span span, unsigned worker) {
  const struct input_file *file = resolver->result->inputs.items[span.file_id];
  const uint32_t *ids = resolver->result->global_ids[span.file_id];
  struct name *names = resolver->names->names;
  for (uint32_t index = span.begin; index < span.end; index++) {
    const uint32_t *id = &ids[index - file->first_global];
    if (index + PREFETCH_DISTANCE < span.end)
      __builtin_prefetch(&names[id[PREFETCH_DISTANCE]]);
    const struct elf_symbol *symbol = &file->symbols[index];
    if (UNLIKELY(elf_symbol_binding(symbol) == STB_LOCAL))
      input_file_damaged(resolver->env, file, "local symbol %u is among the global ones", index);
    if (is_undefined(symbol))
      continue;
    enum offer_rank rank = offer_rank_of(symbol);
    offer_definition(&names[*id], offer_make(rank, span.file_id, index));
    if (elf_symbol_visibility(symbol) != STV_DEFAULT)
      relaxed_or(&names[*id].mentions, mention_of_visibility(symbol));
    if (UNLIKELY(rank == RANK_COMMON)) {
      relaxed_add(&resolver->result->common_counts[span.file_id], 1);
      vec_push(&resolver->findings[worker].sought, (struct search){*id, UINT32_MAX});
    }
  }
}

// Whether a member is extracted is decided between rounds. This only thins out the candidates.
static void seek(const struct resolver *resolver, uint32_t file_id, uint32_t id, unsigned worker) {
  struct name *name = &resolver->names->names[id];
  if (name->member_id == UINT32_MAX || resolver->is_linked[name->member_id])
    return;
  if (offer_rank(relaxed_load(&name->best_offer)) < RANK_WEAK ||
      (relaxed_load(&name->mentions) & MENTION_IS_AHEAD))
    return;
  uint32_t place = (uint32_t)max_u64(resolver->places[file_id], name->member_id);
  relaxed_or(&name->mentions,
             MENTION_WAS_SOUGHT | (place == name->member_id ? MENTION_IS_AHEAD : 0));
  vec_push(&resolver->findings[worker].sought, (struct search){id, place});
}

static void refer_from_object(const struct resolver *resolver, uint32_t file_id, uint32_t index,
                              uint32_t id, unsigned worker) {
  const struct input_file *file = resolver->result->inputs.items[file_id];
  const struct elf_symbol *symbol = &file->symbols[index];
  struct name *name = &resolver->names->names[id];
  if (UNLIKELY(relaxed_load(&name->mentions) & MENTION_IS_WRAPPED)) {
    id = *str_map_find(&resolver->wrapped, name_text(name));
    resolver->result->global_ids[file_id][index - file->first_global] = id;
    name = &resolver->names->names[id];
  }
  bool is_weak = elf_symbol_binding(symbol) == STB_WEAK;
  uint32_t visibility = mention_of_visibility(symbol);
  uint32_t mentions = SYMBOL_IS_REFERENCED | (is_weak ? 0 : SYMBOL_IS_WANTED) | visibility;
  relaxed_or(&name->mentions, mentions);
  relaxed_min(&name->best_offer, offer_make(RANK_UNDEFINED, file_id, index));
  if (!is_weak)
    seek(resolver, file_id, id, worker);
  // Even if it is weak, it takes a library's definition away from the other references.
  if (visibility && offer_rank(relaxed_load(&name->best_offer)) == RANK_SHARED)
    vec_push(&resolver->findings[worker].sought, (struct search){id, UINT32_MAX});
}

// A reference to a version names a shared library, so it must not pull in an archive's copy.
static void refer_from_library(const struct resolver *resolver, uint32_t file_id, uint32_t index,
                               uint32_t id, unsigned worker) {
  const struct input_file *file = resolver->result->inputs.items[file_id];
  struct name *name = &resolver->names->names[id];
  bool is_weak = elf_symbol_binding(&file->symbols[index]) == STB_WEAK;
  uint32_t mentions = SYMBOL_IN_LIBRARY | (is_weak ? 0 : SYMBOL_LIBRARY_WANTS);
  relaxed_or(&name->mentions, mentions);
  relaxed_min(&name->best_offer, offer_make(RANK_UNDEFINED_IN_LIBRARY, file_id, index));
  if (!is_weak && !shared_library_version_name(file, index))
    seek(resolver, file_id, id, worker);
}

static void link_span(void *context, size_t span_index, unsigned worker) {
  const struct resolver *resolver = context;
  struct span span = resolver->spans.items[span_index];
  prefetch_span(resolver, span_index + 1);
  bool is_object = resolver->result->inputs.items[span.file_id]->kind == FILE_OBJECT;
  if (is_object)
    offer_definitions(resolver, span, worker);
  for (struct batch batch; intern_next(resolver, &span, true, worker, &batch);) {
    for (size_t i = 0; i < batch.count; i++) {
      if (is_object)
        refer_from_object(resolver, span.file_id, batch.indices[i], batch.ids[i], worker);
      else
        refer_from_library(resolver, span.file_id, batch.indices[i], batch.ids[i], worker);
    }
  }
}

static void add_spans(struct resolver *resolver, uint32_t file_id) {
  const struct input_file *file = resolver->result->inputs.items[file_id];
  for (uint32_t begin = file->first_global; begin < file->symbol_count; begin += SYMBOLS_PER_TASK) {
    uint32_t end = (uint32_t)min_u64(begin + SYMBOLS_PER_TASK, file->symbol_count);
    vec_push(&resolver->spans, (struct span){file_id, begin, end});
    resolver->span_symbol_count += end - begin;
  }
}

static void run_spans(struct resolver *resolver, pool_task *task) {
  if (resolver->span_symbol_count >= LEAST_PARALLEL_ROUND)
    pool_for(resolver->env->pool, resolver->spans.count, task, resolver);
  else
    for (size_t i = 0; i < resolver->spans.count; i++)
      task(resolver, i, 0);
  resolver->spans.count = resolver->span_symbol_count = 0;
}

// The earlier of a library and a member wins, but a library cannot satisfy a hidden reference.
bool resolve_should_extract(const struct name *name) {
  enum offer_rank rank = offer_rank(name->best_offer);
  if (name->member_id == UINT32_MAX)
    return false;
  if (rank == RANK_SHARED)
    return mentions_visibility(name->mentions) != STV_DEFAULT ||
           name->member_id < offer_file_id(name->best_offer);
  return rank > RANK_SHARED;
}

static void offer_data(void *context, size_t file_id, unsigned worker) {
  (void)worker;
  const struct resolver *resolver = context;
  const struct input_file *file = resolver->result->inputs.items[file_id];
  if (!file_id || !file->is_lazy)
    return;
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const struct elf_symbol *symbol = &file->symbols[index];
    uint32_t id = resolver->result->global_ids[file_id][index - file->first_global];
    if (!is_undefined(symbol) && offer_rank_of(symbol) == RANK_STRONG &&
        elf_symbol_type(symbol) != STT_FUNC)
      relaxed_min(&resolver->data_members[id], (uint32_t)file_id);
  }
}

// The first member that would give a common symbol its initial value, as Fortran's BLOCK DATA does.
// Members that only use the block define it too, so this need not be the name's first.
static uint32_t find_data_member(struct resolver *resolver, uint32_t id) {
  if (!resolver->data_members) {
    resolver->data_members = arena_array(resolver->env->arena, uint32_t, resolver->names->count);
    memset(resolver->data_members, 0xff, resolver->names->count * sizeof(uint32_t));
    pool_for(resolver->env->pool, resolver->result->inputs.count, offer_data, resolver);
  }
  return resolver->data_members[id];
}

// The member to extract, or UINT32_MAX. A linker that reads its inputs in order takes a member
// before it sees a later weak default, or a later library. Programs rely on that to override hooks,
// whichever round brings in the default.
static uint32_t choose_member(struct resolver *resolver, struct search search) {
  const struct name *name = &resolver->names->names[search.id];
  enum offer_rank rank = offer_rank(name->best_offer);
  if (name->member_id == UINT32_MAX || rank < RANK_COMMON)
    return UINT32_MAX;
  if (rank == RANK_COMMON)
    return resolver->env->options->commons_extract_nothing ? UINT32_MAX
                                                           : find_data_member(resolver, search.id);
  bool is_met = rank == RANK_WEAK ||
                (rank == RANK_SHARED && mentions_visibility(name->mentions) == STV_DEFAULT);
  bool is_due = is_met ? search.place < resolver->places[offer_file_id(name->best_offer)]
                       : name->mentions & MENTION_WAS_SOUGHT;
  return is_due ? name->member_id : UINT32_MAX;
}

// Makes the spans of the next round, in input order.
static void extract_sought(struct resolver *resolver) {
  keyed_id_vec extracted = {0};
  for (unsigned worker = 0; worker < pool_size(resolver->env->pool); worker++) {
    vec_each (search, &resolver->findings[worker].sought) {
      uint32_t file_id = choose_member(resolver, *search);
      if (file_id != UINT32_MAX && !resolver->is_linked[file_id]) {
        resolver->is_linked[file_id] = true;
        vec_push(&extracted, (struct keyed_id){file_id, file_id});
      }
    }
    resolver->findings[worker].sought.count = 0;
  }
  sort_by_key(extracted.items, extracted.count);
  vec_each (file, &extracted)
    if (identify_check_target(resolver->env, resolver->result->inputs.items[file->id]))
      add_spans(resolver, file->id);
  vec_free(&extracted);
}

// The few objects that define versions are given further records, and are interned again.
static void split_versioned_records(struct resolver *resolver) {
  const struct env *env = resolver->env;
  struct resolution *result = resolver->result;
  if (!result->has_versioned_names || diag_failed(env->diag))
    return;
  const struct input_file **files =
      arena_copy(env->arena, result->inputs.items, result->inputs.count, sizeof(void *));
  result->inputs.items = files;
  for (uint32_t id = 1; id < result->inputs.count; id++) {
    if (!resolver->has_versions[id])
      continue;
    files[id] = versioned_records_split(env, files[id]);
    result->global_ids[id] =
        arena_array(env->arena, uint32_t, files[id]->symbol_count - files[id]->first_global);
    add_spans(resolver, id);
  }
  resolver->global_count += resolver->span_symbol_count;
  name_table_reserve(env, resolver->names, resolver->span_symbol_count);
  run_spans(resolver, intern_definitions);
}

static void redirect_references(struct resolver *resolver, const char *from, const char *to) {
  uint32_t from_id = name_table_intern(resolver->env, resolver->names, str_from(from));
  uint32_t to_id = name_table_intern(resolver->env, resolver->names, str_from(to));
  resolver->names->names[from_id].mentions |= MENTION_IS_WRAPPED;
  str_map_add(&resolver->wrapped, str_from(from), to_id);
}

static void request_name(const struct resolver *resolver, uint32_t id, uint32_t index,
                         unsigned worker) {
  struct name *name = &resolver->names->names[id];
  name->mentions |= SYMBOL_IS_REFERENCED | SYMBOL_IS_ROOT;
  relaxed_min(&name->best_offer, offer_make(RANK_UNDEFINED, 0, index));
  seek(resolver, 0, id, worker);
}

// --undefined-glob. Only definitions have been interned, and those of libraries do not count.
static void request_matches(void *context, size_t begin, size_t end, unsigned worker) {
  const struct resolver *resolver = context;
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    const struct name *name = &resolver->names->names[id];
    if (!name->data ||
        (name->member_id == UINT32_MAX && offer_rank(name->best_offer) == RANK_SHARED))
      continue;
    vec_each (pattern, &resolver->env->options->undefined_patterns)
      if (glob_match(*pattern, name_text(name)))
        request_name(resolver, id, 0, worker);
  }
}

// The requests count as file 0's symbols, numbered as they come.
static void add_requests(struct resolver *resolver, const struct symbol_requests *requests) {
  const struct env *env = resolver->env;
  if (env->options->undefined_patterns.count)
    pool_for_ranges(env->pool, resolver->names->count, SYMBOLS_PER_TASK, request_matches, resolver);
  uint32_t index = 0;
  vec_each (text, &requests->definitions) {
    uint32_t id = name_table_intern(env, resolver->names, str_from(*text));
    relaxed_min(&resolver->names->names[id].best_offer, offer_make(RANK_LINKER, 0, index++));
  }
  vec_each (text, &requests->references)
    request_name(resolver, name_table_intern(env, resolver->names, str_from(*text)), index++, 0);
  resolver->result->request_count = index;
  vec_each (text, &env->options->wrapped_symbols) {
    redirect_references(resolver, *text, text_format(env->arena, "__wrap_%s", *text));
    redirect_references(resolver, text_format(env->arena, "__real_%s", *text), *text);
  }
}

static void keep_if_defined(const struct resolver *resolver, const char *text) {
  uint32_t id = name_table_find(resolver->names, str_from(text));
  struct name *name = &resolver->names->names[id];
  if (id && offer_rank(name->best_offer) < RANK_SHARED)
    name->mentions |= SYMBOL_IS_ROOT;
}

static uint32_t *find_places(const struct env *env, struct input_files inputs) {
  uint32_t *places = arena_array(env->arena, uint32_t, inputs.count);
  for (uint32_t id = 1; id < inputs.count; id++) {
    const char *archive = inputs.items[id]->archive_path;
    places[id] = archive && archive == inputs.items[id - 1]->archive_path ? places[id - 1] : id;
  }
  return places;
}

static struct resolver create_resolver(const struct env *env, struct input_files inputs) {
  struct resolution *result = arena_new(env->arena, struct resolution);
  result->inputs = inputs;
  result->global_ids = arena_array(env->arena, uint32_t *, inputs.count);
  result->common_counts = arena_array(env->arena, uint32_t, inputs.count);
  size_t global_count = 0;
  for (uint32_t id = 1; id < inputs.count; id++)
    global_count += inputs.items[id]->symbol_count - inputs.items[id]->first_global;
  uint32_t *ids = arena_array(env->arena, uint32_t, global_count);
  for (uint32_t id = 1; id < inputs.count; id++) {
    result->global_ids[id] = ids;
    ids += inputs.items[id]->symbol_count - inputs.items[id]->first_global;
  }
  // In large C++ programs a name is mentioned about three times.
  result->names = name_table_create(env, global_count / 3 + min_u64(global_count / 2, 32768));
  name_table_reserve(env, result->names, global_count);
  return (struct resolver){
      .env = env,
      .result = result,
      .names = result->names,
      .global_count = global_count,
      .is_linked = arena_array(env->arena, uint8_t, inputs.count),
      .has_versions = arena_array(env->arena, uint8_t, inputs.count),
      .places = find_places(env, inputs),
      .findings = arena_array(env->arena, struct findings, pool_size(env->pool)),
  };
}

// Room for every round at once. It is nearly always there already, so nothing is copied.
static void reserve_for_references(const struct resolver *resolver) {
  size_t count = resolver->global_count;
  for (unsigned worker = 0; worker < pool_size(resolver->env->pool); worker++)
    count -= resolver->findings[worker].definition_count;
  name_table_reserve(resolver->env, resolver->names, count);
}

struct resolution *resolve_names(const struct env *env, struct input_files inputs,
                                 const struct symbol_requests *requests) {
  struct resolver resolver = create_resolver(env, inputs);
  for (uint32_t id = 1; id < inputs.count; id++)
    add_spans(&resolver, id);
  run_spans(&resolver, intern_definitions);
  split_versioned_records(&resolver);
  add_requests(&resolver, requests);
  reserve_for_references(&resolver);

  for (uint32_t id = 1; id < inputs.count; id++) {
    resolver.is_linked[id] = !inputs.items[id]->is_lazy || inputs.items[id]->was_extracted;
    if (resolver.is_linked[id])
      add_spans(&resolver, id);
  }
  do {
    run_spans(&resolver, link_span);
    extract_sought(&resolver);
  } while (resolver.spans.count);

  if (requests->optional_entry)
    keep_if_defined(&resolver, requests->optional_entry);
  for (uint32_t id = 1; id < inputs.count; id++)
    if (!resolver.is_linked[id])
      resolver.result->global_ids[id] = NULL;
  for (unsigned worker = 0; worker < pool_size(env->pool); worker++)
    vec_free(&resolver.findings[worker].sought);
  vec_free(&resolver.spans);
  str_map_free(&resolver.wrapped);
  return resolver.result;
}
