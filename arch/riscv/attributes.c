// Merges the calling convention in e_flags, and .riscv.attributes, by the psABI's rules.
#include <inttypes.h>

#include "arch/riscv/internal.h"
#include "arch/riscv/isa.h"
#include "elf/attributes.h"
#include "options/options.h"

enum {
  TAG_STACK_ALIGN = 4,
  TAG_ARCH = 5,
  TAG_UNALIGNED_ACCESS = 6,
  TAG_PRIV_SPEC = 8,
  TAG_PRIV_SPEC_MINOR = 10,
  TAG_PRIV_SPEC_REVISION = 12,
  TAG_ATOMIC_ABI = 14,
  TAG_X3_USAGE = 16,
  TAG_COUNT,
};

enum { FLAG_CAPABILITIES = 0x40 };

// This mapping of atomic operations to fences works with either of the other two.
enum { ATOMIC_ABI_A6S = 2 };

// Greater values give x3 to the compiler or to the platform.
enum { X3_IS_FIXED, X3_IS_GLOBAL_POINTER, X3_IS_SHADOW_STACK };

static const struct attribute_vendor vendor = {"riscv", attributes_form_by_parity, {0}};

struct merging {
  const struct env *env;
  riscv_isa isa;
  uint64_t numbers[TAG_COUNT]; // Zero for code that is indifferent.
  const char *object_names[TAG_COUNT];
  const char *fixed_x3_object_name; // One that leaves x3 to others.
  bool mixes_priv_specs;
};

static const char *isa_prefix(const struct env *env) {
  return env->target->format.is_64_bit ? "rv64" : "rv32";
}

static void merge_exactly(struct merging *merging, const char *object_name,
                          const struct attribute *attribute, const char *tag_name) {
  uint64_t *merged = &merging->numbers[attribute->tag], number = attribute->number;
  uint64_t yielding = attribute->tag == TAG_ATOMIC_ABI ? ATOMIC_ABI_A6S : 0;
  if (!number || number == *merged)
    return;
  if (!*merged || *merged == yielding) {
    *merged = number;
    merging->object_names[attribute->tag] = object_name;
  } else if (number != yielding) {
    diag_error(merging->env->diag,
               "%s: has Tag_RISCV_%s %" PRIu64 ", but %s has %" PRIu64
               ", and the two cannot work together; compile both for one ABI",
               object_name, tag_name, number, merging->object_names[attribute->tag], *merged);
  }
}

// Extensions that give one encoding different meanings, or NULL.
static const char *find_clash(const riscv_isa *isa) {
  bool has_compressed_doubles =
      riscv_isa_has(isa, "zcd") || (riscv_isa_has(isa, "c") && riscv_isa_has(isa, "d"));
  if (riscv_isa_has(isa, "f") && riscv_isa_has(isa, "zfinx"))
    return "F and Zfinx";
  if (has_compressed_doubles && (riscv_isa_has(isa, "zcmp") || riscv_isa_has(isa, "zcmt")))
    return "Zcd (C with D) and Zcmp or Zcmt";
  if (riscv_isa_has(isa, "xtheadvector") &&
      (riscv_isa_has(isa, "v") || riscv_isa_has(isa, "zve32x")))
    return "V and XTheadVector";
  return NULL;
}

static void merge_isa(struct merging *merging, const char *object_name, const char *text) {
  bool had_clash = find_clash(&merging->isa);
  if (!riscv_isa_add(&merging->isa, isa_prefix(merging->env), text))
    diag_error(merging->env->diag,
               "%s: Tag_RISCV_arch '%s' does not name an instruction set of %s; rebuild the file",
               object_name, text, merging->env->target->name);
  else if (!had_clash && find_clash(&merging->isa))
    diag_error(merging->env->diag,
               "%s: brings together the extensions %s, which no processor has both of; "
               "compile everything with one -march",
               object_name, find_clash(&merging->isa));
}

static void merge_attribute(struct merging *merging, const char *object_name,
                            const struct attribute *attribute) {
  switch (attribute->tag) {
  case TAG_ARCH:
    merge_isa(merging, object_name, attribute->text);
    break;
  case TAG_UNALIGNED_ACCESS:
    merging->numbers[TAG_UNALIGNED_ACCESS] |= attribute->number;
    break;
  case TAG_STACK_ALIGN:
    merge_exactly(merging, object_name, attribute, "stack_align");
    break;
  case TAG_ATOMIC_ABI:
    merge_exactly(merging, object_name, attribute, "atomic_abi");
    break;
  case TAG_X3_USAGE:
    merge_exactly(merging, object_name, attribute, "x3_reg_usage");
    break;
  case TAG_PRIV_SPEC:
  case TAG_PRIV_SPEC_MINOR:
  case TAG_PRIV_SPEC_REVISION:
    break;
  default:
    if (attributes_tag_is_mandatory(attribute->tag))
      attributes_report_tag(merging->env->diag, true, object_name, ".riscv.attributes",
                            attribute->tag);
  }
}

// The version of the privileged architecture is deprecated, and kept only if all agree on it.
static void merge_priv_spec(struct merging *merging, const attribute_vec *attributes) {
  if (!attributes_find(attributes, TAG_PRIV_SPEC))
    return;
  bool is_first = !merging->numbers[TAG_PRIV_SPEC];
  for (unsigned tag = TAG_PRIV_SPEC; tag <= TAG_PRIV_SPEC_REVISION; tag += 2) {
    const struct attribute *found = attributes_find(attributes, tag);
    uint64_t number = found ? found->number : 0;
    merging->mixes_priv_specs |= !is_first && number != merging->numbers[tag];
    merging->numbers[tag] = number;
  }
}

static void merge_object(struct merging *merging, const struct object_attributes *object) {
  attribute_vec attributes = {0};
  if (attributes_read(&vendor, object->attributes, object->attributes_size, &attributes)) {
    vec_each (attribute, &attributes)
      merge_attribute(merging, object->name, attribute);
    merge_priv_spec(merging, &attributes);
    const struct attribute *x3 = attributes_find(&attributes, TAG_X3_USAGE);
    if (!merging->fixed_x3_object_name && object->has_code && (!x3 || x3->number == X3_IS_FIXED))
      merging->fixed_x3_object_name = object->name;
  } else {
    diag_error(merging->env->diag, "%s: .riscv.attributes is damaged; rebuild the file",
               object->name);
  }
  vec_free(&attributes);
}

static void check_x3_usage(const struct merging *merging) {
  const struct env *env = merging->env;
  uint64_t usage = merging->numbers[TAG_X3_USAGE];
  if (usage > X3_IS_SHADOW_STACK && merging->fixed_x3_object_name)
    diag_error(env->diag,
               "%s: has Tag_RISCV_x3_reg_usage %" PRIu64 ", but %s has 0 and counts on x3 staying "
               "as it is; compile both for one ABI",
               merging->object_names[TAG_X3_USAGE], usage, merging->fixed_x3_object_name);
  if (env->options->machine.relax_gp == CHOICE_YES && usage > X3_IS_GLOBAL_POINTER)
    diag_error(env->diag, "%s: does not keep the global pointer in x3; leave out --relax-gp",
               merging->object_names[TAG_X3_USAGE]);
}

static struct str write_attributes(const struct merging *merging) {
  struct arena *arena = merging->env->arena;
  attribute_vec attributes = {0};
  for (unsigned tag = 0; tag < TAG_COUNT; tag++) {
    bool is_priv_spec = tag >= TAG_PRIV_SPEC && tag <= TAG_PRIV_SPEC_REVISION;
    if (tag == TAG_ARCH && merging->isa.count)
      vec_push(&attributes,
               (struct attribute){tag, 0,
                                  riscv_isa_text(arena, isa_prefix(merging->env), &merging->isa)});
    else if (merging->numbers[tag] && !(is_priv_spec && merging->mixes_priv_specs))
      vec_push(&attributes, (struct attribute){tag, merging->numbers[tag], NULL});
  }
  struct str section = attributes_write(arena, &vendor, &attributes);
  vec_free(&attributes);
  return section;
}

static const char *abi_name(const struct env *env, uint32_t flags) {
  static const char *const float_suffixes[] = {"", "f", "d", "q"};
  return text_format(env->arena, "%s%s", env->target->format.is_64_bit ? "lp64" : "ilp32",
                     flags & EF_RISCV_RVE ? "e"
                                          : float_suffixes[(flags & EF_RISCV_FLOAT_ABI) >> 1]);
}

static uint32_t merge_flags(const struct env *env, const struct object_attributes *objects,
                            size_t count) {
  const struct object_attributes *first = NULL;
  uint32_t merged = 0, in_any = 0;
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    uint32_t flags = object->header->flags;
    in_any |= flags;
    if (flags & FLAG_CAPABILITIES)
      diag_error(env->diag,
                 "%s: is for CHERI's capability ABI (EF_RISCV_RVY), which is not supported; "
                 "compile it for %s",
                 object->name, abi_name(env, 0));
    // Data has no convention, nor does what objcopy has made into an object.
    if (!object->has_code || (!flags && !object->attributes))
      continue;
    first = first ? first : object;
    merged |= flags;
    if ((flags ^ first->header->flags) & (EF_RISCV_FLOAT_ABI | EF_RISCV_RVE))
      diag_error(env->diag,
                 "%s: was compiled for -mabi=%s, but %s for -mabi=%s, and their calling "
                 "conventions differ; compile both with one of these",
                 object->name, abi_name(env, flags), first->name,
                 abi_name(env, first->header->flags));
  }
  return first ? merged : in_any;
}

void riscv_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output) {
  struct merging merging = {.env = env};
  struct str previous = {0};
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    // Most objects say the same as the one before.
    struct str section = {(const char *)object->attributes, object->attributes_size};
    if (!section.size || str_equal(section, previous))
      continue;
    merge_object(&merging, object);
    if (object->has_code)
      previous = section;
  }
  check_x3_usage(&merging);
  output->takes_small_data_register = merging.numbers[TAG_X3_USAGE] > X3_IS_GLOBAL_POINTER;
  output->section = write_attributes(&merging);
  vec_free(&merging.isa);
  output->flags = merge_flags(env, objects, count);
  output->features &= FEATURE_LANDING_PADS | FEATURE_SHADOW_STACK;
}
