#include "symbols/provisions.h"

#include "symbols/lld_pass.h"

// What a PROVIDE reads, in a list for the name that it provides.
struct provided_read {
  uint32_t name_id, read_id, next;
};

void provisions_meet(struct pass *pass, const struct symbol_requests *requests) {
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
