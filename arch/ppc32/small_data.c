// Small variables are reached by a signed 16-bit offset from a register. The System V ABI has one
// such area, and the embedded ABI three:
//
//   .sdata, .sbss                        r13 holds _SDA_BASE_
//   .sdata2, .sbss2                      r2 holds _SDA2_BASE_
//   .PPC.EMB.sdata0, .PPC.EMB.sbss0      within 32 KiB of address 0, for which r0 stands
//
// The compiler does not know which area another file's variable is in, so for R_PPC_EMB_SDA21 the
// linker chooses the register, by the name of the variable's output section.
#include "arch/ppc32/internal.h"
#include "options/options.h"

const char ppc32_small_constants_script[] =
    "  .sdata2 : { *(.sdata2 .sdata2.* .gnu.linkonce.s2.*) }\n"
    "  .sbss2 : { *(.sbss2 .sbss2.* .gnu.linkonce.sb2.*) }\n";

const char ppc32_small_data_script[] = "  .sdata : { *(.sdata .sdata.* .gnu.linkonce.s.*) }\n";

// The copies of libraries' variables come next, and so are within reach too.
const char ppc32_small_zeros_script[] =
    "  .sbss : {\n"
    "    PROVIDE(__sbss_start = .); PROVIDE(___sbss_start = .);\n"
    "    *(.sbss .sbss.* .gnu.linkonce.sb.*) *(.scommon)\n"
    "    PROVIDE(__sbss_end = .); PROVIDE(___sbss_end = .);\n"
    "  }\n";

// Compilers take it that an object of up to -G bytes, wherever it is defined, is small data.
const char *ppc32_common_section_name(const struct options *options,
                                      const struct elf_symbol *symbol) {
  enum { DEFAULT_LIMIT = 8 };
  uint64_t limit =
      options->machine.gpsize == SMALL_DATA_SIZE_UNSET ? DEFAULT_LIMIT : options->machine.gpsize;
  return symbol->section_index == SHN_COMMON && symbol->size <= limit ? ".sbss" : NULL;
}

// An absolute or undefined symbol counts from zero. One in any other section counts from r13, which
// reaches the copies in .bss.
static unsigned register_for_section(const char *name) {
  if (!name || text_equal(name, ".PPC.EMB.sdata0") || text_equal(name, ".PPC.EMB.sbss0"))
    return R0;
  return text_equal(name, ".sdata2") || text_equal(name, ".sbss2") ? SMALL_CONSTANTS_POINTER
                                                                   : SMALL_DATA_POINTER;
}

struct small_area ppc32_small_area(const struct apply_job *job, const struct elf_reloc *reloc) {
  unsigned base = SMALL_DATA_POINTER;
  if (reloc->type == PPC32_EMB_SDA2REL || reloc->type == PPC32_EMB_SDA2I16)
    base = SMALL_CONSTANTS_POINTER;
  else if (reloc->type != PPC32_EMB_SDAI16)
    base = register_for_section(job->symbol_section_name(job, reloc));
  return (struct small_area){base, base == SMALL_DATA_POINTER ? job->bases.small_data_addr
                                   : base == SMALL_CONSTANTS_POINTER
                                       ? job->bases.small_constants_addr
                                       : 0};
}

void ppc32_choose_base_register(const struct apply_job *job, const struct elf_reloc *reloc,
                                uint64_t subject) {
  struct small_area area = ppc32_small_area(job, reloc);
  // A relocation that fails leaves its place alone.
  if (reloc->type == PPC32_VLE_SDA21_LO ||
      fits_signed((uint64_t)sign_extend(subject - area.base_addr, 32), 16))
    store_under_mask(job->bases.format, job->bytes + reloc->offset, BASE_REGISTER_MASK,
                     area.base_register << 16);
}
