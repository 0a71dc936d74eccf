// LoongArch with 64-bit addresses, as "ELF for the LoongArch Architecture" describes it.
#include "arch/loongarch64/fields.h"
#include "arch/loongarch64/internal.h"

// For the type of a high part, that of the part which supplies bits 32 to 51. Else zero.
static ALWAYS_INLINE uint32_t higher_type_of(uint32_t type) {
  switch (type) {
  case LARCH_ABS_HI20:
    return LARCH_ABS64_LO20;
  case LARCH_PCALA_HI20:
    return LARCH_PCALA64_LO20;
  case LARCH_GOT_HI20:
  case LARCH_TLS_GD_HI20:
  case LARCH_TLS_LD_HI20:
    return LARCH_GOT64_LO20;
  case LARCH_GOT_PC_HI20:
  case LARCH_TLS_GD_PC_HI20:
  case LARCH_TLS_LD_PC_HI20:
    return LARCH_GOT64_PC_LO20;
  case LARCH_TLS_LE_HI20:
    return LARCH_TLS_LE64_LO20;
  case LARCH_TLS_IE_HI20:
    return LARCH_TLS_IE64_LO20;
  case LARCH_TLS_IE_PC_HI20:
    return LARCH_TLS_IE64_PC_LO20;
  case LARCH_TLS_DESC_HI20:
    return LARCH_TLS_DESC64_LO20;
  case LARCH_TLS_DESC_PC_HI20:
    return LARCH_TLS_DESC64_PC_LO20;
  default:
    return 0;
  }
}

// Whether `type` follows a high part for the same subject, before another such high part does.
static bool is_continued_by(const struct apply_job *job, const struct elf_reloc *high,
                            uint32_t type) {
  size_t count = min_u64((size_t)(job->relocs + job->reloc_count - high), NEARBY_COUNT);
  for (const struct elf_reloc *next = high + 1; next < high + count; next++)
    if (reloc_has_same_subject(high, next) && (next->type == type || next->type == high->type))
      return next->type == type;
  return false;
}

// A high part that has more than 32 bits to go from `origin`. In the extreme model later parts
// supply the rest. Otherwise, at a fixed address, a pcalau12i becomes a lu12i.w if that reaches:
// firmware high in memory takes the values of a script's small constants this way.
static uint64_t adapt_far_subject(struct reloc_place place, const struct elf_reloc *reloc,
                                  uint32_t type, uint64_t origin, uint64_t subject) {
  if (is_continued_by(place.job, reloc, higher_type_of(type)))
    return origin + (uint64_t)sign_extend(subject - origin, 32);
  if (type != LARCH_PCALA_HI20 || place.job->bases.is_pic || !fits_signed(subject, 32) ||
      code_opcode20(read_le32(place.bytes)) != CODE_PCALAU12I)
    return subject;
  make_absolute(place.bytes);
  restate_as_none(place.job, reloc); // No absolute type rounds to the nearest page.
  return origin + subject;
}

static ALWAYS_INLINE uint64_t adapt_subject(struct reloc_place place, const struct elf_reloc *reloc,
                                            uint32_t type, uint64_t subject);

#define REFUSED_AS_32_BIT "is for LoongArch32, which is not supported; compile for LoongArch64"

#define TARGET_RELOCS "arch/loongarch64/relocs.def"
#define TARGET_REFUSED "arch/loongarch64/refused.def"
#define TARGET_RELOC_PREFIX "R_LARCH_"
#define TARGET_ADDRESS_BITS 64
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE loongarch_rewrite
#define TARGET_STORE loongarch_store
#define TARGET_ADAPT adapt_subject
#include "target/instantiate.h"

// The processor extends the sign of each part of an address, which the parts above must make up
// for.
static ALWAYS_INLINE uint64_t adapt_subject(struct reloc_place place, const struct elf_reloc *reloc,
                                            uint32_t type, uint64_t subject) {
  uint64_t page = align_down(place_addr(place), PAGE_BYTES);
  if (distance_from_page_base(type)) {
    // These parts join the low one in a register of their own, to which the high part is added.
    uint64_t origin = align_down(place_addr(place) - distance_from_page_base(type), PAGE_BYTES);
    uint64_t high = (uint64_t)sign_extend(nearest_page(subject) - origin, 32);
    return page + align_down(subject - origin - high, UINT64_C(1) << 32);
  }
  if (!higher_type_of(type))
    return subject;
  uint64_t origin = 0;
  if (reloc_types[type].base == BASE_PAGE) {
    origin = page;
    subject = nearest_page(subject);
  }
  return LIKELY(fits_signed(subject - origin, 32))
             ? subject
             : adapt_far_subject(place, reloc, type, origin, subject);
}

enum { DYNAMIC_TLS_DESC64 = 14 };

// Shrinking may have removed the instructions that add the high part to the thread pointer.
static void count_from_thread_pointer(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (!job->actions || job->actions[index] != ACTION_TP_OFFSET || !job->bases.relaxes ||
      !reloc_is_marked(job->relocs, job->reloc_count, index, LARCH_RELAX))
    return;
  uint8_t *place = job->bytes + reloc->offset;
  if (fits_signed(job->subject_value(job, reloc, ACTION_TP_OFFSET) + (uint64_t)reloc->addend, 12))
    write_le32(place, code_with_base(read_le32(place), TP));
}

static void apply(const struct apply_job *job) {
  static const struct uleb128_types uleb128 = {LARCH_ADD_ULEB128, LARCH_SUB_ULEB128, .adds = true};
  apply_relocs(job);
  for (size_t i = 0; i < job->reloc_count; i++) {
    uint32_t type = job->relocs[i].type;
    if (UNLIKELY(type == LARCH_ADD_ULEB128 || type == LARCH_SUB_ULEB128))
      i += differences_store_uleb128(job, i, uleb128) - 1;
    else if (UNLIKELY(type == LARCH_TLS_LE_LO12_R))
      count_from_thread_pointer(job, i);
  }
}

// Code may run on into the padding.
static void fill_code(uint8_t *bytes, size_t size) {
  size_t offset = size % INSTRUCTION_SIZE;
  memset(bytes, 0, offset);
  for (; offset < size; offset += INSTRUCTION_SIZE)
    write_le32(bytes + offset, CODE_NOP);
}

static bool is_load(const uint8_t *section, const struct elf_reloc *reloc) {
  uint32_t opcode =
      reloc->type == LARCH_PCALA_LO12 ? code_opcode12(read_le32(section + reloc->offset)) : 0;
  return (opcode >= CODE_LD_B && opcode <= CODE_LD_D) ||
         (opcode >= CODE_LD_BU && opcode <= CODE_LD_WU) || opcode == CODE_FLD_S ||
         opcode == CODE_FLD_D;
}

static bool is_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject == SUBJECT_CALL;
}

// pcaddi, pcalau12i, pcaddu12i or pcaddu18i.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, INSTRUCTION_SIZE); offset + INSTRUCTION_SIZE <= size;
       offset += INSTRUCTION_SIZE) {
    uint32_t opcode = code_opcode20(read_le32(section + offset));
    if (opcode >= CODE_PCADDI && opcode <= CODE_PCADDU18I)
      return offset;
  }
  return size;
}

static bool needs_code(uint32_t type) {
  return type == LARCH_ALIGN;
}

static bool puts_addend_in_slot(const struct elf_reloc *reloc UNUSED) {
  return true;
}

static const struct shrink_abi shrink_abi = {
    .find_sites = loongarch_find_sites,
    .needs_code = needs_code,
    .marker_type = LARCH_RELAX,
    .padding_type = LARCH_ALIGN,
    .step_log2 = 2,
};

const struct target loongarch64_target = {
    .name = "LoongArch 64",
    .emulations = (const char *const[]){"elf64loongarch", NULL},
    .format_name = "elf64-loongarch",
    .architectures = (const char *const[]){"loongarch", "loongarch64", "Loongarch64", NULL},
    .refused_variants =
        (const struct refused_variant[]){{"LoongArch32", "elf32loongarch", {0}}, {0}},
    .triple = "loongarch64-linux-gnu",
    .machine = EM_LOONGARCH,
    .format = {.is_64_bit = true},
    .has_addends = true,
    .image_base = 0x10000,
    .max_page_size = 0x10000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib64/ld-linux-loongarch-lp64d.so.1",

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = R_LARCH_64,
    .dynamic.relative = R_LARCH_RELATIVE,
    .dynamic.irelative = R_LARCH_IRELATIVE,
    .dynamic.copy = R_LARCH_COPY,
    .dynamic.got_slot = R_LARCH_64,
    .dynamic.plt_slot = R_LARCH_JUMP_SLOT,
    .dynamic.tls_module = R_LARCH_TLS_DTPMOD64,
    .dynamic.tls_dtp_offset = R_LARCH_TLS_DTPREL64,
    .dynamic.tls_tp_offset = R_LARCH_TLS_TPREL64,
    .dynamic.tls_descriptor = DYNAMIC_TLS_DESC64,
    .tls.has_addresses_in_dwarf = true,
    .relocs.puts_null_at_place = true,
    .relocs.survey_section = loongarch_survey_tls,
    .relocs.refine = loongarch_refine,
    .relocs.refines_all = true,
    .relocs.is_load = is_load,
    .relocs.refusal = SHRINK_REFUSAL,
    .relocs.misfit = "is on a jirl, but its target is not a multiple of 4; align the symbol",
    .relocs.branches = &(const struct branch_abi){is_branch, find_address_from_pc},
    .relocs.apply = apply,
    .relocs.pairs_distant_relocs = true,
    .shrink = &shrink_abi,

    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 1,
    .got.puts_addend_in_slot = puts_addend_in_slot,
    .plt.shape = loongarch_plt_shape,
    .plt.write = loongarch_write_plt,
    .plt.reach = (UINT64_C(1) << 31) - PAGE_BYTES / 2, // pcaddu12i, rounded to the nearest page.

    .sections.fill_code = fill_code,
    .attributes.refuse_flags = loongarch_refuse_flags,
    .attributes.merge = loongarch_merge_flags,
};
