#include "lto/lto.h"

#include "base/trace.h"
#include "input/ir.h"
#include "lto/compile.h"
#include "lto/find_plugin.h"
#include "lto/ir_symbols.h"
#include "lto/llvm_job.h"
#include "lto/offload.h"
#include "lto/plugin.h"
#include "model/candidate.h"
#include "symbols/overridden_libraries.h"
#include "target/target.h"

enum { SYMBOLS_PER_TASK = 4096 };

struct bridge {
  const struct env *env;
  struct input_files inputs;
  struct input_files stubs; // `inputs`, with a stub for each IR file.
  struct str *symbol_lists; // By file id.
  const char *llvm_plugin_path;
};

static bool has_ir(struct input_files inputs) {
  for (uint32_t id = 1; id < inputs.count; id++)
    if (ir_is_source_of(inputs.items[id]))
      return true;
  return false;
}

static void list_bitcode_symbols(struct bridge *bridge) {
  const struct env *env = bridge->env;
  struct plugin_job job = {
      .inputs = bridge->inputs, .source = SOURCE_LLVM_IR, .symbol_lists = bridge->symbol_lists};
  for (uint32_t id = 1; id < job.inputs.count; id++)
    if (job.inputs.items[id]->source == SOURCE_LLVM_IR)
      vec_push(&job.file_ids, id);
  if (job.file_ids.count)
    job.plugin.path = find_llvm_plugin(env, job.inputs, &job.file_ids);
  if (job.plugin.path && !plugin_run(env, &job, &(mapped_file_vec){0}) && !diag_failed(env->diag))
    diag_error(env->diag, "%s: the LTO plugin left before it had read the inputs", job.plugin.path);
  bridge->llvm_plugin_path = job.plugin.path;
  vec_free(&job.file_ids);
}

static void make_stub(void *context, size_t id, unsigned worker UNUSED) {
  struct bridge *bridge = context;
  const struct input_file *file = bridge->inputs.items[id];
  if (file->source == SOURCE_GCC_IR)
    bridge->symbol_lists[id] = ir_symbols_of_gcc(bridge->env, file);
  writable(bridge->stubs.items)[id] =
      ir_is_source_of(file) ? ir_symbols_make_stub(bridge->env, file, bridge->symbol_lists[id])
                            : file;
}

static bool read_ir(struct bridge *bridge) {
  const struct env *env = bridge->env;
  uint32_t count = bridge->inputs.count;
  bridge->symbol_lists = arena_array(env->arena, struct str, count);
  bridge->stubs =
      (struct input_files){arena_array(env->arena, const struct input_file *, count), count};
  for (uint32_t id = 0; id < count; id++)
    bridge->symbol_lists[id] = STR("");
  list_bitcode_symbols(bridge);
  pool_for(env->pool, count, make_stub, bridge);
  return !diag_failed(env->diag);
}

// The files themselves, in the order in which the trial has their stubs.
static struct input_files number_as_trial(const struct bridge *bridge, const struct trial *trial) {
  input_file_list result = {0};
  for (uint32_t id = 0; id < bridge->inputs.count; id++)
    vec_push(&result, bridge->inputs.items[trial->resolution->given_ids[id]]);
  return input_files_of_list(bridge->env->arena, &result);
}

// The objects go where the first linked IR was, so that they beat the weak definitions that it
// beat. If they hold only an accelerator's image, they go ahead of its first user.
static uint32_t find_place(struct input_files inputs, const struct trial *trial) {
  for (uint32_t id = 1; id < inputs.count; id++)
    if (ir_is_source_of(inputs.items[id]) && trial_links(trial, id))
      return id;
  for (uint32_t id = 1; id < inputs.count; id++)
    if (trial_links(trial, id) && offload_is_in(inputs.items[id]))
      return id;
  return 0;
}

// A member stays extracted, since the compiler was told that its definitions prevail. A library
// whose name is overridden stays needed, since the compiled code no longer shows who wanted it.
static struct input_files replace_ir(struct input_files inputs, const struct trial *trial,
                                     const input_file_vec *objects) {
  struct arena *arena = trial->env->arena;
  input_file_list result = {0};
  uint32_t place = objects->count ? find_place(inputs, trial) : 0;
  uint8_t *is_needed = arena_array(arena, uint8_t, inputs.count);
  overridden_libraries_keep(trial->env, trial->symbols, is_needed);
  for (uint32_t id = 0; id < inputs.count; id++) {
    const struct input_file *file = inputs.items[id];
    if (id == place)
      vec_append(&result, objects);
    if (ir_is_source_of(file))
      continue;
    if ((file->is_lazy && trial_links(trial, id)) || is_needed[id]) {
      struct input_file *copy = arena_copy(arena, file, 1, sizeof *file);
      copy->was_extracted = file->is_lazy;
      copy->is_as_needed &= !is_needed[id];
      file = copy;
    }
    vec_push(&result, file);
  }
  return input_files_of_list(arena, &result);
}

// GCC takes what prevails out of its COMDAT group. The native copies that lost to it must lose
// again, so the object that has the definition now claims the group.
static void claim_groups(const struct trial *trial, uint32_t file_id, struct resolution *final) {
  const struct input_file *file = trial->resolution->inputs.items[file_id];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const char *signature = ir_symbols_group_of(file, index);
    uint32_t old_id = symbol_id_in_file(trial->symbols, file_id, index);
    if (!signature || trial->winner_ids[old_id] != file_id)
      continue;
    uint32_t id = name_table_find(final->names, symbol_name(trial->symbols, old_id));
    uint64_t candidate = final->names->names[id].best_candidate;
    if (!id || candidate_rank(candidate) >= RANK_SHARED || !candidate_file_id(candidate) ||
        final->inputs.items[candidate_file_id(candidate)]->is_lazy)
      continue;
    uint32_t signature_id =
        name_table_intern(trial->env, writable(final->names), str_from(signature));
    resolution_edit_names(final)[signature_id].group_owner = candidate_file_id(candidate);
  }
}

static bool is_in_unlinked_ir(const struct trial *trial, const struct name *name) {
  uint32_t member_id = resolve_find_member(trial->resolution, name);
  return ir_is_source_of(trial->resolution->inputs.items[member_id]) &&
         !trial_links(trial, member_id);
}

// Whether the compiled code, or a member that it brought in, needs a definition that is still IR:
// one that was dropped as unused, or one in a member that nothing wanted before.
static bool is_missed(const struct trial *trial, const struct resolution *final,
                      const struct name *name) {
  if (!(name->flags & SYMBOL_IS_REFERENCED))
    return false;
  uint32_t old_id = name_table_find(trial->resolution->names, name_text(name));
  const struct name *old = &trial->resolution->names->names[old_id];
  if (!old_id || (old->flags & SYMBOL_IS_ROOT))
    return false;
  if (trial_is_in_ir(trial, old_id))
    return candidate_rank(name->best_candidate) >= RANK_SHARED ||
           final->inputs.items[candidate_file_id(name->best_candidate)]->is_lazy;
  return (name->flags & SYMBOL_IS_WANTED) && is_in_unlinked_ir(trial, old);
}

// Returns whether there were any.
static bool request_missed(const struct trial *trial, const struct resolution *final,
                           text_vec *references) {
  size_t old_count = references->count;
  for (uint32_t id = 1; id < final->names->count; id++) {
    const struct name *name = &final->names->names[id];
    if (name->data && is_missed(trial, final, name))
      vec_push(references, str_to_text(trial->env->arena, name_text(name)));
  }
  return references->count > old_count;
}

// A distributed build generates code after this link has ended, so what that may call is extracted
// from bitcode beforehand. Returns whether there was any.
static bool request_runtime(const struct trial *trial, text_vec *references) {
  static const char *const names[] = {"memcpy", "memmove",          "memset",           "memcmp",
                                      "bcmp",   "__stack_chk_fail", "__stack_chk_guard"};
  size_t old_count = references->count;
  const struct resolution *resolution = trial->resolution;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    uint32_t id = name_table_find(resolution->names, str_from(names[i]));
    const struct name *name = &resolution->names->names[id];
    if (id && !(name->flags & SYMBOL_IS_ROOT) &&
        (trial_is_in_ir(trial, id) || is_in_unlinked_ir(trial, name)))
      vec_push(references, names[i]);
  }
  return references->count > old_count;
}

static void request_entry_functions_of(const struct env *env, const struct input_file *object,
                                       text_vec *references) {
  for (uint32_t index = object->first_global; index < object->symbol_count; index++) {
    const char *name =
        text_after(input_file_symbol_name(object, index), env->target->gateways->body_prefix);
    if (name && object->symbols[index].section_index != SHN_UNDEF)
      vec_push(references, name);
  }
}

// Only the non-secure image may call a secure entry function, and IR's symbols do not tell one from
// a function that can be dropped. So a first compilation keeps everything, and its code tells.
static void request_entry_functions(const struct bridge *bridge, const struct script *script,
                                    struct symbol_requests *requests) {
  const struct trial *trial = trial_run(bridge->env, script, bridge->stubs, requests);
  if (!trial)
    return;
  trial = trial_pin_all(trial);
  trace_phase(bridge->env->trace, "find entry functions");
  input_file_vec objects = {0};
  compile_ir(trial, number_as_trial(bridge, trial), bridge->llvm_plugin_path, &objects);
  vec_each (object, &objects)
    request_entry_functions_of(bridge->env, *object, &requests->references);
  vec_free(&objects);
}

// Code generation can add references, as to memcpy. If only IR can meet them, all is done again
// with those names requested. That is rare, and the requests only grow.
static struct lto compile_until_complete(const struct bridge *bridge, const struct script *script,
                                         const struct symbol_requests *requests) {
  const struct env *env = bridge->env;
  struct symbol_requests grown = *requests, final = *requests;
  grown.references = (text_vec){0};
  vec_append(&grown.references, &requests->references);
  if (env->options->output.is_secure && env->options->policy.finishes_lto &&
      !llvm_job_is_index_only(env))
    request_entry_functions(bridge, script, &grown);
  struct lto lto = {0};
  while (!diag_failed(env->diag)) {
    input_file_vec objects = {0};
    lto = (struct lto){.trial = trial_run(env, script, bridge->stubs, &grown)};
    if (lto.trial && llvm_job_is_index_only(env) && request_runtime(lto.trial, &grown.references))
      lto.trial = trial_run(env, script, bridge->stubs, &grown);
    trace_phase(env->trace, "compile IR");
    if (!lto.trial)
      break;
    struct input_files inputs = number_as_trial(bridge, lto.trial);
    if (compile_ir(lto.trial, inputs, bridge->llvm_plugin_path, &objects)) {
      trace_phase(env->trace, "resolve again");
      final.trial = lto.trial->resolution;
      lto.resolution = resolve_names(env, replace_ir(inputs, lto.trial, &objects), &final);
      for (uint32_t id = 1; id < inputs.count; id++)
        if (inputs.items[id]->source == SOURCE_GCC_IR && trial_links(lto.trial, id))
          claim_groups(lto.trial, id, writable(lto.resolution));
    }
    vec_free(&objects);
    if (!lto.resolution || !request_missed(lto.trial, lto.resolution, &grown.references))
      break;
  }
  vec_free(&grown.references);
  return lto;
}

struct lto lto_resolve(const struct env *env, const struct script *script,
                       struct input_files inputs, const struct symbol_requests *requests) {
  llvm_job_check_paths(env);
  if (diag_failed(env->diag))
    return (struct lto){0};
  if (!has_ir(inputs) && !offload_is_wanted(env, inputs))
    return (struct lto){llvm_job_skip(env) ? resolve_names(env, inputs, requests) : NULL, NULL};
  struct bridge bridge = {.env = env, .inputs = inputs};
  return read_ir(&bridge) ? compile_until_complete(&bridge, script, requests) : (struct lto){0};
}

struct restoration {
  const struct trial *trial;
  struct symbol_table *symbols;
};

// Compiling loses three things: the archive, for --exclude-libs; the visibility of a hidden
// reference; and the binding of a wrapped definition, which is made weak.
static void restore_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct restoration *restoration = context;
  const struct trial *trial = restoration->trial;
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    struct symbol *symbol = &writable(restoration->symbols->items)[id];
    if (!symbol_is_defined(symbol))
      continue;
    uint32_t old_id = symbol_find(trial->symbols, symbol_name(restoration->symbols, id));
    const struct symbol *old = &trial->symbols->items[old_id];
    symbol_restrict_visibility(symbol, old->visibility);
    if (!trial_is_in_ir(trial, old_id))
      continue;
    if (trial->exports->is_excluded[old->file_id])
      symbol->flags |= SYMBOL_IS_LOCALIZED;
    if (old->binding == STB_GLOBAL && symbol->binding == STB_WEAK)
      symbol->binding = STB_GLOBAL;
  }
}

void lto_restore_symbols(const struct lto *lto, struct symbol_table *symbols) {
  if (!lto->trial)
    return;
  symbols->inputs_before_lto = lto->trial->resolution->inputs;
  pool_for_ranges(lto->trial->env->pool, symbols->count, SYMBOLS_PER_TASK, restore_range,
                  &(struct restoration){lto->trial, symbols});
}
