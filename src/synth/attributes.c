#include "synth/attributes.h"

#include "options/parse.h"
#include "synth/tables.h"

static struct object_attributes attributes_of_object(const struct env *env,
                                                     const struct image *image,
                                                     const struct properties *properties,
                                                     uint32_t file_id) {
  const struct section_table *sections = image->sections;
  const struct input_file *file = sections->inputs.items[file_id];
  struct object_attributes object = {.name = file->name,
                                     .header = &file->header,
                                     .has_code = sections->objects[file_id].has_code,
                                     .features = properties->features[file_id],
                                     .findings = image->scan->object_findings[file_id],
                                     .opaque_property = properties->opaque_values[file_id]};
  uint32_t index = sections->objects[file_id].attributes_index;
  if (index && (object.attributes = input_file_contents(env, file, index)))
    object.attributes_size = file->sections[index].size;
  return object;
}

static void check_byte_order(const struct env *env) {
  bool is_big = env->target->format.is_big_endian;
  if (options_target_flag(env->options, is_big ? "-EL" : "-EB", is_big ? "-EB" : "-EL"))
    diag_error(env->diag, "%s contradicts the target: %s is %s-endian", is_big ? "-EL" : "-EB",
               env->target->name, is_big ? "big" : "little");
}

struct merged_attributes attributes_merge(const struct env *env, const struct image *image) {
  const struct section_table *sections = image->sections;
  struct merged_attributes result = {.properties = properties_merge(env, image)};
  result.merged.features = result.properties.common_features;
  check_byte_order(env);

  VEC(struct object_attributes) objects = {0};
  for (uint32_t id = 1; id < sections->inputs.count; id++)
    if (sections->objects[id].ids && sections->inputs.items[id]->source == SOURCE_ITSELF)
      vec_push(&objects, attributes_of_object(env, image, &result.properties, id));
  if (env->target->attributes.merge)
    env->target->attributes.merge(env, objects.items, objects.count, &result.merged);
  vec_free(&objects);

  properties_settle(env, image, &result.merged, &result.properties);
  return result;
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id UNUSED) {
  return tables->attributes.merged.section.size;
}

static void write_section(const struct tables *tables, enum synthetic_id id UNUSED, uint8_t *out) {
  memcpy(out, tables->attributes.merged.section.data, tables->attributes.merged.section.size);
}

const struct synthetic_owner attributes_owner = {.measure = measure, .write = write_section};
