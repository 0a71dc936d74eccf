// 32-bit Arm with the EABI, in both of its instruction sets: ARM and Thumb.
#include "arch/arm32/fields.h"
#include "arch/arm32/internal.h"

// Only a function's address tells which instruction set is there. A PLT entry counts as one.
static bool refers_to_function(const struct apply_job *job, const struct elf_reloc *reloc) {
  if (job->actions && job->actions[reloc - job->relocs] == ACTION_PLT)
    return true;
  const struct elf_symbol *record = &job->table.symbols[reloc->symbol_index];
  return is_function_type(elf_symbol_binding(record) == STB_LOCAL ? elf_symbol_type(record)
                                                                  : job->symbol_type(job, reloc));
}

// A branch to a symbol that is no function leads to the instruction set that it was assembled for.
// On the M profile even a function at an even address, such as one in ROM, can only be Thumb.
static ALWAYS_INLINE uint64_t branch_subject(struct reloc_place place,
                                             const struct elf_reloc *reloc, uint32_t type,
                                             uint64_t subject) {
  if (subject & THUMB_BIT)
    return subject;
  if ((type != ARM32_CALL && (place.job->bases.features & LACKS_ARM)) ||
      (assembled_for_thumb(type, place.bytes) && !refers_to_function(place.job, reloc)))
    return subject | THUMB_BIT;
  // BLX counts from the place rounded down to a word.
  return type == ARM32_THM_CALL ? subject + (place_addr(place) & 2) : subject;
}

// 1 if the subject includes the Thumb bit of its symbol.
static uint64_t thumb_bit_of(const struct apply_job *job, const struct elf_reloc *reloc) {
  return job->actions && job->actions[reloc - job->relocs] <= ACTION_RELATIVE &&
         (job->table.values[reloc->symbol_index] & THUMB_BIT) && refers_to_function(job, reloc);
}

// Where the ABI's formulas differ from the plain sum of symbol and addend.
static ALWAYS_INLINE uint64_t adapt_subject(struct reloc_place place, const struct elf_reloc *reloc,
                                            uint32_t type, uint64_t subject) {
  switch (type) {
  case ARM32_CALL:
  case ARM32_THM_CALL:
  case ARM32_THM_JUMP24:
  case ARM32_THM_JUMP19:
  case ARM32_THM_JUMP11:
  case ARM32_THM_JUMP8:
  case ARM32_THM_JUMP6:
  case ARM32_THM_BF12:
  case ARM32_THM_BF16:
  case ARM32_THM_BF18:
    return branch_subject(place, reloc, type, subject);
  case ARM32_ABS32:
  case ARM32_TARGET1:
  case ARM32_REL32:
  case ARM32_MOVW_ABS_NC:
  case ARM32_THM_MOVW_ABS_NC:
    // The Thumb bit is ORed in, so `function + 1` does not set it twice.
    return UNLIKELY(reloc->addend & 1) ? subject - thumb_bit_of(place.job, reloc) : subject;
  case ARM32_ABS32_NOI:
  case ARM32_REL32_NOI:
  case ARM32_LDR_PC_G0:
    return subject - thumb_bit_of(place.job, reloc);
  case ARM32_THM_PC8:
  case ARM32_THM_PC12:
    return subject - thumb_bit_of(place.job, reloc) + (place_addr(place) & 2);
  case ARM32_THM_ALU_PREL_11_0:
    return subject + (place_addr(place) & 2);
  case ARM32_TLS_GOTDESC:
    return subject - arm32_descriptor_bias(place.job, reloc);
  default:
    return subject;
  }
}

// The static base is the start of the segment that holds the symbol. There is only one r9, so
// zeroed variables that a script has given a segment of their own count from the variables before
// them.
static uint64_t static_base(struct reloc_place place, const struct elf_reloc *reloc) {
  const struct apply_bases *bases = &place.job->bases;
  uint64_t addr = place.job->table.values[reloc->symbol_index];
  const struct elf_segment *filled = NULL;
  uint64_t first_zeros_addr = UINT64_MAX;
  for (size_t i = 0; i < bases->segment_count; i++) {
    const struct elf_segment *segment = &bases->segments[i];
    if (segment->type != PT_LOAD || segment->addr > addr)
      continue;
    if (!segment->file_size)
      first_zeros_addr = min_u64(first_zeros_addr, segment->addr);
    else if (!filled || segment->addr > filled->addr)
      filled = segment;
  }
  bool serves = filled && ((filled->flags & PF_W) || addr - filled->addr <= filled->memory_size);
  if (!serves && first_zeros_addr != UINT64_MAX)
    return first_zeros_addr;
  return filled ? filled->addr : 0;
}

#define TARGET_RELOCS "arch/arm32/relocs.def"
#define TARGET_REFUSED "arch/arm32/refused.def"
#define TARGET_RELOC_PREFIX "R_ARM_"
#define TARGET_ADDRESS_BITS 32
#define TARGET_WRITES_REL 1
#define TARGET_REWRITE arm32_rewrite
#define TARGET_ADAPT adapt_subject
#define TARGET_BASE static_base
#define TARGET_READS_REL
#include "target/instantiate.h"

// Every part of an address keeps the whole addend, as the first part does.
static field_store *addend_store(field_store *store) {
  static field_store *const substitutes[][2] = {
      {field_movt_store, field_movw_store},   {field_thumb_movt_store, field_thumb_movw_store},
      {field_byte1_store, field_byte0_store}, {field_byte2_store, field_byte0_store},
      {field_byte3_store, field_byte0_store}, {field_alu1_nc_store, field_alu0_store},
      {field_alu1_store, field_alu0_store},   {field_alu2_store, field_alu0_store},
      {field_ldr1_store, field_ldr0_store},   {field_ldr2_store, field_ldr0_store},
      {field_ldrs1_store, field_ldrs0_store}, {field_ldrs2_store, field_ldrs0_store},
      {field_ldc1_store, field_ldc0_store},   {field_ldc2_store, field_ldc0_store},
      {field_bx_store, field_none_store},
  };
  for (size_t i = 0; i < COUNT_OF(substitutes); i++)
    if (substitutes[i][0] == store)
      return substitutes[i][1];
  return store;
}

static bool holds_addend(const struct apply_job *job, const struct elf_reloc *reloc) {
  struct elf_reloc found = *reloc;
  read_addends(job->bytes, &found, 1);
  return (uint32_t)found.addend == (uint32_t)reloc->addend;
}

static void write_addends(const struct apply_job *job) {
  static field_store *const stores[] = {
#define RELOC(name, number, subject, base, field, ...) [number] = field_##field##_store,
#include TARGET_RELOCS
#undef RELOC
  };
  for (const struct elf_reloc *reloc = job->relocs; reloc != job->relocs + job->reloc_count;
       reloc++) {
    const struct reloc_type *row = &reloc_types[reloc->type];
    if (row->subject == SUBJECT_NONE || row->base == BASE_MARKER || holds_addend(job, reloc))
      continue;
    struct reloc_place place = {job->bytes + reloc->offset, job};
    bool is_branch = row->subject == SUBJECT_CALL && reloc->type != ARM32_PREL31;
    uint64_t value =
        (uint64_t)reloc->addend | (is_branch && assembled_for_thumb(reloc->type, place.bytes));
    if (!addend_store(stores[reloc->type])(place, value) || !holds_addend(job, reloc))
      job->report(job, reloc, FAULT_OUT_OF_RANGE, (uint64_t)reloc->addend);
  }
}

// An entry of .ARM.exidx is the distance to a function, and then "cannot unwind", unwinding
// instructions under the top bit, or the distance to more of them in .ARM.extab.
enum { INDEX_ENTRY_SIZE = 8, CANNOT_UNWIND = 1 };

static uint32_t rule_in_entry(const uint8_t *entry) {
  uint32_t word = arm_read32(entry + 4);
  return word == CANNOT_UNWIND || word >> 31 ? word : 0;
}

static void write_stop_entry(uint8_t *entry, uint64_t addr, uint64_t code_addr) {
  arm_write32(entry, (code_addr - addr) & INT32_MAX);
  arm_write32(entry + 4, CANNOT_UNWIND);
}

static const struct unwind_index_abi unwind_index = {
    .section_type = SHT_ARM_EXIDX,
    .section_name = ".ARM.exidx",
    .keeping_option = "--no-merge-exidx-entries",
    .merging_option = "--merge-exidx-entries",
    .table_name = ".ARM.extab",
    .bounds_stem = "exidx",
    .entry_size = INDEX_ENTRY_SIZE,
    .rule_in = rule_in_entry,
    .stop_rule = CANNOT_UNWIND,
    .write_stop = write_stop_entry,
};

static bool is_on_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject == SUBJECT_CALL && reloc->type != ARM32_PREL31;
}

static bool is_thumb_sum_with_pc(uint16_t half) {
  return (half & 0xf800) == 0xa000 ||                            // adr
         (half & 0xfd78) == 0x4478 ||                            // add or mov from pc
         (half & 0xfbff) == 0xf20f || (half & 0xfbff) == 0xf2af; // adr.w, forwards or backwards
}

static bool is_arm_sum_with_pc(uint32_t code) {
  enum { SUB = 2, ADD = 4, MOV = 13, PC = 15 };
  unsigned operation = bits_of(code, 24, 21);
  bool reads_pc =
      bits_of(code, 19, 16) == PC || (!bits_of(code, 25, 25) && bits_of(code, 3, 0) == PC);
  return !bits_of(code, 27, 26) && reads_pc &&
         (operation == SUB || operation == ADD || operation == MOV);
}

// What is added to pc often comes from a literal, whose relocation cannot be tied to the sum. So
// every sum counts, in either instruction set.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, 2); offset + 2 <= size; offset += 2)
    if (is_thumb_sum_with_pc(arm_read16(section + offset)) ||
        (offset % 4 == 0 && offset + 4 <= size && is_arm_sum_with_pc(arm_read32(section + offset))))
      return offset;
  return size;
}

#define PROCESSORS "arm", "armv*", "arm[17-9]*", "cortex-*", "xscale", "iwmmxt*", "strongarm*"
#define OPTIONS                                                                                    \
  "--thumb-entry", "*-fix-cortex-a8", "--fix-arm1176", "--fix-v4bx", "--target[12]*",              \
      "*-exidx-entries", "--long-plt", "-z execute-only-report", "--pic-veneer", "*-size-warning", \
      "--cmse-implib", "--in-implib"

static const struct gnu_placeholder gnu_placeholders[] = {
    {".glue_7", SHT_NULL, SHF_ALLOC | SHF_EXECINSTR, 2, true},
    {".glue_7t", SHT_NULL, SHF_ALLOC | SHF_EXECINSTR, 2, true},
    {".vfp11_veneer", SHT_NULL, SHF_ALLOC | SHF_EXECINSTR, 2, true},
    {".v4_bx", SHT_NULL, SHF_ALLOC | SHF_EXECINSTR, 2, true},
    {".iplt", SHT_NULL, SHF_ALLOC | SHF_EXECINSTR, 2, false},
    {".rel.iplt", SHT_REL, SHF_ALLOC, 2, false},
    {".igot.plt", SHT_NULL, SHF_ALLOC | SHF_WRITE, 2, false},
    {0},
};

const struct target arm32_target = {
#if IS_BIG_ENDIAN
    .name = "ARM32 BE",
    .emulations = (const char *const[]){"armelfb_linux_eabi", "armelfb", NULL},
    .format_name = "elf32-bigarm",
    .architectures = (const char *const[]){PROCESSORS, "armeb*", "thumbeb*", NULL},
    .options = (const char *const[]){OPTIONS, "--be8", NULL},
    .triple = "armeb-linux-gnueabihf",
    .format.is_big_endian = true,
    .code_order = &arm32_be8,
#else
    .name = "ARM32",
    .emulations = (const char *const[]){"armelf_linux_eabi", "armelf", NULL},
    .format_name = "elf32-littlearm",
    .architectures = (const char *const[]){PROCESSORS, "thumb", "thumbv*", NULL},
    .options = (const char *const[]){OPTIONS, NULL},
    .triple = "arm-linux-gnueabihf",
#endif
    .machine = EM_ARM,
    .image_base = 0x10000,
    .max_page_size = 0x10000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib/ld-linux-armhf.so.3",
    .entry_mode_bit = 1,
    .sections.pure_code_flag = 0x20000000, // SHF_ARM_PURECODE

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = R_ARM_ABS32,
    .dynamic.relative = R_ARM_RELATIVE,
    .dynamic.irelative = R_ARM_IRELATIVE,
    .dynamic.copy = R_ARM_COPY,
    .dynamic.got_slot = R_ARM_GLOB_DAT,
    .dynamic.plt_slot = R_ARM_JUMP_SLOT,
    .dynamic.tls_module = R_ARM_TLS_DTPMOD32,
    .dynamic.tls_dtp_offset = R_ARM_TLS_DTPOFF32,
    .dynamic.tls_tp_offset = R_ARM_TLS_TPOFF32,
    .dynamic.tls_descriptor = R_ARM_TLS_DESC,
    .tls = {.control_block_size = 8, .keeps_weak_descriptors = true},
    .relocs.puts_null_at_place = true,
    .relocs.choose_types = arm32_choose_types,
    .relocs.refine = arm32_refine,
    .relocs.refines_all = true,
    .relocs.misfit =
        "does not fit the instruction there, which cannot hold that value or switch between "
        "ARM and Thumb; use a longer sequence, or check the assembly",
    .relocs.branches = &(const struct branch_abi){is_on_branch, find_address_from_pc},
    .relocs.apply = apply_relocs,
    .relocs.read_addends = read_addends,
    .relocs.write_addends = write_addends,
    .thunks = &arm32_thunks,
    .gateways = &arm32_gateways,
    .errata = {&arm32_erratum_657417},

    // Code from -msingle-pic-base counts from a register that holds the start of .got.
    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 1,
    .got.has_gnu_image = true,
    .got.gnu_counts_from_output = true,
    .plt.shape = arm32_plt_shape,
    .plt.write = arm32_write_plt,

    .sections.gnu_placeholders = gnu_placeholders,
    .sections.unwind_index = &unwind_index,
    .attributes.section_type = SHT_ARM_ATTRIBUTES,
    .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".ARM.attributes",
    .script.after_rodata = "  .ARM.extab : { *(.ARM.extab* .gnu.linkonce.armextab.*) }\n"
                           "  .ARM.exidx : {\n"
                           "    PROVIDE_HIDDEN(__exidx_start = .);\n"
                           "    *(.ARM.exidx* .gnu.linkonce.armexidx.*)\n"
                           "    PROVIDE_HIDDEN(__exidx_end = .);\n"
                           "  }\n",
    .script.after_data = "  .persistent : {\n"
                         "    PROVIDE(__persistent_start = .);\n"
                         "    *(.persistent .persistent.* .gnu.linkonce.p.*)\n"
                         "    PROVIDE(__persistent_end = .);\n"
                         "  }\n",
    .script.stack_addr = 0x80000,
    .sections.segments = (const struct section_segment[]){{SHT_ARM_EXIDX, PT_ARM_EXIDX}, {0}},

    .attributes.merge = arm32_merge_attributes,
};
