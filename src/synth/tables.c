#include "synth/tables.h"

#include "synth/gnu_got.h"

static bool has_needs(const void *context, uint32_t symbol_id) {
  return ((const struct needs *)context)->of[symbol_id];
}

static void plan_slots(const struct env *env, struct tables *tables, struct symbol_table *symbols) {
  const struct image *image = &tables->image;
  id_vec needy = symbol_select(env, symbols, has_needs, image->needs);
  tables->copies = copies_plan(env, image->needs, symbols, &needy);
  uint32_t base_symbol_id = symbol_find(symbols, target_got_symbol(env->target));
  bool needs_base = image->scan->needs_got_base || base_symbol_id ||
                    (env->target->got.tag && image->exports->is_dynamic);
  enum synthetic_id base_id = needs_base ? env->target->got.symbol_section : SECTION_NONE;
  if (gnu_got_applies(env, image)) {
    gnu_got_sort(image, &needy);
    if (env->target->got.has_null_tls_relocs)
      tables->null_reloc_count = gnu_got_count_null_relocs(image, &needy);
  }
  tables->plt = plt_plan(env, image, &needy, base_id == SYNTHETIC_PLT_SLOTS);
  tables->got = got_plan(env, image, &needy, base_id == SYNTHETIC_GOT);
  tables->plt.keeps_slots |= gnu_got_applies(env, image) && tables->got.words.count;
  tables->small_slots = small_slots_plan(env, image);
  tables->image.got_base_offset =
      (uint64_t)tables->got.base_word * target_got_word_size(env->target) + env->target->got.bias;
  if (gnu_got_counts_from_output(env, image) && needs_base) {
    tables->plt.keeps_slots = true;
    gnu_got_move_symbol(image, tables->got.words.count, &writable(symbols->items)[base_symbol_id]);
  }
  if (symbols->items[base_symbol_id].section_id == SYNTHETIC_GOT)
    writable(symbols->items)[base_symbol_id].value = image->got_base_offset;
  vec_free(&needy);
}

static void plan_dynamic(struct tables *tables) {
  tables->dynsym = dynsym_plan(tables->env, &tables->image);
  tables->relocs = dynamic_relocs_plan(tables);
  tables->versions = version_tables_plan(tables, &tables->dynsym.strings);
  tables->fixed_dynamic_entries = dynamic_plan(tables, &tables->dynsym.strings);
  dynsym_check_size(tables->env, &tables->dynsym);
}

struct tables *tables_create(const struct env *env, struct image image,
                             struct symbol_table *symbols) {
  struct tables *tables = arena_new(env->arena, struct tables);
  *tables =
      (struct tables){.env = env, .image = image, .attributes = attributes_merge(env, &image)};
  tables->image.features = tables->attributes.merged.features;
  tables->image.takes_small_data_register = tables->attributes.merged.takes_small_data_register;
  tables->memtag = memtag_plan(env, &tables->image);
  if (env->options->policy.makes_tables)
    plan_slots(env, tables, symbols);
  return tables;
}

void tables_plan(struct tables *tables, struct chunks *chunks) {
  // What a table lists may depend on whether a symbol's synthetic section is there.
  synthetic_size_chunks(tables, chunks);
  if (tables->image.exports->is_dynamic)
    plan_dynamic(tables);
  else if (tables->image.scan->has_signed_pointers)
    tables->relocs = dynamic_relocs_plan(tables);
  tables->symtab = symtab_plan(tables->env, &tables->image, tables->image.matches->output_count);
  synthetic_size_chunks(tables, chunks);
}

added_symbol_vec tables_list_mapping_symbols(const struct tables *tables) {
  static const enum synthetic_id ids[] = {SYNTHETIC_PLT, SYNTHETIC_PLT_STUBS, SYNTHETIC_IFUNC_PLT};
  const char *name = tables->plt.shape.mapping_symbol;
  added_symbol_vec marks = {0};
  for (size_t i = 0; name && i < COUNT_OF(ids); i++)
    if (image_has(&tables->image, ids[i]))
      vec_push(&marks, (struct added_symbol){name, ids[i], 0, image_addr(&tables->image, ids[i])});
  if (tables->image.gateways.vector_size)
    vec_push(&marks, (struct added_symbol){tables->env->target->gateways->mapping_symbol,
                                           SYNTHETIC_GATEWAYS, 0,
                                           image_addr(&tables->image, SYNTHETIC_GATEWAYS)});
  return marks;
}

void tables_attach(struct tables *tables, const struct placement *placement,
                   struct chunks *chunks) {
  const struct env *env = tables->env;
  tables->image.placement = placement;
  dynamic_relocs_check_kept(tables);
  if (tables->image.kept_relocs)
    symtab_add_sections(env, &tables->image, &tables->symtab);
  symtab_set_added(env, &tables->symtab, tables_list_mapping_symbols(tables));
  tables->unwind_index = unwind_index_plan(env, &tables->image, chunks);
  synthetic_size_chunks(tables, chunks);
}

bool tables_refit(struct tables *tables, struct chunks *chunks) {
  const struct env *env = tables->env;
  if (tables->image.exports->is_dynamic)
    dynamic_relocs_refit(tables, &tables->relocs);
  if (!tables->has_wide_eh_frame_hdr)
    tables->has_wide_eh_frame_hdr = eh_frame_hdr_must_widen(env, &tables->image);
  memtag_refit(env, &tables->image, &tables->memtag);
  return synthetic_size_chunks(tables, chunks);
}

static unsigned count_synthetic_chunks(const struct chunks *chunks) {
  unsigned count = 0;
  for (uint32_t id = 0; id < SYNTHETIC_COUNT; id++)
    count += chunks_has(chunks, id);
  return count;
}

bool tables_grow_got(struct tables *tables, struct chunks *chunks) {
  unsigned old_count = count_synthetic_chunks(chunks);
  if (tables->image.exports->is_dynamic) {
    vec_free(&tables->relocs.relr.words);
    vec_free(&tables->relocs.packed);
    tables->relocs = dynamic_relocs_plan(tables);
    dynamic_recount_relocs(tables, &tables->fixed_dynamic_entries);
  }
  synthetic_size_chunks(tables, chunks);
  return count_synthetic_chunks(chunks) != old_count;
}

uint64_t tables_subject_value(const struct tables *tables, const struct apply_bases *bases,
                              uint32_t file_id, const struct elf_reloc *reloc, uint64_t value,
                              enum reloc_action action) {
  const struct image *image = &tables->image;
  uint32_t id = image_symbol_id(image, file_id, reloc->symbol_index);
  switch (action) {
  case ACTION_PLT:
    return plt_entry_addr(image, &tables->plt, id);
  case ACTION_SIZE:
    return id ? symbol_size(image->symbols, id)
              : image->sections->inputs.items[file_id]->symbols[reloc->symbol_index].size;
  case ACTION_GOT:
    return got_subject(tables, id, reloc, NEED_GOT);
  case ACTION_SIGNED_GOT:
    return got_subject(tables, id, reloc, NEED_SIGNED_GOT);
  case ACTION_SIGNED_TLS_DESC:
    return got_subject(tables, id, reloc, NEED_SIGNED_TLS_DESC);
  case ACTION_GOT_BASE:
    return bases->got_addr;
  case ACTION_PLT_SLOT:
    return plt_slot_addr(tables->env, image, &tables->plt, id);
  case ACTION_SMALL_SLOT:
    return small_slots_subject(tables, file_id, reloc);
  case ACTION_TLS_MODULE:
    return 1; // That of an executable.
  case ACTION_TP_OFFSET:
    return value - bases->thread_pointer_addr;
  case ACTION_BLOCK_OFFSET:
    return value - image->placement->tls.addr;
  case ACTION_DTP_OFFSET:
    return value - bases->tls_block_addr;
  case ACTION_GOT_TP_OFFSET:
    return got_subject(tables, id, reloc, NEED_GOT_TP_OFFSET);
  case ACTION_GOT_DTP_OFFSET:
    return got_subject(tables, id, reloc, NEED_GOT_DTP_OFFSET);
  case ACTION_GOT_TLS_INDEX:
    return got_subject(tables, id, reloc, NEED_GOT_TLS_INDEX);
  case ACTION_GOT_TLS_MODULE:
    return got_word_addr(tables->env, image, tables->got.module_word);
  case ACTION_GOT_TLS_DESC:
    return got_subject(tables, id, reloc, NEED_GOT_TLS_DESC);
  case ACTION_FAR_SLOT:
    return far_slots_addr(tables, file_id, reloc);
  default:
    return value;
  }
}
