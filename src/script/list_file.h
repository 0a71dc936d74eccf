// Files that list one name or rule a line, such as that of --retain-symbols-file.
#pragma once

#include "base/str.h"

// As str_next_entry(), but also drops Unicode's blanks and invisible characters around the entry:
// joining files leaves byte order marks there, and web pages leave the others.
bool list_file_next(struct str *rest, struct str *entry);
