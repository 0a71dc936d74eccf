// What loader.c needs to know of each machine that Android runs on.
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/prctl.h>

typedef unsigned long word;
typedef word unaligned_word __attribute__((aligned(1)));

#define RELOCATION_TYPES(prefix, plain, got_slot, plt_slot, module, dtp_offset, tp_offset)         \
  enum {                                                                                           \
    TYPE_WORD = prefix##plain,                                                                     \
    TYPE_GOT_SLOT = prefix##got_slot,                                                              \
    TYPE_PLT_SLOT = prefix##plt_slot,                                                              \
    TYPE_RELATIVE = prefix##RELATIVE,                                                              \
    TYPE_IRELATIVE = prefix##IRELATIVE,                                                            \
    TYPE_TLS_MODULE = prefix##module,                                                              \
    TYPE_DTP_OFFSET = prefix##dtp_offset,                                                          \
    TYPE_TP_OFFSET = prefix##tp_offset                                                             \
  }

#if defined(__x86_64__)
RELOCATION_TYPES(R_X86_64_, 64, GLOB_DAT, JUMP_SLOT, DTPMOD64, DTPOFF64, TPOFF64);
enum { IS_TLS_BELOW = true, TLS_CONTROL_SIZE = 0, TLS_BIAS = 0 };
#elif defined(__i386__)
RELOCATION_TYPES(R_386_, 32, GLOB_DAT, JMP_SLOT, TLS_DTPMOD32, TLS_DTPOFF32, TLS_TPOFF);
enum { IS_TLS_BELOW = true, TLS_CONTROL_SIZE = 0, TLS_BIAS = 0 };
#elif defined(__aarch64__)
RELOCATION_TYPES(R_AARCH64_, ABS64, GLOB_DAT, JUMP_SLOT, TLS_DTPMOD, TLS_DTPREL, TLS_TPREL);
enum { IS_TLS_BELOW = false, TLS_CONTROL_SIZE = 16, TLS_BIAS = 0 };
#elif defined(__arm__)
RELOCATION_TYPES(R_ARM_, ABS32, GLOB_DAT, JUMP_SLOT, TLS_DTPMOD32, TLS_DTPOFF32, TLS_TPOFF32);
enum { IS_TLS_BELOW = false, TLS_CONTROL_SIZE = 8, TLS_BIAS = 0 };
#elif defined(__riscv)
RELOCATION_TYPES(R_RISCV_, 64, 64, JUMP_SLOT, TLS_DTPMOD64, TLS_DTPREL64, TLS_TPREL64);
enum { IS_TLS_BELOW = false, TLS_CONTROL_SIZE = 0, TLS_BIAS = 0x800 };
#endif

#ifdef __i386__
#define TLS_CALL __attribute__((regparm(1)))
#else
#define TLS_CALL
#endif

// A descriptor's function returns its second word.
#if defined(__aarch64__)
#define TYPE_DESCRIPTOR R_AARCH64_TLSDESC
__asm__(".text; read_descriptor: ldr x0, [x0, 8]; ret");
#elif defined(__riscv)
#define TYPE_DESCRIPTOR 12
__asm__(".text; read_descriptor: ld a0, 8(a0); jr t0");
#endif

#ifdef TYPE_DESCRIPTOR
__attribute__((visibility("hidden"))) void read_descriptor(void);

static inline bool fill_descriptor(word type, unaligned_word *place, word tls_offset) {
  place[0] = (word)read_descriptor;
  place[1] = tls_offset;
  return type == TYPE_DESCRIPTOR;
}
#else
#define fill_descriptor(type, place, tls_offset) false
#endif

// The Memory Tagging Extension, which qemu emulates.
#ifdef __aarch64__
#pragma GCC target("arch=armv8.5-a+memtag")
#define PROT_TAGS PROT_MTE

static inline void enable_tags(void) {
  prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE | PR_MTE_TCF_SYNC, 0, 0, 0);
}

static inline void *with_tag(void *addr) {
  __asm__ volatile("ldg %0, [%0]" : "+r"(addr));
  return addr;
}

static inline void set_tag(void *addr, word tag) {
  __asm__ volatile("stg %0, [%0]" ::"r"((word)addr | tag << 56) : "memory");
}
#else
#define PROT_TAGS 0
#define enable_tags() (void)0
#define with_tag(addr) (void *)(addr)
#define set_tag(addr, tag) (void)(addr)
#endif
