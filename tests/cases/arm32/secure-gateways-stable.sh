# --in-implib keeps each gateway where an earlier link put it.
source "$TOP/tests/support/entry-functions.sh"
entry_functions first alpha beta gamma
link_raw secure -T secure.ld start.o first.o --cmse-implib --out-implib=first.lib
expect_equal "$(listed first.lib)" 'gamma=8000 beta=8008 alpha=8010'

# relink OLD_LIBRARY ARGUMENT...
relink() { link_raw secure -T secure.ld start.o --cmse-implib --in-implib="$1" "${@:2}"; }

entry_functions more zeta gamma delta beta alpha
relink first.lib more.o --out-implib=more.lib --dependency-file=secure.d
expect_equal "$(listed more.lib)" 'gamma=8000 beta=8008 alpha=8010 delta=8018 zeta=8020'
expect first.lib cat secure.d
warned relink first.lib more.o
expect_message 'first\.lib: lacks the new entry function delta' 'function zeta'

# Functions that are gone leave zeros, at the vector's start and end too. A library may be renewed
# in place, and serves the next link.
entry_functions fewer new beta
cp first.lib own.lib
warned relink own.lib fewer.o --out-implib=own.lib
expect_message 'own\.lib: alpha is no longer an entry function' 'gamma is no longer'
expect_equal "$(listed own.lib)" 'beta=8008 new=8018'
expect '^0{16}7fe97fe9.{8}0{16}7fe97fe9.{8}$' section_bytes secure .gnu.sgstubs
cp secure before
relink own.lib fewer.o
cmp secure before

# A link that fails leaves the library as it was.
cp own.lib saved.lib
for start in 0x10007fe0 0x10008020; do
  refused relink own.lib fewer.o --out-implib=own.lib --section-start=.gnu.sgstubs=$start
  expect_message "would start at $start, but own\.lib needs them at 0x10008000"
done
cmp own.lib saved.lib

# A function's own gateway must stay in place too.
secure_assemble inline.s <<<"$(functions inline) sg; $(functions __acle_se_inline) bxns lr"
link_raw secure -T secure.ld start.o inline.o first.o --cmse-implib --out-implib=inline.lib
relink inline.lib inline.o first.o
refused relink inline.lib first.o inline.o
expect_message 'inline has a gateway of its own, which has moved from 0x10000004 .* to 0x10000010'

refused link_raw secure -T secure.ld start.o first.o --in-implib=first.lib
expect_message 'add --cmse-implib'

# refused_library FILE PATTERN
refused_library() {
  refused relink "$1" first.o --out-implib=never.lib
  expect_message "$1.*$2"
  [[ ! -e never.lib ]]
}
refused_library missing.lib 'No such file'
refused_library secure.ld 'not an ELF file'
refused_library before 'not a relocatable file'
refused_library first.o "'alpha', is not absolute"
head -c 100 first.lib >short.lib
refused_library short.lib damaged
link_raw secure -T secure.ld start.o first.o --out-implib=all.lib
refused_library all.lib 'is a body'
clang-22 --target=i386-linux-gnu -c -x c /dev/null -o foreign.lib
refused_library foreign.lib incompatible

# odd_library PATTERN NAME:VALUE[:SIZE[:TYPE]]...
odd_library() {
  local name value size type
  printf '%s\n' "${@:2}" | while IFS=: read -r name value size type; do
    echo ".globl $name; .set $name, $value; .size $name, ${size:-8}; .type $name, %${type:-function}"
  done | secure_assemble odd.s
  objcopy --redefine-sym again=other odd.o
  refused_library odd.o "$1"
}
odd_library 'is not a function' alpha:0x10008001:8:object
odd_library 'even address' alpha:0x10008000
odd_library 'alpha has 6 bytes' alpha:0x10008001:6
odd_library 'at 0x10008004, so it is no veneer' alpha:0x10008005
odd_library 'alpha and beta have the same address' alpha:0x10008001 beta:0x10008001
odd_library 'too far apart' alpha:0x10008001 beta:0xf0008001
odd_library 'lists other twice' other:0x10008001 again:0x10008009
