#include "fuzzers.h"

#include <stdlib.h>

#include "damage.h"
#include "elf/decode.h"
#include "input/identify.h"
#include "sandbox.h"

enum file_type { ARGUMENTS, OBJECT, LIBRARY, ARCHIVE, SCRIPT, VERSION_SCRIPT, OTHER };

static const struct fuzzer {
  const char *name;
  enum file_type type;
  const char *const *section_parts;
} fuzzers[] =
    {
        {"objects", OBJECT, NULL},
        {"archives", ARCHIVE, NULL},
        {"shared-libraries", LIBRARY, NULL},
        {"eh-frame", OBJECT, (const char *const[]){".eh_frame", ".ARM.exidx", NULL}},
        {"dwarf", OBJECT, (const char *const[]){".debug_", NULL}},
        {"scripts", SCRIPT, NULL},
        {"version-scripts", VERSION_SCRIPT, NULL},
        {"response-files", ARGUMENTS, NULL},
},
  *fuzzer;

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
  for (char **argument = *argv; argument < *argv + *argc; argument++) {
    const char *words = text_after(*argument, "--words=");
    const char *name = text_after(*argument, "--reader=");
    if (words)
      damage_load_words(words);
    for (size_t i = 0; name && i < COUNT_OF(fuzzers); i++)
      if (text_equal(name, fuzzers[i].name))
        fuzzer = &fuzzers[i];
  }
  if (fuzzer)
    return 0;
  for (size_t i = 0; i < COUNT_OF(fuzzers); i++)
    puts(fuzzers[i].name);
  exit(*argc > 1);
}

static bool is_version_script(struct str arguments, struct str name) {
  static const char *const option_ends[] = {"version-script", "-list"};
  for (size_t i = 0; i < COUNT_OF(option_ends); i++) {
    char option[256];
    snprintf(option, sizeof option, "%s=%.*s", option_ends[i], STR_ARGS(name));
    if (memmem(arguments.data, arguments.size, option, strlen(option)))
      return true;
  }
  return false;
}

static enum file_type type_of(const struct sample *sample, const struct sample_file *file) {
  const uint8_t *data = (const uint8_t *)file->contents.data;
  struct elf_header header;
  struct elf_format format;
  if (file == sample->files)
    return ARGUMENTS;
  if (is_version_script(sample->files->contents, file->name))
    return VERSION_SCRIPT;
  switch (identify_content(data, file->contents.size)) {
  case CONTENT_ELF:
    if (!elf_decode_header(data, file->contents.size, &header, &format))
      return OTHER;
    return header.type == ET_REL ? OBJECT : LIBRARY;
  case CONTENT_ARCHIVE:
    return ARCHIVE;
  case CONTENT_TEXT:
    return SCRIPT;
  default:
    return OTHER;
  }
}

// One of the files that this fuzzer damages, or NULL.
static struct sample_file *choose_file(struct sample *sample) {
  struct sample_file *chosen = NULL;
  size_t count = 0;
  for (struct sample_file *file = sample->files; file < sample->files + sample->count; file++)
    if (type_of(sample, file) == fuzzer->type &&
        (!fuzzer->section_parts || damage_has_section(file->contents, fuzzer->section_parts)) &&
        damage_random(++count) == 0)
      chosen = file;
  return chosen;
}

int fuzzers_judge(const uint8_t *data, size_t size) {
  struct sample sample;
  return sample_read(data, size, &sample) && choose_file(&sample) ? 0 : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct sample sample;
  if (!sample_read(data, size, &sample) || !choose_file(&sample))
    return -1;
  sandbox_link(&sample);
  return 0;
}

static struct draft *draft_of(const struct sample_file *file) {
  static struct draft draft;
  draft.size = file->contents.size;
  memcpy(draft.bytes, file->contents.data, draft.size);
  return &draft;
}

static void adopt(struct sample_file *file, const struct draft *draft) {
  file->contents = (struct str){(const char *)draft->bytes, draft->size};
}

static void damage(struct draft *draft) {
  if (fuzzer->type == OBJECT || fuzzer->type == LIBRARY)
    damage_elf(draft, fuzzer->section_parts);
  else if (fuzzer->type == ARCHIVE)
    damage_archive(draft);
  else
    damage_text(draft, fuzzer->type == ARGUMENTS ? WORD_OPTION : WORD_KEYWORD);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
  damage_seed(seed);
  struct sample sample;
  struct sample_file *file = sample_read(data, size, &sample) ? choose_file(&sample) : NULL;
  if (!file)
    return size;
  bool adds_option = damage_random(fuzzer->type == ARGUMENTS ? 2 : 10) == 0;
  if (adds_option)
    file = sample.files;
  struct draft *draft = draft_of(file);
  (adds_option ? damage_add_option : damage)(draft);
  adopt(file, draft);
  size_t new_size = sample_write(&sample, data, limit);
  return new_size ? new_size : size;
}

// A text borrows a line from another sample. A file of any other type is added to the link.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t limit, unsigned seed) {
  damage_seed(seed);
  struct sample sample, other;
  if (!sample_read(data, size, &sample) || !sample_read(other_data, other_size, &other))
    return 0;
  struct sample_file *file = choose_file(&sample);
  const struct sample_file *lender = choose_file(&other);
  if (!file || !lender || damage_random(4))
    return 0;
  bool is_text = fuzzer->type == ARGUMENTS || fuzzer->type >= SCRIPT;
  if (!is_text && sample.count == SAMPLE_FILE_LIMIT)
    return 0;
  if (!is_text)
    file = sample.files;
  struct draft *draft = draft_of(file);
  if (is_text) {
    damage_borrow_line(draft, lender->contents);
  } else {
    damage_splice(draft, draft->size, 0, STR("-z muldefs borrowed\n"));
    sample.files[sample.count++] = (struct sample_file){STR("borrowed"), lender->contents};
  }
  adopt(file, draft);
  return sample_write(&sample, out, limit);
}
