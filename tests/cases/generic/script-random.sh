# Random firmware scripts give GNU ld's addresses and bytes. SKALD_TEST_SEEDS="FIRST LAST" tries more.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
# The exceptions for PowerPC and s390x are among the differences in docs/scripts.md.
case $TARGET in
arm32) random_firmware_agrees cortex-m ;;
riscv64) random_firmware_agrees riscv ;;
ppc* | s390x) random_firmware_agrees other --usual-names ;;
*) random_firmware_agrees other ;;
esac
