// The global offset table (GOT) and the procedure linkage table (PLT).
//
// Code is read-only and shared between processes, so the loader must not patch it. Yet it uses
// addresses that only the loader knows: those of symbols that another module defines or may
// preempt, and its own if it is position-independent. So the psABIs keep each such address in a
// word of data, at a fixed distance from the code. On x86-64:
//
//         mov  var@GOTPCREL(%rip), %rax   # Loads a word of .got, set by a GLOB_DAT relocation.
//         call fn@PLT                     # Goes to fn's entry in .plt, which is:
//         jmp  *slot(%rip)                # A word of .got.plt, set by a JUMP_SLOT relocation.
//
// Under lazy binding the slot first leads back into the PLT, which asks the loader to look the
// function up and overwrite the slot. For a thread-local variable, the GOT holds an offset, a
// module and an offset, or a TLS descriptor.
//
// Here, scan/scan.h records what each symbol needs (enum symbol_need), and nothing where the code
// can be relaxed to do without the GOT. got.c turns the needs into a list of words, each a constant
// or the target of a dynamic relocation; dynamic_relocs.c reads the same list. plt.c numbers the
// PLT's entries and writes .rela.plt, and the target writes the instructions (target/plt_abi.h).
// When code is relocated, tables_subject_value() gives the word's or the entry's address.
#pragma once

#include "synth/far_slots.h"
#include "synth/plt.h"

enum got_value {
  GOT_ZERO,
  GOT_DYNAMIC_ADDR,
  GOT_BASE_ADDR,
  GOT_MAIN_MODULE, // An executable is TLS module 1.
  GOT_ADDEND,      // The loader adds the symbol.
  GOT_ADDR,
  GOT_TP_OFFSET,
  GOT_DTP_OFFSET,
  GOT_BLOCK_OFFSET, // From the very start of the TLS block; the loader adds any bias.
  GOT_FAR_ADDR,     // That of one of `far_slots`. The word has no symbol.
};

// Which of the target's schemas the loader signs a word with.
enum got_signing { GOT_UNSIGNED, GOT_SIGNED_CODE, GOT_SIGNED_DATA };

struct got_word {
  int64_t addend; // To the symbol, in an offset slot.
  uint32_t symbol_id;
  uint32_t reloc_type; // Zero for a constant.
  uint8_t value;       // enum got_value: the constant, or the relocation's addend.
  bool is_symbolic;    // Whether the relocation names the symbol.
  uint8_t signing;     // enum got_signing
};

struct got {
  VEC(struct got_word) words;
  // By symbol id. A symbol's words are adjacent, in the order of enum symbol_need.
  const uint32_t *first_words;
  const uint32_t *offset_slot_words; // The first word of each of `needs->offset_slots`.
  uint32_t module_word;              // The first of the pair that local-dynamic TLS uses.
  uint32_t base_word;                // The first of the reserved words.
  far_slot_vec far_slots;            // Sorted. They have the last words.
};

static inline size_t got_first_far_word(const struct got *got) {
  return got->words.count - got->far_slots.count;
}

// `needy` has the symbols with any need. `is_kept` asks for the reserved words in an empty GOT.
struct got got_plan(const struct env *env, const struct image *image, const id_vec *needy,
                    bool is_kept);

// The address of the GOT word that a relocation asks for with `need`, one of NEED_ANY_SLOT. If the
// word includes the addend, that is subtracted, since the caller will add it.
uint64_t got_subject(const struct tables *tables, uint32_t symbol_id, const struct elf_reloc *reloc,
                     enum symbol_need need);

static inline uint64_t got_word_addr(const struct env *env, const struct image *image,
                                     size_t word_number) {
  return image_addr(image, SYNTHETIC_GOT) + word_number * target_got_word_size(env->target);
}

uint64_t got_word_value(const struct tables *tables, const struct apply_bases *bases,
                        const struct got_word *word);

// What the file holds for a word: its value, unless the loader takes that from the relocation.
uint64_t got_stored_value(const struct tables *tables, const struct apply_bases *bases,
                          const struct got_word *word);

// Whether some word has a dynamic relocation of that type.
bool got_has_reloc(const struct got *got, uint32_t reloc_type);

// Reports a script that leaves out a GOT that is needed.
void got_check_kept(const struct tables *tables);
