// --size-report, --size-report-base and --size-budget: the steps, and the files that they use.
#include <errno.h>

#include "base/trace.h"
#include "io/input_log.h"
#include "report/report_file.h"
#include "report/reports.h"
#include "report/size/account.h"
#include "report/size/base.h"
#include "report/size/budget.h"
#include "report/size/forms.h"
#include "report/size/growth.h"

const char *size_report_expand(const struct env *env, const char *path) {
  const char *percent = strchr(path, '%');
  return percent ? text_format(env->arena, "%.*s%s%s", (int)(percent - path), path,
                               env->options->output.path, percent + 1)
                 : path;
}

// Whether the new JSON report takes the base's place. A replay has moved the report to its own
// directory.
static bool replaces_base(const struct env *env, const char *base_path) {
  if (!env->run->size_json_path)
    return false;
  const char *path = size_report_expand(env, env->run->size_json_path);
  if (input_log_is_replay(env))
    return text_equal(text_base_name(base_path), path);
  return destination_is_same_name(env->arena, destination_find(env->arena, base_path, false).path,
                                  destination_find(env->arena, path, false).path);
}

// Returns false after an error.
static bool compare_with_base(const struct env *env, struct size_sheet *sheet) {
  const char *path = size_report_expand(env, env->run->size_base_path);
  bool is_replaced = replaces_base(env, path);
  const struct mapped_file *file = mapped_file_open(env, path);
  if (!file && errno == ENOENT && is_replaced) {
    diag_warning(env->diag,
                 "--size-report-base: %s does not exist yet, so no growth is shown; this link "
                 "writes it for the next",
                 path);
    return true;
  }
  if (!file) {
    diag_error(env->diag,
               "--size-report-base: cannot open %s: %s; name a file that --size-report=NAME.json "
               "wrote",
               path, strerror(errno));
    return false;
  }
  if (is_replaced)
    env->log->renewed = file;
  struct size_sheet base = {0};
  trace_phase(env->trace, "read size base");
  bool is_read = size_base_read(env, file, &base);
  trace_phase(env->trace, "compare sizes");
  if (is_read)
    size_growth_find(env, sheet, &base, path);
  size_sheet_free(&base);
  return is_read;
}

static void write_reports(const struct env *env, const struct size_sheet *sheet,
                          enum publication_role role) {
  const struct {
    const char *path;
    void (*print)(const struct env *, const struct size_sheet *, FILE *);
  } forms[] = {{env->run->size_json_path, size_print_json},
               {env->run->size_page_path, size_print_page},
               {env->run->size_summary_path, size_print_summary}};
  trace_phase(env->trace, "size reports");
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    if (!forms[i].path)
      continue;
    struct report_file file =
        report_file_open_as(env, size_report_expand(env, forms[i].path), "the size report", role);
    if (file.stream) {
      forms[i].print(env, sheet, file.stream);
      report_file_close(env, file);
    }
  }
}

void size_report_write(const struct env *env, const struct tables *tables,
                       const struct headers *headers, uint64_t file_size) {
  const struct run_options *run = env->run;
  if (!options_look_at_sizes(run) || !size_budgets_check_names(env, tables->image.placement))
    return;
  bool has_report = run->size_json_path || run->size_page_path || run->size_summary_path;
  if (!has_report && !run->size_budgets.count)
    diag_warning(env->diag, "--size-report-base does nothing alone; add --size-report=FILE");
  trace_phase(env->trace, "count sizes");
  struct size_sheet sheet = {.regions = size_regions_find(env, &tables->image, headers, file_size)};
  bool keeps_budgets = size_budgets_are_kept(env, &sheet);
  if (has_report || run->size_base_path || !keeps_budgets) {
    size_account(env, tables, size_objects_find(env, tables->image.symbols, &sheet), &sheet);
    if (!run->size_base_path || compare_with_base(env, &sheet)) {
      write_reports(env, &sheet, keeps_budgets ? PUBLICATION_COMPANION : PUBLICATION_DOCUMENT);
      size_budgets_enforce(env, &sheet);
    }
  }
  size_sheet_free(&sheet);
}
