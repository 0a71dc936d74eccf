#include "io/publication.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/exit_handlers.h"
#include "io/input_log.h"
#include "io/naming_turn.h"

typedef VEC(struct publication_entry *) entry_vec;

struct publication {
  entry_vec entries;
  bool has_write_error; // A map would not explain such a failure, so none is kept.
};

struct publication *publication_create(struct arena *arena) {
  return arena_new(arena, struct publication);
}

void publication_drop(struct publication_entry *entry) {
  new_file_close(&entry->file);
  entry->state = PUBLICATION_DROPPED;
}

// Returns false.
static bool fail(const struct env *env, struct publication_request request, const char *reason) {
  diag_error(env->diag, "cannot write %s to %s: %s", request.what, request.path, reason);
  env->publication->has_write_error = true;
  return false;
}

bool publication_check(const struct env *env, struct publication_entry *entry, int error) {
  if (error)
    publication_drop(entry);
  return !error || fail(env, entry->request, strerror(error));
}

// Whether `path` is a second hard link to an input. Replacing it then leaves the input as it is.
static bool is_other_link(const struct env *env, const char *path) {
  struct stat status;
  char own[PATH_MAX], other[PATH_MAX];
  if (stat(path, &status) != 0 || status.st_nlink < 2 || !realpath(path, own) ||
      destination_is_stream(destination_find(env->arena, path, false)))
    return false;
  for (const struct logged_file *entry = env->log->last; entry; entry = entry->next)
    if (entry->file->inode == status.st_ino &&
        (!realpath(entry->located_path, other) || destination_is_same_name(env->arena, own, other)))
      return false;
  return true;
}

bool publication_spares_inputs(const struct env *env, struct publication_request request) {
  const struct mapped_file *input = input_log_find(env->log, request.path);
  const struct mapped_file *renewed =
      request.renewed_path ? input_log_find(env->log, request.renewed_path) : NULL;
  return !input || input == renewed || is_other_link(env, request.path) ||
         fail(env, request,
              text_format(env->arena, "that is the input %s; choose another name", input->path));
}

// The paths as given count too, since the output replaces a symbolic link that a report follows.
static bool has_own_name(const struct env *env, struct publication_request request,
                         struct destination destination, size_t rival_count) {
  if (destination_is_stream(destination))
    return true;
  for (size_t i = 0; i < rival_count; i++) {
    const struct publication_entry *other = env->publication->entries.items[i];
    if (destination_is_same_name(env->arena, destination.path, other->file.destination.path) ||
        destination_is_same_name(env->arena, request.path, other->request.path))
      return fail(
          env, request,
          text_format(env->arena, "%s goes there too; choose another name", other->request.what));
  }
  return true;
}

// The new file must not have the name of any of the first `rival_count` files.
static struct publication_entry *add(const struct env *env, struct publication_request request,
                                     size_t rival_count) {
  bool is_elf = request.role == PUBLICATION_OUTPUT || request.role == PUBLICATION_DEBUG_FILE;
  struct destination destination = destination_find(env->arena, request.path, is_elf);
  if (!publication_spares_inputs(env, request) ||
      !has_own_name(env, request, destination, rival_count))
    return NULL;
  struct publication_entry *entry = arena_new(env->arena, struct publication_entry);
  entry->request = request;
  vec_push(&env->publication->entries, entry);
  mode_t mode = request.is_executable ? 0777 : 0666;
  int error = new_file_open(&entry->file, env->arena, destination, mode);
  return publication_check(env, entry, error) ? entry : NULL;
}

struct publication_entry *publication_add(const struct env *env,
                                          struct publication_request request) {
  return add(env, request, env->publication->entries.count);
}

struct publication_entry *publication_borrow(const struct env *env,
                                             struct publication_request request) {
  struct destination destination = destination_find(env->arena, request.path, true);
  if (!publication_spares_inputs(env, request) ||
      !has_own_name(env, request, destination, env->publication->entries.count))
    return NULL;
  struct publication_entry *entry = arena_new(env->arena, struct publication_entry);
  *entry = (struct publication_entry){
      request,
      {env->arena, destination, .descriptor = -1, .handle = -1, .is_lent = true},
      PUBLICATION_COMPLETE};
  vec_push(&env->publication->entries, entry);
  return entry;
}

struct publication_entry *publication_find(const struct env *env, enum publication_role role) {
  vec_each (entry, &env->publication->entries)
    if ((*entry)->request.role == role)
      return *entry;
  return NULL;
}

void publication_replace_set(const struct env *env, const char *what,
                             const struct finished_file *files, size_t count) {
  entry_vec *entries = &env->publication->entries;
  size_t kept_count = 0;
  vec_each (entry, entries)
    if (text_equal((*entry)->request.what, what))
      publication_drop(*entry);
    else
      entries->items[kept_count++] = *entry;
  entries->count = kept_count;
  for (size_t i = 0; i < count; i++) {
    struct publication_entry *entry = add(env, files[i].request, kept_count);
    if (!entry)
      return;
    new_file_set_contents(&entry->file, files[i].contents);
  }
}

// More inputs may have been read since the file was added.
static bool complete(const struct env *env, struct publication_entry *entry) {
  if (entry->state == PUBLICATION_OPEN && !publication_spares_inputs(env, entry->request))
    publication_drop(entry);
  if (entry->state == PUBLICATION_OPEN &&
      publication_check(env, entry, new_file_complete(&entry->file, env->pool)))
    entry->state = PUBLICATION_COMPLETE;
  return entry->state == PUBLICATION_COMPLETE;
}

// What a stream has been given cannot be taken back, so streams come last.
static void complete_all(const struct env *env, bool includes_streams) {
  vec_each (entry, &env->publication->entries)
    if (!diag_failed(env->diag) &&
        (includes_streams || !destination_is_stream((*entry)->file.destination)))
      complete(env, *entry);
}

void publication_complete(const struct env *env) {
  complete_all(env, false);
}

static bool is_to_be_named(const struct publication_entry *entry) {
  return entry->state == PUBLICATION_COMPLETE && !destination_is_stream(entry->file.destination);
}

// The output goes last. Should SIGKILL come before that, the build will see that it is out of date.
static entry_vec order_for_naming(const struct publication *publication) {
  entry_vec order = {0};
  for (int is_output = 0; is_output <= 1; is_output++)
    vec_each (entry, &publication->entries)
      if (is_to_be_named(*entry) && ((*entry)->request.role == PUBLICATION_OUTPUT) == is_output)
        vec_push(&order, *entry);
  return order;
}

struct clearing {
  const struct env *env;
  const entry_vec *entries;
};

// The kernel frees an old output on one thread, in about 6 ms for each 100 MB. Meanwhile the other
// threads unmap the inputs, which exit would also do on one thread.
static void clear_away(void *context, size_t part, unsigned worker UNUSED) {
  const struct clearing *clearing = context;
  if (part)
    input_log_release(clearing->env);
  else
    vec_each (entry, clearing->entries)
      publication_drop(*entry);
}

static void name_all_or_none(const struct env *env, const char *output_path) {
  entry_vec order = order_for_naming(env->publication);
  int turn = order.count > 1 ? naming_turn_take(env->arena, output_path) : -1;
  sigset_t signals = exit_signals_hold();
  size_t count = 0;
  while (count < order.count &&
         publication_check(env, order.items[count],
                           new_file_place(&order.items[count]->file, count + 1 < order.count)))
    count++;
  if (count < order.count)
    while (count)
      new_file_retract(&order.items[--count]->file);
  if (turn >= 0)
    close(turn);
  pool_for(env->pool, 2, clear_away, &(struct clearing){env, &order});
  exit_signals_release(signals);
  vec_free(&order);
}

static const char *failed_name(const struct env *env, const struct publication_entry *entry) {
  const char *path = entry->file.destination.path, *ending = strrchr(text_base_name(path), '.');
  if (entry->request.role != PUBLICATION_DOCUMENT || !ending)
    ending = path + strlen(path);
  return text_format(env->arena, "%.*s.failed%s", (int)(ending - path), path, ending);
}

static void name_after_failure(const struct env *env, struct publication_entry *entry,
                               const char *output_path) {
  struct destination *destination = &entry->file.destination;
  const char *path = entry->request.path;
  struct stat status;
  bool has_old_output = stat(output_path, &status) == 0 && S_ISREG(status.st_mode);
  bool is_input = env->log->renewed && destination_is_same_file(env->log->renewed->path, path);
  bool gets_suffix = entry->request.role != PUBLICATION_RECORD &&
                     !destination_is_stream(*destination) && (has_old_output || is_input);
  // The link may have failed before it added the output, so has_own_name() has not checked this.
  if (!destination_is_stream(*destination) &&
      (destination_is_same_name(env->arena, destination->path, output_path) ||
       destination_is_same_file(destination->path, output_path)))
    return;
  if (gets_suffix)
    entry->request.path = destination->path = failed_name(env, entry);
  if (!publication_spares_inputs(env, entry->request) || !complete(env, entry) ||
      destination_is_stream(*destination))
    return;
  if (publication_check(env, entry, new_file_place(&entry->file, false)) && gets_suffix)
    diag_warning(env->diag, "%s is left to match the old %s; %s of this link is in %s", path,
                 output_path, entry->request.what, destination->path);
}

void publication_finish(const struct env *env, const char *output_path, bool is_explained) {
  const struct publication *publication = env->publication;
  if (diag_checkpoint(env->diag)) {
    complete_all(env, false);
    complete_all(env, true);
  }
  if (diag_checkpoint(env->diag))
    name_all_or_none(env, output_path);
  bool explains = is_explained && !publication->has_write_error;
  vec_each (entry, &publication->entries) {
    enum publication_role role = (*entry)->request.role;
    if ((*entry)->state != PUBLICATION_DROPPED && diag_failed(env->diag) &&
        (role == PUBLICATION_RECORD ||
         (explains && (role == PUBLICATION_EXPLANATION || role == PUBLICATION_DOCUMENT))))
      name_after_failure(env, *entry, output_path);
  }
  publication_discard(env);
}

void publication_discard(const struct env *env) {
  vec_each (entry, &env->publication->entries)
    publication_drop(*entry);
  vec_free(&env->publication->entries);
}
