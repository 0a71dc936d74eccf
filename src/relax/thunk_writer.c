#include "relax/thunk_writer.h"

#include "relax/gnu_thunks.h"

static void report_branch(const struct thunks *thunks, const struct far_branch *branch,
                          const char *problem) {
  reloc_site_report(thunks->env, thunks->tables->image.symbols, true, branch->site, problem);
}

struct redirect_job {
  const struct thunks *thunks;
  const struct far_branch *branch;
};

static void report_store(const struct apply_job *job, const struct elf_reloc *reloc UNUSED,
                         enum apply_fault fault UNUSED, uint64_t value UNUSED) {
  const struct redirect_job *redirect = job->context;
  report_branch(redirect->thunks, redirect->branch,
                "is not on a branch that can go to a thunk; check the assembly");
}

// Applies the branch's relocation as if the thunk were its symbol.
static void write_redirect(const struct thunks *thunks, const struct far_branch *branch,
                           uint8_t *section_bytes) {
  const struct placement *placement = thunks->islands.placement;
  struct elf_reloc reloc = *reloc_at(thunks->islands.sections, branch->site);
  reloc.symbol_index = 0;
  reloc.addend = branch->branch_addend;
  uint8_t action =
      thunks->tables->image.scan->actions[branch->site.section_id][branch->site.reloc_number];
  thunks->env->target->relocs.apply(&(struct apply_job){
      .bytes = section_bytes,
      .addr = placement->addrs[branch->site.section_id],
      .size = thunks->islands.sections->items[branch->site.section_id].size,
      .relocs = &reloc,
      .actions = &(uint8_t){action == ACTION_RELAX_GOT ? action : branch->action},
      .reloc_count = 1,
      .table = {.values = &(uint64_t){entry_addr(thunks, branch->thunk)},
                .kinds = (uint8_t[4]){VALUE_PLAIN},
                .symbols = &(struct elf_symbol){.info = STT_FUNC},
                .count = 1},
      .bases = {.is_pic = options_is_pic(thunks->env->options)},
      .report = report_store,
      .context = &(struct redirect_job){thunks, branch},
  });
}

static bool write_address_thunk(const struct thunks *thunks, const struct thunk *thunk,
                                uint8_t *out) {
  const struct image *image = &thunks->tables->image;
  const struct section *section = &image->sections->items[thunk->site.section_id];
  const struct elf_reloc *reloc = reloc_at(image->sections, thunk->site);
  uint8_t action = image->scan->actions[thunk->site.section_id][thunk->site.reloc_number];
  return thunks->env->target->thunks->address->write(
      out, island_addr(&thunks->islands, thunk->spot), section->data + reloc->offset,
      image_addr(image, thunk->site.section_id) + reloc->offset,
      tables_symbol_plus_addend(thunks->tables, section->file_id, reloc,
                                action & ACTION_PIECEWISE));
}

static bool write_thunk(const struct thunks *thunks, const struct thunk *thunk, uint8_t *out) {
  if (is_address_kind(thunks, thunk->kind))
    return write_address_thunk(thunks, thunk, out);
  uint64_t destination = thunk->landing_pad == THUNK_NONE
                             ? destination_addr(thunks->tables, thunk->destination)
                             : entry_addr(thunks, thunk->landing_pad);
  if (kind_of(thunks, thunk)->counts_from_got)
    destination -= image_bases(thunks->env, &thunks->tables->image).got_addr;
  return kind_of(thunks, thunk)
      ->write(out, island_addr(&thunks->islands, thunk->spot), destination);
}

struct thunk_writer {
  const struct thunks *thunks;
  const bool *falls_short; // By thunk: its destination is out of its reach. Harmless if unused.
  // By section id: one more than the number of its first far branch. A section with only hazards
  // has a number beyond the last. NULL if no section has either.
  const uint32_t *first_branches;
  struct veneer_code veneers[ERRATUM_LIMIT];
};

static const bool *find_short_thunks(const struct thunks *thunks) {
  bool *falls_short = arena_array(thunks->env->arena, bool, thunks->all.count);
  byte_vec scratch = {0};
  for (size_t i = 0; i < thunks->all.count; i++) {
    const struct thunk *thunk = &thunks->all.items[i];
    falls_short[i] =
        !write_thunk(thunks, thunk, vec_reserve(&scratch, kind_of(thunks, thunk)->size)) ||
        (thunk->landing_pad != THUNK_NONE && falls_short[thunk->landing_pad]);
  }
  vec_free(&scratch);
  return falls_short;
}

const struct thunk_writer *thunk_writer_create(const struct thunks *thunks) {
  struct arena *arena = thunks->env->arena;
  struct thunk_writer *writer = arena_new(arena, struct thunk_writer);
  *writer = (struct thunk_writer){.thunks = thunks, .falls_short = find_short_thunks(thunks)};
  if (!thunks->branches.count && !thunks->fixes.count)
    return writer;
  uint32_t *first_branches = arena_array(arena, uint32_t, thunks->islands.sections->count);
  writer->first_branches = first_branches;
  for (size_t i = 0; i < thunks->fixes.count; i++) {
    const struct veneers *veneers = &thunks->fixes.items[i];
    size_t count = veneers->hazards.count;
    writer->veneers[i] = (struct veneer_code){arena_alloc(arena, count, veneers->abi->veneer_size),
                                              arena_array(arena, bool, count)};
    vec_each (hazard, &veneers->hazards)
      first_branches[hazard->section_id] = (uint32_t)thunks->branches.count + 1;
  }
  for (size_t i = thunks->branches.count; i-- > 0;)
    first_branches[thunks->branches.items[i].site.section_id] = (uint32_t)i + 1;
  return writer;
}

bool thunk_writer_has_work(const struct thunk_writer *writer, uint32_t section_id) {
  return writer && writer->first_branches && writer->first_branches[section_id];
}

// The section's branch with that number among its own, or NULL after the last.
static const struct far_branch *branch_of(const struct thunk_writer *writer, uint32_t section_id,
                                          size_t number) {
  const far_branch_vec *branches = &writer->thunks->branches;
  size_t at = writer->first_branches[section_id] - 1 + number;
  return at < branches->count && branches->items[at].site.section_id == section_id
             ? &branches->items[at]
             : NULL;
}

void thunk_writer_skip_branches(const struct thunk_writer *writer, uint32_t section_id,
                                uint8_t *actions) {
  const struct far_branch *branch;
  for (size_t i = 0; (branch = branch_of(writer, section_id, i)); i++)
    if (branch->thunk != THUNK_NONE || branch->refusal ||
        is_address_kind(writer->thunks, branch->kind))
      actions[branch->site.reloc_number] = ACTION_SKIP;
}

static void write_branch(const struct thunk_writer *writer, const struct far_branch *branch,
                         uint8_t *section_bytes) {
  const struct thunks *thunks = writer->thunks;
  const struct elf_reloc *reloc = reloc_at(thunks->islands.sections, branch->site);
  const struct reloc_type *type = &thunks->env->target->relocs.types[reloc->type];
  bool is_address = is_address_kind(thunks, branch->kind);
  if (branch->refusal) {
    report_branch(thunks, branch, branch->refusal);
  } else if (branch->thunk == THUNK_NONE) {
    // Applying the relocation checks only its type's range, and an older processor may have less.
    if (is_address || branch->reach.span < type->range.span)
      report_branch(thunks, branch,
                    "needs a thunk, but finds no room for one within reach; split the section");
  } else if (writer->falls_short[branch->thunk]) {
    report_branch(thunks, branch,
                  "is out of range even for a thunk; place the two closer together");
  } else if (is_address) {
    thunks->env->target->thunks->address->divert(section_bytes + reloc->offset, branch->addr,
                                                 entry_addr(thunks, branch->thunk));
  } else {
    write_redirect(thunks, branch, section_bytes);
  }
}

void thunk_writer_redirect(const struct thunk_writer *writer, uint32_t section_id,
                           uint8_t *section_bytes) {
  const struct thunks *thunks = writer->thunks;
  const struct far_branch *branch;
  for (size_t i = 0; (branch = branch_of(writer, section_id, i)); i++)
    write_branch(writer, branch, section_bytes);
  for (size_t i = 0; i < thunks->fixes.count; i++)
    veneers_move(&thunks->fixes.items[i], &thunks->islands, section_id, section_bytes,
                 writer->veneers[i]);
}

void thunk_writer_write_islands(const struct thunk_writer *writer,
                                const struct output_buffer *buffer) {
  const struct thunks *thunks = writer->thunks;
  vec_each (thunk, &thunks->all) {
    uint8_t *out = island_bytes(&thunks->islands, thunk->spot, buffer);
    if (out)
      write_thunk(thunks, thunk, out);
  }
  if (thunks->gnu)
    gnu_thunks_write_headers(thunks->gnu, buffer);
  for (size_t i = 0; i < thunks->fixes.count; i++)
    veneers_write(&thunks->fixes.items[i], &thunks->islands, writer->veneers[i], buffer);
}

static void reverse_thunk(const struct thunk_kind *kind, const struct code_order_abi *abi,
                          uint8_t *bytes) {
  uint32_t end = kind->size;
  for (size_t i = THUNK_MAX_MARKS; i-- > 0;) {
    const struct thunk_mark *mark = &kind->marks[i];
    if (!mark->name)
      continue;
    code_order_reverse(bytes + mark->offset, end - mark->offset, abi->unit_size(mark->name));
    end = mark->offset;
  }
}

void thunk_writer_reverse_islands(const struct thunk_writer *writer,
                                  const struct code_order_abi *abi,
                                  const struct output_buffer *buffer) {
  const struct thunks *thunks = writer->thunks;
  vec_each (thunk, &thunks->all) {
    uint8_t *out = island_bytes(&thunks->islands, thunk->spot, buffer);
    if (out)
      reverse_thunk(kind_of(thunks, thunk), abi, out);
  }
  for (size_t i = 0; i < thunks->fixes.count; i++) {
    const struct veneers *veneers = &thunks->fixes.items[i];
    for (size_t n = 0; n < veneers->hazards.count; n++) {
      uint8_t *out = writer->veneers[i].is_used[n]
                         ? island_bytes(&thunks->islands, veneers->hazards.items[n].veneer, buffer)
                         : NULL;
      if (out)
        code_order_reverse(out, veneers->abi->veneer_size,
                           abi->unit_size(veneers->abi->mapping_symbol));
    }
  }
}
