// In assembly, `.section .reset` without flags makes a section that is neither loaded nor
// executable, yet scripts put it among the code, and it runs. On a target whose code shrinks, the
// relocations of instructions work only in code: they come in pairs, and GNU ld relaxes them in any
// section.
#pragma once

#include "input/section.h"

// Before the scan, and after the rules have matched, so that the output sections' flags stay as
// they are. Makes such sections code.
void stray_code_adopt(const struct env *env, struct section_table *sections);
