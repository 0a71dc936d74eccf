#include "output/write.h"

#include "base/trace.h"
#include "io/draft_memory.h"
#include "options/options.h"
#include "output/build_id.h"
#include "output/compress.h"
#include "output/contents.h"
#include "output/dead_code.h"
#include "output/gaps.h"
#include "output/gdb_index.h"
#include "output/headers.h"
#include "output/raw_binary.h"
#include "output/sframe_tables.h"
#include "synth/labels.h"

// Small files share a task.
enum { BATCH_SIZE = 1 << 20 };

// Each release interrupts the other threads, which a small link does not make up for.
enum { LEAST_RELEASED_SIZE = 32 << 20 };

struct write_task {
  uint32_t first_file_id, end_file_id;
};

struct writing {
  struct contents_job job;
  VEC(struct write_task) tasks;
  bool releases_inputs;
};

static void add_tasks(struct writing *writing) {
  struct input_files inputs = writing->job.tables->image.sections->inputs;
  uint64_t total_size = 0, batch_size = 0;
  for (uint32_t id = 0; id < inputs.count; id++)
    total_size += inputs.items[id]->size;
  writing->releases_inputs = total_size >= LEAST_RELEASED_SIZE;
  uint64_t limit = min_u64(BATCH_SIZE, total_size / 16 / pool_size(writing->job.env->pool));
  for (uint32_t id = 0; id < inputs.count; id++) {
    batch_size += inputs.items[id]->size;
    if (id > 1 && batch_size <= limit) {
      vec_last(&writing->tasks)->end_file_id++;
      continue;
    }
    vec_push(&writing->tasks, (struct write_task){id, id + 1});
    batch_size = inputs.items[id]->size;
  }
}

static void write_file(const struct contents_job *job, uint32_t file_id, unsigned worker) {
  const struct image *image = &job->tables->image;
  if (file_id && !image->sections->files[file_id].ids)
    return;
  contents_write(job, file_id, worker);
  symtab_write_file(job->env, image, &job->tables->symtab, file_id, job->file);
}

// Otherwise the inputs would all stay in memory beside the output, and one thread would have to
// unmap them when the process ends.
static void release_files(const struct env *env, struct input_files inputs,
                          struct write_task task) {
  for (uint32_t id = task.first_file_id; id < task.end_file_id; id++) {
    const struct input_file *first = inputs.items[id];
    while (id + 1 < task.end_file_id && inputs.items[id + 1]->container == first->container)
      id++;
    if (first->container)
      mapped_file_release(env, first->container, first->data,
                          inputs.items[id]->data + inputs.items[id]->size);
  }
}

static void run_task(void *context, size_t index, unsigned worker) {
  const struct writing *writing = context;
  const struct contents_job *job = &writing->job;
  if (index < TABLES_PART_COUNT) {
    tables_write_part(job->env, job->tables, (unsigned)index, job->file);
    return;
  }
  struct write_task task = writing->tasks.items[index - TABLES_PART_COUNT];
  for (uint32_t file_id = task.first_file_id; file_id < task.end_file_id; file_id++)
    write_file(job, file_id, worker);
  if (writing->releases_inputs)
    release_files(job->env, job->tables->image.sections->inputs, task);
}

static void write_sections(const struct env *env, const struct tables *tables,
                           const struct headers *headers, uint8_t *file) {
  struct writing writing = {.job = {.env = env,
                                    .tables = tables,
                                    .relocs = &headers->relocs,
                                    .file = file,
                                    .file_size = headers->file_size}};
  writing.job.scratch = arena_array(env->arena, struct contents_scratch, pool_size(env->pool));
  if (!options_is_relocatable(env->options)) {
    writing.job.globals = values_of_globals(env, tables);
    writing.job.bases = image_bases(env, &tables->image);
    writing.job.needs_high_tombstone = dead_code_needs_high_tombstone(&tables->image);
  }
  add_tasks(&writing);
  pool_for(env->pool, TABLES_PART_COUNT + writing.tasks.count, run_task, &writing);
  for (unsigned worker = 0; worker < pool_size(env->pool); worker++)
    contents_free_scratch(&writing.job.scratch[worker]);
  vec_free(&writing.tasks);
}

static void write_elf(const struct env *env, const struct tables *tables,
                      const struct layout *layout, const struct thunks *thunks,
                      const struct headers *headers, uint8_t *file) {
  trace_phase(env->trace, "write relocations");
  tables_write_parallel(env, tables, file);
  trace_phase(env->trace, "write sections");
  layout_write(env, layout, file);
  sframe_tables_write(env, &tables->image, &headers->relocs, file);
  write_sections(env, tables, headers, file);
  thunks_write(thunks, file);
  tables_patch(env, tables, file);
  dead_code_erase(env, &tables->image, file);
  headers_write(env, tables, headers, file);
}

// `id` is NULL if the output has no build ID.
static void seal(const struct env *env, uint8_t *file, uint64_t size, uint8_t *id) {
  trace_phase(env->trace, "build ID");
  if (id)
    build_id_write(env, file, size, id);
}

static struct publication_request request_output(const struct env *env) {
  return (struct publication_request){env->options->output_path, "the output", PUBLICATION_OUTPUT,
                                      !options_is_relocatable(env->options)};
}

static uint8_t *create_elf(const struct env *env, const struct layout *layout,
                           const struct image *image, uint64_t size) {
  return gaps_are_large(layout, image, size)
             ? output_file_create_sparse(env, request_output(env), size)
             : output_file_create(env, request_output(env), size);
}

static struct str finish_draft(const struct env *env, const struct layout *layout,
                               const struct image *image, const struct headers *headers,
                               uint8_t *bytes) {
  struct draft draft = draft_open(env, bytes, headers->file_size, image->placement,
                                  (uint32_t)headers->section_count);
  trace_phase(env->trace, "index DWARF");
  gdb_index_make(env, image->sections, &draft);
  trace_phase(env->trace, "compress DWARF");
  if (env->options->debug_compression)
    compress_debug_sections(env, &draft);
  trace_phase(env->trace, "copy draft");
  uint64_t size = draft_settle(env, &draft);
  uint8_t *file = diag_checkpoint(env->diag) ? create_elf(env, layout, image, size) : NULL;
  if (!file)
    return (struct str){0};
  const uint8_t *id = labels_build_id(image, bytes);
  draft_copy(env, &draft, file);
  seal(env, file, size, id ? file + draft_final_offset(&draft, id) : NULL);
  return (struct str){(const char *)file, size};
}

static bool needs_draft(const struct env *env, const struct image *image) {
  vec_each (id, &image->placement->file_order)
    if (env->options->debug_compression &&
        text_after(image->placement->outputs[*id].name, ".debug_"))
      return true;
  return image_has(image, SYNTHETIC_GDB_INDEX);
}

struct str write_output(const struct env *env, const struct tables *tables,
                        const struct layout *layout, const struct thunks *thunks,
                        const char *entry_name) {
  const struct image *image = &tables->image;
  bool is_raw = layout_is_raw_binary(layout), is_reworked = !is_raw && needs_draft(env, image);
  trace_phase(env->trace, "create output");
  if (is_raw && env->options->is_named_lld)
    entry_name = NULL; // A raw image records none, and lld does not miss it.
  struct headers headers = headers_plan(env, tables, entry_name);
  if (!diag_checkpoint(env->diag))
    return (struct str){0};
  uint8_t *file = is_raw || is_reworked
                      ? draft_memory(env, env->options->output_path, headers.file_size)
                      : create_elf(env, layout, image, headers.file_size);
  if (!file)
    return (struct str){0};
  write_elf(env, tables, layout, thunks, &headers, file);
  if (!diag_checkpoint(env->diag))
    return (struct str){0};
  if (is_reworked)
    return finish_draft(env, layout, image, &headers, file);
  seal(env, file, headers.file_size, labels_build_id(image, file));
  if (is_raw)
    return raw_binary_write(env, layout_placement(layout), file, request_output(env));
  return (struct str){(const char *)file, headers.file_size};
}
