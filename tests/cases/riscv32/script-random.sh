# Random firmware scripts give GNU ld's addresses and bytes. SKALD_TEST_SEEDS="FIRST LAST" tries more.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
gnu_ld() { binutil ld.bfd -m elf32lriscv "$@"; }
random_firmware_agrees riscv
