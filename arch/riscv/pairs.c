// The relocations that mean nothing alone: the low parts of addresses, the rest of a TLS
// descriptor's sequence, and the two halves of a ULEB128 difference.
#include "arch/riscv/internal.h"
#include "target/differences.h"

static enum reloc_action action_of(const struct apply_job *job, size_t index) {
  return job->actions[index] & ACTION_MASK;
}

// What the instruction of a high part and that of its low part must come to, together.
static uint64_t high_part_value(const struct apply_job *job, unsigned word_size, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint64_t addend = (uint64_t)reloc->addend, addr = job->addr + reloc->offset;
  enum reloc_action action = action_of(job, index);
  switch (action) {
  case ACTION_DIRECT: {
    uint64_t subject = apply_symbol_plus_addend(job, index);
    return needs_absolute_form(job, word_size, addr, subject) ? subject : subject - addr;
  }
  case ACTION_SKIP:
  case ACTION_CALL_NOTHING:
    return addend;
  case ACTION_RELAX_DESC_TO_LE:
    return job->subject_value(job, reloc, ACTION_TP_OFFSET) + addend;
  case ACTION_RELAX_DESC_TO_IE:
    return job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET) + addend - addr;
  default:
    return job->subject_value(job, reloc, action) + addend - addr;
  }
}

// In an executable, the four instructions of a descriptor's call become two:
//
//   descriptor              initial exec            local exec
//   auipc x, hi(desc)       auipc x, hi(slot)       lui  x, hi(offset)
//   ld    y, lo(desc)(x)    nop                     nop
//   addi  a0, x, lo(desc)   ld    a0, lo(slot)(x)   addi a0, x, lo(offset)
//   jalr  t0, y             nop                     nop
//
// Each stays in its place, so the compiler may have put them in any order and among others.
static uint32_t descriptor_code(uint32_t type, enum reloc_action action, uint32_t code,
                                uint64_t value, unsigned word_size) {
  if (!reloc_action_is_rewrite(action))
    return type == RISCV_TLSDESC_CALL ? code : code_with_low_i(code, value);
  if (type != RISCV_TLSDESC_ADD_LO12)
    return CODE_NOP;
  if (action == ACTION_RELAX_DESC_TO_IE)
    return code_with_low_i(
        code_load_word(word_size) | code_registers(code_result(code), code_base(code)), value);
  return code_with_low_i(upper_part(value) ? code : code_with_base(code, ZERO), value);
}

static void restate_descriptor(const struct apply_job *job, const struct elf_reloc *reloc,
                               size_t high) {
  if (reloc->type != RISCV_TLSDESC_ADD_LO12) {
    restate_as_none(job, reloc);
  } else if (action_of(job, high) == ACTION_RELAX_DESC_TO_IE) {
    restate_as(job, reloc, RISCV_PCREL_LO12_I, reloc->offset);
  } else {
    const struct elf_reloc *part = &job->relocs[high];
    restate(job, reloc, reloc_retyped(*part, RISCV_TPREL_LO12_I, reloc->offset, part->addend));
  }
}

static void store_low_bits(const struct apply_job *job, const struct elf_reloc *reloc,
                           uint32_t code, uint64_t value) {
  bool is_store = reloc->type == RISCV_PCREL_LO12_S || reloc->type == RISCV_LO12_S;
  write_le32(job->bytes + reloc->offset,
             is_store ? code_with_low_s(code, value) : code_with_low_i(code, value));
}

// What the processor makes of a value: on RV32, the top of memory is just below zero.
static uint64_t wrap(uint64_t value, unsigned word_size) {
  return word_size == 4 ? (uint64_t)sign_extend(value, 32) : value;
}

// Makes a low part reach an address from x0, or else from gp, if it can.
static bool count_from_register(const struct apply_job *job, unsigned word_size,
                                const struct elf_reloc *reloc, uint64_t addr) {
  uint32_t code = read_le32(job->bytes + reloc->offset);
  uint64_t from_gp = addr - job->bases.small_data_addr;
  if (!upper_part(wrap(addr, word_size))) {
    store_low_bits(job, reloc, code_with_base(code, ZERO), addr);
    return true;
  }
  if (!job->bases.relaxes_small_data || upper_part(wrap(from_gp, word_size)) ||
      code_sets_gp(reloc->type, code))
    return false;
  store_low_bits(job, reloc, code_with_base(code, GP), from_gp);
  restate_as_none(job, reloc); // The psABI has no type for it.
  return true;
}

static void store_low_part(const struct apply_job *job, unsigned word_size,
                           struct high_parts *parts, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  // The addend of a section's symbol finds the label. That of any other is added to the address.
  uint64_t addend = (uint64_t)reloc->addend;
  uint64_t offset = apply_symbol_plus_addend(job, index) - job->addr;
  if (parts->symbols && elf_symbol_type(&parts->symbols[reloc->symbol_index]) == STT_SECTION)
    addend = 0;
  offset -= addend;
  size_t high = offset < job->size ? riscv_find_high_part(parts, index) : HIGH_PART_NONE;
  bool is_descriptor = reloc->type >= RISCV_TLSDESC_LOAD_LO12;
  if (high == HIGH_PART_NONE || job->relocs[high].offset != offset ||
      is_descriptor != (parts->relocs[high].type == RISCV_TLSDESC_HI20)) {
    job->report(job, reloc, FAULT_UNPAIRED, 0);
    return;
  }
  if (!is_descriptor && job->relocs[high].type == RISCV_NONE) {
    // Shrinking has removed the AUIPC.
    restate_as_none(job, reloc);
    uint64_t addr = apply_symbol_plus_addend(job, high) + addend;
    if (!count_from_register(job, word_size, reloc, addr))
      job->report(job, reloc, FAULT_NO_ROOM, addr);
    return;
  }
  uint64_t value = high_part_value(job, word_size, high);
  if (upper_part(value + addend) != upper_part(value)) {
    job->report(job, reloc, FAULT_NO_ROOM, value + addend - upper_part(value));
    return;
  }
  value += addend;
  uint8_t *place = job->bytes + reloc->offset;
  uint32_t code = read_le32(place);
  if (is_descriptor && reloc_action_is_rewrite(action_of(job, high)))
    restate_descriptor(job, reloc, high);
  if (is_descriptor)
    write_le32(place, descriptor_code(reloc->type, action_of(job, high), code, value, word_size));
  else
    store_low_bits(job, reloc, code, value);
}

// Shrinking may have removed a low part's LUI, here or in another section. So each that may change
// takes another base register if it can.
static bool may_bypass_upper_part(const struct apply_job *job, size_t index) {
  return job->bases.relaxes && reloc_may_relax(job->relocs, job->reloc_count, index);
}

static void count_from_thread_pointer(const struct apply_job *job, unsigned word_size,
                                      const struct elf_reloc *reloc) {
  uint8_t *place = job->bytes + reloc->offset;
  if (!upper_part(
          wrap(job->subject_value(job, reloc, ACTION_TP_OFFSET) + reloc->addend, word_size)))
    write_le32(place, code_with_base(read_le32(place), TP));
}

static void finish_instruction(const struct apply_job *job, unsigned word_size,
                               struct high_parts *parts, size_t index) {
  switch (job->relocs[index].type) {
  case RISCV_PCREL_LO12_I:
  case RISCV_PCREL_LO12_S:
  case RISCV_TLSDESC_LOAD_LO12:
  case RISCV_TLSDESC_ADD_LO12:
  case RISCV_TLSDESC_CALL:
    store_low_part(job, word_size, parts, index);
    break;
  case RISCV_LO12_I:
  case RISCV_LO12_S:
    if (may_bypass_upper_part(job, index) && !job->bases.makes_gnu_image)
      count_from_register(job, word_size, &job->relocs[index],
                          apply_symbol_plus_addend(job, index));
    break;
  case RISCV_TPREL_LO12_I:
  case RISCV_TPREL_LO12_S:
    if (may_bypass_upper_part(job, index))
      count_from_thread_pointer(job, word_size, &job->relocs[index]);
    break;
  default:
    break;
  }
}

void riscv_apply_pairs(const struct apply_job *job, unsigned word_size) {
  static const struct uleb128_types uleb128 = {RISCV_SET_ULEB128, RISCV_SUB_ULEB128, .adds = false};
  struct high_parts parts = {job->input_relocs ? job->input_relocs : job->relocs, job->reloc_count,
                             .symbols = job->table.symbols};
  for (size_t i = 0; i < job->reloc_count; i++) {
    uint32_t type = job->relocs[i].type;
    if (UNLIKELY(type == RISCV_SET_ULEB128 || type == RISCV_SUB_ULEB128))
      i += differences_store_uleb128(job, i, uleb128) - 1;
    else if (job->actions && job->actions[i] != ACTION_SKIP)
      finish_instruction(job, word_size, &parts, i);
  }
  vec_free(&parts.by_offset);
}
