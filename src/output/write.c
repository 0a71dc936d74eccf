#include "output/write.h"

#include "base/trace.h"
#include "io/output_file.h"
#include "output/build_id.h"
#include "output/contents.h"
#include "output/headers.h"
#include "output/raw_binary.h"
#include "synth/labels.h"

// A large file is cut into several tasks. Each gathers the file's symbol values anew, so a task
// must be long in proportion to their number.
enum { LEAST_TASK_SIZE = 4 << 20, TASK_SIZE_PER_SYMBOL = 64 };

struct write_task {
  uint32_t file_id, first_id, end_id;
};

struct writing {
  struct contents_job job;
  VEC(struct write_task) tasks;
  struct contents_scratch *scratch; // By worker.
};

static void add_tasks(struct writing *writing, uint32_t file_id) {
  const struct image *image = &writing->job.tables->image;
  const struct file_sections *share = &image->sections->files[file_id];
  const struct input_file *file = image->sections->inputs.items[file_id];
  uint64_t limit = LEAST_TASK_SIZE + (uint64_t)file->symbol_count * TASK_SIZE_PER_SYMBOL, size = 0;
  struct write_task task = {file_id, share->first_id, share->end_id};
  for (uint32_t id = share->first_id; file->size > limit && id < share->end_id; id++) {
    if (size > limit) {
      vec_push(&writing->tasks, (struct write_task){file_id, task.first_id, id});
      task.first_id = id;
      size = 0;
    }
    size += image->extents->sizes[id];
  }
  vec_push(&writing->tasks, task);
}

static void run_task(void *context, size_t index, unsigned worker) {
  const struct writing *writing = context;
  const struct contents_job *job = &writing->job;
  if (index < TABLES_PART_COUNT) {
    tables_write_part(job->env, job->tables, (unsigned)index, job->file);
    return;
  }
  const struct image *image = &job->tables->image;
  struct write_task task = writing->tasks.items[index - TABLES_PART_COUNT];
  if (task.first_id < task.end_id)
    contents_write(job, task.first_id, task.end_id, &writing->scratch[worker]);
  if (task.first_id == image->sections->files[task.file_id].first_id)
    symtab_write_file(job->env, image, &job->tables->symtab, task.file_id, job->file);
}

static void write_sections(const struct env *env, const struct tables *tables, uint8_t *file) {
  const struct section_table *sections = tables->image.sections;
  struct writing writing = {
      .job = {env, tables, values_of_globals(env, tables), image_bases(env, &tables->image), file},
      .scratch = arena_array(env->arena, struct contents_scratch, pool_size(env->pool)),
  };
  for (uint32_t file_id = 0; file_id < sections->inputs.count; file_id++)
    if (file_id == 0 || sections->files[file_id].ids)
      add_tasks(&writing, file_id);
  pool_for(env->pool, TABLES_PART_COUNT + writing.tasks.count, run_task, &writing);
  for (unsigned worker = 0; worker < pool_size(env->pool); worker++)
    contents_free_scratch(&writing.scratch[worker]);
  vec_free(&writing.tasks);
}

static void write_elf(const struct env *env, const struct tables *tables,
                      const struct layout *layout, const struct thunks *thunks,
                      const struct headers *headers, uint8_t *file) {
  trace_phase(env->trace, "write sections");
  layout_write(env, layout, file);
  write_sections(env, tables, file);
  thunks_write(thunks, file);
  trace_phase(env->trace, "write relocations");
  tables_write_parallel(env, tables, file);
  headers_write(env, tables, headers, file);

  trace_phase(env->trace, "build ID");
  uint8_t *build_id = labels_build_id(&tables->image, file);
  if (build_id)
    build_id_write(env, file, headers->file_size, build_id);

  trace_phase(env->trace, "publish");
}

bool write_output(const struct env *env, const struct tables *tables, const struct layout *layout,
                  const struct thunks *thunks, const char *path, const char *entry_name) {
  trace_phase(env->trace, "create output");
  struct headers headers = headers_plan(env, &tables->image, entry_name);
  if (!diag_checkpoint(env->diag))
    return false;
  if (layout_is_raw_binary(layout)) {
    uint8_t *file = arena_array(env->arena, uint8_t, headers.file_size);
    write_elf(env, tables, layout, thunks, &headers, file);
    return diag_checkpoint(env->diag) &&
           raw_binary_publish(env, layout_placement(layout), file, path);
  }

  struct output_file *output = output_file_create(env, path, headers.file_size, true);
  if (!output)
    return false;
  write_elf(env, tables, layout, thunks, &headers, output_file_bytes(output));
  if (diag_checkpoint(env->diag))
    return output_file_publish(env, output);
  output_file_abandon(output);
  return false;
}
