#include "symbols/extraction.h"

#include "base/sort.h"
#include "options/options.h"
#include "symbols/gnu_pass.h"
#include "symbols/gnu_rescan.h"
#include "symbols/lld_pass.h"

struct request_list {
  struct interning *interning;
  const struct symbol_requests *requests;
  name_request_vec unsorted;
  keyed_id_vec order;
};

static void add_request(struct request_list *list, struct name_request request) {
  vec_push(&list->order, (struct keyed_id){request.position, (uint32_t)list->unsorted.count});
  vec_push(&list->unsorted, request);
}

static void add_named(struct request_list *list, const text_vec *texts, uint8_t use,
                      bool lld_acts_last) {
  vec_each (text, texts) {
    const uint32_t *position =
        lld_acts_last ? str_map_find(&list->requests->positions, str_from(*text)) : NULL;
    add_request(list, (struct name_request){interning_add_name(list->interning, *text),
                                            position ? *position : 0, use, lld_acts_last});
  }
}

// Sorted by position. Also interns the references of the members that the requests may extract.
static name_request_vec list_requests(struct interning *interning,
                                      const struct symbol_requests *requests,
                                      const id_vec *matches) {
  struct request_list list = {.interning = interning, .requests = requests};
  add_named(&list, &requests->first_references, USE_WANTS, false);
  add_named(&list, &requests->references, USE_WANTS, true);
  vec_each (id, matches)
    add_request(&list, (struct name_request){*id, 0, USE_WANTS, true});
  add_named(&list, &requests->definitions, USE_WEAK, true);
  add_named(&list, &requests->open_definitions, USE_WEAK, true);
  sort_by_key(list.order.items, list.order.count);
  name_request_vec sorted = {0};
  id_vec wanted_ids = {0};
  vec_each (item, &list.order) {
    struct name_request request = list.unsorted.items[item->id];
    vec_push(&sorted, request);
    if (request.use == USE_WANTS)
      vec_push(&wanted_ids, request.id);
  }
  interning_read_ahead(interning, &wanted_ids);
  vec_free(&wanted_ids);
  vec_free(&list.unsorted);
  vec_free(&list.order);
  return sorted;
}

static bool is_in_member(const struct interning *interning, uint32_t id) {
  return interning->names->names[id].member_id != UINT32_MAX;
}

static bool has_late_request_for_member(struct interning *interning,
                                        const name_request_vec *requests) {
  vec_each (request, requests)
    if (request->lld_acts_last && is_in_member(interning, request->id))
      return true;
  const struct env *env = interning->env;
  vec_each (text, &env->options->symbols.wrap) {
    const char *wrapper = text_format(env->arena, "__wrap_%s", *text);
    if (is_in_member(interning, interning_add_name(interning, *text)) ||
        is_in_member(interning, interning_add_name(interning, wrapper)))
      return true;
  }
  return false;
}

// Whether an unlinked member initialises a common symbol. Only GNU ld's order tells whether a
// shared library's value comes first.
static bool leaves_out_block_data(const struct pass *pass) {
  for (uint32_t id = 1; pass->has_commons && id < pass->interning->inputs.count; id++)
    if (!pass->is_linked.items[id] && pass_is_block_data(pass, id, NULL))
      return true;
  return false;
}

// The names that an --as-needed library wants of a member. Returns whether there are any.
static bool mark_wants_of_libraries(const struct interning *interning, uint8_t *is_marked) {
  bool has_marks = false;
  for (uint32_t file_id = 1; file_id < interning->inputs.count; file_id++) {
    const struct input_file *file = interning->inputs.items[file_id];
    struct file_names own = interning->files.items[file_id];
    for (uint32_t i = 0; file->kind == FILE_SHARED && file->is_as_needed && i < own.count; i++)
      if ((own.uses[i] & USE_WANTS) && is_in_member(interning, own.ids[i])) {
        is_marked[own.ids[i]] = true;
        has_marks = true;
      }
  }
  return has_marks;
}

// In lld a weak reference can cancel a library's strong one. lld_pass.c does not copy that, since
// the library would lack its symbol; but if the library is dropped, GNU ld extracts nothing either.
static bool has_weak_reference_beside_library(const struct pass *pass) {
  const struct interning *interning = pass->interning;
  uint8_t *is_marked = memory_alloc_zeroed(interning->names->count, 1);
  bool is_found = false;
  if (mark_wants_of_libraries(interning, is_marked)) {
    vec_each (file_id, &pass->linked) {
      struct file_names own = interning->files.items[*file_id];
      for (uint32_t i = 0; i < own.count; i++)
        is_found |= own.uses[i] == USE_REFERS && is_marked[own.ids[i]];
    }
  }
  memory_free(is_marked);
  return is_found;
}

static bool calls_for_gnu_order(const struct pass *lld, const name_request_vec *requests) {
  if (lld->has_duplicate || leaves_out_block_data(lld))
    return true;
  return !lld->interning->env->options->policy.extracts_in_lld_order &&
         (has_late_request_for_member(lld->interning, requests) ||
          has_weak_reference_beside_library(lld));
}

// Only an object wants it, nothing defines it, and it is not a name such as _end, which the linker
// may define.
static bool is_undefined(const struct pass *pass, uint32_t id) {
  uint8_t uses = id < pass->uses.count ? pass->uses.items[id] : 0;
  if ((uses & (USE_WANTS | USE_REFERS | USE_LIBRARY_WANTS)) != (USE_WANTS | USE_REFERS) ||
      !pass_is_unmet(uses))
    return false;
  const char *name = pass->interning->names->names[id].data;
  return name[0] != '_' || name[1] == 'Z';
}

// Whether `pass` leaves a name undefined that `other`, if there is one, does not.
static bool has_undefined(const struct pass *pass, const struct pass *other) {
  for (uint32_t id = 1; id < pass->uses.count; id++)
    if (UNLIKELY((pass->uses.items[id] & (USE_WANTS | USE_DEFINES)) == USE_WANTS) &&
        is_undefined(pass, id) && !(other && is_undefined(other, id)))
      return true;
  return false;
}

static struct pass choose_pass(struct interning *interning, const gathered_file_vec *gathered,
                               const name_request_vec *requests) {
  const struct options *options = interning->env->options;
  struct pass lld = lld_pass_run(interning, requests);
  bool is_called_for = options->policy.makes_gnu_image || calls_for_gnu_order(&lld, requests);
  if (!is_called_for && (options->policy.extracts_in_lld_order ||
                         options->symbols.in_objects != REPORT_ERROR || !has_undefined(&lld, NULL)))
    return lld;
  interning->has_tried_gnu_order = true;
  struct pass gnu = gnu_pass_run(interning, gathered, requests, true);
  if (gnu.has_duplicate && lld.has_duplicate) {
    pass_free(&gnu);
    gnu = gnu_pass_run(interning, gathered, requests, false);
  }
  bool takes_gnu = !gnu.has_duplicate &&
                   (is_called_for || (has_undefined(&lld, &gnu) && !has_undefined(&gnu, &lld)));
  pass_free(takes_gnu ? &lld : &gnu);
  return takes_gnu ? gnu : lld;
}

// The files that an earlier resolution chose are all in place at once, and may only be added to.
static struct pass restore(struct interning *interning, const name_request_vec *requests,
                           const uint32_t *const *global_ids) {
  struct pass pass = {.interning = interning};
  pass_make_room(&pass);
  for (uint32_t id = 1; id < interning->inputs.count; id++) {
    const struct input_file *file = interning->inputs.items[id];
    if (!file->is_lazy || file->was_extracted || (global_ids && global_ids[id]))
      pass_link(&pass, id);
  }
  vec_each (request, requests)
    pass_request(&pass, *request);
  return pass;
}

static struct pass resume(struct interning *interning, const name_request_vec *requests,
                          const uint32_t *const *global_ids) {
  struct pass pass = restore(interning, requests, global_ids);
  lld_pass_follow(&pass);
  return pass;
}

// As in the trial, GNU ld's choice of members yields to lld's if it defines a name twice.
static struct pass resume_after_lto(struct interning *interning,
                                    const struct symbol_requests *requests,
                                    const name_request_vec *list) {
  if (interning->env->options->policy.makes_gnu_image) {
    struct pass gnu = restore(interning, list, NULL);
    gnu.has_duplicate = false; // Only a member that comes now can be avoided.
    gnu_rescan(&gnu, requests);
    if (!gnu.has_duplicate)
      return gnu;
    pass_free(&gnu);
  }
  return resume(interning, list, NULL);
}

// What a PROVIDE reads, in a list for the name that it provides.
struct provided_read {
  uint32_t name_id, read_id, next;
};

// A PROVIDE that is wanted makes what it reads wanted in turn: a member, or another PROVIDE.
static void extract_for_provides(struct pass *pass, const struct symbol_requests *requests) {
  VEC(struct provided_read) reads = {0};
  vec_push(&reads, (struct provided_read){0});
  vec_each (provision, &requests->provisions)
    vec_push(&reads,
             (struct provided_read){interning_add_name(pass->interning, provision->name),
                                    interning_add_name(pass->interning, provision->read), 0});
  pass_make_room(pass);
  uint32_t *first_reads = memory_alloc_zeroed(pass->uses.count, sizeof *first_reads); // By name id.
  for (uint32_t i = 1; i < reads.count; i++) {
    reads.items[i].next = first_reads[reads.items[i].name_id];
    first_reads[reads.items[i].name_id] = i;
  }
  id_vec pending = {0};
  for (size_t linked_count = SIZE_MAX; linked_count != pass->linked.count;) {
    linked_count = pass->linked.count;
    for (size_t i = reads.count; --i;)
      vec_push(&pending, reads.items[i].name_id);
    while (pending.count) {
      uint32_t id = pending.items[--pending.count];
      uint8_t uses = pass->uses.items[id];
      if (!(uses & (USE_REFERS | USE_WANTS)) || (uses & USE_DEFINES))
        continue;
      for (; first_reads[id]; first_reads[id] = reads.items[first_reads[id]].next) {
        uint32_t read_id = reads.items[first_reads[id]].read_id;
        pass_request(pass, (struct name_request){.id = read_id, .use = USE_WANTS});
        lld_pass_follow(pass);
        vec_push(&pending, read_id);
      }
    }
  }
  vec_free(&pending);
  vec_free(&reads);
  memory_free(first_reads);
}

id_vec extraction_choose(struct interning *interning, const struct symbol_requests *requests,
                         const id_vec *matches) {
  name_request_vec list = list_requests(interning, requests, matches);
  struct pass pass = requests->trial ? resume_after_lto(interning, requests, &list)
                                     : choose_pass(interning, requests->gathered, &list);
  if (requests->provisions.count)
    extract_for_provides(&pass, requests);
  id_vec linked = {0};
  vec_append(&linked, &pass.linked);
  pass_free(&pass);
  vec_free(&list);
  return linked;
}

struct pass extraction_resume(struct interning *interning, const struct symbol_requests *requests,
                              const uint32_t *const *global_ids) {
  name_request_vec list = list_requests(interning, requests, &(id_vec){0});
  struct pass pass = resume(interning, &list, global_ids);
  vec_free(&list);
  return pass;
}
