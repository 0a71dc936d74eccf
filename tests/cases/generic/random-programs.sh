# Random programs of many files print, export and import what they do with GNU ld and lld, wherever
# those two agree. SKALD_TEST_SEEDS="FIRST LAST" tries others. SKALD_TEST_TOOLCHAIN=PREFIX takes
# PREFIXgcc and its binutils for the target's own.
seeds='1 3'
if [[ $TARGET == x86_64 ]]; then seeds='1 12'; fi
if [[ ${SKALD_TEST_TOOLCHAIN:-} ]]; then
  # A static program of conda-forge's GCC cannot unwind without the index.
  CC=("${SKALD_TEST_TOOLCHAIN}gcc" '-Wl,--eh-frame-hdr') BINUTILS=$SKALD_TEST_TOOLCHAIN%s
fi
read -r first last <<<"${SKALD_TEST_SEEDS:-$seeds}"

# Within a region, lld would let read-only data take the last page of the code.
lld='ld.lld-22 --threads=1 -z nostart-stop-gc --undefined-version --no-rosegment'
skald="$BARE_LINKER ${LINKER_FLAGS[*]}"
if has gcc; then
  peers=(--peer "${BINUTILS/\%s/ld.bfd}" --peer "$lld --fortran-common")
else
  # No GNU ld can confirm what skald takes from it, so it acts as lld.
  both=--no-fortran-common
  # For Hexagon, LLVM's plugin needs the compiler's choices of processor and of small data.
  [[ $TARGET != hexagon ]] ||
    both+=' -plugin-opt=mcpu=hexagonv67 -plugin-opt=-hexagon-small-data-threshold=0'
  # With this flag, lld gives an undefined weak symbol an address in a PIE for LoongArch.
  CC=("${CC[@]/-fdirect-/-fno-direct-}")
  ln -s "$BARE_LINKER" ld.lld
  peers=(--peer "$lld $both") skald="$PWD/ld.lld ${LINKER_FLAGS[*]} $both"
fi

# Each unit is compiled with some of these. ARM's TLS descriptors work with neither peer.
case $TARGET in
x86_64 | i386) flags=(-fno-plt -fcf-protection -mtls-dialect=gnu2) ;;
aarch64) flags=(-fno-plt -mbranch-protection=standard -mtls-dialect=trad) ;;
arm32) flags=(-marm -mlong-calls) ;;
riscv64) flags=(-fno-plt -mcmodel=medany -mno-relax -msave-restore) ;;
s390x) flags=(-march=z900 -march=z13) ;;
# lld cannot link inline PLT calls or the other code models, and GNU ld alone cannot decide.
ppc64le) flags=(-mcpu=power10) ;;
# There are no thunks, so the normal model's calls could not reach a far section.
loongarch64) flags=(-mcmodel=extreme -mno-relax -mtls-dialect=desc) ;;
*) flags=() ;;
esac

left_out=()
# On PowerPC, neither peer can link a call to a hidden indirect function.
if ! has ifunc || [[ $TARGET == ppc32 ]]; then left_out=(ifunc); fi
# Its libgcc has code with an alignment of 1, which no linker keeps aligned after code of odd size.
# RISC-V's assembler marks even such bytes as instructions, so the checker would object.
if [[ $TARGET == ppc32 || $TARGET == riscv64 ]]; then left_out+=(odd-code); fi
# For RISC-V and s390x, GNU ld exports whatever has a GOT slot. Any lld exports what a dropped
# library mentions. So the two would agree by chance on exports that nothing uses.
if [[ $TARGET == riscv64 || $TARGET == s390x ]]; then left_out+=(as-needed); fi
# Where lld is the only peer, the programs avoid what it does unlike GNU ld. It makes the copy of a
# weak variable global, drops an --as-needed library that only another library uses, and can leave a
# library's version on the program's definition.
if ! has gcc; then left_out+=(copies as-needed own-version gcc-lto); fi
# It also has musl look up the module of a protected thread-local variable, and find another's.
if ! has glibc; then left_out+=(threads); fi
# conda-forge's C library is older than RELR.
if [[ ${SKALD_TEST_TOOLCHAIN:-} ]]; then left_out+=(static-relr); fi

"$TOP/tests/support/random-programs/compare" --skald "$skald" "${peers[@]}" \
  --checker "$CHECKER" --cc "${CC[*]}" --ar "${BINUTILS/\%s/ar}" --runner "${RUNNER[*]}" \
  --capabilities "${CAPABILITIES[*]}" --left-out="${left_out[*]}" \
  --readelf "${BINUTILS/\%s/readelf}" --target-flags=" ${flags[*]}" "$first" "$last"
