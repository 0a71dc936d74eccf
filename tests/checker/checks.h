// Each of these is in the file of its name.
#pragma once

#include "file.h"

void check_segments(const struct file *file);
void check_relro(const struct file *file);
void check_sections(const struct file *file);
void check_symbols(const struct file *file);
void check_dynamic(const struct file *file);
void check_eh_frame(const struct file *file);
void check_exidx(const struct file *file);
void check_sframe(const struct file *file);
void check_debug(const struct file *file);
void check_notes(const struct file *file);
void check_attributes(const struct file *file);

// Whether the loader makes that address read-only once it has relocated the file.
bool is_protected_by_relro(const struct file *file, const Elf64_Phdr *relro, uint64_t address);
