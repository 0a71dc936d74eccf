// Loads an AMDGPU code object with AMD's own loader, on a machine with no GPU.
//
//   amdgpu-load LIBRARY CODE_OBJECT IMAGE [SYMBOL...] <SYMBOL_TABLE
//
// It writes the relocated IMAGE, and prints the instruction set and the address of each SYMBOL.
// LIBRARY is libhsa-runtime64.so of rocr-runtime 6.3.3, and SYMBOL_TABLE is what `nm
// --defined-only` says of it. Its public API needs a device, but its internal loader class takes
// a table of callbacks for memory, and those can supply the host's.
#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define IMAGE_BASE ((void *)0x7100000000)
#define NAMESPACE "_ZN4rocr3amd3hsa6loader"

enum { FAILED_TO_TRY = 2, SYMBOL_INFO_ADDRESS = 21 };

// The loader's idea of the device: a C++ object, of which it sees only the virtual table.
struct context {
  void *const *methods;
  size_t image_size;
};

struct cxx_string {
  const char *text;
  size_t size;
  char spare[16];
};

// Finds a local function by the start of its mangled name.
static void *find_internal(const struct link_map *library, const char *prefix) {
  rewind(stdin);
  for (char line[4096]; fgets(line, sizeof line, stdin);) {
    const char *name = strrchr(line, ' ');
    if (name && strncmp(name + 1, prefix, strlen(prefix)) == 0 && !strchr(name, '.'))
      return (char *)library->l_addr + strtoull(line, NULL, 16);
  }
  errx(FAILED_TO_TRY, "%s has no %s", library->l_name, prefix);
}

static uint64_t agree(void) {
  return 1;
}

static uint64_t find_isa(struct context *context, const char *name) {
  (void)context;
  printf("isa %s\n", name);
  return 1;
}

static void *allocate_segment(struct context *context, int kind, uint64_t agent, size_t size) {
  (void)kind, (void)agent;
  context->image_size = size;
  void *image = mmap(IMAGE_BASE, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  return image == MAP_FAILED ? NULL : image;
}

static void *segment_address(struct context *context, int kind, uint64_t agent, char *segment,
                             size_t offset) {
  (void)context, (void)kind, (void)agent;
  return segment + offset;
}

static bool copy_to_segment(struct context *context, int kind, uint64_t agent, char *segment,
                            size_t offset, const void *bytes, size_t size) {
  memcpy(segment_address(context, kind, agent, segment, offset), bytes, size);
  return true;
}

static void *const context_methods[] = {
    agree,           agree, find_isa,        agree,           agree, allocate_segment,
    copy_to_segment, agree, segment_address, segment_address, agree, agree,
    agree,           agree, agree,           agree,
};

static void *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
  void *bytes = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(file), 0) : MAP_FAILED;
  if (bytes == MAP_FAILED)
    err(FAILED_TO_TRY, "cannot read %s", path);
  fclose(file);
  return bytes;
}

static void *load(const struct link_map *library, struct context *context, uint64_t agent,
                  const char *path) {
  void *(*create_loader)(void *) = find_internal(library, NAMESPACE "6Loader6CreateE");
  void *(*create_executable)(void *, int, const char *, int) =
      find_internal(library, NAMESPACE "16AmdHsaCodeLoader16CreateExecutableE13");
  int (*load_code_object)(void *, uint64_t, void *, const char *, void *, void *) = find_internal(
      library, NAMESPACE "14ExecutableImpl14LoadCodeObjectE11hsa_agent_s17hsa_code_object_sPKc");
  void *executable = create_executable(create_loader(context), 1, NULL, 0);
  struct cxx_string uri = {.text = ""};
  int status = load_code_object(executable, agent, read_file(path), NULL, &uri, NULL);
  if (status)
    errx(1, "%s is rejected with status %#x", path, status);
  return executable;
}

static void print_symbol(const struct link_map *library, void *executable, uint64_t agent,
                         const char *name) {
  void *(*get_symbol)(void *, const char *, uint64_t *) =
      find_internal(library, NAMESPACE "14ExecutableImpl9GetSymbolE");
  bool (*get_info)(void *, int, void *) = find_internal(library, NAMESPACE "10SymbolImpl7GetInfoE");
  void *symbol = get_symbol(executable, name, &agent);
  uint64_t address;
  if (!symbol || !get_info(symbol, SYMBOL_INFO_ADDRESS, &address))
    errx(1, "the loader does not find %s", name);
  printf("%s %" PRIu64 "\n", name, address);
}

int main(int argc, char **argv) {
  if (argc < 4)
    errx(FAILED_TO_TRY, "usage: LIBRARY CODE_OBJECT IMAGE [SYMBOL...] <SYMBOL_TABLE");
  const struct link_map *library = dlopen(argv[1], RTLD_NOW);
  if (!library)
    errx(FAILED_TO_TRY, "%s", dlerror());

  const uint64_t agent = 1;
  struct context context = {.methods = context_methods};
  void *executable = load(library, &context, agent, argv[2]);
  FILE *image = fopen(argv[3], "wb");
  if (!image || fwrite(IMAGE_BASE, context.image_size, 1, image) != 1 || fclose(image))
    err(FAILED_TO_TRY, "cannot write %s", argv[3]);
  for (int i = 4; i < argc; i++)
    print_symbol(library, executable, agent, argv[i]);
  return 0;
}
