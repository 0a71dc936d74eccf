#include "synth/plt.h"

#include "elf/encode.h"
#include "input/shared_library.h"
#include "synth/tables.h"

static bool is_import(const struct image *image, uint32_t symbol_id) {
  return image->symbols->items[symbol_id].flags & SYMBOL_IS_PREEMPTIBLE;
}

// An IFUNC resolver may call through the PLT, so IRELATIVE relocations come after all others. A
// static executable's start-up code finds them in .rela.iplt.
static enum synthetic_id ifunc_reloc_section(const struct image *image, struct plt_shape shape) {
  if (!image->exports->is_relocated)
    return SYNTHETIC_IFUNC_RELOCS;
  return shape.loader_skips_lazy_relocs ? SYNTHETIC_DYNAMIC_RELOCS : SYNTHETIC_PLT_RELOCS;
}

static void add_tag(struct plt_shape *shape, uint32_t tag) {
  size_t count = 0;
  while (count + 1 < COUNT_OF(shape->tags) && shape->tags[count])
    count++;
  shape->tags[count] = tag;
}

static void add_entry(const struct image *image, struct plt *plt, uint32_t symbol_id) {
  id_vec *table = is_import(image, symbol_id) ? &plt->imports : &plt->ifuncs;
  writable(plt->numbers)[symbol_id] = (uint32_t)table->count;
  vec_push(table, symbol_id);
}

// This output's exported IFUNCs come last, so that under -z now their resolvers find the other
// slots filled.
static void add_entries(const struct image *image, struct plt *plt, const id_vec *needy) {
  id_vec own_ifuncs = {0};
  vec_each (id, needy) {
    if (!(image->needs->of[*id] & NEED_PLT))
      continue;
    if (plt_resolver_rank(&image->symbols->items[*id]) == RESOLVER_EXPORTED)
      vec_push(&own_ifuncs, *id);
    else
      add_entry(image, plt, *id);
  }
  vec_each (id, &own_ifuncs)
    add_entry(image, plt, *id);
  vec_free(&own_ifuncs);
}

// The C library or the loader that shows the output not to be for glibc, or NULL.
static const char *find_other_libc(const struct env *env, const struct image *image) {
  vec_each (file_id, &image->exports->needed) {
    const struct input_file *file = image->sections->inputs.items[*file_id];
    if (text_after(file->library->soname, "libc.") &&
        !text_equal(file->library->soname, "libc.so.6"))
      return file->name;
  }
  const char *loader = env->options->dynamic.linker;
  return loader && (strstr(loader, "ld-musl") || strstr(loader, "/bin/linker")) ? loader : NULL;
}

static void check_loader_takes_marks(const struct env *env, const struct image *image) {
  const char *other = find_other_libc(env, image);
  if (other)
    diag_error(env->diag,
               "-z mark-plt is for glibc alone; with %s, calls would go to the wrong addresses, so "
               "drop the option",
               other);
}

struct plt plt_plan(const struct env *env, const struct image *image, const id_vec *needy,
                    bool keeps_slots) {
  const struct target *target = env->target;
  struct plt plt = {.keeps_slots = keeps_slots,
                    .numbers = arena_array(env->arena, uint32_t, image->symbols->count)};
  if (target->plt.shape)
    plt.shape = target->plt.shape(env->options, image->features);
  add_entries(image, &plt, needy);
  if (plt_is_marked(&plt))
    check_loader_takes_marks(env, image);
  if (plt.ifuncs.count && plt.shape.ifuncs_need_bind_now)
    add_tag(&plt.shape, DT_BIND_NOW);

  plt.ifunc_reloc_section = ifunc_reloc_section(image, plt.shape);
  plt.has_ifunc_guards = plt.imports.count && plt.ifunc_reloc_section == SYNTHETIC_DYNAMIC_RELOCS;
  return plt;
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  const struct target *target = tables->env->target;
  const struct plt *plt = &tables->plt;
  size_t count = plt->imports.count, ifunc_count = plt->ifuncs.count;
  size_t guard_count = plt->has_ifunc_guards ? ifunc_count : 0;
  size_t reloc_count =
      count + (plt->ifunc_reloc_section == SYNTHETIC_PLT_RELOCS ? ifunc_count : guard_count);
  size_t word_size = target_got_word_size(target);
  size_t reloc_size = elf_reloc_size(target->format, target->has_addends);
  switch (id) {
  case SYNTHETIC_PLT:
    return count ? plt->shape.header_size + count * plt->shape.entry_size : 0;
  case SYNTHETIC_PLT_STUBS:
    return count * plt->shape.stub_size;
  case SYNTHETIC_IFUNC_PLT:
    return ifunc_count * plt->shape.ifunc_entry_size + guard_count * plt->shape.ifunc_guard_size;
  case SYNTHETIC_IFUNC_SLOTS:
    return ifunc_count * word_size;
  case SYNTHETIC_PLT_RELOCS:
    return reloc_count * reloc_size;
  case SYNTHETIC_IFUNC_RELOCS:
    return plt->ifunc_reloc_section == id ? ifunc_count * reloc_size : 0;
  default:
    // .got.plt. The loader sets up the reserved slots if .rela.plt has anything. PPC32's, which
    // skips .rela.plt, adjusts one slot for each relocation there, so the guards need slots too.
    return plt->keeps_slots || reloc_count
               ? (plt->shape.reserved_slot_count + count + guard_count) * word_size
               : 0;
  }
}

static uint64_t alignment(const struct tables *tables, enum synthetic_id id) {
  bool is_code = id == SYNTHETIC_PLT || id == SYNTHETIC_PLT_STUBS || id == SYNTHETIC_IFUNC_PLT;
  return is_code ? tables->plt.shape.alignment : 0;
}

enum synthetic_id plt_entry_section(const struct image *image, const struct plt *plt,
                                    uint32_t symbol_id) {
  return is_import(image, symbol_id) ? plt_call_section(plt) : SYNTHETIC_IFUNC_PLT;
}

uint64_t plt_entry_addr(const struct image *image, const struct plt *plt, uint32_t symbol_id) {
  uint64_t number = plt->numbers[symbol_id];
  enum synthetic_id id = plt_entry_section(image, plt, symbol_id);
  uint64_t start = image_addr(image, id) + plt->shape.entry_offset;
  if (id == SYNTHETIC_PLT)
    return start + plt->shape.header_size + number * plt->shape.entry_size;
  return start +
         number * (id == SYNTHETIC_PLT_STUBS ? plt->shape.stub_size : plt->shape.ifunc_entry_size);
}

uint64_t plt_slot_addr(const struct env *env, const struct image *image, const struct plt *plt,
                       uint32_t symbol_id) {
  uint64_t number = plt->numbers[symbol_id], word_size = target_got_word_size(env->target);
  if (!is_import(image, symbol_id))
    return image_addr(image, SYNTHETIC_IFUNC_SLOTS) + number * word_size;
  return image_addr(image, SYNTHETIC_PLT_SLOTS) +
         (plt->shape.reserved_slot_count + number) * word_size;
}

static struct placed_bytes place(const struct image *image, enum synthetic_id id,
                                 const struct output_buffer *buffer) {
  return (struct placed_bytes){image_cleared_bytes(image, id, buffer), image_addr(image, id)};
}

static bool has_signing_abi(const struct tables *tables) {
  return tables->env->target->signing && tables->attributes.merged.opaque_property.size;
}

// Any loader that is told of signed slots signs those of imports. An IFUNC's takes a relocation of
// the signing ABI.
static bool signs_ifunc_slots(const struct tables *tables) {
  return tables->plt.shape.signs_slots && has_signing_abi(tables);
}

static struct elf_reloc unguarded_reloc(const struct tables *tables, uint32_t symbol_id) {
  const struct target *target = tables->env->target;
  const struct image *image = &tables->image;
  uint32_t type =
      signs_ifunc_slots(tables) ? target->signing->irelative : target->dynamic.irelative;
  return (struct elf_reloc){plt_slot_addr(tables->env, image, &tables->plt, symbol_id), type, 0,
                            (int64_t)image_symbol_addr(image, &image->symbols->items[symbol_id])};
}

struct elf_reloc plt_ifunc_reloc(const struct tables *tables, uint32_t symbol_id) {
  const struct plt *plt = &tables->plt;
  struct elf_reloc reloc = unguarded_reloc(tables, symbol_id);
  if (plt->has_ifunc_guards)
    reloc.addend = (int64_t)(image_addr(&tables->image, SYNTHETIC_IFUNC_PLT) +
                             plt->ifuncs.count * plt->shape.ifunc_entry_size +
                             (uint64_t)plt->numbers[symbol_id] * plt->shape.ifunc_guard_size);
  return reloc;
}

static void write_relocs(const struct tables *tables, const struct output_buffer *buffer) {
  const struct target *target = tables->env->target;
  const struct image *image = &tables->image;
  const struct plt *plt = &tables->plt;
  uint8_t *out = image_bytes(
      image, image->exports->is_relocated ? SYNTHETIC_PLT_RELOCS : SYNTHETIC_IFUNC_RELOCS, buffer);
  uint8_t *slot = image_bytes(image, SYNTHETIC_IFUNC_SLOTS, buffer);
  for (size_t i = 0; out && i < plt->imports.count; i++) {
    uint32_t id = plt->imports.items[i];
    struct elf_reloc reloc = {plt_slot_addr(tables->env, image, plt, id), target->dynamic.plt_slot,
                              tables->dynsym.indices[id], 0};
    if (plt_is_marked(plt))
      reloc.addend = (int64_t)(plt_entry_addr(image, plt, id) + plt->shape.marks.jump_offset);
    out = elf_encode_relocs(target->format, target->has_addends, out, &reloc, 1);
  }
  vec_each (id, &plt->ifuncs) {
    struct elf_reloc reloc = unguarded_reloc(tables, *id);
    if (out && (plt->ifunc_reloc_section != SYNTHETIC_DYNAMIC_RELOCS || plt->has_ifunc_guards))
      out = elf_encode_relocs(target->format, target->has_addends, out, &reloc, 1);
    uint64_t first_value = signs_ifunc_slots(tables) ? target->signing->code_slot_schema
                           : plt->shape.ifunc_slots_lead_to_plt
                               ? image_addr(image, SYNTHETIC_IFUNC_PLT)
                               : (uint64_t)reloc.addend;
    if (slot)
      slot = elf_write_word(target_got_format(target), slot, first_value);
  }
}

// The sections that the target's `plt.write` fills in or reads, all in one call.
static const enum synthetic_id job_ids[] = {SYNTHETIC_PLT, SYNTHETIC_PLT_STUBS, SYNTHETIC_IFUNC_PLT,
                                            SYNTHETIC_PLT_SLOTS, SYNTHETIC_IFUNC_SLOTS};

// Without PLT entries, .got.plt has only reserved slots, which no call needs.
static bool is_needed(const struct image *image, enum synthetic_id id) {
  return image->chunks->sizes[id] &&
         (id != SYNTHETIC_PLT_SLOTS || image->chunks->sizes[SYNTHETIC_PLT]);
}

void plt_check_kept(const struct tables *tables) {
  const struct image *image = &tables->image;
  for (size_t i = 0; i < COUNT_OF(job_ids); i++)
    if (is_needed(image, job_ids[i]) && !image_has_bytes(image, job_ids[i])) {
      diag_error(tables->env->diag,
                 "the script discards %s or gives it no contents, but calls need it; keep it",
                 image->sections->items[job_ids[i]].name);
      return;
    }
  // The loader rounds the address of a jump down to find the start of its entry.
  const struct plt *plt = &tables->plt;
  if (plt_is_marked(plt) && image_addr(image, plt_call_section(plt)) % plt_call_size(plt))
    diag_error(tables->env->diag,
               "-z mark-plt needs %s at a multiple of %u bytes; drop the script's SUBALIGN",
               image->sections->items[plt_call_section(plt)].name, plt_call_size(plt));
}

static void write_sections(const struct tables *tables, const struct output_buffer *buffer) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const struct plt *plt = &tables->plt;
  write_relocs(tables, buffer);
  struct plt_job job = {
      .format = tables->env->target->format,
      .plt = place(image, SYNTHETIC_PLT, buffer),
      .stubs = place(image, SYNTHETIC_PLT_STUBS, buffer),
      .slots = place(image, SYNTHETIC_PLT_SLOTS, buffer),
      .ifunc_plt = place(image, SYNTHETIC_IFUNC_PLT, buffer),
      .ifunc_slots_addr = image_addr(image, SYNTHETIC_IFUNC_SLOTS),
      .guarded_resolvers =
          plt->has_ifunc_guards ? image_bytes(image, SYNTHETIC_IFUNC_SLOTS, buffer) : NULL,
      .entry_count = plt->imports.count,
      .ifunc_count = plt->ifuncs.count,
      .got_addr = image_bases(env, image).got_addr,
      .dynamic_addr = image_addr(image, SYNTHETIC_DYNAMIC),
      .flags = tables->attributes.merged.flags,
      .features = image->features,
      .is_pic = options_is_pic(env->options),
      .has_signing_abi = has_signing_abi(tables),
      .options = env->options,
  };
  // A buffer has all the sections or none, unless a script has made some unloaded, and so useless.
  // The last, .igot.plt, is read only for the guards.
  for (size_t i = 0; i < COUNT_OF(job_ids) - !plt->has_ifunc_guards; i++)
    if (is_needed(image, job_ids[i]) && !image_bytes(image, job_ids[i], buffer))
      return;
  if (job.slots.bytes || job.ifunc_count)
    env->target->plt.write(&job);
}

const struct synthetic_owner plt_owner = {
    .measure = measure, .alignment = alignment, .write_all = write_sections};
