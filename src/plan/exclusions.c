#include "plan/exclusions.h"

#include "script/glob_set.h"

// Stands for the colon of "archive:member", which a path could hold too.
#define SEPARATOR "\x1f"

struct exclusions {
  struct glob_set paths;   // No colon: of a file, a member, or a whole archive.
  struct glob_set loose;   // ":file"
  struct glob_set members; // "archive:member" and "archive:"
};

struct exclusions *exclusions_create(struct arena *arena, const struct file_pattern *patterns) {
  struct exclusions *exclusions = arena_new(arena, struct exclusions);
  for (const struct file_pattern *pattern = patterns; pattern; pattern = pattern->next) {
    const char *file = *pattern->file ? pattern->file : "*";
    if (!pattern->archive)
      glob_set_add(&exclusions->paths, pattern->file, 1);
    else if (!*pattern->archive)
      glob_set_add(&exclusions->loose, file, 1);
    else
      glob_set_add(&exclusions->members,
                   text_format(arena, "%s" SEPARATOR "%s", pattern->archive, file), 1);
  }
  return exclusions;
}

void exclusions_destroy(struct exclusions *exclusions) {
  glob_set_free(&exclusions->paths);
  glob_set_free(&exclusions->loose);
  glob_set_free(&exclusions->members);
}

static bool has_member(const struct exclusions *exclusions, const struct input_file *file) {
  size_t size = strlen(file->archive_path) + strlen(SEPARATOR) + strlen(file->path);
  char *joined = memory_alloc(size + 1, 1);
  stpcpy(stpcpy(stpcpy(joined, file->archive_path), SEPARATOR), file->path);
  bool has = glob_set_match(&exclusions->members, (struct str){joined, size});
  memory_free(joined);
  return has;
}

bool exclusions_have(const struct exclusions *exclusions, const struct input_file *file) {
  if (!exclusions)
    return false;
  struct str path = str_from(file->path ? file->path : "");
  if (glob_set_match(&exclusions->paths, path))
    return true;
  if (!file->archive_path)
    return glob_set_match(&exclusions->loose, path);
  return glob_set_match(&exclusions->paths, str_from(file->archive_path)) ||
         has_member(exclusions, file);
}
