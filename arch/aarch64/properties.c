// The output claims a protection only if every object was compiled for it, or the user insists.
#include "arch/aarch64/internal.h"
#include "options/parse.h"

enum property_rule aarch64_property_rule(uint32_t type) {
  return type == GNU_PROPERTY_AARCH64_FEATURE_1_AND ? PROPERTY_AND : PROPERTY_DROP;
}

static void report_lacking(const struct env *env, const struct object_identity *objects,
                           size_t count, feature_bits feature, enum report_level level) {
  for (size_t i = 0; i < count && level != REPORT_IGNORE; i++)
    if (!(objects[i].features & feature))
      (level == REPORT_ERROR ? diag_error : diag_warning)(
          env->diag, "%s: missing %s property; compile it with -mbranch-protection=standard",
          objects[i].name, feature == FEATURE_BTI ? "BTI" : "GCS");
}

void aarch64_merge_identities(const struct env *env, const struct object_identity *objects,
                              size_t count, struct output_identity *output) {
  const struct options *options = env->options;
  bool forces_bti = options_target_flag(options, "-z force-bti", NULL);
  bool forces_gcs = text_equal(options_target_value(options, "-z gcs=", "implicit"), "always");
  if (text_equal(options_target_value(options, "-z gcs=", "implicit"), "never"))
    output->features &= ~(feature_bits)FEATURE_GCS;
  output->features |= (forces_bti ? FEATURE_BTI : 0) | (forces_gcs ? FEATURE_GCS : 0);
  report_lacking(env, objects, count, FEATURE_BTI,
                 options_target_report(options, "-z bti-report=", forces_bti));
  report_lacking(env, objects, count, FEATURE_GCS,
                 options_target_report(options, "-z gcs-report=", forces_gcs));
}
