#include "symbols/entry_functions.h"

#include <inttypes.h>

#include "input/gateway_library.h"
#include "model/gnu_table.h"
#include "options/options.h"
#include "target/target.h"

// No veneer could reach its body across a longer vector, so only a damaged library asks for one.
enum { VECTOR_SIZE_LIMIT = 1 << 24 };

struct finder {
  const struct env *env;
  const struct gateway_abi *abi;
  const struct symbol_table *symbols;
  struct str prefix;
  struct gateways *gateways;
};

// ---- Pairs of names ----

static bool is_body(const void *context, uint32_t symbol_id) {
  const struct finder *finder = context;
  const struct symbol *symbol = &finder->symbols->items[symbol_id];
  if (symbol->kind != SYMBOL_IN_SECTION || !symbol->file_id)
    return false;
  struct str name = symbol_name(finder->symbols, symbol_id);
  return name.size > finder->prefix.size && str_begins_with(name, finder->prefix);
}

static struct str function_name(const struct finder *finder, uint32_t body_id) {
  struct str name = symbol_name(finder->symbols, body_id);
  return (struct str){name.data + finder->prefix.size, name.size - finder->prefix.size};
}

static bool begins_with_gateway(const struct finder *finder, const struct symbol *function) {
  const struct section *section = &finder->symbols->sections->items[function->section_id];
  uint64_t offset = function->value & ~(uint64_t)finder->env->target->entry_mode_bit;
  return section_is_loaded(section) && section->data && offset < section->size &&
         finder->abi->admits(section->data + offset, section->size - offset);
}

// CMSE takes it on trust that a function which starts before its body has a gateway there. One in
// another section may instead be an ordinary function that has overridden a weak entry function.
static const char *flaw_of(const struct finder *finder, const struct symbol *function,
                           const struct symbol *body) {
  if (function->kind != SYMBOL_IN_SECTION)
    return "no object defines it as a global symbol in a section; define both names together";
  if (function->type != STT_FUNC || body->type != STT_FUNC)
    return "its two names are not both functions; declare each with .type";
  if (function->section_id == body->section_id || begins_with_gateway(finder, function))
    return NULL;
  return text_format(
      finder->env->arena,
      "it is defined in %s without a gateway; declare that definition as an entry "
      "function too",
      section_describe(finder->env, finder->symbols->sections, function->section_id));
}

static void add_function(const struct finder *finder, uint32_t symbol_id, uint32_t body_id) {
  const struct env *env = finder->env;
  const struct symbol_table *symbols = finder->symbols;
  const struct symbol *function = &symbols->items[symbol_id], *body = &symbols->items[body_id];
  const char *flaw = flaw_of(finder, function, body);
  if (flaw) {
    diag_error(env->diag, "%s: %s makes %s an entry function, but %s",
               section_describe(env, symbols->sections, body->section_id),
               symbol_describe(env, symbols, body_id),
               symbol_describe_name(env, function_name(finder, body_id)), flaw);
    return;
  }
  bool has_veneer = function->section_id == body->section_id && function->value == body->value;
  vec_push(&finder->gateways->all, (struct gateway){symbol_id, body_id, .has_veneer = has_veneer});
}

static void sort_as_gnu(const struct finder *finder, id_vec *body_ids) {
  gnu_hash_vec hashes = {0};
  vec_each (id, body_ids)
    vec_push(&hashes, gnu_table_hash(function_name(finder, *id)));
  id_vec sorted = gnu_table_order(&hashes);
  vec_each (item, &sorted)
    *item = body_ids->items[*item];
  vec_free(&hashes);
  vec_free(body_ids);
  *body_ids = sorted;
}

// ---- The addresses that an earlier link has promised ----

struct promises {
  const char *path;
  listed_gateway_vec listed;
  keyed_id_vec veneers; // Indices into `listed`, by address.
};

static bool has_form_of_veneer(const struct finder *finder, const struct listed_gateway *old) {
  uint64_t addr = old->value - finder->env->target->entry_mode_bit;
  return old->size == finder->abi->veneer_size && addr % finder->abi->veneer_size == 0;
}

// `gateway` is NULL for a function that is gone. Its veneer leaves a hole, so that an old caller
// faults instead of reaching another function.
static void take_promise(const struct finder *finder, struct promises *promises, uint32_t index,
                         struct gateway *gateway) {
  const struct env *env = finder->env;
  const struct listed_gateway *old = &promises->listed.items[index];
  const char *name = symbol_describe_name(env, str_from(old->name));
  if (!gateway) {
    diag_warning(env->diag,
                 "%s: %s is no longer an entry function, so a non-secure image that calls it will "
                 "fault",
                 promises->path, name);
  } else {
    gateway->is_promised = true;
    gateway->promised_addr = old->value;
    if (!gateway->has_veneer)
      return;
  }
  if (has_form_of_veneer(finder, old))
    vec_push(&promises->veneers,
             (struct keyed_id){old->value - env->target->entry_mode_bit, index});
  else if (gateway)
    diag_error(env->diag,
               "%s: the gateway of %s has %" PRIu64 " bytes at 0x%" PRIx64 ", so it is no veneer, "
               "which has %u at a multiple of that; give the function its own gateway again, or "
               "remove the symbol from this file",
               promises->path, name, old->size, old->value - env->target->entry_mode_bit,
               finder->abi->veneer_size);
}

static void match_promises(const struct finder *finder, struct promises *promises) {
  struct gateways *gateways = finder->gateways;
  struct str_map indices = {0}, seen = {0};
  for (uint32_t i = 0; i < gateways->all.count; i++)
    str_map_add(&indices, function_name(finder, gateways->all.items[i].body_id), i);
  for (uint32_t i = 0; i < promises->listed.count; i++) {
    struct str name = str_from(promises->listed.items[i].name);
    const uint32_t *index = str_map_find(&indices, name);
    if (str_map_add(&seen, name, i) == i)
      take_promise(finder, promises, i, index ? &gateways->all.items[*index] : NULL);
    else
      diag_error(finder->env->diag, "%s: lists %s twice; remove one of them", promises->path,
                 symbol_describe_name(finder->env, name));
  }
  str_map_free(&indices);
  str_map_free(&seen);
}

// The library does not say where the vector began, and its first veneers may be gone by now.
static void span_promised_veneers(const struct finder *finder, struct promises *promises) {
  keyed_id_vec *veneers = &promises->veneers;
  sort_by_key(veneers->items, veneers->count);
  uint64_t start = align_down(veneers->items[0].key, finder->abi->alignment);
  for (size_t i = 1; i < veneers->count; i++) {
    const struct keyed_id *a = &veneers->items[i - 1], *b = &veneers->items[i];
    if (a->key != b->key && b->key - start < VECTOR_SIZE_LIMIT)
      continue;
    diag_error(finder->env->diag, "%s: %s and %s %s; remove one of them", promises->path,
               promises->listed.items[a->id].name, promises->listed.items[b->id].name,
               a->key == b->key ? "have the same address" : "are too far apart for one vector");
    return;
  }
  finder->gateways->is_vector_promised = true;
  finder->gateways->vector_addr = start;
  finder->gateways->vector_size =
      (uint32_t)(vec_last(veneers)->key - start) + finder->abi->veneer_size;
}

static void read_promises(const struct finder *finder, const char *path) {
  const struct env *env = finder->env;
  struct promises promises = {path, gateway_library_read(env, path), {0}};
  if (diag_failed(env->diag))
    return;
  match_promises(finder, &promises);
  if (promises.veneers.count)
    span_promised_veneers(finder, &promises);
  vec_each (gateway, &finder->gateways->all)
    if (!gateway->is_promised && !env->run->implib_path)
      diag_warning(env->diag,
                   "%s: lacks the new entry function %s; write a library that has it with "
                   "--out-implib",
                   path, symbol_describe(env, finder->symbols, gateway->symbol_id));
  vec_free(&promises.listed);
  vec_free(&promises.veneers);
}

// New veneers follow all the old ones.
static void place_veneers(const struct finder *finder, struct symbol_table *symbols) {
  struct gateways *gateways = finder->gateways;
  uint32_t mode_bit = finder->env->target->entry_mode_bit;
  gateways->veneer_size = finder->abi->veneer_size;
  vec_each (gateway, &gateways->all) {
    if (!gateway->has_veneer)
      continue;
    if (gateway->is_promised) {
      gateway->veneer_offset =
          (uint32_t)(gateway->promised_addr - mode_bit - gateways->vector_addr);
    } else {
      gateway->veneer_offset = gateways->vector_size;
      gateways->vector_size += finder->abi->veneer_size;
    }
    number_map_add(&gateways->veneer_values, gateway->symbol_id,
                   gateway->veneer_offset + mode_bit + 1);
    writable(symbols->items)[gateway->symbol_id].flags |= SYMBOL_HAS_VENEER;
  }
  gateways->vector_size = (uint32_t)align_up(gateways->vector_size, finder->abi->alignment);
}

struct gateways entry_functions_find(const struct env *env, struct symbol_table *symbols) {
  const struct options *options = env->options;
  const struct gateway_abi *abi = env->target->gateways;
  struct gateways gateways = {0};
  if (!abi)
    return gateways;
  struct finder finder = {env, abi, symbols, str_from(abi->body_prefix), &gateways};
  id_vec body_ids = symbol_select(env, symbols, is_body, &finder);
  if (body_ids.count && !options->policy.orders_lld_gateways)
    sort_as_gnu(&finder, &body_ids);
  vec_each (body_id, &body_ids) {
    uint32_t symbol_id = symbol_find(symbols, function_name(&finder, *body_id));
    writable(symbols->items)[*body_id].flags |= SYMBOL_IS_ROOT;
    if (symbol_id)
      writable(symbols->items)[symbol_id].flags |= SYMBOL_IS_ROOT;
    if (options->policy.makes_tables)
      add_function(&finder, symbol_id, *body_id);
  }
  vec_free(&body_ids);
  if (options->input.gateway_library && options->policy.makes_tables && !diag_failed(env->diag))
    read_promises(&finder, options->input.gateway_library);
  place_veneers(&finder, symbols);
  return gateways;
}
