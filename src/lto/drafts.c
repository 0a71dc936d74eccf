#include "lto/drafts.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lto/plugin.h"

enum { FIRST_LETTER = 'a' }; // A file's name is a letter for its kind, and its task.

const char *drafts_path(struct arena *arena, const char *directory, enum draft_kind kind) {
  return text_format(arena, "%s/%c", directory, FIRST_LETTER + kind);
}

static int is_draft(const struct dirent *entry) {
  return entry->d_name[0] >= FIRST_LETTER && entry->d_name[0] < FIRST_LETTER + DRAFT_KIND_COUNT;
}

void drafts_read(const struct env *env, const char *directory, draft_vec *drafts) {
  struct dirent **entries;
  int count = scandir(directory, &entries, is_draft, versionsort);
  if (count < 0) {
    diag_error(env->diag, "cannot read the LTO plugin's files in %s: %s", directory,
               strerror(errno));
    return;
  }
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    const struct mapped_file *file =
        plugin_open_file(env, text_format(env->arena, "%s/%s", directory, name));
    if (file)
      vec_push(drafts, (struct draft){name[0] - FIRST_LETTER,
                                      strtoul(name + 1, NULL, 10),
                                      {(const char *)file->data, file->size}});
    free(entries[i]);
  }
  free(entries);
}

void drafts_remove_directory(const char *directory) {
  DIR *stream = opendir(directory);
  if (!stream)
    return;
  for (const struct dirent *entry; (entry = readdir(stream));)
    unlinkat(dirfd(stream), entry->d_name, 0);
  closedir(stream);
  rmdir(directory);
}
