# Little-endian ARM's programs run as BE32 and as BE8 too: every kind of address, thunks of every
# architecture, the veneers for an erratum, and the unwind index.
for option in -EB --be8; do
  for name in addresses-arm addresses-thumb interworking m-profile erratum-657417 unwind-index; do
    mkdir "$name$option"
    (
      cd "$name$option" || exit
      LINKER_FLAGS+=("$option")
      # shellcheck source=/dev/null
      source "$TOP/tests/cases/arm32/$name.sh"
    )
  done
done
