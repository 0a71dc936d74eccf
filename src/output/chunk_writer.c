#include "output/chunk_writer.h"

#include "base/trace.h"
#include "debug/dead_code.h"
#include "io/mapped_file.h"
#include "output/reversed_code.h"

// Small files share a task.
enum { BATCH_SIZE = 1 << 20 };

// A stretch of `files`.
struct write_task {
  uint32_t begin, end;
};

struct writing {
  struct contents_job job;
  struct keyed_id *files;
  VEC(struct write_task) tasks;
  size_t releasing_count; // Of the tasks, from the first on, that unmap their files.
};

// An archive is read from end to end, whatever the order in which its members were extracted.
// Reading a member maps its neighbours' pages too, so in any other order they would be mapped again
// after their release.
static struct keyed_id *order_files(struct input_files inputs) {
  enum { OFFSET_BITS = 40 };
  struct keyed_id *files = memory_alloc_zeroed(inputs.count, sizeof *files);
  for (uint32_t id = 1; id < inputs.count; id++) {
    const struct input_file *file = inputs.items[id];
    uint64_t offset =
        file->container ? (uintptr_t)file->data - (uintptr_t)file->container->data : 0;
    files[id] = (struct keyed_id){
        (uint64_t)file->position << OFFSET_BITS | bits_of(offset, OFFSET_BITS - 1, 0), id};
  }
  sort_by_key(files, inputs.count);
  return files;
}

static void add_tasks(struct writing *writing) {
  struct input_files inputs = writing->job.tables->image.sections->inputs;
  uint64_t left_size = 0, batch_size = 0;
  for (uint32_t id = 0; id < inputs.count; id++)
    left_size += inputs.items[id]->size;
  uint64_t limit = min_u64(BATCH_SIZE, left_size / 16 / pool_size(writing->job.env->pool));
  // The last inputs are unmapped later, while one thread frees the old output.
  uint64_t late_size = max_u64(MAPPED_FILES_LEAST_RELEASED_SIZE, writing->job.buffer->memory.size);
  writing->files = order_files(inputs);
  for (uint32_t i = 0; i < inputs.count; i++) {
    size_t size = inputs.items[writing->files[i].id]->size;
    if (left_size > late_size)
      writing->releasing_count = writing->tasks.count;
    left_size -= size;
    batch_size += size;
    if (i > 1 && batch_size <= limit) {
      vec_last(&writing->tasks)->end++;
      continue;
    }
    vec_push(&writing->tasks, (struct write_task){i, i + 1});
    batch_size = size;
  }
}

// Unmaps a task's inputs. Otherwise they would all stay in memory beside the output, and one thread
// would have to unmap them when the process ends.
static void release_files(const struct writing *writing, struct write_task task) {
  const struct input_file *const *inputs = writing->job.tables->image.sections->inputs.items;
  for (uint32_t i = task.begin; i < task.end; i++) {
    const struct input_file *first = inputs[writing->files[i].id], *last = first;
    while (i + 1 < task.end && inputs[writing->files[i + 1].id]->container == first->container)
      last = inputs[writing->files[++i].id];
    if (first->container)
      mapped_file_release(writing->job.env, first->container, first->data, last->data + last->size);
  }
}

static void write_synthetic(const struct tables *tables, enum synthetic_id id, bool is_first_turn,
                            const struct output_buffer *buffer) {
  const struct synthetic_owner *owner = synthetic_owner_of(id);
  if (!owner || owner->reads_all_inputs != is_first_turn)
    return;
  if (!owner->write_all) {
    uint8_t *out = image_cleared_bytes(&tables->image, id, buffer);
    if (out && owner->write)
      owner->write(tables, id, out);
    return;
  }
  // `write_all` is called once, for the owner's first section.
  for (enum synthetic_id earlier = 0; earlier < id; earlier++)
    if (synthetic_owner_of(earlier) == owner)
      return;
  owner->write_all(tables, buffer);
}

static void run_task(void *context, size_t index, unsigned worker) {
  const struct writing *writing = context;
  const struct contents_job *job = &writing->job;
  if (index < SYNTHETIC_COUNT) {
    write_synthetic(job->tables, (enum synthetic_id)index, false, job->buffer);
    return;
  }
  struct write_task task = writing->tasks.items[index - SYNTHETIC_COUNT];
  for (uint32_t i = task.begin; i < task.end; i++) {
    uint32_t file_id = writing->files[i].id;
    bool is_object = file_id && job->tables->image.sections->objects[file_id].ids;
    if (is_object || !file_id)
      contents_write(job, file_id, worker);
    if (is_object)
      symtab_write_file(job->tables, file_id, job->buffer);
    if (job->after_file)
      job->after_file(job, file_id);
  }
  if (index - SYNTHETIC_COUNT < writing->releasing_count)
    release_files(writing, task);
}

struct contents_job chunk_writer_prepare(const struct tables *tables, const struct thunks *thunks,
                                         const struct reloc_sections *relocs) {
  const struct env *env = tables->env;
  struct contents_job job = {.env = env,
                             .tables = tables,
                             .relocs = relocs,
                             .thunks = thunks ? thunk_writer_create(thunks) : NULL};
  if (env->options->policy.applies_relocs) {
    job.globals = values_of_globals(tables);
    job.bases = image_bases(env, &tables->image);
    job.needs_high_tombstone = dead_code_needs_high_tombstone(&tables->image);
  }
  return job;
}

void chunk_writer_run(const struct contents_job *job, const struct layout *layout,
                      const struct output_buffer *buffer) {
  const struct env *env = job->env;
  trace_phase(env->trace, "write relocations");
  for (enum synthetic_id id = 0; id < SYNTHETIC_COUNT; id++)
    write_synthetic(job->tables, id, true, buffer);

  trace_phase(env->trace, "write sections");
  struct writing writing = {.job = *job};
  writing.job.buffer = buffer;
  writing.job.scratch = arena_array(env->arena, struct contents_scratch, pool_size(env->pool));
  add_tasks(&writing);
  pool_for(env->pool, SYNTHETIC_COUNT + writing.tasks.count, run_task, &writing);
  for (unsigned worker = 0; worker < pool_size(env->pool); worker++)
    contents_free_scratch(&writing.job.scratch[worker]);
  vec_free(&writing.tasks);
  memory_free(writing.files);

  layout_write(layout, buffer);
  thunk_writer_write_islands(job->thunks, buffer);
  reversed_code_write(job->tables, job->thunks, buffer);
  dead_code_erase(env, &job->tables->image, buffer);
}
