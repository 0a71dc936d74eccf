#include "relax/sweeps.h"

#include "model/shrunk.h"
#include "target/sweep.h"

// Code can be contrived so that each sweep shortens one more site. Programs need a handful.
enum { SWEEP_LIMIT = 200 };

struct sweeping {
  const struct env *env;
  const struct image *image;
  struct layout *layout;
  struct chunks *chunks;
  uint32_t *plan_indices; // By a symbol's `assigned_index`: its place among the plan's symbols.
  const struct symbol *small_data; // NULL if code may not count from it.
  uint32_t tls_output_id;
  uint64_t thread_pointer_offset; // From the start of that section.
  struct sweep_job shared;        // The fields that are the same for every section.
  VEC(struct sweep_place) places;
  uint32_t section_id;
  bool has_shrunk;
};

static struct sweep_subject describe_symbol(const struct sweeping *sweeping,
                                            const struct symbol *symbol) {
  const struct image *image = sweeping->image;
  struct sweep_subject subject = {.type = symbol->type,
                                  .is_local = symbol->binding == STB_LOCAL,
                                  .is_missing = !symbol_is_defined(symbol)};
  uint64_t flags = 0;
  if (symbol->kind >= SYMBOL_ASSIGNED) {
    struct assigned_value value =
        layout_swept_value(sweeping->layout, sweeping->plan_indices[symbol->assigned_index]);
    subject.addr = value.value;
    subject.output_id = value.output_id;
    flags = image->placement->outputs[value.output_id].flags & SHF_EXECINSTR;
  } else {
    subject.addr = image_symbol_addr(image, symbol);
    if (symbol->file_id && !subject.is_missing)
      subject.size = image_symbol_size(
          image, symbol, &image->sections->inputs.items[symbol->file_id]->symbols[symbol->index]);
    if (symbol->kind == SYMBOL_IN_SECTION) {
      subject.output_id = image->placement->output_ids[symbol->section_id];
      flags = image->matches->traits[symbol->section_id];
    }
  }
  subject.output_alignment = image->placement->outputs[subject.output_id].alignment;
  subject.is_in_code = flags & SHF_EXECINSTR;
  subject.is_merged = flags & SHF_MERGE;
  return subject;
}

static struct sweep_subject subject_of(const struct sweep_job *job, size_t index) {
  const struct sweeping *sweeping = job->context;
  const struct image *image = sweeping->image;
  const struct elf_reloc *reloc = &job->code.relocs[index];
  uint32_t id = sweeping->section_id;
  struct symbol symbol =
      symbol_of_file(image->symbols, image->sections->items[id].file_id, reloc->symbol_index);
  uint64_t addend = (uint64_t)reloc->addend;
  if (image->scan->actions[id][index] & ACTION_PIECEWISE) {
    symbol.value += addend;
    addend = 0;
  }
  struct sweep_subject subject = describe_symbol(sweeping, &symbol);
  subject.addr += addend;
  if (image->scan->actions[id][index] == ACTION_TP_OFFSET)
    subject.addr -=
        image->placement->outputs[sweeping->tls_output_id].addr + sweeping->thread_pointer_offset;
  return subject;
}

// NULL if the section has no sites.
static struct shrunk_section *edit_shrunk(const struct sweeping *sweeping, uint32_t id) {
  const struct shrunk_section *shrunk = shrunk_section_of(sweeping->chunks, id);
  return writable(shrunk);
}

static void list_places(struct sweeping *sweeping, const struct section *section,
                        struct shrunk_section *shrunk) {
  uint64_t addr = image_addr(sweeping->image, shrunk->section_id);
  struct sweep_place *places = vec_reserve(&sweeping->places, section->reloc_count);
  for (uint32_t i = 0; i < section->reloc_count; i++)
    places[i] =
        (struct sweep_place){.addr = addr + shrunk_offset(shrunk, section->relocs[i].offset)};
  for (uint32_t i = 0; i < shrunk->cut_count; i++) {
    struct cut *cut = &writable(shrunk->cuts)[i];
    struct sweep_place *place = &places[cut->site.reloc_number];
    *place =
        (struct sweep_place){place->addr, &cut->site, &cut->form, cut->form < cut->site.form_count};
  }
}

static void sweep_section(void *context, uint32_t id) {
  struct sweeping *sweeping = context;
  struct shrunk_section *shrunk = edit_shrunk(sweeping, id);
  if (!shrunk)
    return;
  const struct image *image = sweeping->image;
  list_places(sweeping, &image->sections->items[id], shrunk);
  struct sweep_job job = sweeping->shared;
  job.code = shrunk_job(sweeping->env, image->sections, id, image->scan->actions[id],
                        sweeping->small_data);
  job.places = sweeping->places.items;
  job.output_id = image->placement->output_ids[id];
  job.output_alignment = placement_output(image->placement, id)->alignment;
  struct sweep_subject small_data;
  if (sweeping->small_data) {
    small_data = describe_symbol(sweeping, sweeping->small_data);
    job.small_data = &small_data;
  }
  sweeping->section_id = id;
  sweeping->env->target->shrink->sweep(&job);
  uint64_t size = sweeping->chunks->sizes[id];
  shrunk_place_pieces(sweeping->chunks, shrunk, job.has_trimmed_padding);
  sweeping->has_shrunk |= sweeping->chunks->sizes[id] != size;
}

// False if the layout has failed.
static bool sweep_until_stable(struct sweeping *sweeping) {
  sweeping->has_shrunk = true;
  for (unsigned count = 0; count < SWEEP_LIMIT && sweeping->has_shrunk; count++) {
    sweeping->has_shrunk = false;
    if (!layout_sweep(sweeping->layout, sweep_section, sweeping))
      return false;
    sweeping->shared.is_first = false;
  }
  return true;
}

static void trim_padding(void *context, uint32_t id) {
  const struct sweeping *sweeping = context;
  struct shrunk_section *shrunk = edit_shrunk(sweeping, id);
  if (!shrunk)
    return;
  shrunk->assumed_addr = image_addr(sweeping->image, id);
  shrunk_place_pieces(sweeping->chunks, shrunk, true);
}

static void survey_outputs(struct sweeping *sweeping) {
  const struct placement *placement = sweeping->image->placement;
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    // GNU ld has not yet made the tables that only tools read.
    bool is_table = output->type == SHT_SYMTAB || output->type == SHT_SYMTAB_SHNDX;
    if (!is_table)
      sweeping->shared.greatest_alignment =
          max_u64(sweeping->shared.greatest_alignment, output->alignment);
    if ((output->flags & SHF_TLS) && !sweeping->tls_output_id)
      sweeping->tls_output_id = *id;
  }
}

static uint32_t *index_plan_symbols(const struct env *env, const struct image *image) {
  const struct plan *plan = image->matches->plan;
  uint32_t *indices = arena_array(env->arena, uint32_t, image->symbols->assigned_count);
  for (uint32_t i = 0; i < plan->symbols.count; i++) {
    const struct symbol *symbol = &image->symbols->items[plan->symbols.items[i].symbol_id];
    if (symbol->kind >= SYMBOL_ASSIGNED)
      indices[symbol->assigned_index] = i;
  }
  return indices;
}

void sweeps_run(const struct env *env, const struct image *image, struct layout *layout,
                struct chunks *chunks) {
  struct sweeping sweeping = {
      .env = env,
      .image = image,
      .layout = layout,
      .chunks = chunks,
      .plan_indices = index_plan_symbols(env, image),
      .shared = {.has_relro = layout_has_relro(layout),
                 .is_first = true,
                 .subject_of = subject_of,
                 .context = &sweeping},
  };
  survey_outputs(&sweeping);
  struct apply_bases bases = image_bases(env, image);
  sweeping.thread_pointer_offset =
      bases.thread_pointer_addr - image->placement->outputs[sweeping.tls_output_id].addr;
  if (bases.relaxes_small_data)
    sweeping.small_data = image_symbol_named(image, env->target->small_data.symbol);
  // GNU ld starts again only because the program headers have changed in size.
  if (sweep_until_stable(&sweeping) && layout_sweep(layout, trim_padding, &sweeping) &&
      !layout_foresees_headers(layout)) {
    sweeping.shared.has_trimmed_padding = true;
    sweep_until_stable(&sweeping);
  }
  vec_free(&sweeping.places);
}
