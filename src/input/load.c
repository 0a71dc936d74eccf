#include "input/load.h"

#include <errno.h>

#include "base/str_map.h"
#include "input/archive.h"
#include "input/bitcode.h"
#include "input/dependencies.h"
#include "input/implied.h"
#include "input/ir.h"
#include "input/made_object.h"
#include "input/prefetch.h"
#include "input/shared_library.h"
#include "io/publication.h"

enum { FILES_PER_TASK = 8 };

#define LOADED_EARLIER UINT32_MAX

// A file that has been found but not yet read.
struct pending_file {
  const struct gathered_file *source;
  struct archive_member member; // Its name is NULL unless it is one.
};

typedef VEC(struct pending_file) pending_file_vec;

struct loading {
  const struct env *env;
  const gathered_file_vec *gathered;
  pending_file_vec *lists; // By gathered file.
  pending_file_vec pending;
  struct input_file *files; // By pending file.
};

static void list_files(void *context, size_t index, unsigned worker UNUSED) {
  const struct loading *loading = context;
  struct pending_file pending = {.source = &loading->gathered->items[index]};
  if (pending.source->is_repeat)
    return;
  if (pending.source->content != CONTENT_ARCHIVE) {
    vec_push(&loading->lists[index], pending);
    return;
  }
  archive_touch_headers(loading->env->pool, pending.source->file);
  struct archive_reader reader = archive_open(pending.source->file);
  while (archive_next(&reader, &pending.member))
    vec_push(&loading->lists[index], pending);
  if (!reader.problem && !loading->lists[index].count && archive_indexed_names(reader.file).size)
    reader.problem = "it has symbols in its index, but no members";
  if (reader.problem)
    diag_error(loading->env->diag, "%s: damaged archive: %s, near offset %zu; rebuild it",
               reader.file->path, reader.problem, reader.offset);
}

// "ARCHIVE(MEMBER)". Formatting it would cost a small static link a twentieth of its time.
static const char *name_of_member(struct arena *arena, const char *archive_path,
                                  struct str member) {
  char *name = arena_array(arena, char, strlen(archive_path) + member.size + sizeof "()");
  char *end = stpcpy(stpcpy(name, archive_path), "(");
  *(char *)mempcpy(end, member.data, strnlen(member.data, member.size)) = ')';
  return name;
}

// `file` is so far the whole of an ordinary archive that a thin one names.
static bool locate_nested_member(const struct env *env, uint64_t offset, struct input_file *file) {
  struct archive_member member;
  if (!archive_member_at(file->container, offset, &member)) {
    diag_error(env->diag, "%s: %s has no member at offset %llu any more; rebuild the thin archive",
               file->archive_path, file->container->path, (unsigned long long)offset);
    return false;
  }
  const char *inner_name = name_of_member(env->arena, file->path, member.name);
  file->name = name_of_member(env->arena, file->archive_path, str_from(inner_name));
  file->path = str_to_text(env->arena, member.name);
  file->data = member.data;
  file->size = member.size;
  return true;
}

static bool locate_member(const struct env *env, const struct pending_file *pending,
                          struct input_file *file) {
  const struct mapped_file *archive = pending->source->file;
  file->archive_path = archive->path;
  file->path = str_to_text(env->arena, pending->member.name);
  file->name = name_of_member(env->arena, archive->path, pending->member.name);
  file->is_lazy = !pending->source->flags.is_whole_archive;
  file->data = pending->member.data;
  file->size = pending->member.size;
  if (file->data)
    return true;

  const char *path = archive_member_path(env->arena, archive, &pending->member);
  const struct mapped_file *thin = mapped_file_open(env, path);
  if (!thin) {
    diag_error(env->diag, "%s: cannot open the thin archive's member %s: %s", archive->path, path,
               strerror(errno));
    return false;
  }
  file->container = thin;
  file->data = thin->data;
  file->size = thin->size;
  return !pending->member.nested_offset ||
         locate_nested_member(env, pending->member.nested_offset, file);
}

static void open_other_content(const struct env *env, struct input_file *file,
                               enum content_kind content) {
  if (content == CONTENT_BITCODE) {
    file->kind = FILE_OBJECT;
    file->source = SOURCE_LLVM_IR;
  } else if (!file->archive_path) {
    diag_error(env->diag, "%s: unknown file type: not an object, archive, library or script",
               file->name);
  } else if (!file->is_lazy) {
    diag_warning(env->diag, "%s: is not an object, so it is left out", file->name);
  }
}

static void open_file(const struct env *env, const struct pending_file *pending,
                      struct input_file *file) {
  const struct gathered_file *source = pending->source;
  *file = (struct input_file){
      .kind = FILE_FOREIGN,
      .name = source->file->path,
      .path = source->file->path,
      .data = source->file->data,
      .size = source->file->size,
      .container = source->file,
      .is_lazy = source->flags.is_lazy && !source->flags.is_whole_archive,
      .is_as_needed = source->flags.is_as_needed,
      .lends_dependencies = source->flags.lends_dependencies,
      .position = source->position,
  };
  if (source->flags.is_binary) {
    // made_object_of_bytes() runs later, once the target is known.
    file->kind = FILE_OBJECT;
    file->source = SOURCE_BYTES;
    return;
  }
  if (source->flags.gives_only_symbols) {
    file->source = SOURCE_SYMBOLS;
    made_object_of_symbols(env, file);
    return;
  }
  if (pending->member.name.data && !locate_member(env, pending, file))
    return;
  enum content_kind content = identify_content(file->data, file->size);
  if (content != CONTENT_ELF) {
    open_other_content(env, file, content);
    return;
  }
  if (!input_file_open(env, file))
    file->kind = FILE_FOREIGN;
  if (file->kind == FILE_OBJECT)
    ir_recognise(env, file);
  if (file->kind != FILE_SHARED)
    return;

  file->is_lazy = false;
  if (file->archive_path)
    file->kind = FILE_FOREIGN;
  // A static program's start-up code and C library do not work under the dynamic loader.
  else if (source->flags.is_static ||
           (env->options->input.is_static_program && env->options->policy.gives_gnu_errors))
    diag_error(env->diag, "%s: attempted static link of a shared library; name its archive, or %s",
               file->name,
               env->options->policy.binds_symbols ? "drop -static" : "leave it to the final link");
  else if (source->was_searched && file->library->soname == file->path)
    writable(file->library)->soname = text_base_name(file->path);
}

static void open_files(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct loading *loading = context;
  const struct pending_file *pending = loading->pending.items;
  for (size_t i = begin; i < end; i++)
    prefetch_headers(pending[i].member.data, pending[i].member.size);
  for (size_t i = begin; i < end; i++)
    prefetch_tables(pending[i].member.data, pending[i].member.size);
  for (size_t i = begin; i < end; i++)
    open_file(loading->env, &pending[i], &loading->files[i]);
}

static void add_implied_symbols(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct loading *loading = context;
  for (size_t i = begin; i < end; i++)
    if (loading->files[i].kind == FILE_OBJECT)
      implied_symbol_add(loading->env, &loading->files[i]);
}

// A library that is named twice counts once, and is needed unless both are --as-needed.
static struct input_files number_files(const struct loading *loading, struct input_files earlier) {
  input_file_list all = {0};
  vec_append(&all, &earlier);
  struct str_map sonames = {0};
  for (uint32_t id = 0; id < earlier.count; id++)
    if (earlier.items[id]->kind == FILE_SHARED)
      str_map_add(&sonames, str_from(earlier.items[id]->library->soname), LOADED_EARLIER);
  for (uint32_t i = 0; i < loading->pending.count; i++) {
    struct input_file *file = &loading->files[i];
    uint32_t first =
        file->kind == FILE_SHARED ? str_map_add(&sonames, str_from(file->library->soname), i) : i;
    if (first == i && file->kind != FILE_FOREIGN)
      vec_push(&all, file);
    else if (first != LOADED_EARLIER)
      loading->files[first].is_as_needed &= file->is_as_needed;
  }
  str_map_free(&sonames);
  return input_files_of_list(loading->env->arena, &all);
}

// --copy-dt-needed-entries: a library's DT_NEEDED entries join the link, as if under --as-needed.
static struct input_files add_dependencies(const struct env *env, const struct script *script,
                                           struct input_files inputs) {
  id_vec roots = {0};
  for (uint32_t id = 1; id < inputs.count; id++)
    if (inputs.items[id]->kind == FILE_SHARED && inputs.items[id]->lends_dependencies)
      vec_push(&roots, id);
  if (!roots.count)
    return inputs;
  struct dependencies found = dependencies_find(env, script, inputs, &roots);
  input_file_list all = {0};
  vec_append(&all, &inputs);
  vec_append(&all, &found.files);
  dependencies_free(&found);
  vec_free(&roots);
  return input_files_of_list(env->arena, &all);
}

static const struct target *last_resort_target(const struct options *options, target_list targets,
                                               const struct script *script,
                                               struct input_files inputs) {
  const struct target *target = NULL;
  uint32_t id = 1;
  while (id < inputs.count && inputs.items[id]->source == SOURCE_BYTES)
    id++;
  if (id < inputs.count && inputs.items[id]->source == SOURCE_LLVM_IR)
    target = bitcode_find_target(targets, inputs.items[id]);
  if (id < inputs.count && !target)
    target = identify_target_of_machine(
        targets, (struct machine){inputs.items[id]->header.machine, inputs.items[id]->format});
  if (target)
    return target;
  if (script->output_format)
    target = identify_target_of_format(targets, script->output_format);
  if (!target && script->architecture)
    target = identify_target_of_architecture(targets, script->architecture);
  return identify_apply_byte_order(targets, options, target ? target : targets[0]);
}

struct input_files load_more_inputs(struct env *env, target_list targets,
                                    const struct script *script, const gathered_file_vec *gathered,
                                    struct input_files earlier) {
  struct loading loading = {
      .env = env,
      .gathered = gathered,
      .lists = arena_array(env->arena, pending_file_vec, gathered->count),
  };
  pool_for(env->pool, gathered->count, list_files, &loading);
  for (pending_file_vec *list = loading.lists; list < loading.lists + gathered->count; list++) {
    vec_append(&loading.pending, list);
    vec_free(list);
  }
  loading.files = arena_array(env->arena, struct input_file, loading.pending.count);
  pool_for_ranges(env->pool, loading.pending.count, FILES_PER_TASK, open_files, &loading);

  struct input_files inputs = number_files(&loading, earlier);
  if (!env->target)
    env->target = last_resort_target(env->options, targets, script, inputs);
  for (struct input_file *file = loading.files; file < loading.files + loading.pending.count;
       file++) {
    if (file->source == SOURCE_BYTES)
      made_object_of_bytes(env, file);
    else if (file->source == SOURCE_LLVM_IR && !file->sections)
      bitcode_set_machine(env, targets, file);
  }
  if (env->target->relocs.implied_symbol.name && env->options->policy.applies_relocs)
    pool_for_ranges(env->pool, loading.pending.count, FILES_PER_TASK, add_implied_symbols,
                    &loading);
  vec_free(&loading.pending);
  // A lazy file for another machine does no harm until it is extracted.
  for (uint32_t id = earlier.count; id < inputs.count; id++)
    if (!inputs.items[id]->is_lazy)
      identify_check_target(env, inputs.items[id]);
  return inputs;
}

struct input_files load_files(struct env *env, target_list targets, const struct script *script,
                              const gathered_file_vec *gathered) {
  const struct input_file *first = &input_file_internal;
  return load_more_inputs(env, targets, script, gathered, (struct input_files){&first, 1});
}

struct input_files load_inputs(struct env *env, target_list targets, const struct script *script,
                               const gathered_file_vec *gathered) {
  struct input_files inputs = load_files(env, targets, script, gathered);
  for (uint32_t id = 1; id < inputs.count; id++)
    if (inputs.items[id]->kind == FILE_SHARED)
      policy_note_library(env);
  if (env->run->print_output_format)
    puts(env->target->format_name);
  // Some LTO options have the plugin write the output, long before skald would.
  publication_spares_inputs(
      env, (struct publication_request){.path = env->options->output.path, .what = "the output"});
  return diag_failed(env->diag) ? inputs : add_dependencies(env, script, inputs);
}
