#include "dwarf/ranges.h"

struct lister {
  const struct dwarf_unit *unit;
  dwarf_range_vec *ranges;
  bool is_zero_live;
  uint64_t base;
  bool is_base_dead;
};

static void add(const struct lister *lister, uint64_t begin, uint64_t end) {
  if (begin < end && !dwarf_address_is_dead(lister->unit, begin, lister->is_zero_live))
    vec_push(lister->ranges, (struct dwarf_range){begin, end});
}

static void add_from_base(const struct lister *lister, uint64_t begin, uint64_t end) {
  if (!lister->is_base_dead)
    add(lister, lister->base + begin, lister->base + end);
}

static void set_base(struct lister *lister, uint64_t base) {
  lister->base = base;
  // .debug_ranges says 1 for 0.
  lister->is_base_dead =
      dwarf_address_is_dead(lister->unit, base == 1 ? 0 : base, lister->is_zero_live);
}

// Before DWARF 5: pairs of addresses.
static bool list_pairs(struct lister *lister, uint64_t offset) {
  const struct dwarf_unit *unit = lister->unit;
  struct reader reader = dwarf_reader_at(unit->sections, unit->sections->ranges, offset);
  for (;;) {
    uint64_t begin = reader_number(&reader, unit->address_size);
    uint64_t end = reader_number(&reader, unit->address_size);
    if (!begin && !end)
      return !reader.failed;
    if (begin != bits_of(UINT64_MAX, 8 * unit->address_size - 1, 0))
      add_from_base(lister, begin, end);
    else if (end)
      set_base(lister, end);
    else
      *lister = (struct lister){unit, lister->ranges, lister->is_zero_live, 0, false};
  }
}

static uint64_t read_address(const struct dwarf_unit *unit, struct reader *reader,
                             bool is_indexed) {
  return is_indexed ? dwarf_indexed_address(unit, reader_uleb128(reader))
                    : reader_number(reader, unit->address_size);
}

static bool list_entries(struct lister *lister, uint64_t offset) {
  const struct dwarf_unit *unit = lister->unit;
  struct reader reader = dwarf_reader_at(unit->sections, unit->sections->rnglists, offset);
  for (uint64_t kind; (kind = reader_number(&reader, 1)) != DW_RLE_end_of_list;) {
    bool is_indexed = kind < DW_RLE_offset_pair;
    uint64_t first = kind == DW_RLE_offset_pair ? reader_uleb128(&reader)
                                                : read_address(unit, &reader, is_indexed);
    if (kind == DW_RLE_offset_pair)
      add_from_base(lister, first, reader_uleb128(&reader));
    else if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx)
      set_base(lister, first);
    else if (kind == DW_RLE_start_end || kind == DW_RLE_startx_endx)
      add(lister, first, read_address(unit, &reader, is_indexed));
    else if (kind == DW_RLE_start_length || kind == DW_RLE_startx_length)
      add(lister, first, first + reader_uleb128(&reader));
    else
      return false;
  }
  return !reader.failed;
}

bool dwarf_unit_ranges(const struct dwarf_unit *unit, bool is_zero_live, dwarf_range_vec *ranges) {
  struct reader reader = dwarf_unit_reader(unit, unit->root_offset);
  struct dwarf_entry root;
  dwarf_read_entry(unit, &reader, &root);
  uint64_t low = dwarf_value_address(unit, root.low_pc), offset = root.ranges.number;
  struct lister lister = {unit, ranges, is_zero_live, low, false};
  if (!root.ranges.form) {
    add(&lister, low,
        dwarf_value_is_address(root.high_pc) ? dwarf_value_address(unit, root.high_pc)
                                             : low + root.high_pc.number);
    return !reader.failed;
  }
  if (root.ranges.form == DW_FORM_rnglistx) {
    reader = dwarf_reader_at(unit->sections, unit->sections->rnglists,
                             unit->rnglists_base + offset * unit->offset_size);
    offset = unit->rnglists_base + reader_number(&reader, unit->offset_size);
  }
  return !reader.failed &&
         (unit->version >= 5 ? list_entries(&lister, offset) : list_pairs(&lister, offset));
}
