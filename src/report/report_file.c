#include "report/report_file.h"

#include "io/standard_streams.h"
#include "io/write_all.h"

enum { BUFFER_SIZE = 64 << 10 };

struct report_sink {
  struct publication_entry *entry;
  int descriptor; // Or -1, and the text waits in memory.
  byte_vec text;
  int error; // The first, since stdio keeps none.
};

static ssize_t take_text(void *context, const char *text, size_t size) {
  struct report_sink *sink = context;
  if (sink->descriptor < 0)
    vec_add_bytes(&sink->text, text, size);
  else if (!sink->error)
    sink->error = write_all_to_stream(sink->descriptor, (struct str){text, size});
  return (ssize_t)size;
}

struct report_file report_file_request(const struct env *env, struct publication_request request) {
  if (text_equal(request.path, "-"))
    return (struct report_file){.stream = stdout};
  fflush(stdout); // The report may go the same way, and should follow what was printed.
  struct report_sink *sink = arena_new(env->arena, struct report_sink);
  sink->entry = publication_add(env, request);
  if (!sink->entry)
    return (struct report_file){0};
  const struct new_file *file = &sink->entry->file;
  sink->descriptor = file->destination.kind == DESTINATION_OPEN_FILE ? -1 : file->descriptor;
  FILE *stream = fopencookie(sink, "w", (cookie_io_functions_t){.write = take_text});
  if (!stream)
    memory_exhausted();
  setvbuf(stream, arena_array(env->arena, char, BUFFER_SIZE), _IOFBF, BUFFER_SIZE);
  return (struct report_file){stream, sink};
}

struct report_file report_file_open_as(const struct env *env, const char *path, const char *what,
                                       enum publication_role role) {
  return report_file_request(env, (struct publication_request){path, what, .role = role});
}

struct report_file report_file_open(const struct env *env, const char *path, const char *what) {
  return report_file_open_as(env, path, what, PUBLICATION_EXPLANATION);
}

void report_file_close(const struct env *env, struct report_file file) {
  struct report_sink *sink = file.sink;
  if (!sink) {
    standard_streams_flush(env->diag);
    return;
  }
  fclose(file.stream);
  struct new_file *written = &sink->entry->file;
  written->unwritten = (struct str){(const char *)sink->text.items, sink->text.count};
  // The reader of a pipe is waiting for its end.
  if (publication_check(env, sink->entry, sink->error) && sink->descriptor >= 0 &&
      destination_is_stream(written->destination))
    publication_drop(sink->entry);
}

void report_line(const struct env *env, FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diag_print_escaped(stream, text_vformat(env->arena, format, arguments));
  va_end(arguments);
  fputc('\n', stream);
}
