// .ARM.attributes says which processor an object needs, and how it passes arguments. The output's
// asks for all that any object does, and decides which instructions the linker may add.
#include <inttypes.h>
#include <limits.h>

#include "arch/arm32/architectures.h"
#include "elf/attributes.h"
#include "options/parse.h"

enum {
  TAG_CPU_RAW_NAME = 4,
  TAG_CPU_NAME = 5,
  TAG_CPU_ARCH = 6,
  TAG_PROFILE = 7,
  TAG_ARM_ISA = 8,
  TAG_FP_ARCH = 10,
  TAG_PLATFORM = 13,
  TAG_R9_USE = 14,
  TAG_WRITABLE_DATA = 15,
  TAG_WCHAR_SIZE = 18,
  TAG_FP_NUMBER_MODEL = 23,
  TAG_ENUM_SIZE = 26,
  TAG_VFP_ARGS = 28,
  TAG_WMMX_ARGS = 29,
  TAG_COMPATIBILITY = 32,
  TAG_FP16_FORMAT = 38,
  TAG_MP_EXTENSION = 42,
  TAG_ALSO_COMPATIBLE_WITH = 65,
  TAG_OLD_MP_EXTENSION = 70,
  TAG_LIMIT = 77,
};

enum { ARGS_IN_CORE = 0, ARGS_IN_VFP = 1, ARGS_IN_EITHER = 3, ENUMS_FIT_EITHER = 3 };
enum { R9_IS_SAVED, R9_IS_STATIC_BASE, R9_IS_THREAD_POINTER, R9_IS_UNUSED };
enum { DATA_FROM_STATIC_BASE = 2 };
enum { OS_ABI_FDPIC = 65 };

// From VFPv3 on, each version has an odd number for 32 registers and the next for 16.
static uint64_t merge_float_units(uint64_t a, uint64_t b) {
  enum { VFP3 = 3 };
  uint64_t later = max_u64(a, b), earlier = min_u64(a, b);
  return later - (later % 2 == 0 && earlier >= VFP3 && earlier % 2);
}

static uint64_t merge_bits(uint64_t a, uint64_t b) {
  return a | b;
}

static uint64_t keep_if_same(uint64_t a, uint64_t b) {
  return a == b ? a : 0;
}

// Merges an attribute for which 1 is the strongest value, then 2, and 0 the weakest.
static uint64_t merge_strongest_first(uint64_t a, uint64_t b) {
  return a && b ? min_u64(a, b) : a | b;
}

// From 4 on, the value is the logarithm of an alignment beyond 8 bytes.
static uint64_t merge_needed_alignments(uint64_t a, uint64_t b) {
  return max_u64(a, b) >= 4 ? max_u64(a, b) : merge_strongest_first(a, b);
}

// 0 leaves division to the architecture, 1 forbids it, and 2 asks for the extension.
static uint64_t merge_division(uint64_t a, uint64_t b) {
  return a == 2 || b == 2 ? 2 : min_u64(a, b);
}

// An optional tag that has neither a rule nor a convention is left out of the output.
static const struct rule {
  uint64_t (*merge)(uint64_t a, uint64_t b);
  unsigned condition; // A tag without which an object has no say, or zero.
} rules[TAG_LIMIT] = {
    [TAG_CPU_ARCH] = {arm32_merge_architectures, 0},
    [TAG_ARM_ISA] = {max_u64, 0},
    [9] = {max_u64, 0}, // THUMB_ISA_use
    [TAG_FP_ARCH] = {merge_float_units, 0},
    [11] = {max_u64, 0}, // WMMX_arch
    [12] = {max_u64, 0}, // Advanced_SIMD_arch
    [TAG_WRITABLE_DATA] = {min_u64, 0},
    [16] = {min_u64, 0},               // ABI_PCS_RO_data
    [17] = {max_u64, 0},               // ABI_PCS_GOT_use
    [19] = {max_u64, 0},               // ABI_FP_rounding
    [20] = {merge_strongest_first, 0}, // ABI_FP_denormal
    [21] = {max_u64, 0},               // ABI_FP_exceptions
    [22] = {max_u64, 0},               // ABI_FP_user_exceptions
    [TAG_FP_NUMBER_MODEL] = {max_u64, 0},
    [24] = {merge_needed_alignments, 0}, // ABI_align_needed
    [25] = {min_u64, 0},                 // ABI_align_preserved
    [27] = {keep_if_same, TAG_FP_ARCH},  // ABI_HardFP_use
    [30] = {keep_if_same, 0},            // ABI_optimization_goals
    [31] = {keep_if_same, 0},            // ABI_FP_optimization_goals
    [34] = {max_u64, 0},                 // CPU_unaligned_access
    [36] = {max_u64, 0},                 // FP_HP_extension
    [TAG_MP_EXTENSION] = {max_u64, 0},
    [44] = {merge_division, 0}, // DIV_use
    [46] = {max_u64, 0},        // DSP_extension
    [48] = {max_u64, 0},        // MVE_arch
    [50] = {max_u64, 0},        // PAC_extension
    [52] = {max_u64, 0},        // BTI_extension
    [66] = {max_u64, 0},        // T2EE_use
    [68] = {merge_bits, 0},     // Virtualization_use
    [72] = {keep_if_same, 0},   // FramePointer_use
    [74] = {min_u64, 0},        // BTI_use
    [76] = {min_u64, 0},        // PACRET_use
};

#define NOTHING_YIELDS UINT_MAX

// A choice on which all the objects that make it must agree.
static const struct convention {
  unsigned tag;
  unsigned yielding; // A choice that goes with any other.
  bool is_zero_a_choice;
  const char *silencer; // If it is only worth a warning, the option that hides that.
  struct {
    unsigned value;
    const char *flag; // What makes the compiler choose it.
  } choices[4];
} conventions[] = {
    {TAG_PROFILE, 'S',
     .choices = {{'A', "the A profile"},
                 {'R', "the R profile"},
                 {'M', "the M profile"},
                 {'S', "the A or R profile"}}},
    {TAG_PLATFORM, NOTHING_YIELDS, .silencer = "--no-warn-mismatch",
     .choices = {{1, "a bare platform"}, {2, "a Linux program"}, {3, "a Linux library"}}},
    {TAG_R9_USE, R9_IS_UNUSED, .is_zero_a_choice = true,
     .choices = {{R9_IS_SAVED, "r9 as an ordinary register"},
                 {R9_IS_STATIC_BASE, "r9 as the static base (-frwpi)"},
                 {R9_IS_THREAD_POINTER, "r9 as the thread pointer"}}},
    {TAG_VFP_ARGS, ARGS_IN_EITHER,
     .choices = {{ARGS_IN_CORE, "-mfloat-abi=soft or softfp"}, {ARGS_IN_VFP, "-mfloat-abi=hard"}}},
    {TAG_WMMX_ARGS, NOTHING_YIELDS, .is_zero_a_choice = true,
     .choices = {{0, "-mabi=aapcs"}, {1, "-mabi=iwmmxt"}}},
    {TAG_FP16_FORMAT, NOTHING_YIELDS,
     .choices = {{1, "-mfp16-format=ieee"}, {2, "-mfp16-format=alternative"}}},
    {TAG_WCHAR_SIZE, NOTHING_YIELDS, .silencer = "--no-wchar-size-warning",
     .choices = {{2, "-fshort-wchar"}, {4, "-fno-short-wchar"}}},
    {TAG_ENUM_SIZE, ENUMS_FIT_EITHER, .silencer = "--no-enum-size-warning",
     .choices = {{1, "-fshort-enums"}, {2, "-fno-short-enums"}}},
};

struct merging {
  const struct env *env;
  uint64_t values[TAG_LIMIT];
  const char *sources[TAG_LIMIT]; // The object that last changed each; NULL until one has a say.
  const char *architecture_sources[ARM32_ARCHITECTURE_COUNT]; // The first object for each.
  const char *cpu_name;
};

static enum attribute_form form_of(uint64_t tag) {
  if (tag == TAG_COMPATIBILITY)
    return ATTRIBUTE_NUMBER_AND_TEXT;
  if (tag > TAG_COMPATIBILITY)
    return attributes_form_by_parity(tag);
  return tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME ? ATTRIBUTE_TEXT : ATTRIBUTE_NUMBER;
}

static struct attribute_vendor aeabi_for(const struct target *target) {
  return (struct attribute_vendor){.name = "aeabi", .format = target->format, .form_of = form_of};
}

static const char *describe_choice(const struct convention *convention, uint64_t value) {
  for (size_t i = 0; i < COUNT_OF(convention->choices); i++)
    if (convention->choices[i].flag && convention->choices[i].value == value)
      return convention->choices[i].flag;
  return "a convention of its own";
}

static bool tolerates_mismatch(const struct env *env) {
  return options_target_flag(env->options, "--no-warn-mismatch", NULL);
}

// Two objects that disagree on a build attribute. With a `silencer`, the option that hides the
// message, that is a warning; otherwise an error.
struct mismatch {
  const char *name, *choice, *other_name, *other_choice;
  const char *silencer;
};

static void report_mismatch(const struct env *env, struct mismatch mismatch) {
  const char *silencer = mismatch.silencer;
  if (tolerates_mismatch(env) || (silencer && (!env->options->policy.gives_gnu_warnings ||
                                               options_target_flag(env->options, silencer, NULL))))
    return;
  (silencer ? diag_warning : diag_error)(
      env->diag, "%s: was compiled for %s, but %s for %s; compile both alike, or pass %s",
      mismatch.name, mismatch.choice, mismatch.other_name, mismatch.other_choice,
      silencer ? silencer : "--no-warn-mismatch");
}

static bool yields_to(const struct convention *convention, uint64_t value, uint64_t other) {
  return value == other ||
         (value == convention->yielding && !(convention->tag == TAG_PROFILE && other == 'M'));
}

static void merge_choice(struct merging *merging, const struct convention *convention,
                         const uint64_t *values, const char *name) {
  unsigned tag = convention->tag;
  uint64_t value = values[tag], old = merging->values[tag];
  // A zero Tag_ABI_VFP_args is a choice, core registers, if the object uses floating point.
  if (!value && !convention->is_zero_a_choice &&
      !(tag == TAG_VFP_ARGS && values[TAG_FP_NUMBER_MODEL]))
    return;
  if (merging->sources[tag] && yields_to(convention, value, old))
    return;
  if (!merging->sources[tag] || yields_to(convention, old, value)) {
    merging->values[tag] = value;
    merging->sources[tag] = name;
    return;
  }
  // Code that saves and restores r9 does harm only if it calls back, and all assembly claims to.
  bool may_work = tag == TAG_R9_USE && (value == R9_IS_SAVED || old == R9_IS_SAVED);
  report_mismatch(merging->env,
                  (struct mismatch){name, describe_choice(convention, value), merging->sources[tag],
                                    describe_choice(convention, old),
                                    may_work ? "--no-warn-mismatch" : convention->silencer});
  if (may_work && value != R9_IS_SAVED) {
    merging->values[tag] = value;
    merging->sources[tag] = name;
  }
}

static void compare_architectures(struct merging *merging, const uint64_t *values,
                                  const char *name) {
  uint64_t own = values[TAG_CPU_ARCH];
  if ((!own && !values[TAG_ARM_ISA]) || merging->architecture_sources[own])
    return;
  for (uint64_t other = 0; other < ARM32_ARCHITECTURE_COUNT; other++)
    if (merging->architecture_sources[other] && arm32_architectures_are_at_odds(own, other))
      report_mismatch(merging->env,
                      (struct mismatch){name, arm32_architecture_name(own),
                                        merging->architecture_sources[other],
                                        arm32_architecture_name(other), "--no-warn-mismatch"});
  merging->architecture_sources[own] = name;
}

static void merge_values(struct merging *merging, const uint64_t *values, const char *name) {
  for (unsigned tag = 0; tag < TAG_LIMIT; tag++) {
    struct rule rule = rules[tag];
    if (!rule.merge || (rule.condition && !values[rule.condition]))
      continue;
    merging->values[tag] =
        merging->sources[tag] ? rule.merge(merging->values[tag], values[tag]) : values[tag];
    merging->sources[tag] = name;
  }
  for (size_t i = 0; i < COUNT_OF(conventions); i++)
    merge_choice(merging, &conventions[i], values, name);
}

static bool is_known_tag(uint64_t tag) {
  for (size_t i = 0; i < COUNT_OF(conventions); i++)
    if (conventions[i].tag == tag)
      return true;
  return tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME || tag == TAG_COMPATIBILITY ||
         (tag < TAG_LIMIT && rules[tag].merge);
}

// Reports an attribute whose demands skald cannot weigh.
static void check_attribute(const struct env *env, const struct attribute *attribute,
                            const char *name) {
  uint64_t tag = attribute->tag, number = attribute->number;
  if (tolerates_mismatch(env) || (!number && !(attribute->text && *attribute->text)))
    return;
  if (!is_known_tag(tag) && attributes_tag_is_mandatory(tag))
    attributes_report_tag(env->diag, true, name, ".ARM.attributes", tag);
  else if (tag == TAG_CPU_ARCH && number >= ARM32_ARCHITECTURE_COUNT)
    diag_error(env->diag,
               "%s: is for the unknown architecture %" PRIu64
               " (Tag_CPU_arch); compile it for an earlier one, or pass --no-warn-mismatch",
               name, number);
  else if (tag == TAG_COMPATIBILITY && number &&
           !(number == 1 && text_equal(attribute->text, "gnu")))
    diag_error(env->diag,
               "%s: its Tag_compatibility demands the toolchain '%s'; rebuild it for the plain "
               "ABI, or pass --no-warn-mismatch",
               name, attribute->text);
}

// Fills in what other tags imply.
static void complete_values(uint64_t *values) {
  values[TAG_CPU_ARCH] = min_u64(values[TAG_CPU_ARCH], ARM32_ARCHITECTURE_COUNT - 1);
  if (!values[TAG_PROFILE])
    values[TAG_PROFILE] = arm32_architecture_profile(values[TAG_CPU_ARCH]);
  if (values[TAG_WRITABLE_DATA] == DATA_FROM_STATIC_BASE && !values[TAG_R9_USE])
    values[TAG_R9_USE] = R9_IS_STATIC_BASE;
  values[TAG_MP_EXTENSION] |= values[TAG_OLD_MP_EXTENSION];
}

static void merge_object(struct merging *merging, const struct object_attributes *object) {
  attribute_vec attributes = {0};
  struct attribute_vendor aeabi = aeabi_for(merging->env->target);
  if (!attributes_read(&aeabi, object->attributes, object->attributes_size, &attributes)) {
    diag_error(merging->env->diag, "%s: .ARM.attributes is damaged; rebuild the file",
               object->name);
    attributes.count = 0;
  }
  uint64_t values[TAG_LIMIT] = {0}, old_architecture = merging->values[TAG_CPU_ARCH];
  vec_each (attribute, &attributes) {
    check_attribute(merging->env, attribute, object->name);
    if (attribute->tag < TAG_LIMIT)
      values[attribute->tag] = attribute->number;
  }
  complete_values(values);
  // A second architecture marks Thumb code that runs on Armv4T and Armv6-M alike, and so on all.
  const struct attribute *also = attributes_find(&attributes, TAG_ALSO_COMPATIBLE_WITH);
  if (!also || also->text[0] != TAG_CPU_ARCH)
    compare_architectures(merging, values, object->name);
  if (attributes.count)
    merge_values(merging, values, object->name);

  if (merging->values[TAG_CPU_ARCH] != old_architecture)
    merging->cpu_name = NULL;
  const struct attribute *cpu = attributes_find(&attributes, TAG_CPU_NAME);
  if (cpu && !merging->cpu_name && values[TAG_CPU_ARCH] == merging->values[TAG_CPU_ARCH])
    merging->cpu_name = cpu->text;
  vec_free(&attributes);
}

static struct str write_attributes(const struct merging *merging) {
  attribute_vec attributes = {0};
  if (merging->cpu_name)
    vec_push(&attributes, (struct attribute){.tag = TAG_CPU_NAME, .text = merging->cpu_name});
  for (unsigned tag = 0; tag < TAG_LIMIT; tag++)
    if (merging->values[tag])
      vec_push(&attributes, (struct attribute){.tag = tag, .number = merging->values[tag]});
  struct attribute_vendor aeabi = aeabi_for(merging->env->target);
  struct str section = attributes_write(merging->env->arena, &aeabi, &attributes);
  vec_free(&attributes);
  return section;
}

// An object that objcopy has made of plain data has no flags, and so no ABI.
static void check_header(const struct env *env, const struct object_attributes *object) {
  const struct elf_header *header = object->header;
  bool is_old = EF_ARM_EABI_VERSION(header->flags) < EF_ARM_EABI_VER4 &&
                (header->flags || header->ident[EI_OSABI] == ELFOSABI_ARM);
  if (is_old && object->has_code && !tolerates_mismatch(env))
    diag_error(env->diag,
               "%s: is for the old ABI, before version 4 of the EABI; compile it with -mabi=aapcs",
               object->name);
  if ((header->flags & EF_ARM_BE8) && object->has_code)
    diag_error(env->diag,
               "%s: has its instructions reversed for BE8 already, which only a final link may do; "
               "make it without --be8",
               object->name);
  if (header->ident[EI_OSABI] == OS_ABI_FDPIC && object->has_code)
    diag_error(env->diag, "%s: is for FDPIC, which is not supported; compile it with -mno-fdpic",
               object->name);
}

// Loaders refuse a library of the other float ABI, so one without float arguments gets no flag.
static uint32_t float_flag(const struct merging *merging) {
  uint64_t choice = merging->sources[TAG_VFP_ARGS] ? merging->values[TAG_VFP_ARGS] : ARGS_IN_EITHER;
  if (!merging->env->options->policy.consumes_notes)
    return 0;
  return choice == ARGS_IN_VFP    ? EF_ARM_ABI_FLOAT_HARD
         : choice == ARGS_IN_CORE ? EF_ARM_ABI_FLOAT_SOFT
                                  : 0;
}

void arm32_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output) {
  struct merging merging = {.env = env};
  struct str last = {0};
  for (size_t i = 0; i < count; i++) {
    struct str section = {(const char *)objects[i].attributes, objects[i].attributes_size};
    if (section.size && !str_equal(section, last))
      merge_object(&merging, &objects[i]);
    last = section;
    check_header(env, &objects[i]);
  }
  output->section = write_attributes(&merging);
  output->flags = EF_ARM_EABI_VER5 | float_flag(&merging);
  if (options_target_flag(env->options, arm32_be8.option, NULL))
    output->flags |= EF_ARM_BE8;
  output->features =
      arm32_architecture_features(merging.values[TAG_CPU_ARCH], merging.values[TAG_PROFILE]);
  // An ARM1176, which may run any code from before Thumb-2, can mispredict BLX with an offset.
  if ((output->features & LACKS_THUMB2) && !(output->features & LACKS_ARM) &&
      options_target_flag(env->options, "--fix-arm1176", "--no-fix-arm1176"))
    output->features |= LACKS_BLX;
}
