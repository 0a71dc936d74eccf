#include "report/size/budget.h"

#include <stdlib.h>

#include "options/options.h"
#include "report/size/forms.h"

uint64_t size_budget_use(const struct size_sheet *sheet, const char *section_name) {
  uint64_t size = 0;
  vec_each (region, &sheet->regions)
    if (text_equal(region->name, section_name))
      size += region->is_loaded || !region->file_size ? region->size : region->file_size;
  return size;
}

bool size_budgets_are_kept(const struct env *env, const struct size_sheet *sheet) {
  vec_each (budget, &env->run->size_budgets)
    if (size_budget_use(sheet, budget->section_name) > budget->size)
      return false;
  return true;
}

static bool is_planned(const struct placement *placement, const char *name) {
  for (uint32_t id = 1; id < placement->output_count; id++)
    if (text_equal(placement->outputs[id].name, name))
      return true;
  return false;
}

// A misspelt name would be a check that never fails. A budget of 0 asks for just that absence.
bool size_budgets_check_names(const struct env *env, const struct placement *placement) {
  bool are_known = true;
  vec_each (budget, &env->run->size_budgets) {
    if (!budget->size || is_planned(placement, budget->section_name))
      continue;
    diag_error(env->diag,
               "--size-budget: there is no output section %s; name one that readelf -S lists",
               budget->section_name);
    are_known = false;
  }
  return are_known;
}

void size_budgets_enforce(const struct env *env, const struct size_sheet *sheet) {
  vec_each (budget, &env->run->size_budgets) {
    uint64_t size = size_budget_use(sheet, budget->section_name);
    if (size <= budget->size)
      continue;
    struct size_printout causes;
    size_printout_open(&causes);
    size_print_causes(env, sheet, budget->section_name, size - budget->size, causes.stream);
    size_printout_close(&causes);
    diag_error(env->diag,
               "--size-budget: %s has %s bytes, %s over its budget of %s; make it smaller, or "
               "raise the budget\n%.*s",
               budget->section_name, size_format_bytes(env, size),
               size_format_bytes(env, size - budget->size), size_format_bytes(env, budget->size),
               (int)causes.size - (causes.size > 0), causes.text);
    free(causes.text);
  }
}
