#include "synth/image.h"

#include "model/shrunk.h"
#include "options/options.h"
#include "synth/gnu_got.h"

bool image_is_reversed(const struct env *env, const struct image *image, uint32_t section_id) {
  const struct section *section = &image->sections->items[section_id];
  uint32_t type = placement_output(image->placement, section_id)->type;
  return (type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY) &&
         (text_after(section->name, ".ctors") || text_after(section->name, ".dtors")) &&
         section->size % elf_word_size(env->target->format) == 0;
}

static void cover(struct address_span *span, uint64_t addr) {
  span->low = (int64_t)addr < span->low ? (int64_t)addr : span->low;
  span->high = (int64_t)addr > span->high ? (int64_t)addr : span->high;
}

struct address_span image_span(const struct image *image) {
  struct address_span span = {INT64_MAX, INT64_MIN};
  vec_each (id, &image->placement->file_order) {
    const struct output_section *output = &image->placement->outputs[*id];
    if (output->flags & SHF_ALLOC) {
      cover(&span, output->addr);
      cover(&span, output->addr + output->size);
    }
  }
  return span;
}

bool image_may_outgrow_reach(const struct env *env, const struct image *image) {
  if (!env->target->reach)
    return false;
  struct address_span span = image_span(image);
  cover(&span, 0);
  for (uint32_t i = 0; i < image->symbols->assigned_count; i++)
    cover(&span, image->placement->assigned[i].value);
  return image->scan->has_high_absolutes ||
         (uint64_t)span.high - (uint64_t)span.low > reach_with_margin(env->target->reach);
}

// The thread pointer is aligned like the TLS block, which lies just below it (TLS variant II) or
// after the thread control block (variant I).
static uint64_t thread_pointer_addr(const struct tls_abi *abi, const struct elf_segment *tls) {
  uint64_t alignment = max_u64(tls->alignment, 1);
  if (abi->is_below_thread_pointer)
    return align_up(tls->addr + tls->memory_size, alignment);
  return align_down(tls->addr - abi->control_block_size, alignment) + abi->thread_pointer_bias;
}

static uint64_t got_base_addr(const struct env *env, const struct image *image) {
  const struct target *target = env->target;
  if (gnu_got_counts_from_output(env, image))
    return placement_output(image->placement,
                            image_has(image, SYNTHETIC_GOT) ? SYNTHETIC_GOT : SYNTHETIC_PLT_SLOTS)
        ->addr;
  const struct symbol *own =
      target->got.base_symbol ? image_symbol_named(image, target->got.base_symbol) : NULL;
  return own && symbol_is_defined(own)
             ? image_symbol_addr(image, own)
             : image_addr(image, target->got.symbol_section) + image->got_base_offset;
}

// `name` may be NULL.
static uint64_t base_addr(const struct image *image, const char *name) {
  return name ? image_symbol_addr(image, image_symbol_named(image, name)) : 0;
}

bool image_relaxes_small_data(const struct env *env, const struct image *image) {
  return env->target->small_data.is_optional && options_relaxes_small_data(env->options) &&
         !image->takes_small_data_register &&
         image_holds(image, image_symbol_named(image, env->target->small_data.symbol));
}

struct apply_bases image_bases(const struct env *env, const struct image *image) {
  const struct target *target = env->target;
  const struct options *options = env->options;
  return (struct apply_bases){
      .got_addr = got_base_addr(env, image),
      .small_data_addr = base_addr(image, target->small_data.symbol),
      .small_constants_addr = base_addr(image, target->small_data.constants_symbol),
      .target_base_addr = base_addr(image, target->relocs.base_symbol),
      .thread_pointer_addr = thread_pointer_addr(&target->tls, &image->placement->tls),
      .tls_block_addr = image->placement->tls.addr + target->tls.block_bias,
      .segments = image->placement->segments.items,
      .segment_count = image->placement->segments.count,
      .features = image->features,
      .link_findings = image->scan->link_findings,
      .format = target->format,
      .is_pic = options_is_pic(options),
      .relaxes = options->relocs.relax,
      .relaxes_small_data = image_relaxes_small_data(env, image),
      .makes_gnu_image = options->policy.makes_gnu_image,
      .writes_dynamic_values =
          options->relocs.apply_dynamic || options->relocs.pack_relr || !target->has_addends,
  };
}

uint64_t image_symbol_size(const struct image *image, const struct symbol *symbol,
                           const struct elf_symbol *input) {
  if (UNLIKELY(input_symbol_is_common(input)) && !image->symbols->has_joined_commons)
    return image->sections->items[symbol->section_id].size;
  const struct shrunk_section *shrunk = shrunk_section_of(image->chunks, symbol->section_id);
  return shrunk ? shrunk_offset(shrunk, symbol->value + input->size) -
                      shrunk_offset(shrunk, symbol->value)
                : input->size;
}

// A script may have assigned the name since the veneer was planned.
static bool names_veneer(const struct symbol *symbol) {
  return (symbol->flags & SYMBOL_HAS_VENEER) && symbol->kind == SYMBOL_IN_SECTION;
}

struct symbol image_shown_symbol(const struct image *image, const struct symbol *symbol) {
  struct symbol shown = *symbol;
  if (LIKELY(!names_veneer(symbol)))
    return shown;
  const struct gateways *gateways = &image->gateways;
  uint32_t id = symbol_id_in_file(image->symbols, symbol->file_id, symbol->index);
  shown.section_id = SYNTHETIC_GATEWAYS;
  shown.value = number_map_find(&gateways->veneer_values, id) - 1;
  shown.flags &= (uint16_t)~SYMBOL_HAS_VENEER;
  return shown;
}

struct symbol_entry image_symbol_entry(const struct image *image, const struct symbol *symbol,
                                       const struct elf_symbol *input) {
  if (UNLIKELY(names_veneer(symbol))) {
    struct symbol veneer = image_shown_symbol(image, symbol);
    struct symbol_entry entry = image_symbol_entry(image, &veneer, input);
    entry.record.size = image->gateways.veneer_size;
    return entry;
  }
  const struct placement *placement = image->placement;
  // The bits of `other` above the visibility belong to the processor.
  struct symbol_entry entry = {
      .record = {.info = ELF64_ST_INFO(symbol->binding, symbol->type),
                 .other = (uint8_t)(symbol->visibility | symbol->processor_marks |
                                    symbol->definition_marks | (input ? input->other & ~3U : 0))}};
  if (!symbol_is_defined(symbol)) {
    if (symbol->type == STT_GNU_IFUNC)
      entry.record.info = ELF64_ST_INFO(symbol->binding, STT_FUNC);
    return entry;
  }
  if (UNLIKELY(symbol->kind == SYMBOL_COMMON)) {
    const struct section *storage = &image->sections->items[symbol->common_id];
    entry.record.value = UINT64_C(1) << storage->align_log2;
    entry.record.size = storage->size;
    entry.record.section_index = input->section_index;
    return entry;
  }
  entry.record.value = image_symbol_addr(image, symbol);
  if (input)
    entry.record.size = image_symbol_size(image, symbol, input);
  if (symbol->type == STT_TLS)
    entry.record.value -= placement->tls.addr;

  uint32_t output_id = placement_symbol_output_id(placement, symbol);
  entry.section_index = placement->outputs[output_id].index;
  // An empty section may have been left out, but its symbols still move with the image.
  if (!entry.section_index && output_id && placement->file_order.count)
    entry.section_index = 1;
  entry.record.section_index = !entry.section_index                  ? SHN_ABS
                               : entry.section_index < SHN_LORESERVE ? (uint16_t)entry.section_index
                                                                     : SHN_XINDEX;
  return entry;
}
