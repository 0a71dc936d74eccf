# The default layout has the symbols by which newlib's start-up code clears memory and finds the
# heap. They cover zeroed orphans, and spare .noinit.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.bss aw0 8 4
.noinit aw0 8 4
.stray aw0 8 4
EOF
compile start.s <<<$'.data\n.dc.a __bss_start__, __bss_end__, _bss_end__, __end__, __data_start'
link_raw out -e 0 start.o a.o
at() { symbol_address out "$1"; }
expect_true "$(at __bss_start__) <= $(at a_bss) && $(at a_stray) + 8 <= $(at __bss_end__)"
expect_true "$(at __bss_end__) <= $(at a_noinit) && $(at a_noinit) + 8 <= $(at __end__)"
expect_equal "$(at __data_start)" "$(section_address out .data)"
