// --size-budget: limits on the sizes of output sections.
#pragma once

#include "model/placement.h"
#include "report/size/sheet.h"

// The size that the headers give to the sections of that name. The sheet needs only its regions.
uint64_t size_budget_use(const struct size_sheet *sheet, const char *section_name);
bool size_budgets_are_kept(const struct env *env, const struct size_sheet *sheet);

// Reports a budget for a section that the layout has never heard of, and returns false.
bool size_budgets_check_names(const struct env *env, const struct placement *placement);

// Reports each section that is over its budget, with the causes.
void size_budgets_enforce(const struct env *env, const struct size_sheet *sheet);
