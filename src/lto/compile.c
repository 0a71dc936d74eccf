#include "lto/compile.h"

#include "input/identify.h"
#include "input/implied.h"
#include "io/jobserver.h"
#include "lto/llvm_job.h"
#include "lto/offload.h"
#include "lto/plugin.h"
#include "lto/wrap.h"
#include "target/target.h"

struct compilation {
  const struct env *env;
  const struct trial *trial;
  struct input_files inputs;
  input_file_vec *objects;
};

// The plugin's temporary names differ from run to run, and must not reach messages or the map.
static void add_object(const struct compilation *compilation, const struct mapped_file *made) {
  const struct env *env = compilation->env;
  struct input_file *file = arena_new(env->arena, struct input_file);
  const char *name = text_format(env->arena, "%s.lto.%zu.o", env->options->output.path,
                                 compilation->objects->count);
  *file = (struct input_file){
      .name = name, .path = name, .container = made, .data = made->data, .size = made->size};
  if (identify_content(file->data, file->size) != CONTENT_ELF) {
    diag_error(env->diag, "%s: the LTO plugin made something other than an object", name);
    return;
  }
  if (!input_file_open(env, file) || !identify_check_target(env, file))
    return;
  if (env->target->relocs.implied_symbol.name && env->options->policy.applies_relocs)
    implied_symbol_add(env, file);
  trial_align_commons(compilation->trial, file);
  vec_push(compilation->objects, file);
}

// Some native objects are shown to GCC's plugin too: those with IR for an accelerator, and under -r
// any one, since it yields IR again unless it knows of other code.
static id_vec offer_to_gcc(const struct compilation *compilation, const struct unit *unit,
                           bool offloads) {
  id_vec offered = {0};
  bool wants_native = !compilation->env->options->policy.finishes_lto;
  for (uint32_t id = 1; id < compilation->inputs.count; id++) {
    const struct input_file *file = compilation->inputs.items[id];
    bool is_native = file->kind == FILE_OBJECT && file->source != SOURCE_GCC_IR &&
                     trial_links(compilation->trial, id);
    if (unit->has_file[id] || (is_native && (wants_native || (offloads && offload_is_in(file)))))
      vec_push(&offered, id);
    wants_native &= !is_native;
  }
  return offered;
}

static bool run_job(const struct compilation *compilation, const struct unit *unit,
                    struct plugin_job job) {
  job.inputs = compilation->inputs;
  job.judge = trial_judge;
  job.context = unit;
  mapped_file_vec made = {0};
  jobserver_repay(); // The compiler runs jobs of its own, while our threads only wait.
  bool goes_on = plugin_run(compilation->env, &job, &made);
  for (size_t i = 0; i < made.count && goes_on; i++)
    add_object(compilation, made.items[i]);
  vec_free(&made);
  return goes_on && !diag_failed(compilation->env->diag);
}

static bool run_gcc(const struct compilation *compilation, id_vec file_ids, bool offloads) {
  struct unit unit = trial_make_unit(compilation->trial, &file_ids);
  struct plugin_job job = {.plugin = compilation->env->options->lto.gcc,
                           .source = SOURCE_GCC_IR,
                           .file_ids = offer_to_gcc(compilation, &unit, offloads)};
  bool goes_on = !job.file_ids.count || run_job(compilation, &unit, job);
  vec_free(&job.file_ids);
  return goes_on;
}

// GCC compiles every file that it is offered, so it gets only those that are linked.
static bool compile_with_gcc(const struct compilation *compilation) {
  const struct env *env = compilation->env;
  bool offloads = offload_is_wanted(env, compilation->inputs);
  uint8_t *is_apart = wrap_find_definers(compilation->trial);
  id_vec together = {0};
  bool goes_on = true;
  for (uint32_t id = 1; id < compilation->inputs.count && goes_on; id++) {
    if (compilation->inputs.items[id]->source != SOURCE_GCC_IR ||
        !trial_links(compilation->trial, id))
      continue;
    if (!env->options->lto.gcc.path)
      diag_error(env->diag,
                 "%s: holds only GCC's IR, and no plugin for it was named; link through gcc, or "
                 "compile with -ffat-lto-objects",
                 compilation->inputs.items[id]->name);
    else if (is_apart[id] && !offload_is_in(compilation->inputs.items[id]))
      goes_on = run_gcc(compilation, (id_vec){&id, 1, 1}, false);
    else
      vec_push(&together, id);
  }
  goes_on = goes_on && !diag_failed(env->diag) &&
            ((!together.count && !offloads) || run_gcc(compilation, together, offloads));
  vec_free(&together);
  return goes_on;
}

static bool run_llvm(const struct compilation *compilation, const char *path, const id_vec *ids,
                     const char *added_option, draft_vec *drafts) {
  const struct env *env = compilation->env;
  struct unit unit = trial_make_unit(compilation->trial, ids);
  struct plugin_job job = {.plugin = {path, llvm_job_options(env)},
                           .source = SOURCE_LLVM_IR,
                           .file_ids = *ids,
                           .redirected_names = compilation->trial->redirected_names,
                           .drafts = llvm_job_has_drafts(env) ? drafts : NULL};
  // With no module to link, LLVM takes the host for the target, and warns of another's processor.
  if (!trial_links(compilation->trial, ids->items[0]))
    vec_each (option, &job.plugin.options)
      *option = text_after(*option, "mcpu=") ? "mcpu=" : *option;
  if (added_option)
    vec_push(&job.plugin.options, added_option);
  bool goes_on = !diag_failed(env->diag) && run_job(compilation, &unit, job);
  vec_free(&job.plugin.options);
  return goes_on;
}

static bool relocates_code(const struct input_file *object, const struct elf_section *header) {
  return (header->type == SHT_RELA || header->type == SHT_REL) &&
         header->info < object->section_count &&
         (object->sections[header->info].flags & SHF_EXECINSTR) &&
         range_fits(header->offset, header->size, object->size);
}

// For old releases of gold, LLVM's plugin gives GOT loads the relocation type that forbids relaxing
// them. lld's LTO uses the relaxable type. The target still checks each instruction.
static void allow_relaxing_got_loads(const struct env *env, struct input_file *object) {
  struct got_load_types types = env->target->got.loads;
  struct elf_format format = object->format;
  uint8_t *bytes = arena_copy(env->arena, object->data, object->size, 1);
  object->data = bytes;
  uint64_t type_mask = format.is_64_bit ? UINT32_MAX : UINT8_MAX;
  for (uint32_t index = 1; index < object->section_count; index++) {
    const struct elf_section *header = &object->sections[index];
    if (!relocates_code(object, header))
      continue;
    uint64_t size = elf_reloc_size(format, header->type == SHT_RELA);
    for (uint64_t at = 0; at + size <= header->size; at += size) {
      uint8_t *place = bytes + header->offset + at + elf_word_size(format);
      uint64_t info = elf_read_word(format, place);
      if ((info & type_mask) == types.fixed)
        elf_write_word(format, place, (info & ~type_mask) | types.relaxable);
    }
  }
}

static void write_indices(const struct compilation *compilation, const char *path,
                          const id_vec *ids) {
  const char *option = llvm_job_is_index_only(compilation->env) ? NULL : "thinlto-index-only";
  draft_vec drafts = {0};
  if (ids->count)
    run_llvm(compilation, path, ids, option, &drafts);
  vec_free(&drafts);
}

// LLVM takes a name for hidden if any file that it is offered says so, linked or not. So the
// unextracted files, for which a distributed build expects indices too, have a run of their own.
static bool compile_with_llvm(const struct compilation *compilation, const char *path) {
  const struct env *env = compilation->env;
  id_vec linked_ids = {0}, unlinked_ids = {0};
  for (uint32_t id = 1; id < compilation->inputs.count; id++) {
    id_vec *list = trial_links(compilation->trial, id) ? &linked_ids : &unlinked_ids;
    if (compilation->inputs.items[id]->source == SOURCE_LLVM_IR)
      vec_push(list, id);
  }
  bool is_index_only = llvm_job_is_index_only(env);
  if (is_index_only || env->options->lto.emits_index_files)
    write_indices(compilation, path, &unlinked_ids);
  vec_free(&unlinked_ids);
  if (!linked_ids.count)
    return llvm_job_skip(env);
  if (!is_index_only && env->options->lto.emits_index_files)
    write_indices(compilation, path, &linked_ids);
  size_t first = compilation->objects->count;
  draft_vec drafts = {0};
  bool goes_on = run_llvm(compilation, path, &linked_ids, NULL, &drafts);
  if (!diag_failed(env->diag))
    llvm_job_finish(env, compilation->inputs, &linked_ids, &drafts);
  vec_free(&drafts);
  // HWASan's tags are in the addresses of variables, so those must stay in the GOT.
  bool may_relax = env->options->policy.edits_code && env->target->got.loads.fixed &&
                   !symbol_find(compilation->trial->symbols, STR("__hwasan_init"));
  for (size_t i = first; goes_on && may_relax && i < compilation->objects->count; i++)
    allow_relaxing_got_loads(env, compilation->objects->items[i]);
  if (goes_on)
    wrap_detach_references(compilation->trial, compilation->objects->items + first,
                           compilation->objects->count - first);
  vec_free(&linked_ids);
  return goes_on;
}

bool compile_ir(const struct trial *trial, struct input_files inputs, const char *llvm_plugin_path,
                input_file_vec *objects) {
  struct compilation compilation = {trial->env, trial, inputs, objects};
  return compile_with_gcc(&compilation) && compile_with_llvm(&compilation, llvm_plugin_path);
}
