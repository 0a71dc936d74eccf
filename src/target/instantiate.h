// Turns a target's table of relocations into its descriptors and its loops. One source file of
// each target includes this, after the target's own fields and these definitions:
//
//   TARGET_RELOCS        the table, as in "arch/NAME/relocs.def"
//   TARGET_REFUSED       optional: the table of the ABI's other types, as in
//   "arch/NAME/refused.def" TARGET_RELOC_PREFIX  the start of every type's name, as a string
//   TARGET_ADDRESS_BITS  32 or 64
//   TARGET_WRITES_REL    1 if the output's relocations keep their addends at the place, else 0
//   TARGET_REWRITE       optional: a function (job, index) for the actions that rewrite code
//   TARGET_REWRITES_PLT  optional: gives that function ACTION_PLT too
//   TARGET_STORE         optional: an external name for `store_as`, for rewrites in other files
//   TARGET_BASE          optional: a function (place, reloc) that gives BASE_TARGET's address
//   TARGET_ADAPT         optional: a function (place, reloc, type, subject) that gives the subject
//                        to use, for formulas that the columns cannot express
//   TARGET_READS_REL     optional: asks for read_addends, and so for each field's load
//
// A row of the table is RELOC(name, number, subject, base, field, range, alignment). Subject, base
// and range are those of reloc.h without their prefixes, and fields.h explains the field.
// A row of the other table is REFUSED(name, number, reason), or for types whose names differ only
// in a number REFUSED_RUN(stem, number, length, first suffix, reason): see struct refused_type.
//
// The file gains `reloc_types`, `refused_types`, `apply_relocs` and `read_addends` for its struct
// target, and the reloc_store `store_as` for its rewrites.
#pragma once

#include "target/data_kernel.h"
#include "target/fields.h"
#include "target/target.h"

static const struct reloc_type reloc_types[] = {
#define RELOC(name, number, subject, base, field, range, alignment)                                \
  [number] = {TARGET_RELOC_PREFIX #name, SUBJECT_##subject, BASE_##base,                           \
              field_##field##_size,      alignment,         RANGE_##range},
#include TARGET_RELOCS
#undef RELOC
};

#ifdef TARGET_REFUSED
static const struct refused_type refused_types[] = {
#define REFUSED_RUN(stem, number, length, first_suffix, reason)                                    \
  {TARGET_RELOC_PREFIX #stem, reason, number, length, first_suffix},
#define REFUSED(name, number, reason) {TARGET_RELOC_PREFIX #name, reason, number, 0, 0},
#include TARGET_REFUSED
#undef REFUSED
#undef REFUSED_RUN
    {0}};
#endif

static ALWAYS_INLINE uint64_t measure_from_base(struct reloc_place place, enum reloc_base base,
                                                uint64_t value) {
  enum { PAGE = 4096 };
  switch (base) {
  case BASE_PC:
  case BASE_PC_WORD:
    return value - place_addr(place);
  case BASE_PAGE:
    return align_down(value, PAGE) - align_down(place_addr(place), PAGE);
  case BASE_GOT:
    return value - place.job->bases.got_addr;
  case BASE_GOT_PAGE:
    return value - align_down(place.job->bases.got_addr, PAGE);
  case BASE_SMALL_DATA:
    return value - place.job->bases.small_data_addr;
  default:
    return value;
  }
}

// `row` and `store` are constants at each call, so that only the row's own arithmetic remains.
static ALWAYS_INLINE void store_row(const struct reloc_type *row, field_store *store,
                                    const struct elf_reloc *reloc, struct reloc_place place,
                                    uint64_t subject) {
  if (row->subject == SUBJECT_NONE || row->base == BASE_MARKER)
    return;
#ifdef TARGET_ADAPT
  subject = TARGET_ADAPT(place, reloc, (uint32_t)(row - reloc_types), subject);
#endif
  uint64_t value = measure_from_base(place, row->base, subject);
  if (row->base == BASE_SECTION)
    value -= place.job->symbol_section_addr(place.job, reloc);
#ifdef TARGET_BASE
  if (row->base == BASE_TARGET || row->base == BASE_SMALL_AREA)
    value -= TARGET_BASE(place, reloc);
#endif
  if (TARGET_ADDRESS_BITS == 32)
    value = row->range.minimum < 0 ? (uint64_t)sign_extend(value, 32) : (uint32_t)value;
  if (UNLIKELY(!reloc_range_holds(row->range, value)))
    place.job->report(place.job, reloc, FAULT_OUT_OF_RANGE, value);
  else if (UNLIKELY(value & (row->alignment - 1U)))
    place.job->report(place.job, reloc, FAULT_MISALIGNED, value);
  else if (UNLIKELY(!store(place, value)))
    place.job->report(place.job, reloc, FAULT_INSTRUCTION, value);
}

static ALWAYS_INLINE void store_by_type(const struct elf_reloc *reloc, uint32_t type,
                                        struct reloc_place place, uint64_t subject) {
  switch (type) {
#define RELOC(name, number, subject_name, base, field, ...)                                        \
  case number:                                                                                     \
    store_row(&reloc_types[number], field_##field##_store, reloc, place, subject);                 \
    return;
#include TARGET_RELOCS
#undef RELOC
  default:
    place.job->report(place.job, reloc, FAULT_UNKNOWN_TYPE, 0);
  }
}

#ifndef TARGET_STORE
#define TARGET_STORE store_as
static reloc_store store_as;
#endif

void TARGET_STORE(const struct apply_job *job, const struct elf_reloc *reloc, uint32_t type,
                  uint64_t offset, uint64_t subject) {
  store_by_type(reloc, type, (struct reloc_place){job->bytes + offset, job}, subject);
}

static void store_tombstone(const struct apply_job *job, const struct elf_reloc *reloc) {
  struct reloc_place place = {job->bytes + reloc->offset, job};
  switch (reloc->type) {
#define RELOC(name, number, subject, base, field, ...)                                             \
  case number:                                                                                     \
    field_##field##_store(place, job->tombstone);                                                  \
    return;
#include TARGET_RELOCS
#undef RELOC
  }
}

// Any action of a loaded section.
static __attribute__((noinline)) void obey_action(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  enum reloc_action action = job->actions[index] & ACTION_MASK;
#ifdef TARGET_REWRITE
  if (reloc_action_is_rewrite(action)) {
    TARGET_REWRITE(job, index);
    return;
  }
#endif
#ifdef TARGET_REWRITES_PLT
  if (action == ACTION_PLT) {
    TARGET_REWRITE(job, index);
    return;
  }
#endif
  uint64_t subject = (uint64_t)reloc->addend;
  switch (action) {
  case ACTION_SKIP:
  case ACTION_SIGNED:
  case ACTION_SIGNED_ABSOLUTE:
  case ACTION_OWN_MODULE:
    return;
  case ACTION_CLEAR:
    subject = 0;
    break;
  case ACTION_SYMBOLIC:
    if (!TARGET_WRITES_REL)
      return;
    // The addend alone must remain, for the loader subtracts the place itself.
    if (reloc_types[reloc->type].base == BASE_PC_WORD)
      subject += job->addr + reloc->offset;
    break;
  case ACTION_RELATIVE_TP_SLOT:
    subject += job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET);
    break;
  case ACTION_AT_PLACE:
    subject += job->addr + reloc->offset;
    break;
  case ACTION_RELATIVE:
    if (!job->bases.writes_dynamic_values)
      return;
    // fall through
  case ACTION_DIRECT:
    subject = apply_symbol_plus_addend(job, index);
    break;
  default:
    if (reloc_types[reloc->type].base == BASE_MARKER)
      return;
    subject += job->subject_value(job, reloc, action);
  }
  TARGET_STORE(job, reloc, reloc->type, reloc->offset, subject);
}

static void apply_loaded(const struct apply_job *job) {
  // Copies, because for all that the compiler knows each store could change the job.
  uint8_t *bytes = job->bytes;
  const struct elf_reloc *relocs = job->relocs;
  const uint8_t *actions = job->actions;
  const uint64_t *values = job->table.values;
  unsigned last_plain = job->bases.writes_dynamic_values ? ACTION_RELATIVE : ACTION_DIRECT;
  for (size_t i = 0, count = job->reloc_count; i < count; i++) {
    const struct elf_reloc *reloc = &relocs[i];
    if (LIKELY(actions[i] <= last_plain))
      store_by_type(reloc, reloc->type, (struct reloc_place){bytes + reloc->offset, job},
                    values[reloc->symbol_index] + (uint64_t)reloc->addend);
    else
      obey_action(job, i);
  }
}

// What a relocation of a section that is not loaded refers to. False if only the scan could tell.
static bool unloaded_subject(const struct apply_job *job, const struct elf_reloc *reloc,
                             uint64_t *subject) {
  *subject = (uint64_t)reloc->addend;
  switch (reloc_types[reloc->type].subject) {
  case SUBJECT_SYMBOL:
  case SUBJECT_CALL:
    *subject = value_table_addr(&job->table, reloc);
    return true;
  case SUBJECT_DTP_OFFSET:
    *subject += job->subject_value(job, reloc, ACTION_DTP_OFFSET);
    return true;
  case SUBJECT_SIZE:
    *subject += job->subject_value(job, reloc, ACTION_SIZE);
    return true;
  case SUBJECT_GOT_BASE:
    *subject += job->bases.got_addr;
    return true;
  default:
    return false;
  }
}

// Any relocation of a section that is not loaded, which nothing has checked yet.
static void apply_unloaded(const struct apply_job *job, const struct elf_reloc *reloc) {
  if (reloc->type >= COUNT_OF(reloc_types) || !reloc_types[reloc->type].name) {
    job->report(job, reloc, FAULT_UNKNOWN_TYPE, 0);
    return;
  }
  const struct reloc_type *row = &reloc_types[reloc->type];
  if (row->subject == SUBJECT_NONE)
    return;
  uint64_t subject;
  if (reloc->symbol_index >= job->table.count ||
      !range_fits(reloc->offset, row->field_size, job->size))
    job->report(job, reloc, FAULT_DAMAGED, 0);
  else if (job->table.kinds[reloc->symbol_index] == VALUE_DEAD)
    store_tombstone(job, reloc);
  else if (unloaded_subject(job, reloc, &subject))
    TARGET_STORE(job, reloc, reloc->type, reloc->offset, subject);
  else
    job->report(job, reloc, FAULT_NOT_ALLOCATED, 0);
}

static ALWAYS_INLINE void note_data_row(struct data_rows *rows, uint32_t type, field_store *store) {
  const struct reloc_type *row = &reloc_types[type];
  bool is_32_bit = store == field_le32_store || store == field_be32_store;
  bool is_64_bit = store == field_le64_store || store == field_be64_store;
  if (row->subject != SUBJECT_SYMBOL || row->alignment != 1 || !(is_32_bit || is_64_bit))
    return;
  bool is_absolute = row->base == BASE_ZERO || row->base == BASE_WORD;
  // Where addresses wrap at 32 bits, every one of them fits.
  struct reloc_range range = TARGET_ADDRESS_BITS == 32 ? (struct reloc_range)RANGE_ANY : row->range;
  if (is_64_bit && is_absolute && rows->absolute64 == DATA_ROW_NONE) {
    rows->absolute64 = type;
  } else if (is_32_bit && is_absolute && rows->absolute32 == DATA_ROW_NONE) {
    rows->absolute32 = type;
    rows->absolute32_range = range;
    rows->is_big_endian = store == field_be32_store;
  } else if (is_32_bit && reloc_base_is_place(row->base) && rows->relative32 == DATA_ROW_NONE) {
    rows->relative32 = type;
    rows->relative32_range = range;
  }
}

// The first row of each kind, so a table lists the usual one first. This folds to a constant.
static ALWAYS_INLINE struct data_rows find_data_rows(void) {
  struct data_rows rows = {
      .absolute32 = DATA_ROW_NONE, .absolute64 = DATA_ROW_NONE, .relative32 = DATA_ROW_NONE};
#define RELOC(name, number, subject, base, field, ...)                                             \
  note_data_row(&rows, number, field_##field##_store);
#include TARGET_RELOCS
#undef RELOC
  return rows;
}

// Gives `kernel` the runs of plain data relocations, and apply_unloaded the others. With no kernel,
// apply_unloaded gets all.
static void apply_with_kernel(const struct apply_job *job, data_kernel *kernel) {
  const struct data_rows rows = find_data_rows();
  for (size_t i = 0; i < job->reloc_count; i++) {
    if (kernel && job->reloc_count - i >= DATA_KERNEL_MIN_RUN &&
        data_rows_have(&rows, job->relocs[i].type))
      i = kernel(job, &rows, i);
    if (i < job->reloc_count)
      apply_unloaded(job, &job->relocs[i]);
  }
}

static inline void apply_relocs(const struct apply_job *job) {
  // In loaded sections, even in .eh_frame and tables of pointers, the switch measures faster.
  if (job->actions)
    apply_loaded(job);
  else
    apply_with_kernel(job, data_kernel_apply);
}

#ifdef TARGET_READS_REL
static void read_addends(const uint8_t *bytes, struct elf_reloc *relocs, size_t count) {
  for (struct elf_reloc *reloc = relocs; reloc != relocs + count; reloc++) {
    switch (reloc->type) {
#define RELOC(name, number, subject, base, field, ...)                                             \
  case number:                                                                                     \
    reloc->addend = field_##field##_load(bytes + reloc->offset);                                   \
    break;
#include TARGET_RELOCS
#undef RELOC
    }
  }
}
#endif
