#include "input/gather.h"

#include <errno.h>

#include "base/str_map.h"
#include "input/directory_index.h"
#include "input/search.h"
#include "io/cores.h"
#include "io/read_ahead.h"
#include "script/glob_set.h"
#include "script/syntax.h"

// A thread must have this much to do to repay its start.
enum { FILES_PER_THREAD = 64, BYTES_PER_THREAD = 4 << 20 };

// Depth alone is no bound: scripts that each name the next twice double the work at each step.
enum { NESTED_SCRIPT_LIMIT = 10000 };

#define NO_ARGUMENT UINT32_MAX

struct gathering {
  struct env *env;
  target_list targets;
  struct script *script;
  text_vec directories;
  struct directory_index directory_index;
  struct glob_set remapped_patterns; // The first rule has the highest rank, and the last rank 1.
  gathered_file_vec files;
  mapped_file_vec placed_libraries; // See add_placed_files().
  bool has_main_script;             // One given with -T or -c.
  unsigned nested_script_count;
  // By argument, for those that name a file outright.
  const struct mapped_file **opened;
  enum content_kind *contents;
  const struct gathered_file *unread; // See gather_inputs().
  // Made only if a script places files by name: the argument that names each path, or NO_ARGUMENT.
  struct str_map argument_indices;
  struct str_map archive_indices; // By path: its first entry outside --whole-archive.
};

static void grow_pool(const struct env *env, uint64_t useful_count) {
  if (env->run->threads)
    pool_grow(env->pool, env->run->threads);
  else if (useful_count > pool_size(env->pool))
    pool_grow(env->pool, (unsigned)min_u64(useful_count, cores_available()));
}

void gather_grow_pool(const struct env *env) {
  grow_pool(env, env->options->input.files.count / FILES_PER_THREAD);
}

// The path that --remap-inputs substitutes for `path`, or else `path`.
static const char *remapped(const struct gathering *gathering, const char *path) {
  const struct options *options = gathering->env->options;
  uint64_t rank = glob_set_match(&gathering->remapped_patterns, str_from(path));
  return rank ? options->input.remappings.items[options->input.remappings.count - rank].path : path;
}

static const struct mapped_file *open_input(const struct env *env, const char *path) {
  const struct mapped_file *file = mapped_file_open(env, search_expand_sysroot(env, path));
  int cause = errno;
  if (!file)
    diag_error(env->diag, "cannot open %s: %s%s", path, strerror(cause),
               search_describe_odd_name(env, path));
  return file;
}

static void open_argument(void *context, size_t index, unsigned worker UNUSED) {
  struct gathering *gathering = context;
  const struct env *env = gathering->env;
  const struct input_argument *argument = &env->options->input.files.items[index];
  if (gathering->unread && gathering->unread[index].file)
    gathering->opened[index] = gathering->unread[index].file;
  else if (argument->kind == ARGUMENT_FILE)
    gathering->opened[index] = open_input(env, remapped(gathering, argument->text));
}

static void identify_argument(void *context, size_t index, unsigned worker UNUSED) {
  struct gathering *gathering = context;
  const struct mapped_file *file = gathering->opened[index];
  if (file)
    gathering->contents[index] =
        file->data ? identify_content(file->data, file->size) : gathering->unread[index].content;
}

static void open_named_files(struct gathering *gathering) {
  const struct env *env = gathering->env;
  size_t count = env->options->input.files.count;
  gather_grow_pool(env);
  pool_for(env->pool, count, open_argument, gathering);

  mapped_file_vec files = {0};
  for (size_t i = 0; i < count; i++)
    if (gathering->opened[i])
      vec_push(&files, gathering->opened[i]);
  read_ahead(files.items, files.count);
  vec_free(&files);
  pool_for(env->pool, count, identify_argument, gathering);
}

static void refresh_directories(struct gathering *gathering) {
  vec_free(&gathering->directories);
  gathering->directories = search_directories(gathering->env, gathering->script);
}

// The search directories that may hold the file or library `name`.
static const text_vec *directories_for(struct gathering *gathering, const char *name) {
  return directory_index_select(gathering->env, &gathering->directory_index,
                                &gathering->directories, name);
}

static void adopt_target_of(struct gathering *gathering, const struct mapped_file *file) {
  struct machine machine = identify_machine(file);
  if (machine.number == EM_NONE)
    return;
  gathering->env->target = identify_target_of_machine(gathering->targets, machine);
  if (!gathering->env->target)
    diag_error(gathering->env->diag,
               "%s: is for %s, which skald does not support; --help lists the targets", file->path,
               identify_describe(gathering->env, gathering->targets, machine));
  refresh_directories(gathering);
}

static bool add_file(struct gathering *gathering, struct gathered_file entry, unsigned depth);

static bool add_found(struct gathering *gathering, const struct mapped_file *file,
                      struct input_flags flags, bool was_searched, unsigned depth) {
  const char *path = file ? remapped(gathering, file->path) : NULL;
  if (file && path != file->path)
    file = open_input(gathering->env, path);
  if (!file)
    return false;
  enum content_kind content = identify_content(file->data, file->size);
  return add_file(
      gathering, (struct gathered_file){file, content, flags, .was_searched = was_searched}, depth);
}

static bool add_script_input(struct gathering *gathering, struct script_input input,
                             const char *script_path, struct input_flags flags, unsigned depth) {
  const struct env *env = gathering->env;
  const text_vec *directories = directories_for(gathering, input.name);
  const struct mapped_file *file =
      input.is_library ? search_library(env, directories, input.name, flags.is_static)
                       : search_script_input(env, directories, input.name, script_path);
  flags.is_as_needed |= input.is_as_needed;
  flags.is_binary = input.is_binary;
  size_t earlier_count = gathering->files.count;
  if (!add_found(gathering, file, flags, input.is_library || !strchr(input.name, '/'), depth))
    return false;
  if (input.is_startup && gathering->files.count == earlier_count + 1) {
    struct gathered_file startup = *vec_last(&gathering->files);
    memmove(gathering->files.items + 1, gathering->files.items, earlier_count * sizeof startup);
    gathering->files.items[0] = startup;
  }
  return true;
}

// Takes a file that an argument names, unless it has been taken.
static void add_opened(struct gathering *gathering, size_t index, unsigned depth) {
  struct gathered_file entry = {gathering->opened[index], gathering->contents[index],
                                gathering->env->options->input.files.items[index].flags,
                                .was_searched = false};
  gathering->opened[index] = NULL;
  if (entry.file)
    add_file(gathering, entry, depth);
}

// As in GNU ld, a file whose sections a script places by its plain name is linked from that point
// on. If there is no such file, the name may yet be that of an archive member. An archive must not
// outrank those of the command line, as in /DISCARD/ : { libc.a(*) }, so it waits until the end.
static void add_placed_files(struct gathering *gathering, size_t first, struct input_flags flags,
                             unsigned depth) {
  const struct env *env = gathering->env;
  struct str_map *indices = &gathering->argument_indices;
  for (size_t i = 0; i < env->options->input.files.count; i++)
    if (env->options->input.files.items[i].kind == ARGUMENT_FILE)
      str_map_add(indices, str_from(env->options->input.files.items[i].text), i);
  vec_each (entry, &gathering->files)
    str_map_add(indices, str_from(entry->file->path), NO_ARGUMENT);
  for (size_t i = first, end = gathering->script->placed_files.count; i < end; i++) {
    struct placed_file *placed = &gathering->script->placed_files.items[i];
    const char **path = placed->path;
    const struct mapped_file *file = NULL;
    if (!str_map_find(indices, str_from(*path))) {
      file = search_file(env, directories_for(gathering, *path), *path, NULL);
      if (!file)
        continue;
      *path = file->path;
    }
    placed->is_found = true;
    size_t known_count = indices->count;
    uint32_t index = str_map_add(indices, str_from(*path), NO_ARGUMENT);
    if (index != NO_ARGUMENT && gathering->contents[index] != CONTENT_ARCHIVE)
      add_opened(gathering, index, depth);
    if (!file || indices->count == known_count)
      continue;
    // glibc's libm.a is a script that names archives.
    enum content_kind content = identify_content(file->data, file->size);
    if (content == CONTENT_ARCHIVE || content == CONTENT_TEXT)
      vec_push(&gathering->placed_libraries, file);
    else
      add_found(gathering, file, flags, false, depth);
  }
}

static bool add_script(struct gathering *gathering, const struct script_source *source, bool is_mri,
                       struct input_flags flags, unsigned depth) {
  const struct env *env = gathering->env;
  struct script *script = gathering->script;
  if (depth == GATHER_NESTING_LIMIT) {
    diag_error(env->diag, "%s: scripts name each other more than %d deep; does it name itself?",
               source->path, GATHER_NESTING_LIMIT);
    return false;
  }
  if (depth && ++gathering->nested_script_count > NESTED_SCRIPT_LIMIT) {
    diag_error(env->diag, "%s: scripts name more than %d scripts; join some of them", source->path,
               NESTED_SCRIPT_LIMIT);
    return false;
  }
  size_t first_input = script->inputs.count, directory_count = script->search_dirs.count;
  size_t first_placed = script->placed_files.count;
  if (!(is_mri ? script_parse_mri(env, source, script)
               : script_parse(env, source, &gathering->directories, script)))
    return false;
  if (script->search_dirs.count != directory_count)
    refresh_directories(gathering);
  if (!flags.group_number) // The command line's groups count from the other end.
    flags.group_number = UINT32_MAX - (uint32_t)first_input;
  for (size_t i = first_input, end = script->inputs.count; i < end; i++)
    if (!add_script_input(gathering, script->inputs.items[i], source->path, flags, depth + 1))
      return false;
  if (script->placed_files.count > first_placed)
    add_placed_files(gathering, first_placed, flags, depth + 1);
  return true;
}

static bool add_file(struct gathering *gathering, struct gathered_file entry, unsigned depth) {
  const struct env *env = gathering->env;
  if (entry.flags.gives_only_symbols && entry.content != CONTENT_ELF) {
    diag_error(env->diag, "%s: is not an ELF file, so --just-symbols or -R cannot read it",
               entry.file->path);
    return false;
  }
  if (entry.flags.is_binary)
    entry.content = CONTENT_UNKNOWN;
  if (entry.content == CONTENT_TEXT) {
    struct script_source source = {.path = entry.file->path, .position = gathering->files.count};
    return mapped_file_text(env, entry.file, &source.text) &&
           add_script(gathering, &source, false, entry.flags, depth);
  }
  if (!env->target && !entry.flags.is_binary)
    adopt_target_of(gathering, entry.file);
  uint32_t index = (uint32_t)gathering->files.count;
  if (entry.content == CONTENT_ARCHIVE && !entry.flags.is_whole_archive)
    entry.is_repeat =
        str_map_add(&gathering->archive_indices, str_from(entry.file->path), index) != index;
  vec_push(&gathering->files, entry);
  return true;
}

static void add_main_script(struct gathering *gathering, const char *path, bool is_mri,
                            struct input_flags flags) {
  struct script_source source;
  gathering->has_main_script = true;
  if (!search_script_source(gathering->env, &gathering->directories, path, "the linker script",
                            &source))
    return;
  source.replaces_default = true;
  source.position = gathering->files.count;
  add_script(gathering, &source, is_mri, flags, 0);
}

static void add_argument(struct gathering *gathering, size_t index) {
  const struct env *env = gathering->env;
  const struct input_argument *argument = &env->options->input.files.items[index];
  struct input_flags flags = argument->flags;
  switch (argument->kind) {
  case ARGUMENT_FILE:
    add_opened(gathering, index, 0);
    break;
  case ARGUMENT_LIBRARY:
    add_found(gathering,
              search_library(env, directories_for(gathering, argument->text), argument->text,
                             flags.is_static),
              flags, true, 0);
    break;
  case ARGUMENT_SCRIPT:
  case ARGUMENT_MRI_SCRIPT:
    add_main_script(gathering, argument->text, argument->kind == ARGUMENT_MRI_SCRIPT, flags);
    break;
  case ARGUMENT_DEFSYM:
    script_parse_defsym(env, argument->text, gathering->files.count, gathering->script);
    break;
  }
}

static uint64_t size_to_read(const gathered_file_vec *files) {
  uint64_t size = 0;
  vec_each (entry, files) {
    // Little of a shared library is read.
    bool is_library = strstr(text_base_name(entry->file->path), ".so");
    if (!entry->is_repeat)
      size += is_library ? entry->file->size / 16 : entry->file->size;
  }
  return size;
}

static void start(struct gathering *gathering) {
  const struct options *options = gathering->env->options;
  for (size_t i = 0; i < options->input.remappings.count; i++)
    glob_set_add(&gathering->remapped_patterns, options->input.remappings.items[i].pattern,
                 options->input.remappings.count - i);
  struct arena *arena = gathering->env->arena;
  gathering->opened = arena_array(arena, const struct mapped_file *, options->input.files.count);
  gathering->contents = arena_array(arena, enum content_kind, options->input.files.count);
  refresh_directories(gathering);
}

// An archive that has been linked whole has nothing left to give, as when a compiler's driver adds
// it again. A script's image may depend on GNU ld's second look at it: see relax/gnu_serials.h.
static void skip_spent_archives(struct gathering *gathering) {
  const struct script_layout *commands = gathering->script->layout;
  if (commands && commands->replaces_default)
    return;
  struct str_map spent = {0};
  vec_each (entry, &gathering->files) {
    if (entry->content != CONTENT_ARCHIVE)
      continue;
    if (entry->flags.is_whole_archive)
      str_map_add(&spent, str_from(entry->file->path), 0);
    else if (str_map_find(&spent, str_from(entry->file->path)))
      entry->is_repeat = true;
  }
  str_map_free(&spent);
}

static gathered_file_vec finish(struct gathering *gathering) {
  for (uint32_t i = 0; i < gathering->files.count; i++)
    gathering->files.items[i].position = i;
  vec_free(&gathering->directories);
  directory_index_free(&gathering->directory_index);
  glob_set_free(&gathering->remapped_patterns);
  str_map_free(&gathering->argument_indices);
  str_map_free(&gathering->archive_indices);
  return gathering->files;
}

gathered_file_vec gather_inputs(struct env *env, target_list targets, struct script *script,
                                const struct gathered_file *unread) {
  struct gathering gathering = {.env = env, .targets = targets, .script = script, .unread = unread};
  script->is_for_lld = policy_parses_lld_scripts(env->options);
  const char *emulation = env->options->machine.emulation;
  if (emulation && !(env->target = identify_target_of_emulation(targets, emulation))) {
    const char *variant = identify_refused_emulation(targets, emulation);
    if (variant)
      diag_error(env->diag,
                 "-m %s is for %s, which skald does not support; --help lists the targets",
                 emulation, variant);
    else
      diag_error(env->diag, "unknown emulation: -m %s; --help lists them", emulation);
    return gathering.files;
  }
  if (emulation)
    env->target = identify_apply_byte_order(targets, env->options, env->target);
  start(&gathering);
  open_named_files(&gathering);
  for (size_t i = 0; i < env->options->input.files.count; i++)
    add_argument(&gathering, i);
  struct input_flags flags = {.is_static = env->options->input.is_static};
  if (env->options->input.default_script && !gathering.has_main_script)
    add_main_script(&gathering, env->options->input.default_script, false, flags);
  for (size_t i = 0; i < gathering.placed_libraries.count; i++)
    add_found(&gathering, gathering.placed_libraries.items[i], flags, false, 1);
  vec_free(&gathering.placed_libraries);
  skip_spent_archives(&gathering);
  grow_pool(env, size_to_read(&gathering.files) / BYTES_PER_THREAD);
  return finish(&gathering);
}

gathered_file_vec gather_libraries(struct env *env, target_list targets,
                                   const struct script *script, const mapped_file_vec *libraries,
                                   struct input_flags flags) {
  struct script own = {0};
  vec_append(&own.search_dirs, &script->search_dirs);
  struct gathering gathering = {.env = env, .targets = targets, .script = &own};
  start(&gathering);
  vec_each (library, libraries)
    add_found(&gathering, *library, flags, true, 0);
  return finish(&gathering);
}
