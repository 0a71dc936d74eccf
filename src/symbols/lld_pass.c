#include "symbols/lld_pass.h"

enum { PREFETCH_DISTANCE = 8 };

struct walk {
  struct pass *pass;
  uint32_t next_id;    // The files before it have been passed.
  uint8_t *is_awaited; // By file id, or NULL: a name that it is the first to define was unmet.
};

static void follow_references(const struct walk *walk) {
  struct pass *pass = walk->pass;
  while (pass->open.count) {
    uint32_t id = pass->open.items[--pass->open.count];
    if (pass->open.count >= PREFETCH_DISTANCE)
      __builtin_prefetch(
          &pass->interning->names->names[pass->open.items[pass->open.count - PREFETCH_DISTANCE]]);
    if (!pass_is_unmet(pass->uses.items[id]))
      continue;
    uint32_t member_id = pass->interning->names->names[id].member_id;
    if (member_id < walk->next_id)
      pass_link(pass, member_id);
    else if (member_id != UINT32_MAX && walk->is_awaited)
      walk->is_awaited[member_id] = true;
  }
}

static void pass_files(struct walk *walk) {
  struct pass *pass = walk->pass;
  while (walk->next_id < pass->interning->inputs.count) {
    uint32_t id = walk->next_id++;
    if (!pass->interning->inputs.items[id]->is_lazy ||
        ((!walk->is_awaited || walk->is_awaited[id]) && pass_is_wanted(pass, id))) {
      pass_link(pass, id);
      follow_references(walk);
    }
  }
}

static void seek_requested(const struct walk *walk, const name_request_vec *requests,
                           bool is_last) {
  vec_each (request, requests) {
    if (request->use == USE_WANTS && request->lld_acts_last == is_last) {
      pass_request(walk->pass, *request);
      follow_references(walk);
    }
  }
}

struct pass lld_pass_run(struct interning *interning, const name_request_vec *requests) {
  struct pass pass = {.interning = interning};
  pass_make_room(&pass);
  struct walk walk = {&pass, 1, memory_alloc_zeroed(interning->inputs.count, 1)};
  seek_requested(&walk, requests, false);
  pass_files(&walk);
  seek_requested(&walk, requests, true);
  memory_free(walk.is_awaited);
  return pass;
}

void lld_pass_follow(struct pass *pass) {
  follow_references(&(struct walk){pass, pass->interning->inputs.count, NULL});
}

// The names that are unmet had no member to wait for, so every new member is looked at.
void lld_pass_continue(struct pass *pass) {
  struct walk walk = {pass, (uint32_t)pass->is_linked.count, NULL};
  pass_make_room(pass);
  pass_files(&walk);
}
