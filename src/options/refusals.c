#include "options/refusals.h"

#include "options/table.h"

const struct refusal refusals[] = {
    {"-A, --architecture, --accept-unknown-input-arch, --embedded-relocs, --force-exe-suffix, "
     "--qmagic, --split-by-file, --split-by-reloc, --task-link, --traditional-format, "
     "--version-exports-section, --default-imported-symver, -z buildd, -z wxneeded, "
     "-z nobtcfi, -z ifunc-noplt, -z hazardplt",
     "it is for other systems and formats than skald's targets"},
    {"--plt-static-chain, --plt-thread-safe, --dotsyms, --non-overlapping-opd",
     "it is for the ELFv1 ABI of 64-bit PowerPC, which skald does not support"},
    {"--plt-localentry, --toc-sort, --tls-get-addr-regsave",
     "skald writes the stubs and the TOC of 64-bit PowerPC in one form only"},
    {"--fix-v4bx-interworking, --sdata-got, --ppc476-workaround, "
     "--vle-reloc-fixup, --plt-align, --tls-get-addr-optimize",
     "skald does not link for that variant of the processor"},
    {"--no-tls-optimize, --no-inline-optimize", "--no-relax turns off every optional rewrite"},
    {"-z bndplt, -z call-nop, -z rewrite-endbr, "
     "--ld-generated-unwind-info",
     "skald writes its code and relocations in one form only"},
    {"--split-stack-adjust-size",
     "every caller of ordinary code gets the room that libgcc's __morestack_non_split asks for"},
    {"-z lam-u48, -z lam-u57, -z lam-report, -z lam-u48-report, -z lam-u57-report, "
     "-z memory-seal, -z isa-level-report, -z pauth-report, -z gcs-report-dynamic, "
     "-z zicfilp, -z zicfiss, -z zicfilp-unlabeled-report, -z zicfilp-func-sig-report, "
     "-z zicfiss-report, --xosegment",
     "skald does not set or check that property"},
    {"-z noreloc-overflow", "a relocation that does not fit is always an error"},
    {"-a, -Y, -C, --directory, --chroot, --run",
     "use -Bstatic, -L and --sysroot to say where the inputs are"},
    {"--rosegment-gap, --no-ctors-in-init-array, --no-text-reorder, "
     "--spare-program-headers, -z text-unlikely-segment, -z lrodata-after-bss",
     "say where the sections go with a linker script"},
    {"--randomize-section-padding, --optimize-bb-jumps, --branch-to-branch",
     "order the code with --symbol-ordering-file"},
    {"--disable-multiple-abs-defs, --no-strip-discarded, "
     "--weak-unresolved-symbols",
     "skald does not treat symbols that way"},
    {"--strip-debug-non-line, --strip-debug-gdb, "
     "--ctf-variables, --ctf-share-types",
     "rework the debug information afterwards, as with objcopy"},
    {"--incremental-full, --incremental-update, --incremental-base, "
     "--incremental-changed, --incremental-unchanged, --incremental-unknown, "
     "--incremental-startup-unchanged, --incremental-patch",
     "--incremental needs none of gold's other options"},
    {"--debug, --perf, --print-symbol-counts, --print-symbol-order, --verbose-bp-section-orderer, "
     "--print-map-locals, --detect-odr-violations, --error-handling-script, --vs-diagnostics, "
     "-z report-relative-reloc",
     "skald does not make that report; try -Map or --stats"},
    {"--lto, --lto-aa-pipeline, "
     "--lto-known-safe-vtables, --lto-newpm-passes, --lto-validate-all-vtables-have-type-infos, "
     "--load-pass-plugin, --thinlto-single-module, --thinlto-distributor, "
     "--thinlto-distributor-arg, --thinlto-remote-compiler, --thinlto-remote-compiler-arg, "
     "--thinlto-remote-compiler-prepend-arg",
     "LTO runs through LLVM's plugin; give it options with -plugin-opt"},
};

const size_t refusal_count = COUNT_OF(refusals);

const struct refusal *refusal_find(struct str key) {
  for (const struct refusal *refusal = refusals; refusal < refusals + refusal_count; refusal++)
    for (struct str names = str_from(refusal->names); names.size;)
      if (str_equal(option_key(option_next_name(&names)), key))
        return refusal;
  return NULL;
}
