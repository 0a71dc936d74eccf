// .ARM.attributes says which processor an object needs, and how it passes arguments. The output's
// asks for all that any object does, and decides which instructions the linker may add.
#include "elf/attributes.h"
#include "arch/arm32/internal.h"
#include "options/parse.h"

enum {
  TAG_CPU_RAW_NAME = 4,
  TAG_CPU_NAME = 5,
  TAG_CPU_ARCH = 6,
  TAG_PROFILE = 7,
  TAG_FP_ARCH = 10,
  TAG_WCHAR_SIZE = 18,
  TAG_FP_NUMBER_MODEL = 23,
  TAG_ENUM_SIZE = 26,
  TAG_VFP_ARGS = 28,
  TAG_COMPATIBILITY = 32,
  TAG_FP16_FORMAT = 38,
  TAG_LIMIT = 77,
};

enum { ARGS_IN_CORE = 0, ARGS_IN_VFP = 1, ARGS_IN_EITHER = 3, ENUMS_FIT_EITHER = 3 };

// What each architecture has. The output's is the first that has all that the objects' do.
enum {
  V4 = 1 << 0,
  V4T = V4 | 1 << 1,
  V5T = V4T | 1 << 2,
  V5TE = V5T | 1 << 3,
  V5TEJ = V5TE | 1 << 4,
  V6 = V5TEJ | 1 << 5,
  V6K = V6 | 1 << 6,
  V6KZ = V6K | 1 << 7,
  LONG_BL = 1 << 8,
  MOVW = 1 << 9,
  V6T2 = V6 | LONG_BL | MOVW | 1 << 10,
  V6_M = V6K | LONG_BL | 1 << 11,
  V6S_M = V6_M | 1 << 12,
  V7 = V6KZ | V6T2 | V6S_M,
  V7E_M = V7 | 1 << 13,
  V8_M_BASE = V6S_M | MOVW | 1 << 14,
  V8_M_MAIN = V7E_M | V8_M_BASE,
  V8_1_M = V8_M_MAIN | 1 << 15,
  V8_R = V8_1_M | 1 << 16,
  V8_A = V8_R | 1 << 17,
};

static const struct architecture {
  uint8_t number; // Of Tag_CPU_arch. Those that are not here extend Armv8-A, each the one before.
  bool is_m_profile;
  uint32_t abilities;
} architectures[] = {
    {0, false, 0},      {1, false, V4},    {2, false, V4T},       {3, false, V5T},
    {4, false, V5TE},   {5, false, V5TEJ}, {6, false, V6},        {9, false, V6K},
    {7, false, V6KZ},   {8, false, V6T2},  {11, true, V6_M},      {12, true, V6S_M},
    {10, false, V7},    {13, true, V7E_M}, {16, true, V8_M_BASE}, {17, true, V8_M_MAIN},
    {21, true, V8_1_M}, {15, false, V8_R}, {14, false, V8_A},
};

static struct architecture architecture_of(uint64_t number) {
  for (size_t i = 0; i < COUNT_OF(architectures); i++)
    if (architectures[i].number == number)
      return architectures[i];
  return (struct architecture){.abilities = V8_A};
}

static uint64_t merge_architectures(uint64_t a, uint64_t b) {
  uint32_t first = architecture_of(a).abilities, second = architecture_of(b).abilities;
  if (first == V8_A || second == V8_A)
    return max_u64(first == V8_A ? a : 0, second == V8_A ? b : 0);
  const struct architecture *merged = architectures;
  while ((first | second) & ~merged->abilities)
    merged++;
  return merged->number;
}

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

// Of permissions and guarantees whose strongest is 1, then 2.
static uint64_t merge_strongest_first(uint64_t a, uint64_t b) {
  return a && b ? min_u64(a, b) : a | b;
}

// 0 leaves division to the architecture, 1 forbids it, and 2 asks for the extension.
static uint64_t merge_division(uint64_t a, uint64_t b) {
  return a == 2 || b == 2 ? 2 : min_u64(a, b);
}

// A tag that has neither a rule nor a convention is left out of the output.
static const struct rule {
  uint64_t (*merge)(uint64_t a, uint64_t b);
  unsigned condition; // A tag without which an object has no say, or zero.
} rules[TAG_LIMIT] = {
    [TAG_CPU_ARCH] = {merge_architectures, 0},
    [8] = {max_u64, 0}, // ARM_ISA_use
    [9] = {max_u64, 0}, // THUMB_ISA_use
    [TAG_FP_ARCH] = {merge_float_units, 0},
    [11] = {max_u64, 0},               // WMMX_arch
    [12] = {max_u64, 0},               // Advanced_SIMD_arch
    [13] = {keep_if_same, 13},         // PCS_config
    [14] = {keep_if_same, 14},         // ABI_PCS_R9_use
    [15] = {min_u64, 0},               // ABI_PCS_RW_data
    [16] = {min_u64, 0},               // ABI_PCS_RO_data
    [17] = {max_u64, 0},               // ABI_PCS_GOT_use
    [19] = {max_u64, 0},               // ABI_FP_rounding
    [20] = {merge_strongest_first, 0}, // ABI_FP_denormal
    [21] = {max_u64, 0},               // ABI_FP_exceptions
    [22] = {max_u64, 0},               // ABI_FP_user_exceptions
    [TAG_FP_NUMBER_MODEL] = {max_u64, 0},
    [24] = {merge_strongest_first, 0},  // ABI_align_needed
    [25] = {min_u64, 0},                // ABI_align_preserved
    [27] = {keep_if_same, TAG_FP_ARCH}, // ABI_HardFP_use
    [29] = {max_u64, 0},                // ABI_WMMX_args
    [30] = {keep_if_same, 0},           // ABI_optimization_goals
    [31] = {keep_if_same, 0},           // ABI_FP_optimization_goals
    [34] = {max_u64, 0},                // CPU_unaligned_access
    [36] = {max_u64, 0},                // FP_HP_extension
    [42] = {max_u64, 0},                // MPextension_use
    [44] = {merge_division, 0},         // DIV_use
    [46] = {max_u64, 0},                // DSP_extension
    [48] = {max_u64, 0},                // MVE_arch
    [50] = {max_u64, 0},                // PAC_extension
    [52] = {max_u64, 0},                // BTI_extension
    [66] = {max_u64, 0},                // T2EE_use
    [68] = {merge_bits, 0},             // Virtualization_use
    [72] = {keep_if_same, 0},           // FramePointer_use
    [74] = {min_u64, 0},                // BTI_use
    [76] = {min_u64, 0},                // PACRET_use
};

// A choice on which all the objects that make it must agree.
static const struct convention {
  unsigned tag;
  unsigned yielding;    // A choice that goes with any other, or zero.
  const char *silencer; // If it is only worth a warning, the option that hides that.
  struct {
    unsigned value;
    const char *flag; // What makes the compiler choose it.
  } choices[3];
} conventions[] = {
    {TAG_PROFILE,
     'S',
     NULL,
     {{'A', "the A profile"}, {'R', "the R profile"}, {'M', "the M profile"}}},
    {TAG_VFP_ARGS,
     ARGS_IN_EITHER,
     NULL,
     {{ARGS_IN_CORE, "-mfloat-abi=soft or softfp"}, {ARGS_IN_VFP, "-mfloat-abi=hard"}}},
    {TAG_FP16_FORMAT, 0, NULL, {{1, "-mfp16-format=ieee"}, {2, "-mfp16-format=alternative"}}},
    {TAG_WCHAR_SIZE, 0, "--no-wchar-size-warning", {{2, "-fshort-wchar"}, {4, "-fno-short-wchar"}}},
    {TAG_ENUM_SIZE,
     ENUMS_FIT_EITHER,
     "--no-enum-size-warning",
     {{1, "-fshort-enums"}, {2, "-fno-short-enums"}}},
};

struct merging {
  const struct env *env;
  uint64_t values[TAG_LIMIT];
  const char *sources[TAG_LIMIT]; // The object that last changed each; NULL until one has a say.
  const char *cpu_name;
};

static enum attribute_form form_of(uint64_t tag) {
  if (tag == TAG_COMPATIBILITY)
    return ATTRIBUTE_NUMBER_AND_TEXT;
  if (tag > TAG_COMPATIBILITY)
    return attributes_form_by_parity(tag);
  return tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME ? ATTRIBUTE_TEXT : ATTRIBUTE_NUMBER;
}

static const struct attribute_vendor aeabi = {.name = "aeabi", .form_of = form_of};

static const char *describe_choice(const struct convention *convention, uint64_t value) {
  for (size_t i = 0; i < COUNT_OF(convention->choices); i++)
    if (convention->choices[i].flag && convention->choices[i].value == value)
      return convention->choices[i].flag;
  return "a convention of its own";
}

static bool is_silenced(const struct options *options, const struct convention *convention) {
  return options_target_flag(options, "--no-warn-mismatch", NULL) ||
         (convention->silencer &&
          (options->is_named_lld || options_target_flag(options, convention->silencer, NULL)));
}

static void merge_choice(struct merging *merging, const struct convention *convention,
                         const uint64_t *values, const char *name) {
  const struct env *env = merging->env;
  unsigned tag = convention->tag;
  // Zero means no choice, except that it passes any floating-point numbers in core registers.
  bool has_say = values[tag] || (tag == TAG_VFP_ARGS && values[TAG_FP_NUMBER_MODEL]);
  uint64_t old = merging->values[tag], yielding = convention->yielding;
  if (has_say && (!merging->sources[tag] || old == yielding)) {
    merging->values[tag] = values[tag];
    merging->sources[tag] = name;
  } else if (has_say && values[tag] != old && values[tag] != yielding &&
             !is_silenced(env->options, convention)) {
    (convention->silencer ? diag_warning : diag_error)(
        env->diag, "%s: was compiled for %s, but %s for %s; compile both alike, or pass %s", name,
        describe_choice(convention, values[tag]), merging->sources[tag],
        describe_choice(convention, old),
        convention->silencer ? convention->silencer : "--no-warn-mismatch");
  }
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

static void merge_object(struct merging *merging, const struct object_identity *object) {
  attribute_vec attributes = {0};
  if (!attributes_read(&aeabi, object->attributes, object->attributes_size, &attributes))
    diag_error(merging->env->diag, "%s: .ARM.attributes is damaged; rebuild the file",
               object->name);
  uint64_t values[TAG_LIMIT] = {0}, old_architecture = merging->values[TAG_CPU_ARCH];
  vec_each (attribute, &attributes)
    if (attribute->tag < TAG_LIMIT)
      values[attribute->tag] = attribute->number;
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
  struct str section = attributes_write(merging->env->arena, &aeabi, &attributes);
  vec_free(&attributes);
  return section;
}

// Objects that name no architecture get today's instructions.
static feature_bits features_of(const struct merging *merging) {
  uint64_t number = merging->values[TAG_CPU_ARCH];
  struct architecture architecture = architecture_of(number);
  uint32_t missing = number ? ~architecture.abilities : 0;
  return (architecture.is_m_profile || merging->values[TAG_PROFILE] == 'M' ? LACKS_ARM : 0) |
         (missing & V5T ? LACKS_BLX : 0) | (missing & LONG_BL ? LACKS_LONG_THUMB_BL : 0) |
         (missing & MOVW ? LACKS_MOVW : 0);
}

// Loaders refuse a library with the other flag, so one that passes no such numbers gets neither.
static uint32_t float_flag(const struct merging *merging) {
  uint64_t choice = merging->sources[TAG_VFP_ARGS] ? merging->values[TAG_VFP_ARGS] : ARGS_IN_EITHER;
  if (options_is_relocatable(merging->env->options))
    return 0;
  return choice == ARGS_IN_VFP    ? EF_ARM_ABI_FLOAT_HARD
         : choice == ARGS_IN_CORE ? EF_ARM_ABI_FLOAT_SOFT
                                  : 0;
}

void arm32_merge_identities(const struct env *env, const struct object_identity *objects,
                            size_t count, struct output_identity *output) {
  struct merging merging = {.env = env};
  struct str last = {0};
  for (size_t i = 0; i < count; i++) {
    struct str section = {(const char *)objects[i].attributes, objects[i].attributes_size};
    if (section.size && !str_equal(section, last))
      merge_object(&merging, &objects[i]);
    last = section;
  }
  struct str attributes = write_attributes(&merging);
  output->attributes = (const uint8_t *)attributes.data;
  output->attributes_size = attributes.size;
  output->flags = EF_ARM_EABI_VER5 | float_flag(&merging);
  output->features = features_of(&merging);
}
