#include "synth/identity.h"

#include "base/reader.h"
#include "elf/encode.h"
#include "options/parse.h"

enum { FILES_PER_TASK = 32, PROPERTY_LIMIT = 64 };

typedef VEC(struct property) property_vec;

struct reading {
  const struct env *env;
  const struct section_table *sections;
  property_vec *properties; // By file id.
};

// One type of property, merged over the objects so far.
struct tally {
  uint32_t type, and_bits, or_bits;
  size_t object_count;
};

static enum property_rule rule_for(const struct target *target, uint32_t type) {
  if (type >= GNU_PROPERTY_UINT32_AND_LO && type <= GNU_PROPERTY_UINT32_AND_HI)
    return PROPERTY_AND;
  if (type >= GNU_PROPERTY_UINT32_OR_LO && type <= GNU_PROPERTY_UINT32_OR_HI)
    return PROPERTY_OR;
  return target->processor_property_rule ? target->processor_property_rule(type) : PROPERTY_DROP;
}

static struct property *find_or_add(property_vec *properties, uint32_t type) {
  vec_each (property, properties)
    if (property->type == type)
      return property;
  vec_push(properties, (struct property){type, 0});
  return vec_last(properties);
}

// The last item of a note need not be padded.
static struct reader take_padded(struct reader *in, uint64_t size, uint64_t alignment) {
  const uint8_t *data = reader_take(in, size);
  reader_take(in, min_u64(align_up(size, alignment) - size, reader_left(in)));
  return reader_over(data ? data : in->end, data ? size : 0, in->is_big_endian);
}

static bool read_note(const struct target *target, struct reader in, property_vec *properties) {
  unsigned alignment = elf_word_size(target->format);
  while (reader_left(&in)) {
    uint64_t name_size = reader_number(&in, 4), size = reader_number(&in, 4);
    uint64_t note_type = reader_number(&in, 4);
    take_padded(&in, name_size, 4);
    struct reader note = take_padded(&in, size, alignment);
    while (note_type == NT_GNU_PROPERTY_TYPE_0 && reader_left(&note)) {
      uint32_t type = (uint32_t)reader_number(&note, 4);
      struct reader value = take_padded(&note, reader_number(&note, 4), alignment);
      if (rule_for(target, type) != PROPERTY_DROP && properties->count < PROPERTY_LIMIT)
        find_or_add(properties, type)->bits |= (uint32_t)reader_number(&value, 4);
      in.failed |= value.failed || note.failed;
    }
  }
  return !in.failed;
}

static void read_notes(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  const struct reading *reading = context;
  for (size_t id = begin; id < end; id++) {
    const struct input_file *file = reading->sections->inputs.items[id];
    uint32_t index = reading->sections->files[id].property_note_index;
    const uint8_t *data = index ? input_file_contents(reading->env, file, index) : NULL;
    if (data &&
        !read_note(reading->env->target,
                   reader_over(data, file->sections[index].size, file->format.is_big_endian),
                   &reading->properties[id]))
      input_file_damaged(reading->env, file, "its .note.gnu.property is cut short");
  }
}

static void tally_property(struct tally *tallies, size_t *count, struct property property) {
  struct tally *tally = tallies;
  while (tally < tallies + *count && tally->type != property.type)
    tally++;
  if (tally == tallies + PROPERTY_LIMIT)
    return;
  if (tally == tallies + *count)
    tallies[(*count)++] = (struct tally){property.type, UINT32_MAX, 0, 0};
  tally->and_bits &= property.bits;
  tally->or_bits |= property.bits;
  tally->object_count++;
}

static uint32_t merged_bits(const struct target *target, struct tally tally, size_t object_count) {
  enum property_rule rule = rule_for(target, tally.type);
  if (rule != PROPERTY_OR && tally.object_count < object_count)
    return 0;
  return rule == PROPERTY_AND ? tally.and_bits : tally.or_bits;
}

static struct object_identity identify_object(const struct reading *reading, uint32_t file_id) {
  const struct input_file *file = reading->sections->inputs.items[file_id];
  struct object_identity object = {.name = file->name, .header = &file->header};
  uint32_t index = reading->sections->files[file_id].attributes_index;
  if (index && (object.attributes = input_file_contents(reading->env, file, index)))
    object.attributes_size = file->sections[index].size;
  vec_each (property, &reading->properties[file_id])
    if (property->type == reading->env->target->features_property)
      object.features = property->bits;
  return object;
}

static void check_byte_order(const struct env *env) {
  bool is_big = env->target->format.is_big_endian;
  if (options_target_flag(env->options, is_big ? "-EL" : "-EB", is_big ? "-EB" : "-EL"))
    diag_error(env->diag, "%s contradicts the target: %s is %s-endian", is_big ? "-EL" : "-EB",
               env->target->name, is_big ? "big" : "little");
}

static void keep_sorted(struct identity *identity, const property_vec *properties) {
  vec_each (property, properties) {
    if (!property->bits)
      continue;
    struct property *place = vec_extend(&identity->properties, 1);
    for (; place > identity->properties.items && place[-1].type > property->type; place--)
      place[0] = place[-1];
    *place = *property;
  }
}

static size_t property_size(const struct target *target) {
  return 8 + elf_word_size(target->format);
}

struct identity identity_merge(const struct env *env, const struct image *image) {
  const struct target *target = env->target;
  uint32_t file_count = image->sections->inputs.count;
  struct reading reading = {env, image->sections,
                            arena_array(env->arena, property_vec, file_count)};
  pool_for_ranges(env->pool, file_count, FILES_PER_TASK, read_notes, &reading);
  check_byte_order(env);

  VEC(struct object_identity) objects = {0};
  struct tally tallies[PROPERTY_LIMIT];
  size_t tally_count = 0;
  for (uint32_t id = 1; id < file_count; id++) {
    if (!image->sections->files[id].ids ||
        image->sections->inputs.items[id]->source != SOURCE_ITSELF)
      continue;
    vec_push(&objects, identify_object(&reading, id));
    vec_each (property, &reading.properties[id])
      tally_property(tallies, &tally_count, *property);
    vec_free(&reading.properties[id]);
  }
  property_vec merged = {0};
  for (size_t i = 0; i < tally_count; i++)
    find_or_add(&merged, tallies[i].type)->bits = merged_bits(target, tallies[i], objects.count);

  struct identity identity = {.merged.features =
                                  find_or_add(&merged, target->features_property)->bits};
  if (target->merge_identities)
    target->merge_identities(env, objects.items, objects.count, &identity.merged);
  if (target->features_property)
    find_or_add(&merged, target->features_property)->bits = identity.merged.features;
  find_or_add(&merged, identity.merged.forced_property.type)->bits |=
      identity.merged.forced_property.bits;
  struct property *needs = find_or_add(&merged, GNU_PROPERTY_1_NEEDED);
  if (env->options->indirect_access == CHOICE_YES)
    needs->bits |= GNU_PROPERTY_1_NEEDED_INDIRECT_EXTERN_ACCESS;
  else if (env->options->indirect_access == CHOICE_NO)
    needs->bits &= ~GNU_PROPERTY_1_NEEDED_INDIRECT_EXTERN_ACCESS;
  keep_sorted(&identity, &merged);
  vec_free(&merged);
  vec_free(&objects);

  if (identity.properties.count)
    image_set_size(image, SYNTHETIC_PROPERTY_NOTE,
                   elf_note_header_size(ELF_NOTE_GNU) +
                       identity.properties.count * property_size(target));
  image_set_size(image, SYNTHETIC_ATTRIBUTES, identity.merged.attributes_size);
  return identity;
}

void identity_write(const struct env *env, const struct image *image,
                    const struct identity *identity, uint8_t *file) {
  struct elf_format format = env->target->format;
  uint8_t *out = image_bytes(image, SYNTHETIC_ATTRIBUTES, file);
  if (out)
    memcpy(out, identity->merged.attributes, identity->merged.attributes_size);
  out = image_bytes(image, SYNTHETIC_PROPERTY_NOTE, file);
  if (!out)
    return;
  size_t size = property_size(env->target);
  out = elf_encode_note_header(format, out, ELF_NOTE_GNU, NT_GNU_PROPERTY_TYPE_0,
                               (uint32_t)(identity->properties.count * size));
  vec_each (property, &identity->properties) {
    elf_write32(format, elf_write32(format, elf_write32(format, out, property->type), 4),
                property->bits);
    out += size;
  }
}
