// The segments are read-only data, code, RELRO and writable data. Each starts on a new page of
// memory but where the last one ended in the file, so that the file holds no padding.
#include "plan/default_script.h"

#include "options/options.h"
#include "plan/plan.h"
#include "target/target.h"

#define PAGE "CONSTANT(MAXPAGESIZE)"
// Not "%", which is signed, and so wrong for an image in the upper half of the address space.
#define IN_PAGE(addr) "(" addr " & (" PAGE " - 1))"
#define TEXT_NAMES ".text .stub .text.* .gnu.linkonce.t.*"
#define NOT_START_FILES "EXCLUDE_FILE(*crtbegin.o *crtbegin?.o *crtend.o *crtend?.o)"

static const char dynamic_tables[] = "  .interp : { *(.interp) }\n"
                                     "  .note.gnu.property : { *(.note.gnu.property) }\n"
                                     "  .note.gnu.build-id : { *(.note.gnu.build-id) }\n"
                                     "  .hash : { *(.hash) }\n"
                                     "  .gnu.hash : { *(.gnu.hash) }\n"
                                     "  .dynsym : { *(.dynsym) }\n"
                                     "  .dynstr : { *(.dynstr) }\n"
                                     "  .gnu.version : { *(.gnu.version) }\n"
                                     "  .gnu.version_d : { *(.gnu.version_d) }\n"
                                     "  .gnu.version_r : { *(.gnu.version_r) }\n";

static const char read_only_data[] =
    "  .rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }\n"
    "  .gcc_except_table : ONLY_IF_RO { *(.gcc_except_table .gcc_except_table.*) }\n"
    "  .eh_frame_hdr : { *(.eh_frame_hdr) }\n"
    "  .eh_frame : ONLY_IF_RO { KEEP(*(.eh_frame)) }\n"
    "  .sframe : ONLY_IF_RO { *(.sframe) }\n";

static const char text_by_prefix[] = "  .text.hot : { *(.text.hot .text.hot.*) }\n"
                                     "  .text.unknown : { *(.text.unknown .text.unknown.*) }\n"
                                     "  .text.unlikely : { *(.text.unlikely .text.unlikely.*) }\n"
                                     "  .text.startup : { *(.text.startup .text.startup.*) }\n"
                                     "  .text.exit : { *(.text.exit .text.exit.*) }\n"
                                     "  .text.split : { *(.text.split .text.split.*) }\n";

static const char relro_data[] =
    "  .gcc_except_table : ONLY_IF_RW { *(.gcc_except_table .gcc_except_table.*) }\n"
    "  .eh_frame : ONLY_IF_RW { KEEP(*(.eh_frame)) }\n"
    "  .tdata : { PROVIDE_HIDDEN(__tdata_start = .); *(.tdata .tdata.* .gnu.linkonce.td.*) }\n"
    "  .tbss : { *(.tbss .tbss.* .gnu.linkonce.tb.* .tcommon) }\n"
    "  .preinit_array : {\n"
    "    PROVIDE_HIDDEN(__preinit_array_start = .);\n"
    "    KEEP(*(.preinit_array))\n"
    "    PROVIDE_HIDDEN(__preinit_array_end = .);\n"
    "  }\n"
    "  .init_array : {\n"
    "    PROVIDE_HIDDEN(__init_array_start = .);\n"
    "    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))\n"
    "    KEEP(*(.init_array " NOT_START_FILES " .ctors))\n"
    "    PROVIDE_HIDDEN(__init_array_end = .);\n"
    "  }\n"
    "  .fini_array : {\n"
    "    PROVIDE_HIDDEN(__fini_array_start = .);\n"
    "    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))\n"
    "    KEEP(*(.fini_array " NOT_START_FILES " .dtors))\n"
    "    PROVIDE_HIDDEN(__fini_array_end = .);\n"
    "  }\n"
    "  .ctors : { KEEP(*(.ctors)) }\n"
    "  .dtors : { KEEP(*(.dtors)) }\n"
    "  .jcr : { KEEP(*(.jcr)) }\n"
    "  .data.rel.ro : { *(.data.rel.ro .data.rel.ro.* .gnu.linkonce.d.rel.ro.*) }\n";

static const char dynamic[] = "  .dynamic : { *(.dynamic) }\n";

static const char gpu_code[] =
    "  . = SIZEOF(.nv_fatbin) + SIZEOF(__nv_relfatbin) + SIZEOF(.hip_fatbin) ?\n"
    "      ALIGN(" PAGE ") + " IN_PAGE(".") " : .;\n"
                                            "  .nv_fatbin : { *(.nv_fatbin) }\n"
                                            "  __nv_relfatbin : { *(__nv_relfatbin) }\n"
                                            "  .hip_fatbin : { *(.hip_fatbin) }\n";

struct writer {
  byte_vec text;
  const struct env *env;
  const struct options *options;
  const struct target *target;
  bool is_raw_image;
};

// `text` may be NULL.
static void add(struct writer *writer, const char *text) {
  if (text)
    vec_add_bytes(&writer->text, text, strlen(text));
}

#define add_formatted(writer, ...) add(writer, text_format((writer)->env->arena, __VA_ARGS__))

// Adds the output section of a synthetic section that the target may have renamed.
static void add_synthetic(struct writer *writer, enum synthetic_id id, const char *usual_name) {
  const char *own_name = writer->target->sections.synthetic_names[id];
  const char *name = own_name ? own_name : usual_name;
  add_formatted(writer, "  %s : { *(%s) }\n", name, name);
}

// `is_apart` keeps the two segments from sharing a page of the file.
static void begin_segment(struct writer *writer, bool is_apart) {
  if (writer->options->layout.paging == PAGING_NONE)
    add(writer, "  . = .;\n");
  else if (is_apart || writer->options->layout.separation == SEPARATE_ALL)
    add(writer, "  . = ALIGN(" PAGE ");\n");
  else
    add(writer, "  . = ALIGN(" PAGE ") + " IN_PAGE(".") ";\n");
}

static bool is_segment_placed(const struct writer *writer, const char *name) {
  uint64_t addr;
  return plan_segment_start(writer->env, name, &addr);
}

// -Trodata-segment and -Tldata-segment
static void place_segment(struct writer *writer, const char *name) {
  if (is_segment_placed(writer, name))
    add_formatted(writer, "  . = SEGMENT_START(\"%s\", .);\n", name);
}

static void add_reloc_tables(struct writer *writer) {
  const char *prefix = writer->target->has_addends ? "rela" : "rel";
  add_formatted(writer,
                "  .%1$s.dyn : { *(.%1$s.dyn) }\n"
                "  .%1$s.plt : { *(.%1$s.plt) }\n"
                "  .%1$s.iplt : {\n"
                "    PROVIDE_HIDDEN(__%1$s_iplt_start = .);\n"
                "    *(.%1$s.iplt)\n"
                "    PROVIDE_HIDDEN(__%1$s_iplt_end = .);\n"
                "  }\n"
                "  .relr.dyn : { *(.relr.dyn) }\n",
                prefix);
  if (writer->target->signing)
    add(writer, "  .relr.auth.dyn : { *(.relr.auth.dyn) }\n");
}

static void add_read_only_data(struct writer *writer) {
  place_segment(writer, "rodata-segment");
  add(writer, read_only_data);
  add(writer, writer->target->script.after_rodata);
}

// The pieces of .init or .fini make up one function, which runs through the gaps between them.
static void add_pieced_function(struct writer *writer, const char *name) {
  add_formatted(writer, "  %s : { KEEP(*(SORT_NONE(%s))) }", name, name);
  if (writer->target->sections.has_zero_gaps) {
    uint8_t no_op[4];
    writer->target->sections.fill_code(no_op, sizeof no_op);
    add_formatted(writer, " =0x%08x", read_be32(no_op));
  }
  add(writer, "\n");
}

// Whoever places the code by hand, or wants a raw image, expects the code to come first.
static bool puts_code_first(const struct writer *writer) {
  const struct options *options = writer->options;
  vec_each (start, &options->layout.section_starts)
    if (text_equal(start->name, ".text"))
      return true;
  return options->layout.paging != PAGING_ON_DEMAND || writer->is_raw_image ||
         is_segment_placed(writer, "rodata-segment");
}

static void add_code(struct writer *writer) {
  add_pieced_function(writer, ".init");
  add_synthetic(writer, SYNTHETIC_PLT, ".plt");
  add_synthetic(writer, SYNTHETIC_PLT_STUBS, ".plt.sec");
  add_synthetic(writer, SYNTHETIC_IFUNC_PLT, ".iplt");
  if (writer->target->routines)
    add_synthetic(writer, SYNTHETIC_ROUTINES, ".routines");
  if (writer->options->sections.keep_text_prefix)
    add(writer, text_by_prefix);
  // One writable section must not make all the code writable, unless the order matters more.
  bool parts_writable = !puts_code_first(writer);
  add_formatted(writer, "  .text : { %s*(" TEXT_NAMES ") }\n",
                parts_writable ? "INPUT_SECTION_FLAGS(!SHF_WRITE) " : "");
  add_pieced_function(writer, ".fini");
  if (parts_writable)
    add(writer, "  .text.writable : { *(" TEXT_NAMES ") }\n");
  add(writer, "  PROVIDE(__etext = .); PROVIDE(_etext = .); PROVIDE(etext = .);\n");
}

static void add_read_only_segments(struct writer *writer) {
  const struct options *options = writer->options;
  bool is_split = options->layout.paging == PAGING_ON_DEMAND && !options->layout.no_rosegment;
  bool is_apart = options->layout.separation != SEPARATE_NOTHING;
  bool is_code_first = puts_code_first(writer);
  add(writer, dynamic_tables);
  add_reloc_tables(writer);
  if (options->dynamic.z_rodynamic)
    add(writer, dynamic);
  if (!is_code_first)
    add_read_only_data(writer);
  if (is_split)
    begin_segment(writer, is_apart);
  add_code(writer);
  if (is_apart && options->layout.paging == PAGING_ON_DEMAND)
    begin_segment(writer, true);
  else if (is_code_first && is_split && options->layout.execute_only)
    begin_segment(writer, false);
  if (is_code_first)
    add_read_only_data(writer);
}

static void add_got(struct writer *writer) {
  add(writer, "  .got : { *(.got) ");
  add(writer, writer->target->script.in_got);
  add(writer, "}\n");
}

static void add_slots(struct writer *writer) {
  add_synthetic(writer, SYNTHETIC_PLT_SLOTS, ".got.plt");
  add_synthetic(writer, SYNTHETIC_IFUNC_SLOTS, ".igot.plt");
}

static void end_relro(struct writer *writer) {
  add(writer, "  .bss.rel.ro : { *(.bss.rel.ro .bss.rel.ro.*) }\n"
              "  " DEFAULT_SCRIPT_RELRO_PADDING " : { . = ALIGN(" PAGE "); }\n"
              "  . = DATA_SEGMENT_RELRO_END(0, .);\n");
  add(writer, writer->options->layout.separation == SEPARATE_ALL
                  ? "  . = ALIGN(" PAGE ");\n"
                  : "  . = ALIGN(" PAGE ") + " IN_PAGE("ABSOLUTE(ADDR(.bss.rel.ro))") ";\n");
}

// The large code model's sections and GPU code go last, so that their size cannot push other
// sections out of the reach of 32-bit offsets. .ltext is first, since .eh_frame_hdr must reach it.
// The layout starts a new page where needed for a section with the target's `large_flag`; GPU code
// may lack that flag, so the script aligns it.
static void add_far_sections(struct writer *writer) {
  bool has_large_model = writer->target->sections.large_flag;
  if (has_large_model) {
    add(writer, "  .ltext : { *(.ltext .ltext.*) }\n"
                "  .lbss : { *(.lbss .lbss.* .gnu.linkonce.lb.*) *(LARGE_COMMON) }\n");
    place_segment(writer, "ldata-segment");
    add(writer, "  .ldata : { *(.ldata .ldata.* .gnu.linkonce.l.*) }\n");
  }
  if (writer->target->format.is_64_bit)
    add(writer, gpu_code);
  if (has_large_model)
    add(writer, "  .lrodata : { *(.lrodata .lrodata.* .gnu.linkonce.lr.*) }\n");
}

static void add_writable_segments(struct writer *writer) {
  const struct options *options = writer->options;
  bool has_relro = options->layout.relro && options->layout.paging == PAGING_ON_DEMAND;
  bool binds_now = options->dynamic.flags & DF_BIND_NOW;
  // A GOT that holds code stays out of RELRO, which the loader makes non-executable.
  bool is_got_code = writer->target->got.code && writer->target->got.code(options).size;
  if (!has_relro || options->layout.separation == SEPARATE_ALL)
    begin_segment(writer, false);
  if (has_relro)
    add(writer, "  . = DATA_SEGMENT_ALIGN(" PAGE ", " PAGE ");\n");
  add(writer, relro_data);
  if (!options->dynamic.z_rodynamic)
    add(writer, dynamic);
  add(writer, writer->target->script.in_relro);
  if (!is_got_code)
    add_got(writer);
  if (binds_now)
    add_slots(writer);
  if (has_relro)
    end_relro(writer);
  if (is_got_code)
    add_got(writer);
  if (!binds_now)
    add_slots(writer);
  // GCC's start files bring an empty .tm_clone_table, whose symbols would lie between sections.
  add(writer, "  .data : {\n"
              "    PROVIDE(__data_start = .);\n"
              "    *(.data .data.* .gnu.linkonce.d.*) *(.tm_clone_table)\n"
              "  }\n");
  add(writer, writer->target->script.after_data);
  // Orphans go before an assignment to the location counter, and so before these symbols.
  add(writer, "  . = .;\n"
              "  PROVIDE(_edata = .); PROVIDE(edata = .); PROVIDE(__bss_start = .);\n"
              "  PROVIDE(__bss_start__ = .);\n");
  add(writer, writer->target->script.before_bss);
  // glibc's build edits the printed script, and adds input rules after the line with .dynbss.
  add(writer, "  .bss : {\n"
              "    *(.dynbss)\n"
              "    *(.bss .bss.* .gnu.linkonce.b.*) *(COMMON)\n"
              "  }\n");
  add(writer, writer->target->script.after_bss);
  // newlib's start-up code clears what lies between __bss_start__ and __bss_end__.
  add(writer, "  . = .;\n"
              "  PROVIDE(__bss_end__ = .); PROVIDE(_bss_end__ = .);\n"
              "  .noinit : {\n"
              "    PROVIDE(__noinit_start = .);\n"
              "    *(.noinit .noinit.* .gnu.linkonce.n.*)\n"
              "    PROVIDE(__noinit_end = .);\n"
              "  }\n");
  add_far_sections(writer);
  // Orphans go before the empty .image_end, so that _end covers them too.
  add(writer, "  .image_end : { }\n");
  add_formatted(writer,
                "  . = ALIGN(%u);\n  PROVIDE(_end = .); PROVIDE(end = .); PROVIDE(__end__ = .);\n",
                elf_word_size(writer->target->format));
}

// newlib's stack grows down from a fixed address, towards the heap at `end`. This layout spreads a
// program wider than GNU ld's, so it could reach that address where GNU ld's does not, and the
// stack then moves up. Whoever places the code by hand knows the memory, so there it moves less.
static void provide_stack(struct writer *writer) {
  enum { GNU_IMAGE_BASE = 0x8000, LEAST_ROOM = 0x10000 };
  unsigned long long usual = writer->target->script.stack_addr;
  if (!usual || options_is_pic(writer->options))
    return;
  const char *addr = text_format(
      writer->env->arena, "ADDR(.text) < %1$#llx ? MAX(%1$#llx, ALIGN(8) + %2$#llx) : %1$#llx",
      usual, puts_code_first(writer) ? LEAST_ROOM : usual - GNU_IMAGE_BASE);
  add_formatted(writer, "  PROVIDE(__stack = %1$s);\n  PROVIDE(_stack = %1$s);\n", addr);
}

const char *default_script(const struct env *env, bool is_raw_image) {
  // Under -r every section is an orphan, which keeps its name and gets no address.
  if (!env->options->policy.makes_segments)
    return "SECTIONS {\n}\n";
  struct writer writer = {
      .env = env, .options = env->options, .target = env->target, .is_raw_image = is_raw_image};
  uint64_t base = options_is_pic(env->options) ? 0 : env->target->image_base;
  // With a page larger than the base, the headers would land at 0, which no loader may map.
  base = align_up(base, max_u64(max_u64(env->options->layout.max_page_size,
                                        env->options->layout.common_page_size),
                                1));
  add_formatted(&writer,
                "SECTIONS {\n"
                "  . = SEGMENT_START(\"text-segment\", %#llx) + SIZEOF_HEADERS;\n",
                (unsigned long long)base);
  add_read_only_segments(&writer);
  add_writable_segments(&writer);
  provide_stack(&writer);
  // With --gdwarf-sections, the assembler spreads one table of lines over several sections.
  add(&writer, "  .comment 0 : { *(.comment) }\n"
               "  .debug_line 0 : { *(.debug_line .debug_line.* .debug_line_end) }\n"
               "  .gnu.build.attributes 0 : { *(.gnu.build.attributes .gnu.build.attributes.*) }\n"
               "}\n");
  const char *text =
      str_to_text(env->arena, (struct str){(const char *)writer.text.items, writer.text.count});
  vec_free(&writer.text);
  return text;
}

void default_script_print(const char *text) {
  static const char rule[] = "==================================================";
  printf("using internal linker script:\n%s\n%s%s\n", rule, text, rule);
  fflush(stdout);
}
