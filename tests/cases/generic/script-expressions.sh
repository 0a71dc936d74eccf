# Every operator and function, and the rules for numbers, absolute addresses and section offsets.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.code ax 12 4
.table aw 8 16
EOF
script_agrees a.o -z max-page-size=0x4000 -z common-page-size=0x1000 <<'EOF'
bases = 0x10 + 010 + 10 + 10h + 10o + 10b + 10d + 1K + 1M + $ff;
precedence = 1 + 2 * 3 << 1 | 4 & 6 == 6;
signed_division = -8 / 2 + 100;
remainder = 17 % 5;
tests = (1 < 2) + (2 <= 2) * 2 + (3 > 4) * 4 + (4 >= 4) * 8 + (1 != 1) * 16 + (-1 > 0) * 32;
logic = (2 && 3) + (0 || 0) * 2 + !5 * 4 + (~0 & 0x80);
choice = 0 ? 1 : 2 ? 3 : 4;
functions = MAX(3, 9) + MIN(3, 9) + LOG2CEIL(1000) + LOG2CEIL(0) + ALIGN(10, 12);
pages = CONSTANT(MAXPAGESIZE) + CONSTANT(COMMONPAGESIZE);
compound = 5; compound += 3; compound *= 4; compound -= 2; compound /= 3;
compound <<= 4; compound >>= 1; compound |= 3; compound &= 0x7e;
"quoted-name" = 1;
early = DEFINED(late) + DEFINED(a_code) * 2 + DEFINED(bases) * 4 + DEFINED(nothing) * 8;
forward = late + SIZEOF(.table);
SECTIONS {
  . = SEGMENT_START("text", 0x1004);
  before = .;
  number = 0x20;
  .code : {
    start = .;
    *(.code)
    in_number = 5;
    in_difference = . - start;
    in_absolute_symbol = number + 4;
    in_across = a_table - start;
    in_size = SIZEOF(.table);
    in_absolute = ABSOLUTE(.) - 4;
    in_mask = . & 0xff8;
    in_aligned = ALIGN(start, 16);
    in_aligned_dot = ALIGN(16);
    in_load = LOADADDR(.code);
    in_max = MAX(., 0x100);
    . = 0x20;
    FILL((0x90))
    . += 4;
  } =0x11223344
  out_difference = . - start;
  out_sum = a_table + 4;
  out_mask = a_table & 0xff0;
  out_offset_mask = a_table & SIZEOF(.table);
  out_aligned = ALIGN(a_table, 0x100);
  out_next = NEXT(0x40) + BLOCK(8);
  .table : { *(.table) LONG(in_number) LONG(.) LONG(ALIGNOF(.table)) }
  . = ASSERT(. > start, "backwards");
  late = ADDR(.table);
  HIDDEN(hidden = 7);
}
EOF
expect 'LOCAL .* hidden$' readelf -s ours
