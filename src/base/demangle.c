#include "base/demangle.h"

#include <stdlib.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

static struct str store_terminated(byte_vec *out, struct str text) {
  char *copy = (char *)vec_reserve(out, text.size + 1);
  memcpy(copy, text.data, text.size);
  copy[text.size] = '\0';
  return (struct str){copy, text.size};
}

static struct str demangle(byte_vec *out, struct str name, int options) {
  char *plain = cplus_demangle(store_terminated(out, name).data, options);
  if (!plain)
    return name;
  struct str result = store_terminated(out, str_from(plain));
  free(plain);
  return result;
}

struct str demangle_into(byte_vec *out, struct str name) {
  return demangle(out, name, DMGL_PARAMS | DMGL_ANSI);
}

struct str demangle_name_into(byte_vec *out, struct str name) {
  return demangle(out, name, DMGL_NO_OPTS);
}

const char *demangle_to_text(struct arena *arena, struct str name) {
  byte_vec scratch = {0};
  const char *text = str_to_text(arena, demangle_into(&scratch, name));
  vec_free(&scratch);
  return text;
}
