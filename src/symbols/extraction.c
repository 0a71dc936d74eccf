#include "symbols/extraction.h"

#include "base/sort.h"
#include "options/options.h"
#include "symbols/gnu_pass.h"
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

// Sorted by position.
static name_request_vec list_requests(struct interning *interning,
                                      const struct symbol_requests *requests,
                                      const id_vec *matches) {
  struct request_list list = {.interning = interning, .requests = requests};
  add_named(&list, &requests->first_references, USE_WANTS, false);
  add_named(&list, &requests->references, USE_WANTS, true);
  vec_each (id, matches)
    add_request(&list, (struct name_request){*id, 0, USE_WANTS, true});
  add_named(&list, &requests->definitions, USE_DEFINES, true);
  add_named(&list, &requests->open_definitions, USE_DEFINES, true);
  sort_by_key(list.order.items, list.order.count);
  name_request_vec sorted = {0};
  vec_each (item, &list.order)
    vec_push(&sorted, list.unsorted.items[item->id]);
  vec_free(&list.unsorted);
  vec_free(&list.order);
  return sorted;
}

static void read_ahead(struct interning *interning, const name_request_vec *requests) {
  id_vec wanted_ids = {0};
  vec_each (request, requests)
    if (request->use == USE_WANTS)
      vec_push(&wanted_ids, request->id);
  interning_read_ahead(interning, &wanted_ids);
  vec_free(&wanted_ids);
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
  vec_each (text, &env->options->wrapped_symbols) {
    const char *wrapper = text_format(env->arena, "__wrap_%s", *text);
    if (is_in_member(interning, interning_add_name(interning, *text)) ||
        is_in_member(interning, interning_add_name(interning, wrapper)))
      return true;
  }
  return false;
}

static bool leaves_out_block_data(const struct pass *pass) {
  for (uint32_t id = 1; pass->has_commons && id < pass->interning->inputs.count; id++)
    if (!pass->is_linked.items[id] && pass_is_block_data(pass, id))
      return true;
  return false;
}

static struct pass choose_pass(struct interning *interning, const gathered_file_vec *gathered,
                               const name_request_vec *requests) {
  struct pass lld = lld_pass_run(interning, requests);
  if (!lld.has_duplicate && !leaves_out_block_data(&lld) &&
      (interning->env->options->is_named_lld || !has_late_request_for_member(interning, requests)))
    return lld;
  struct pass gnu = gnu_pass_run(interning, gathered, requests, true);
  if (gnu.has_duplicate && lld.has_duplicate) {
    pass_free(&gnu);
    gnu = gnu_pass_run(interning, gathered, requests, false);
  }
  pass_free(gnu.has_duplicate ? &gnu : &lld);
  return gnu.has_duplicate ? lld : gnu;
}

// What a PROVIDE reads, in a list for the name that it provides.
struct provided_read {
  uint32_t name_id, read_id, next;
};

// A PROVIDE that is wanted makes what it reads wanted: a member, or another PROVIDE.
static void meet_provisions(struct pass *pass, const struct symbol_requests *requests) {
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
        lld_pass_seek(pass, (struct name_request){.id = read_id, .use = USE_WANTS});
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
  read_ahead(interning, &list);
  struct pass pass = requests->trial ? lld_pass_complete(interning, &list)
                                     : choose_pass(interning, requests->gathered, &list);
  if (requests->provisions.count)
    meet_provisions(&pass, requests);
  id_vec linked = {0};
  vec_append(&linked, &pass.linked);
  pass_free(&pass);
  vec_free(&list);
  return linked;
}

struct pass extraction_resume(struct interning *interning, const struct symbol_requests *requests,
                              uint32_t *const *global_ids) {
  name_request_vec list = list_requests(interning, requests, &(id_vec){0});
  read_ahead(interning, &list);
  struct pass pass = {.interning = interning};
  pass_make_room(&pass);
  for (uint32_t id = 1; id < interning->inputs.count; id++)
    if (global_ids[id])
      pass_link(&pass, id);
  vec_each (request, &list)
    pass_request(&pass, *request);
  pass.open.count = 0;
  vec_free(&list);
  return pass;
}
