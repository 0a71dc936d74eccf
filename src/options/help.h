// What skald says about itself, on standard output.
#pragma once

#include "options/parse.h"

void help_print_banner(bool is_named_lld);
void help_print_emulations(const struct supported_targets *targets);
void help_print_options(const char *program_path, const struct supported_targets *targets);
