#include "io/input_log.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/hash.h"

struct state_key {
  uint64_t words[7];
};

static struct state_key key_of(const struct stat *status) {
  return (struct state_key){{status->st_dev, status->st_ino, status->st_size,
                             status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                             status->st_ctim.tv_sec, status->st_ctim.tv_nsec}};
}

// A lock-free trie: at each level, the next two bits of the hash choose the child.
struct logged_contents *input_log_contents(const struct env *env, const struct stat *status) {
  struct state_key key = key_of(status);
  struct logged_contents *_Atomic *link = &env->log->contents, *fresh = NULL;
  for (uint64_t hash = hash_str((struct str){(const char *)&key, sizeof key});; hash >>= 2) {
    struct logged_contents *node = *link;
    if (!node && !fresh) {
      fresh = arena_new(env->arena, struct logged_contents);
      fresh->status = *status;
      pthread_mutex_init(&fresh->lock, NULL);
    }
    if (!node && atomic_compare_exchange_strong(link, &node, fresh))
      return fresh;
    struct state_key other = key_of(&node->status);
    if (memcmp(&key, &other, sizeof key) == 0)
      return node;
    link = &node->children[hash % COUNT_OF(node->children)];
  }
}

void input_log_glance(const struct env *env, const char *path, bool is_missing) {
  if (!env->log || !env->log->notes_glances)
    return;
  struct stat *status = is_missing ? NULL : arena_new(env->arena, struct stat);
  struct glance *glance = arena_new(env->arena, struct glance);
  *glance =
      (struct glance){str_to_text(env->arena, str_from(path)),
                      status && stat(path, status) == 0 ? status : NULL, env->log->last_glance};
  while (!atomic_compare_exchange_weak(&env->log->last_glance, &glance->next, glance)) {
  }
}

void input_log_add(const struct env *env, const struct mapped_file *file) {
  struct logged_file *entry = arena_new(env->arena, struct logged_file);
  *entry = (struct logged_file){file, input_log_locate(env, file->path), env->log->last};
  while (!atomic_compare_exchange_weak(&env->log->last, &entry->next, entry)) {
  }
}

// Of several paths to the file, the first by strcmp() is taken, whatever the timing.
const struct mapped_file *input_log_find(const struct input_log *log, const char *path) {
  struct stat status;
  const struct mapped_file *found = NULL;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  for (const struct logged_file *entry = log->last; entry; entry = entry->next)
    if (entry->file->inode == status.st_ino && entry->file->device == status.st_dev &&
        entry->file != log->renewed && (!found || strcmp(entry->file->path, found->path) < 0))
      found = entry->file;
  return found;
}

struct releasing {
  const struct env *env;
  mapped_file_vec files;
};

static void release_file(void *context, size_t index, unsigned worker UNUSED) {
  const struct releasing *releasing = context;
  const struct mapped_file *file = releasing->files.items[index];
  mapped_file_release(releasing->env, file, file->data, file->data + file->size);
}

void input_log_release(const struct env *env) {
  struct releasing releasing = {.env = env};
  uint64_t size = 0;
  for (const struct logged_file *entry = env->log->last; entry; entry = entry->next) {
    vec_push(&releasing.files, entry->file);
    size += entry->file->size;
  }
  if (size >= MAPPED_FILES_LEAST_RELEASED_SIZE)
    pool_for(env->pool, releasing.files.count, release_file, &releasing);
  vec_free(&releasing.files);
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(((const struct mapped_file *)a)->path, ((const struct mapped_file *)b)->path);
}

logged_file_vec input_log_list(const struct input_log *log) {
  logged_file_vec files = {0};
  for (const struct logged_file *entry = log->last; entry != log->last_response_file;
       entry = entry->next)
    vec_push(&files, *entry->file);
  if (files.count)
    qsort(files.items, files.count, sizeof *files.items, compare_paths);
  return files;
}

const char *input_log_copy_name(struct arena *arena, const char *directory, const char *path) {
  if (path[0] != '/')
    path = text_format(arena, "%s/%s", directory, path);
  // The directory, as --replay gives it, may lack the first slash.
  char *name = arena_array(arena, char, strlen(path) + sizeof "/"), *end = name;
  while (*(path += strspn(path, "/"))) {
    struct str part = {path, strcspn(path, "/")};
    path += part.size;
    if (str_equal(part, STR("..")))
      while (end > name && *--end != '/') {
      }
    else if (!str_equal(part, STR(".")))
      end = mempcpy(mempcpy(end, "/", 1), part.data, part.size);
  }
  *end = '\0';
  return end == name ? "." : name + 1;
}
