# On every target, a relocation that readelf can name is linked or refused by that name. It is never
# called unknown or damaged.
"$TOP/tests/support/check-relocation-names" "$BARE_LINKER" -e 0
"$TOP/tests/support/check-relocation-names" "$BARE_LINKER" -r
