// Pairs libraries and objects. Their names are not enough: the base may have been built in another
// directory, an archive may have two members of one name, and compilers give objects temporary
// names or hashes. So where names do not decide, the symbols do.
#include "base/hash.h"
#include "base/sort.h"
#include "report/size/pairs.h"

struct matching {
  const struct size_sheet *const *sheets;
  struct size_owner_pairs pairs;
  bool ignores_directories;
  uint64_t *symbol_sizes[SIZE_SIDE_COUNT]; // By object: the bytes that its symbols own.
};

static uint64_t path_key(const struct matching *matching, const char *path) {
  return size_name_key(matching->ignores_directories ? text_base_name(path) : path,
                       SIZE_IGNORE_BAD_UTF8);
}

static uint64_t library_key(const void *context, enum size_side side, uint32_t index) {
  const struct matching *matching = context;
  return path_key(matching, matching->sheets[side]->libraries.items[index].name);
}

static uint64_t object_key(const void *context, enum size_side side, uint32_t index) {
  const struct matching *matching = context;
  const struct size_object *object = &matching->sheets[side]->objects.items[index];
  // Without symbols in common, a/util.o and b/util.o are two objects.
  if (object->library == SIZE_NO_LIBRARY)
    return matching->ignores_directories && matching->symbol_sizes[side][index]
               ? 0
               : path_key(matching, object->name);
  uint32_t partner = matching->pairs.libraries.partners[side][object->library];
  return partner == SIZE_SINGLE ? 0
                                : hash_add_number(path_key(matching, object->name),
                                                  side == SIZE_NEW ? object->library : partner);
}

static void pair_by_names(const struct env *env, struct matching *matching,
                          struct size_pairs *pairs, size_key_maker *make_key, enum size_ties ties) {
  for (int pass = 0; pass < 2; pass++) {
    matching->ignores_directories = pass;
    size_pairs_add(env, pairs, make_key, matching, ties);
  }
}

static uint64_t *sum_symbol_sizes(const struct env *env, const struct size_sheet *sheet) {
  uint64_t *sizes = arena_array(env->arena, uint64_t, sheet->objects.count);
  vec_each (region, &sheet->regions)
    vec_each (share, &region->shares)
      vec_each (item, &share->items)
        sizes[share->object] += item->kind == SIZE_OF_SYMBOL ? item->size : 0;
  return sizes;
}

// The symbols of the objects that are still single.
struct clue {
  const struct size_item *item;
  uint32_t object;
};

typedef VEC(struct clue) clue_vec;

struct clues {
  clue_vec sides[SIZE_SIDE_COUNT];
};

static clue_vec list_clues(const struct matching *matching, enum size_side side) {
  clue_vec clues = {0};
  vec_each (region, &matching->sheets[side]->regions)
    vec_each (share, &region->shares)
      if (matching->pairs.objects.partners[side][share->object] == SIZE_SINGLE)
        vec_each (item, &share->items)
          if (item->kind == SIZE_OF_SYMBOL)
            vec_push(&clues, (struct clue){item, share->object});
  return clues;
}

static uint64_t clue_key(const void *context, enum size_side side, uint32_t index) {
  return size_name_key(((const struct clues *)context)->sides[side].items[index].item->name,
                       SIZE_IGNORE_BAD_UTF8);
}

// Inline functions pass from a member that goes to one that comes. So members of different names
// are one only if that is true of half the larger; for other objects, half the smaller will do.
static void pair_if_alike(struct matching *matching, uint32_t index, uint32_t base_index,
                          uint64_t shared_size) {
  struct size_pairs *objects = &matching->pairs.objects, *libraries = &matching->pairs.libraries;
  const struct size_object *object = &matching->sheets[SIZE_NEW]->objects.items[index],
                           *old = &matching->sheets[SIZE_BASE]->objects.items[base_index];
  uint64_t size = matching->symbol_sizes[SIZE_NEW][index],
           old_size = matching->symbol_sizes[SIZE_BASE][base_index];
  bool is_member = object->library != SIZE_NO_LIBRARY;
  uint64_t whole = is_member && !text_equal(object->name, old->name) ? max_u64(size, old_size)
                                                                     : min_u64(size, old_size);
  if (objects->partners[SIZE_NEW][index] != SIZE_SINGLE ||
      objects->partners[SIZE_BASE][base_index] != SIZE_SINGLE || shared_size < whole / 2 ||
      is_member != (old->library != SIZE_NO_LIBRARY))
    return;
  if (is_member && libraries->partners[SIZE_NEW][object->library] == SIZE_SINGLE &&
      libraries->partners[SIZE_BASE][old->library] == SIZE_SINGLE)
    size_pairs_join(libraries, object->library, old->library);
  if (!is_member || libraries->partners[SIZE_NEW][object->library] == old->library)
    size_pairs_join(objects, index, base_index);
}

static void pair_by_symbols(const struct env *env, struct matching *matching) {
  struct clues clues = {{list_clues(matching, SIZE_NEW), list_clues(matching, SIZE_BASE)}};
  const clue_vec *news = &clues.sides[SIZE_NEW], *olds = &clues.sides[SIZE_BASE];
  struct size_pairs symbols = size_pairs_create(env, news->count, olds->count);
  size_pairs_add(env, &symbols, clue_key, &clues, SIZE_TIES_STAY_SINGLE);
  keyed_id_vec votes = {0}; // The key is the two objects, and the id their common symbol.
  for (uint32_t i = 0; i < news->count; i++)
    if (symbols.partners[SIZE_NEW][i] != SIZE_SINGLE)
      vec_push(&votes, (struct keyed_id){(uint64_t)news->items[i].object << 32 |
                                             olds->items[symbols.partners[SIZE_NEW][i]].object,
                                         i});
  sort_by_key(votes.items, votes.count);
  uint64_t shared_size = 0;
  vec_each (vote, &votes) {
    shared_size += min_u64(news->items[vote->id].item->size,
                           olds->items[symbols.partners[SIZE_NEW][vote->id]].item->size);
    if (vote == vec_last(&votes) || vote[1].key != vote->key) {
      pair_if_alike(matching, vote->key >> 32, (uint32_t)vote->key, shared_size);
      shared_size = 0;
    }
  }
  vec_free(&votes);
  vec_free(&clues.sides[SIZE_NEW]);
  vec_free(&clues.sides[SIZE_BASE]);
}

struct size_owner_pairs size_pair_owners(const struct env *env,
                                         const struct size_sheet *const *sheets) {
  const struct size_sheet *sheet = sheets[SIZE_NEW], *base = sheets[SIZE_BASE];
  struct matching matching = {
      sheets,
      {size_pairs_create(env, sheet->libraries.count, base->libraries.count),
       size_pairs_create(env, sheet->objects.count, base->objects.count)},
      .symbol_sizes = {sum_symbol_sizes(env, sheet), sum_symbol_sizes(env, base)}};
  pair_by_names(env, &matching, &matching.pairs.libraries, library_key, SIZE_TIES_STAY_SINGLE);
  pair_by_names(env, &matching, &matching.pairs.objects, object_key, SIZE_TIES_STAY_SINGLE);
  pair_by_symbols(env, &matching);
  pair_by_names(env, &matching, &matching.pairs.libraries, library_key, SIZE_TIES_IN_ORDER);
  pair_by_names(env, &matching, &matching.pairs.objects, object_key, SIZE_TIES_IN_ORDER);
  return matching.pairs;
}
