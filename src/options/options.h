// What the command line asked for. Filled once, then only read. A field is named after its option,
// and a text is NULL unless it was given.
#pragma once

#include "options/policy.h"

// The options whose effect depends on where they stand among the inputs.
struct input_flags {
  bool is_static; // -Bstatic
  bool is_as_needed;
  bool lends_dependencies; // --copy-dt-needed-entries
  bool is_whole_archive;
  bool is_lazy;            // Between --start-lib and --end-lib.
  bool is_binary;          // -b binary
  bool gives_only_symbols; // --just-symbols
  uint32_t group_number;   // Tells one group of archives from the next; 0 outside any.
};

enum input_argument_kind {
  ARGUMENT_FILE,
  ARGUMENT_LIBRARY,    // -l; the text is what follows it, so ":name" for -l:name.
  ARGUMENT_SCRIPT,     // -T
  ARGUMENT_MRI_SCRIPT, // -c
  ARGUMENT_DEFSYM,     // --defsym; the text is "symbol=expression".
};

struct input_argument {
  enum input_argument_kind kind;
  const char *text;
  struct input_flags flags;
};

enum output_kind { OUTPUT_EXECUTABLE, OUTPUT_PIE, OUTPUT_SHARED, OUTPUT_RELOCATABLE };
enum choice { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES };
enum report_level { REPORT_DEFAULT, REPORT_IGNORE, REPORT_WARNING, REPORT_ERROR };
enum strip_level { STRIP_NONE, STRIP_DEBUG, STRIP_ALL };
enum discard_level { DISCARD_DEFAULT, DISCARD_NONE, DISCARD_TEMPORARIES, DISCARD_LOCALS };
enum build_id_kind {
  BUILD_ID_NONE,
  BUILD_ID_XXH3,
  BUILD_ID_MD5,
  BUILD_ID_SHA1,
  BUILD_ID_SHA256,
  BUILD_ID_UUID,
  BUILD_ID_GIVEN,
};
enum symbolic_binding {
  SYMBOLIC_NONE,
  SYMBOLIC_NON_WEAK_FUNCTIONS,
  SYMBOLIC_FUNCTIONS,
  SYMBOLIC_NON_WEAK,
  SYMBOLIC_ALL,
};

enum folding { FOLD_NOTHING, FOLD_SAFELY, FOLD_ALL };

enum memtag_mode { MEMTAG_UNSET, MEMTAG_NONE, MEMTAG_ASYNC, MEMTAG_SYNC };

enum paging {
  PAGING_ON_DEMAND,
  PAGING_UNALIGNED, // -n: the file is read, not mapped.
  PAGING_NONE,      // -N: and it is one writable segment.
};
enum separation { SEPARATE_NOTHING, SEPARATE_CODE, SEPARATE_ALL };
enum orphan_handling { ORPHANS_PLACE, ORPHANS_WARN, ORPHANS_ERROR, ORPHANS_DISCARD };
enum section_order { SECTIONS_UNSORTED, SECTIONS_BY_NAME, SECTIONS_BY_ALIGNMENT };
enum common_order { COMMONS_UNSORTED, COMMONS_DESCENDING, COMMONS_ASCENDING };

enum call_graph_sort { CALL_GRAPH_CDSORT, CALL_GRAPH_HFSORT, CALL_GRAPH_NONE };
enum compression_sort {
  COMPRESS_NOTHING,
  COMPRESS_FUNCTIONS,
  COMPRESS_DATA,
  COMPRESS_BOTH
}; // Bits.

#define SMALL_DATA_SIZE_UNSET UINT64_MAX

struct named_address {
  const char *name;
  uint64_t addr;
};

typedef VEC(struct named_address) named_address_vec;

struct remapping {
  const char *pattern, *path;
};

struct section_shuffle {
  const char *pattern;
  uint64_t seed;
  bool reverses;
};

struct section_compression {
  const char *pattern;
  uint32_t type; // ELFCOMPRESS_*, or zero for none.
  int level;     // Zero for the default.
};

struct tombstone {
  const char *pattern;
  uint64_t value;
};

// What lld does with another target's option. Zero for an option that every target has.
enum lld_reaction { LLD_IGNORES = 1, LLD_WARNS, LLD_REFUSES };

// A use of an option that only some targets have.
struct target_option_use {
  const char *name, *value;
  enum lld_reaction elsewhere;
};

struct lto_plugin {
  const char *path; // NULL unless -plugin names it.
  text_vec options;
};

struct lto_options {
  struct lto_plugin gcc, llvm;
  enum choice fat_llvm_objects;
  const char *codegen_level; // "O2" for --lto-CGO2, or NULL.
  bool emits_index_files;    // Beside an ordinary link.
};

struct input_options {
  const char *gateway_library; // --in-implib
  VEC(struct input_argument) files;
  text_vec search_dirs; // -L, as written: a leading = or $SYSROOT is still there.
  text_vec rpath_link;
  VEC(struct remapping) remappings;
  const char *sysroot;        // "" for none.
  const char *default_script; // -dT
  bool nostdlib;
  enum choice dependent_libraries;
  bool is_static;         // -static stood before the first input, and no -Bdynamic followed.
  bool is_static_program; // -static stood before the first input, and no loader is named.
};

struct output_options {
  const char *path;
  bool is_named; // -o was given, so a script's OUTPUT yields.
  enum output_kind kind;
  const char *format;              // --oformat
  const char *entry, *thumb_entry; // --thumb-entry sets both.
  const char *package_metadata;
  enum build_id_kind build_id_kind;
  uint32_t build_id_size;
  const uint8_t *build_id_bytes; // For BUILD_ID_GIVEN.
  bool eh_frame_hdr, discard_sframe, nosectionheader, noinhibit_exec;
  bool is_secure;   // --cmse-implib
  bool emit_relocs; // Also set by -r.
  bool incremental; // Asked for. The policy's `leaves_room` says whether the link allows it.
};

struct dynamic_options {
  const char *linker, *soname;
  bool no_linker;
  text_vec rpaths, filters, auxiliaries, audits, depaudits;
  const char *init, *fini;             // "_init" and "_fini" by default.
  uint32_t flags, flags_1;             // DF_* and DF_1_* from -z now, nodelete, origin...
  bool new_dtags, sysv_hash, gnu_hash; // All on by default.
  bool z_unique, z_rodynamic;
  uint16_t spare_tags;
  enum choice gnu2_tls_tag, gnu_tls_tag;
};

struct symbol_options {
  text_vec undefined, undefined_globs, required; // -u, --undefined-glob, --require-defined
  text_vec ignore_unresolved, wrap;
  bool no_fortran_common, no_gnu_unique, muldefs;
  enum choice define_common, dynamic_undefined_weak;
  uint8_t common_type; // For symbols that stay common: STT_*, or zero for their own.
  uint8_t start_stop_visibility;
  bool partial_bounds; // -Ur
  // -z defs, --[no-]allow-shlib-undefined, --unresolved-symbols, --warn-unresolved-symbols.
  // After parsing neither is REPORT_DEFAULT.
  enum report_level in_objects, in_libraries;
};

struct export_options {
  text_vec version_scripts, dynamic_lists;
  text_vec listed_patterns; // From --dynamic-list-cpp-new and -cpp-typeinfo.
  bool dynamic_list_data, default_symver, undefined_version;
  text_vec symbols, symbol_lists; // --export-dynamic-symbol and its -list
  text_vec exclude_libs;          // Split at commas and colons.
  bool all;                       // -E
  enum symbolic_binding symbolic;
};

struct section_options {
  uint64_t optimize; // -O; from 2 up, a string may be stored as the end of another.
  bool gc_sections, gc_keep_exported, start_stop_gc, force_group_allocation;
  enum folding icf;
  text_vec keep_unique;
  bool keep_text_prefix;
  enum orphan_handling orphan_handling;
  bool unique;
  text_vec unique_patterns; // --unique=PATTERN
};

struct reloc_options {
  bool relax, copyreloc, apply_dynamic; // All on by default.
  // --ignore-function-address-equality and its like for data: a program may give a protected symbol
  // of a library a canonical PLT entry or a copy, although the library will not use that address.
  bool ignore_function_equality, ignore_data_equality;
  enum choice indirect_access; // -z indirect-extern-access
  enum choice notext;
  bool pack_relr, android_relr_tags;
  bool pack_android;       // The relocations that RELR does not take go into an APS2 table.
  bool needs_relr_version; // -z pack-relative-relocs: require GLIBC_ABI_DT_RELR.
};

struct order_options {
  enum section_order sort_section;
  enum common_order sort_common;
  const char *symbol_file, *section_file, *call_graph_file;
  VEC(struct section_shuffle) shuffles;
  enum call_graph_sort call_graph_sort;
  // Balanced partitioning: --bp-startup-sort, --bp-compression-sort and their kin.
  enum compression_sort compression_sort;
  bool sorts_for_startup, compresses_startup;
  const char *startup_profile; // --irpgo-profile
};

struct layout_options {
  bool relro, no_rosegment, execute_only, nognustack;
  enum choice execstack;
  uint64_t stack_size;
  uint64_t max_page_size, common_page_size; // Zero for the target's.
  named_address_vec section_starts; // --section-start, -Ttext...; the last of a name counts.
  named_address_vec segment_starts; // For SEGMENT_START: "text-segment" and its like.
  bool fixes_address;               // -Ttext-segment is not 0, so even a PIE is loaded there.
  enum paging paging;
  enum separation separation;
  bool no_check_sections, non_contiguous_regions;
};

// Debug information and the symbol table.
struct debug_options {
  uint32_t compression; // ELFCOMPRESS_*, or zero.
  bool zdebug;          // GNU's older form of compression, with sections named .zdebug_*.
  VEC(struct section_compression) compressed_sections; // --compress-sections
  bool gdb_index, debug_names, gc_debug_info, unique_symbol;
  bool trusts_pubnames;             // --gdb-index-pubnames
  bool is_separate;                 // --separate-debug-file
  const char *separate_path;        // Its FILE.
  VEC(struct tombstone) tombstones; // -z dead-reloc-in-nonalloc
  enum strip_level strip;
  enum discard_level discard;
  const char *retain_symbols_file;
};

struct machine_options {
  const char *emulation;    // -m
  uint64_t gpsize;          // -G, or SMALL_DATA_SIZE_UNSET.
  uint64_t stub_group_size; // 0 or 1 for the target's own.
  bool stubs_only_follow;   // That size was negative.
  enum choice relax_gp;
  enum memtag_mode memtag_mode;
  bool memtag_heap, memtag_stack;
  text_vec words; // Options that the target reads itself: "-z ibt", "--secure-plt".
};

// All that can change the output's bytes. Other options are in struct run_options.
struct options {
  struct input_options input;
  struct output_options output;
  struct dynamic_options dynamic;
  struct symbol_options symbols;
  struct export_options exports;
  struct section_options sections;
  struct reloc_options relocs;
  struct order_options order;
  struct layout_options layout;
  struct debug_options debug;
  struct machine_options machine;
  struct lto_options lto;
  bool is_named_lld;
  struct policy policy; // Unset until policy_settle().
};

struct size_budget {
  const char *section_name;
  uint64_t size;
};

// Threads, messages and reports. They may fail a link, but never change what it writes.
struct run_options {
  unsigned threads;       // Zero to choose by the cores and the size of the inputs.
  uint64_t shuffle_tasks; // The seed, or zero.
  bool dirty_output;
  text_vec words; // The command line, with its response files read.
  const char *program_name;
  // A digest of the options that a relink must have in common with the last link.
  uint64_t settings_key;
  bool explains_relink;

  // Messages.
  struct diag_settings diagnostics;
  VEC(struct target_option_use) target_uses; // To be checked once the target is known.
  bool demangle, verbose;
  bool warn_common, warn_backrefs, warn_textrel, warn_non_contiguous;
  text_vec warn_backrefs_exclude;
  enum choice warn_execstack, warn_rwx_segments; // By default, only if an object causes it.
  bool error_execstack, error_rwx_segments, no_warn_ordering;

  // Reports. A path is NULL unless the report is wanted.
  bool print_output_format, print_memory_usage, print_gc_sections, print_icf_sections;
  bool print_reloc_headroom, map_omits_discarded, cref, trace, stats;
  text_vec trace_symbols, why_live;
  const char *map_path; // "-" for standard output.
  const char *why_extract_path, *dependency_path, *archive_stats_path, *reproduce_path,
      *implib_path;
  const char *size_json_path, *size_page_path, *size_summary_path, *size_base_path;
  VEC(struct size_budget) size_budgets; // One for each section name.
  const char *time_trace_path;
};

static inline bool options_look_at_sizes(const struct run_options *run) {
  return run->size_json_path || run->size_page_path || run->size_summary_path ||
         run->size_base_path || run->size_budgets.count;
}

static inline bool options_is_pic(const struct options *options) {
  return options->output.kind == OUTPUT_PIE || options->output.kind == OUTPUT_SHARED;
}

static inline bool options_tag_memory(const struct options *options) {
  return options->machine.memtag_mode > MEMTAG_NONE && options->policy.makes_tables;
}

static inline bool options_is_shared(const struct options *options) {
  return options->output.kind == OUTPUT_SHARED;
}

// What the output calls itself in its version definitions.
static inline const char *options_own_name(const struct options *options) {
  return options->dynamic.soname ? options->dynamic.soname : text_base_name(options->output.path);
}

static inline bool options_has_dynamic_list(const struct options *options) {
  return options->exports.dynamic_lists.count || options->exports.listed_patterns.count ||
         options->exports.dynamic_list_data;
}

// Whether some symbols are chosen by name to be exported, and in a library to stay interposable.
static inline bool options_lists_symbols(const struct options *options) {
  return options_has_dynamic_list(options) || options->exports.symbols.count ||
         options->exports.symbol_lists.count;
}

// Only at a fixed address is an absolute value a fixed distance from the small-data symbol.
static inline bool options_relaxes_small_data(const struct options *options) {
  return options->policy.uses_small_data_base && options->relocs.relax && !options_is_pic(options);
}
