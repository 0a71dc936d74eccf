#include "options/settle.h"

#include <elf.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_ERROR_LIMIT = 20 };

// Spare DT_NULL entries, as many as in GNU ld. patchelf needs some to make two changes at once.
enum { DEFAULT_SPARE_DYNAMIC_TAGS = 5 };

void settle_defaults(struct option_state *state, bool is_named_lld) {
  state->run =
      (struct run_options){.demangle = true, .diagnostics.error_limit = DEFAULT_ERROR_LIMIT};
  state->options = (struct options){
      .is_named_lld = is_named_lld,
      .dynamic.spare_tags = is_named_lld ? 0 : DEFAULT_SPARE_DYNAMIC_TAGS,
      .input.dependent_libraries = is_named_lld ? CHOICE_YES : CHOICE_DEFAULT,
      .input.sysroot = "",
      .output.path = "a.out",
      .dynamic.new_dtags = true,
      .dynamic.init = "_init",
      .dynamic.fini = "_fini",
      .dynamic.sysv_hash = true,
      .dynamic.gnu_hash = true,
      .exports.undefined_version = true,
      .symbols.start_stop_visibility = STV_PROTECTED,
      .relocs.relax = true,
      .relocs.copyreloc = true,
      .relocs.apply_dynamic = true,
      .layout.relro = true,
      .machine.gpsize = SMALL_DATA_SIZE_UNSET,
  };
}

static bool is_static_throughout(const struct option_state *state) {
  vec_each (input, &state->options.input.files)
    if ((input->kind == ARGUMENT_FILE || input->kind == ARGUMENT_LIBRARY) &&
        !input->flags.is_static)
      return false;
  return state->flags.is_static;
}

static enum report_level settle_undefined(const struct option_state *state,
                                          enum report_level level) {
  if (level == REPORT_DEFAULT)
    level = options_is_shared(&state->options) ? REPORT_IGNORE : REPORT_ERROR;
  bool only_warns = state->warns_of_unresolved || state->options.output.noinhibit_exec;
  return level == REPORT_ERROR && only_warns ? REPORT_WARNING : level;
}

static bool terminal_takes_color(void) {
  const char *terminal = getenv("TERM");
  return terminal && !text_equal(terminal, "dumb") && !getenv("NO_COLOR") && isatty(STDERR_FILENO);
}

// Compiler drivers pass the options of a final link with -r too, so those are dropped in silence.
static void settle_partial_link(struct option_state *state) {
  struct options *options = &state->options;
  if (options_is_pic(options))
    diag_error(state->env->diag, "-r makes an object, so it cannot be used with %s",
               options_is_shared(options) ? "-shared" : "-pie");
  if (options->sections.icf != FOLD_NOTHING)
    diag_error(state->env->diag, "-r cannot be used with --icf; fold in the final link");
  if (state->run.implib_path)
    diag_error(state->env->diag, "-r gives no addresses, so it cannot be used with --out-implib");
  options->output.kind = OUTPUT_RELOCATABLE;
  options->output.emit_relocs = true;
  options->output.eh_frame_hdr = false;
  state->run.no_warn_ordering |= options->is_named_lld;
  vec_each (input, &options->input.files)
    input->flags.is_static = true;
  // The next link needs the global symbols, and those that relocations name.
  if (options->debug.strip == STRIP_ALL) {
    options->debug.strip = STRIP_DEBUG;
    options->debug.discard = DISCARD_LOCALS;
  }
}

static void check_conflicts(const struct option_state *state) {
  const struct options *options = &state->options;
  if (options->symbols.define_common == CHOICE_NO && !state->is_relocatable &&
      !options_is_shared(options))
    diag_error(state->env->diag,
               "--no-define-common needs -shared or -r, since a program must hold its variables");
  if (options->input.gateway_library && !options->output.is_secure)
    diag_error(state->env->diag, "--in-implib is only for a secure image; add --cmse-implib");
  if ((options->order.sorts_for_startup || options->order.compresses_startup) &&
      !options->order.startup_profile)
    diag_error(state->env->diag, "%s needs a profile; add --irpgo-profile=FILE",
               options->order.sorts_for_startup ? "--bp-startup-sort=function"
                                                : "--bp-compression-sort-startup-functions");
  if (options->layout.max_page_size &&
      options->layout.common_page_size > options->layout.max_page_size && !options->is_named_lld)
    diag_warning(state->env->diag,
                 "-z common-page-size exceeds -z max-page-size, which is used for both; lower it");
}

static void settle_stripping(struct option_state *state) {
  struct options *options = &state->options;
  if (options->debug.retain_symbols_file && options->debug.strip == STRIP_ALL)
    options->debug.strip = STRIP_DEBUG;
  if (options->output.emit_relocs && options->output.nosectionheader)
    diag_error(state->env->diag, "-z nosectionheader cannot be used with -r or --emit-relocs");
  else if (options->output.emit_relocs && options->debug.strip == STRIP_ALL)
    diag_error(state->env->diag, "--emit-relocs needs the symbols that -s leaves out; use -S");
  if (options->output.nosectionheader) {
    options->debug.strip = STRIP_ALL;
    options->debug.gdb_index = false;
    options->debug.compression = 0;
    options->debug.compressed_sections.count = 0;
  }
}

static bool names_script(const struct options *options) {
  vec_each (argument, &options->input.files)
    if (argument->kind == ARGUMENT_SCRIPT || argument->kind == ARGUMENT_MRI_SCRIPT)
      return true;
  return options->input.default_script;
}

static void settle_debug_file(struct option_state *state) {
  struct options *options = &state->options;
  const char *rival = state->is_relocatable             ? "-r"
                      : options->output.emit_relocs     ? "--emit-relocs"
                      : options->output.nosectionheader ? "-z nosectionheader"
                                                        : NULL;
  if (rival)
    diag_error(state->env->diag, "--separate-debug-file cannot be used with %s; drop one of them",
               rival);
  // Debuggers and servers look a debug file up by its build ID. But a script may have no place for
  // the note, which would then add to a firmware image.
  if (!state->chooses_build_id && !names_script(options)) {
    options->output.build_id_kind = BUILD_ID_XXH3;
    options->output.build_id_size = BUILD_ID_DEFAULT_SIZE;
  }
}

// lld accepts these requests for warnings and ignores them, so builds pass them to no purpose.
static void drop_warnings_that_lld_lacks(struct option_state *state) {
  state->run.warn_textrel = false;
  state->run.warn_rwx_segments = CHOICE_NO;
  if (state->run.warn_execstack == CHOICE_YES)
    state->run.warn_execstack = CHOICE_DEFAULT;
}

void settle_options(struct option_state *state) {
  struct options *options = &state->options;
  options->input.is_static = is_static_throughout(state);
  options->input.is_static_program = !options_is_shared(options) &&
                                     options->layout.paging == PAGING_ON_DEMAND &&
                                     !options->dynamic.linker && options->input.files.count &&
                                     options->input.files.items[0].flags.is_static;
  if (options->output.thumb_entry)
    options->output.entry = options->output.thumb_entry;
  // GNU ld takes the run path from the environment if no option gives one, and Perl relies on that.
  const char *run_path = getenv("LD_RUN_PATH");
  if (run_path && !options->dynamic.rpaths.count && !options->is_named_lld)
    text_split(state->env->arena, run_path, ":", &options->dynamic.rpaths);
  if (options->is_named_lld)
    drop_warnings_that_lld_lacks(state);
  if (state->is_relocatable)
    settle_partial_link(state);
  check_conflicts(state);
  settle_stripping(state);
  if (options->debug.is_separate)
    settle_debug_file(state);
  options->relocs.copyreloc &= options->relocs.indirect_access != CHOICE_YES;
  options->symbols.in_objects = settle_undefined(state, options->symbols.in_objects);
  options->symbols.in_libraries = settle_undefined(state, options->symbols.in_libraries);
  options->relocs.pack_relr |= options->relocs.needs_relr_version;
  state->run.diagnostics.uses_color =
      state->color == CHOICE_DEFAULT ? terminal_takes_color() : state->color == CHOICE_YES;
  if (state->writes_time_trace && !state->run.time_trace_path)
    state->run.time_trace_path =
        text_format(state->env->arena, "%s.time-trace", options->output.path);
}
