#include "synth/gateway_veneers.h"

#include <inttypes.h>

#include "synth/tables.h"

static const char *vector_name(const struct image *image) {
  return image->sections->items[SYNTHETIC_GATEWAYS].name;
}

// Names the function and its section, for the start of a message.
static const char *describe(const struct env *env, const struct image *image,
                            const struct gateway *gateway) {
  const struct symbol *body = &image->symbols->items[gateway->body_id];
  return text_format(env->arena, "%s: the entry function %s",
                     section_describe(env, image->sections, body->section_id),
                     symbol_describe(env, image->symbols, gateway->symbol_id));
}

static void check_local_names(const struct env *env, const struct image *image, uint32_t file_id) {
  const struct input_file *file = image->sections->inputs.items[file_id];
  for (uint32_t index = 1; index < file->first_global; index++) {
    const char *name = input_file_symbol_name(file, index);
    if (text_after(name, env->target->gateways->body_prefix))
      diag_error(env->diag,
                 "%s: %s is local, so its entry function can have no gateway; make both names "
                 "global, and under LTO pass --cmse-implib",
                 file->name, name);
  }
}

// Only the user knows which memory the non-secure state may call.
static void check_place(const struct env *env, const struct image *image) {
  const struct matches *matches = image->matches;
  const struct plan_output *output =
      &matches->plan->outputs.items[matches->output_ids[SYNTHETIC_GATEWAYS]];
  if (output->origin != ORIGIN_SCRIPT && !output->address)
    diag_error(env->diag,
               "the secure gateways have no address; put the output section %s in non-secure "
               "callable memory, with a script or --section-start",
               vector_name(image));
}

void gateway_veneers_check_inputs(const struct env *env, const struct image *image) {
  const struct gateway_abi *abi = env->target->gateways;
  if (!abi || !env->options->policy.makes_tables)
    return;
  if (image->features & abi->lacking_features) {
    vec_each (gateway, &image->gateways.all)
      diag_error(env->diag, "%s needs a secure gateway, which this architecture lacks; %s",
                 describe(env, image, gateway), abi->requirement);
    return;
  }
  for (uint32_t id = 1; id < image->sections->inputs.count; id++)
    if (image->sections->objects[id].ids && env->options->policy.gives_gnu_errors)
      check_local_names(env, image, id);
  if (image->gateways.vector_size)
    check_place(env, image);
}

static void check_gateway(const struct env *env, const struct image *image,
                          const struct gateway *gateway) {
  const struct symbol *function = &image->symbols->items[gateway->symbol_id];
  if (!image_holds(image, function) ||
      !image_holds(image, &image->symbols->items[gateway->body_id])) {
    diag_error(env->diag, "%s is discarded; take it out of /DISCARD/",
               describe(env, image, gateway));
    return;
  }
  uint64_t addr = image_symbol_addr(image, function);
  if (gateway->is_promised && !gateway->has_veneer && addr != gateway->promised_addr)
    diag_error(env->diag,
               "%s has a gateway of its own, which has moved from 0x%" PRIx64 " in %s to 0x%" PRIx64
               "; keep it in place with the script",
               describe(env, image, gateway), gateway->promised_addr - env->target->entry_mode_bit,
               env->options->input.gateway_library, addr - env->target->entry_mode_bit);
}

void gateway_veneers_check_addresses(const struct env *env, const struct image *image) {
  const struct gateways *gateways = &image->gateways;
  vec_each (gateway, &gateways->all)
    check_gateway(env, image, gateway);
  uint64_t addr = image_addr(image, SYNTHETIC_GATEWAYS);
  if (gateways->is_vector_promised && addr != gateways->vector_addr)
    diag_error(env->diag,
               "the veneers of %s would start at 0x%" PRIx64 ", but %s needs them at 0x%" PRIx64
               "; give the section that address",
               vector_name(image), addr, env->options->input.gateway_library,
               gateways->vector_addr);
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id UNUSED) {
  return tables->image.gateways.vector_size;
}

static uint64_t alignment(const struct tables *tables, enum synthetic_id id UNUSED) {
  return tables->image.gateways.vector_size ? tables->env->target->gateways->alignment : 0;
}

// Holes and padding stay zero, as CMSE asks: other bytes could pass for a gateway.
static void write_section(const struct tables *tables, enum synthetic_id id, uint8_t *out) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  vec_each (gateway, &image->gateways.all) {
    uint64_t addr = image_addr(image, id) + gateway->veneer_offset;
    uint64_t body_addr = image_symbol_addr(image, &image->symbols->items[gateway->body_id]);
    if (gateway->has_veneer &&
        !env->target->gateways->write(out + gateway->veneer_offset, addr, body_addr))
      diag_error(env->diag,
                 "%s at 0x%" PRIx64 " is out of the reach of its gateway at 0x%" PRIx64
                 "; place it nearer to %s",
                 describe(env, image, gateway), body_addr - env->target->entry_mode_bit, addr,
                 vector_name(image));
  }
}

const struct synthetic_owner gateway_veneers_owner = {
    .measure = measure, .alignment = alignment, .write = write_section};
