#include "synth/got.h"

#include <stdlib.h>

#include "synth/gnu_got.h"
#include "synth/tables.h"

enum {
  ONE_WORD_NEEDS = NEED_GOT | NEED_GOT_TP_OFFSET | NEED_GOT_DTP_OFFSET | NEED_SIGNED_GOT,
  TWO_WORD_NEEDS = NEED_GOT_TLS_INDEX | NEED_GOT_TLS_DESC | NEED_SIGNED_TLS_DESC,
};

struct planner {
  const struct env *env;
  struct got *got;
  uint32_t symbol_id;
  int64_t addend;
  size_t code_word_count;
  bool is_preemptible, is_shared, has_reserved_words;
};

static void add_own(const struct planner *planner, enum got_value value, uint32_t reloc_type) {
  vec_push(&planner->got->words, (struct got_word){planner->addend, planner->symbol_id, reloc_type,
                                                   value, false, GOT_UNSIGNED});
}

// A preemptible symbol gets a `symbolic_type` relocation. Any other gets `value`, relocated by
// `own_type` unless that is zero.
static void add(const struct planner *planner, uint32_t symbolic_type, enum got_value value,
                uint32_t own_type) {
  if (planner->is_preemptible)
    vec_push(&planner->got->words,
             (struct got_word){planner->addend, planner->symbol_id, symbolic_type, GOT_ADDEND, true,
                               GOT_UNSIGNED});
  else
    add_own(planner, value, own_type);
}

static void add_module(const struct planner *planner, bool names_symbol) {
  uint32_t type = planner->env->target->dynamic.tls_module;
  if (planner->is_preemptible || planner->is_shared)
    vec_push(&planner->got->words,
             (struct got_word){0, planner->symbol_id, type, GOT_ZERO, names_symbol, GOT_UNSIGNED});
  else
    add_own(planner, GOT_MAIN_MODULE, 0);
}

static void sign_last_word(const struct planner *planner, enum got_signing signing) {
  planner->got->words.items[planner->got->words.count - 1].signing = signing;
}

static void add_signed_words(const struct planner *planner, const struct symbol *symbol,
                             unsigned needs, bool moves) {
  const struct signing_abi *abi = planner->env->target->signing;
  if ((needs & NEED_SIGNED_GOT) && !planner->is_preemptible && !symbol_is_defined(symbol)) {
    add_own(planner, GOT_ZERO, 0); // A null pointer is not signed.
  } else if (needs & NEED_SIGNED_GOT) {
    // Without a symbol, `word` signs its addend alone.
    add(planner, abi->got_slot, GOT_ADDR,
        moves || !options_is_pic(planner->env->options) ? abi->relative : abi->word);
    bool is_code = symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
    sign_last_word(planner, is_code ? GOT_SIGNED_CODE : GOT_SIGNED_DATA);
  }
  if (needs & NEED_SIGNED_TLS_DESC) {
    add(planner, abi->tls_descriptor, GOT_BLOCK_OFFSET, abi->tls_descriptor);
    sign_last_word(planner, GOT_SIGNED_CODE);
    add_own(planner, GOT_ZERO, 0);
    sign_last_word(planner, GOT_SIGNED_DATA);
  }
}

static void add_words(const struct planner *planner, const struct symbol *symbol, unsigned needs) {
  const struct dynamic_reloc_types *types = &planner->env->target->dynamic;
  bool moves = options_is_pic(planner->env->options) &&
               (symbol->kind == SYMBOL_IN_SECTION || symbol->kind == SYMBOL_ASSIGNED);
  if (needs & NEED_GOT)
    add(planner, types->got_slot, GOT_ADDR, moves ? types->relative : 0);
  if (needs & NEED_GOT_TLS_INDEX) {
    // glibc gives a protected symbol its own module, but learns of a GNU-unique instance, which
    // other libraries are then to share, only by looking it up.
    bool is_announced = symbol->binding == STB_GNU_UNIQUE && symbol->visibility == STV_PROTECTED &&
                        (symbol->flags & SYMBOL_IS_EXPORTED);
    add_module(planner, planner->is_preemptible || is_announced);
    add(planner, types->tls_dtp_offset, GOT_DTP_OFFSET, 0);
  }
  // An undefined weak variable gets no relocation: the library may have no TLS block, and glibc
  // would divide by the block's alignment.
  bool block_moves = planner->is_shared && symbol_is_defined(symbol);
  if (needs & NEED_GOT_TP_OFFSET)
    add(planner, types->tls_tp_offset, block_moves ? GOT_BLOCK_OFFSET : GOT_TP_OFFSET,
        block_moves ? types->tls_tp_offset : 0);
  if (needs & NEED_GOT_DTP_OFFSET)
    add(planner, types->tls_dtp_offset, GOT_DTP_OFFSET, 0);
  if (needs & NEED_GOT_TLS_DESC) {
    // A REL relocation has no addend field, so the descriptor's second word holds the addend.
    add(planner, types->tls_descriptor, GOT_BLOCK_OFFSET, types->tls_descriptor);
    bool holds_addend = !planner->env->target->has_addends && !planner->is_preemptible;
    add_own(planner, holds_addend ? GOT_BLOCK_OFFSET : GOT_ZERO, 0);
  }
  if (needs & (NEED_SIGNED_GOT | NEED_SIGNED_TLS_DESC))
    add_signed_words(planner, symbol, needs, moves);
}

static struct str code_of(const struct env *env, const struct image *image) {
  if (env->target->got.gnu_code && env->options->policy.makes_gnu_image)
    return env->target->got.gnu_code(env->options, image->scan->object_findings,
                                     image->sections->inputs.count);
  return env->target->got.code ? env->target->got.code(env->options) : STR("");
}

static size_t count_words(unsigned needs) {
  return needs ? count_ones(needs & ONE_WORD_NEEDS) + 2U * count_ones(needs & TWO_WORD_NEEDS) : 0;
}

static void add_reserved_words(struct planner *planner) {
  planner->has_reserved_words = true;
  for (size_t i = 0; i < planner->code_word_count; i++)
    add_own(planner, GOT_ZERO, 0);
  planner->got->base_word = (uint32_t)planner->got->words.count;
  const struct got_abi *abi = &planner->env->target->got;
  enum got_value first = abi->base_symbol ? GOT_BASE_ADDR : GOT_DYNAMIC_ADDR;
  for (uint32_t i = 0; i < abi->reserved_count; i++)
    add_own(planner, i == 0 ? first : GOT_ZERO, 0);
}

// Returns the number that the first of `count` neighbouring words will have.
static uint32_t make_room(struct planner *planner, size_t count) {
  const struct target *target = planner->env->target;
  if (!planner->has_reserved_words && planner->got->words.count + count + planner->code_word_count >
                                          target->got.reach_below / target_got_word_size(target))
    add_reserved_words(planner);
  return (uint32_t)planner->got->words.count;
}

// Returns the number of the first word.
static uint32_t add_slots(struct planner *planner, const struct image *image, uint32_t symbol_id,
                          unsigned needs) {
  const struct env *env = planner->env;
  const struct symbol *symbol = &image->symbols->items[symbol_id];
  if ((needs & NEED_GOT_TLS_DESC) && !image->exports->is_relocated)
    diag_error(env->diag,
               "a TLS descriptor for '%s' cannot be rewritten, and a static executable has no "
               "loader to fill it; compile with another -mtls-dialect",
               symbol_describe(env, image->symbols, symbol_id));
  planner->symbol_id = symbol_id;
  planner->is_preemptible = symbol->flags & SYMBOL_IS_PREEMPTIBLE;
  uint32_t first_word = make_room(planner, count_words(needs));
  add_words(planner, symbol, needs);
  return first_word;
}

// The two words with which local-dynamic code asks for the start of this module's TLS block.
static void add_module_pair(struct planner *planner) {
  planner->symbol_id = 0;
  planner->is_preemptible = false;
  planner->got->module_word = make_room(planner, 2);
  add_module(planner, false);
  add_own(planner, GOT_ZERO, 0);
}

struct got got_plan(const struct env *env, const struct image *image, const id_vec *needy,
                    bool is_kept) {
  struct got got = {.first_words = arena_array(env->arena, uint32_t, image->symbols->count)};
  struct planner planner = {.env = env,
                            .got = &got,
                            .code_word_count =
                                code_of(env, image).size / target_got_word_size(env->target),
                            .is_shared = options_is_shared(env->options)};
  planner.has_reserved_words = gnu_got_counts_from_output(env, image);
  size_t module_place = gnu_got_applies(env, image) ? gnu_got_count_locals(image, needy) : 0;
  for (size_t i = 0; i <= needy->count; i++) {
    if (i == module_place && image->scan->needs_tls_module)
      add_module_pair(&planner);
    if (i < needy->count)
      writable(got.first_words)[needy->items[i]] =
          add_slots(&planner, image, needy->items[i], image->needs->of[needy->items[i]]);
  }
  got.offset_slot_words = arena_array(env->arena, uint32_t, image->needs->offset_slots.count);
  for (size_t i = 0; i < image->needs->offset_slots.count; i++) {
    const struct offset_slot *slot = &image->needs->offset_slots.items[i];
    planner.addend = slot->addend;
    writable(got.offset_slot_words)[i] = add_slots(&planner, image, slot->symbol_id, slot->need);
  }
  if (!planner.has_reserved_words && (is_kept || got.words.count))
    add_reserved_words(&planner);
  return got;
}

bool got_has_reloc(const struct got *got, uint32_t reloc_type) {
  vec_each (word, &got->words)
    if (word->reloc_type && word->reloc_type == reloc_type)
      return true;
  return false;
}

uint64_t got_subject(const struct tables *tables, uint32_t symbol_id, const struct elf_reloc *reloc,
                     enum symbol_need need) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const struct got *got = &tables->got;
  const struct needs *needs = image->needs;
  if (LIKELY(!target_puts_addend_in_slot(env->target, reloc))) {
    unsigned earlier = needs->of[symbol_id] & (need - 1U);
    return got_word_addr(env, image, got->first_words[symbol_id] + count_words(earlier));
  }
  struct offset_slot wanted = {symbol_order_key(&image->symbols->items[symbol_id]), reloc->addend,
                               symbol_id, need};
  const struct offset_slot *slot =
      vec_search(&needs->offset_slots, &wanted, needs_compare_offset_slots);
  return got_word_addr(env, image, got->offset_slot_words[slot - needs->offset_slots.items]) -
         (uint64_t)reloc->addend;
}

// With the STT_SECTION symbol of an SHF_MERGE section, the addend picks the string or constant.
static uint64_t symbol_plus_addend(const struct tables *tables, const struct got_word *word) {
  const struct image *image = &tables->image;
  const struct symbol *symbol = &image->symbols->items[word->symbol_id];
  if (UNLIKELY(symbol->type == STT_SECTION))
    return placement_addr(image->placement, image->chunks, symbol->section_id,
                          symbol->value + (uint64_t)word->addend);
  return plt_symbol_value(image, &tables->plt, word->symbol_id) + (uint64_t)word->addend;
}

uint64_t got_word_value(const struct tables *tables, const struct apply_bases *bases,
                        const struct got_word *word) {
  const struct image *image = &tables->image;
  switch ((enum got_value)word->value) {
  case GOT_DYNAMIC_ADDR:
    return image_addr(image, SYNTHETIC_DYNAMIC);
  case GOT_BASE_ADDR:
    return bases->got_addr;
  case GOT_MAIN_MODULE:
    return 1;
  case GOT_ADDEND:
    return (uint64_t)word->addend;
  case GOT_ADDR:
    return symbol_plus_addend(tables, word);
  case GOT_FAR_ADDR:
    return far_slots_value(tables, (size_t)(word - tables->got.words.items) -
                                       got_first_far_word(&tables->got));
  case GOT_TP_OFFSET:
    // GNU ld takes a missing variable to lie at address zero.
    if (gnu_got_applies(tables->env, image) &&
        !symbol_is_defined(&image->symbols->items[word->symbol_id]))
      return -bases->thread_pointer_addr;
    return symbol_plus_addend(tables, word) - bases->thread_pointer_addr;
  case GOT_DTP_OFFSET:
    return symbol_plus_addend(tables, word) - bases->tls_block_addr;
  case GOT_BLOCK_OFFSET:
    return symbol_plus_addend(tables, word) - image->placement->tls.addr;
  default:
    return 0;
  }
}

uint64_t got_stored_value(const struct tables *tables, const struct apply_bases *bases,
                          const struct got_word *word) {
  const struct signing_abi *abi = tables->env->target->signing;
  if (UNLIKELY(word->signing))
    return word->signing == GOT_SIGNED_CODE ? abi->code_slot_schema : abi->data_slot_schema;
  bool is_stored =
      !word->reloc_type || !tables->env->target->has_addends ||
      ((word->value == GOT_ADDR || word->value == GOT_FAR_ADDR) && bases->writes_dynamic_values);
  return is_stored ? got_word_value(tables, bases, word) : 0;
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id UNUSED) {
  return tables->got.words.count * target_got_word_size(tables->env->target);
}

static uint64_t alignment(const struct tables *tables, enum synthetic_id id UNUSED) {
  return tables->got.words.count ? tables->env->target->got.alignment : 0;
}

static void write_section(const struct tables *tables, enum synthetic_id id UNUSED, uint8_t *out) {
  const struct env *env = tables->env;
  struct apply_bases bases = image_bases(env, &tables->image);
  uint8_t *next = out;
  vec_each (word, &tables->got.words)
    next = elf_write_word(target_got_format(env->target), next,
                          got_stored_value(tables, &bases, word));
  struct str code = code_of(env, &tables->image);
  if (code.size)
    memcpy(out + tables->image.got_base_offset - code.size, code.data, code.size);
  if (tables->relocs.fills_places)
    dynamic_relocs_fill_places(tables, SYNTHETIC_GOT, out);
}

const struct synthetic_owner got_owner = {
    .measure = measure, .alignment = alignment, .write = write_section};

void got_check_kept(const struct tables *tables) {
  const struct got_abi *abi = &tables->env->target->got;
  bool serves_plt = abi->tag && tables->plt.imports.count;
  size_t reserved_count =
      gnu_got_counts_from_output(tables->env, &tables->image) ? 0 : abi->reserved_count;
  if ((tables->got.words.count > reserved_count || serves_plt) &&
      !image_has_bytes(&tables->image, SYNTHETIC_GOT))
    diag_error(tables->env->diag,
               "the script discards .got or gives it no contents, but code needs it; keep it");
}
