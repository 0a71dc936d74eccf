#include "lto/compile.h"

#include "input/identify.h"
#include "input/implied.h"
#include "io/jobserver.h"
#include "lto/plugin.h"
#include "lto/wrap.h"

struct compilation {
  const struct env *env;
  const struct trial *trial;
  struct input_files inputs;
  input_file_vec *objects;
};

id_vec compile_select_files(struct input_files inputs, enum file_source source) {
  id_vec ids = {0};
  for (uint32_t id = 1; id < inputs.count; id++)
    if (inputs.items[id]->source == source)
      vec_push(&ids, id);
  return ids;
}

// The plugin's temporary names differ from run to run, and must not reach messages or the map.
static void add_object(const struct compilation *compilation, const struct mapped_file *made) {
  const struct env *env = compilation->env;
  struct input_file *file = arena_new(env->arena, struct input_file);
  const char *name = text_format(env->arena, "%s.lto.%zu.o", env->options->output_path,
                                 compilation->objects->count);
  *file = (struct input_file){
      .name = name, .path = name, .container = made, .data = made->data, .size = made->size};
  if (identify_content(file->data, file->size) != CONTENT_ELF) {
    diag_error(env->diag, "%s: the LTO plugin made something other than an object", name);
    return;
  }
  if (!input_file_open(env, file) || !identify_check_target(env, file))
    return;
  if (env->target->implied_symbol.name && !options_is_relocatable(env->options))
    implied_symbol_add(env, file);
  vec_push(compilation->objects, file);
}

// Under -r GCC yields IR again, unless it is offered a file that shows there is other code too.
static void offer_other_code(const struct compilation *compilation, id_vec *offered) {
  for (uint32_t id = 1; id < compilation->inputs.count; id++) {
    const struct input_file *file = compilation->inputs.items[id];
    if (file->kind == FILE_OBJECT && file->source != SOURCE_GCC_IR &&
        trial_links(compilation->trial, id)) {
      vec_push(offered, id);
      return;
    }
  }
}

// The files all hold one kind of IR.
static bool compile_unit(const struct compilation *compilation, struct lto_plugin plugin,
                         id_vec file_ids) {
  struct unit unit = trial_make_unit(compilation->trial, &file_ids);
  struct plugin_job job = {.plugin = plugin,
                           .inputs = compilation->inputs,
                           .source = compilation->inputs.items[file_ids.items[0]]->source,
                           .judge = trial_judge,
                           .context = &unit};
  vec_each (id, &file_ids)
    vec_push(&job.file_ids, *id);
  if (job.source == SOURCE_GCC_IR && options_is_relocatable(compilation->env->options))
    offer_other_code(compilation, &job.file_ids);
  mapped_file_vec made = {0};
  jobserver_repay(); // The compiler runs jobs of its own, while our threads only wait.
  bool goes_on = plugin_run(compilation->env, &job, &made);
  for (size_t i = 0; i < made.count && goes_on; i++)
    add_object(compilation, made.items[i]);
  vec_free(&made);
  vec_free(&job.file_ids);
  return goes_on && !diag_failed(compilation->env->diag);
}

// GCC compiles every file that it is offered, so it gets only those that are linked.
static bool compile_with_gcc(const struct compilation *compilation, const id_vec *ids) {
  const struct env *env = compilation->env;
  struct lto_plugin plugin = env->options->lto.gcc;
  uint8_t *is_apart = wrap_find_definers(compilation->trial);
  id_vec together = {0};
  bool goes_on = true;
  for (size_t i = 0; i < ids->count && goes_on; i++) {
    uint32_t id = ids->items[i];
    if (!trial_links(compilation->trial, id))
      continue;
    if (!plugin.path)
      diag_error(env->diag,
                 "%s: holds only GCC's IR, and no plugin for it was named; link through gcc, or "
                 "compile with -ffat-lto-objects",
                 compilation->inputs.items[id]->name);
    else if (is_apart[id])
      goes_on = compile_unit(compilation, plugin, (id_vec){&id, 1, 1});
    else
      vec_push(&together, id);
  }
  goes_on = goes_on && !diag_failed(env->diag) &&
            (!together.count || compile_unit(compilation, plugin, together));
  vec_free(&together);
  return goes_on;
}

static bool has_option(const text_vec *options, const char *prefix) {
  vec_each (option, options)
    if (text_after(*option, prefix))
      return true;
  return false;
}

// Adds what lld does unasked.
static text_vec llvm_options(const struct env *env) {
  const struct options *options = env->options;
  text_vec texts = {0};
  vec_each (text, &options->lto.llvm.options)
    vec_push(&texts, *text);
  if (options->thread_count && !has_option(&texts, "jobs="))
    vec_push(&texts, text_format(env->arena, "jobs=%u", options->thread_count));
  if (!has_option(&texts, "-addrsig"))
    vec_push(&texts, "-addrsig");
  return texts;
}

// The plugin has one level for optimising and for generating code.
static void check_codegen_level(const struct env *env) {
  const struct lto_options *lto = &env->options->lto;
  const char *level = "O2";
  vec_each (text, &lto->llvm.options)
    if (**text == 'O' && strlen(*text) == 2)
      level = *text;
  if (lto->codegen_level && !text_equal(lto->codegen_level, level))
    diag_error(env->diag,
               "--lto-CG%s: LLVM's plugin generates code at the level that it optimises at, which "
               "is %s; drop the option, or add --lto-%s",
               lto->codegen_level, level, lto->codegen_level);
}

// LLVM is offered the unextracted files too: a distributed build expects an index for each.
static bool compile_with_llvm(const struct compilation *compilation, const char *path,
                              const id_vec *ids) {
  const struct env *env = compilation->env;
  struct lto_plugin plugin = {path, llvm_options(env)};
  bool is_index_only = has_option(&plugin.options, "thinlto-index-only");
  bool has_work = is_index_only && ids->count;
  vec_each (id, ids)
    has_work |= trial_links(compilation->trial, *id);
  if (has_work)
    check_codegen_level(env);
  if (has_work && env->options->lto.emits_index_files && !is_index_only &&
      !diag_failed(env->diag)) {
    vec_push(&plugin.options, "thinlto-index-only");
    compile_unit(compilation, plugin, *ids);
    plugin.options.count--;
  }
  size_t first = compilation->objects->count;
  bool goes_on = !diag_failed(env->diag) && (!has_work || compile_unit(compilation, plugin, *ids));
  if (goes_on)
    wrap_detach_references(compilation->trial, compilation->objects->items + first,
                           compilation->objects->count - first);
  vec_free(&plugin.options);
  return goes_on;
}

bool compile_ir(const struct trial *trial, struct input_files inputs, const char *llvm_plugin_path,
                input_file_vec *objects) {
  struct compilation compilation = {trial->env, trial, inputs, objects};
  id_vec gcc_ids = compile_select_files(inputs, SOURCE_GCC_IR);
  id_vec llvm_ids = compile_select_files(inputs, SOURCE_LLVM_IR);
  bool goes_on = compile_with_gcc(&compilation, &gcc_ids) &&
                 compile_with_llvm(&compilation, llvm_plugin_path, &llvm_ids);
  vec_free(&gcc_ids);
  vec_free(&llvm_ids);
  return goes_on;
}
