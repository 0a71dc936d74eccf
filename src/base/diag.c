#include "base/diag.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct message {
  const char *text;
  diag_elaborator *elaborate; // Or NULL.
  const void *context;
  bool is_error, is_deferred;
};

typedef VEC(struct message) message_vec;

struct diag {
  struct arena *arena;
  FILE *stream;
  struct diag_settings settings;
  pthread_mutex_t lock; // Guards `pending`.
  message_vec pending;
  size_t unordered_start;
  unsigned unordered_depth;
  size_t error_count, shown_count;
  _Atomic bool failed;
  bool defers, has_shown_deferred;
};

struct diag *diag_create(struct arena *arena, FILE *stream) {
  struct diag *diag = arena_new(arena, struct diag);
  diag->arena = arena;
  diag->stream = stream;
  pthread_mutex_init(&diag->lock, NULL);
  return diag;
}

void diag_configure(struct diag *diag, struct diag_settings settings) {
  diag->settings = settings;
}

static void collect(struct diag *diag, struct message message, const char *format,
                    va_list arguments) {
  message.text = text_vformat(diag->arena, format, arguments);
  // Without a stream there is no checkpoint at which a warning could turn into an error.
  if ((message.is_error && !message.is_deferred) ||
      (!diag->stream && diag->settings.warnings_are_fatal))
    atomic_store_explicit(&diag->failed, true, memory_order_relaxed);
  pthread_mutex_lock(&diag->lock);
  vec_push(&diag->pending, message);
  pthread_mutex_unlock(&diag->lock);
}

void diag_error(struct diag *diag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  collect(diag, (struct message){.is_error = true}, format, arguments);
  va_end(arguments);
}

void diag_warning(struct diag *diag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  collect(diag, (struct message){.is_error = false}, format, arguments);
  va_end(arguments);
}

void diag_report(struct diag *diag, bool is_error, struct diag_details details, const char *format,
                 ...) {
  const void *context = arena_copy(diag->arena, details.context, 1, details.context_size);
  va_list arguments;
  va_start(arguments, format);
  collect(diag,
          (struct message){NULL, details.elaborate, context, is_error,
                           is_error && details.is_survivable && diag->defers},
          format, arguments);
  va_end(arguments);
}

size_t diag_shown_count(const struct diag *diag) {
  return diag->shown_count;
}

void diag_begin_unordered(struct diag *diag) {
  if (diag->unordered_depth++ == 0)
    diag->unordered_start = diag->pending.count;
}

static int compare_messages(const void *a, const void *b) {
  return strverscmp(((const struct message *)a)->text, ((const struct message *)b)->text);
}

void diag_end_unordered(struct diag *diag) {
  size_t count = diag->pending.count - diag->unordered_start;
  if (--diag->unordered_depth == 0 && count > 1)
    qsort(diag->pending.items + diag->unordered_start, count, sizeof(struct message),
          compare_messages);
}

void diag_begin_deferral(struct diag *diag) {
  diag->defers = true;
}

void diag_end_deferral(struct diag *diag) {
  if (diag->defers)
    diag_checkpoint(diag);
  diag->defers = false;
  if (diag->has_shown_deferred)
    diag->failed = true;
}

bool diag_failed(struct diag *diag) {
  return atomic_load_explicit(&diag->failed, memory_order_relaxed);
}

// Names and paths come from the inputs, and must not be able to steer a terminal. Our own line
// breaks are told apart by the indent that follows them.
void diag_print_escaped(FILE *stream, const char *text) {
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    bool is_layout = *at == '\t' || (*at == '\n' && at[1] == ' ');
    bool is_c1_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
    if (is_c1_control)
      fprintf(stream, "\\u%04x", *++at);
    else if ((*at < ' ' || *at == 0x7f) && !is_layout)
      fprintf(stream, "\\x%02x", *at);
    else
      putc_unlocked(*at, stream);
  }
}

static void print(struct diag *diag, bool is_error, struct message message) {
  const char *text =
      message.elaborate ? message.elaborate(message.context, message.text) : message.text;
  const char *label = is_error ? "error" : "warning";
  if (diag->settings.uses_color)
    fprintf(diag->stream, "skald: \033[1;%dm%s:\033[0m ", is_error ? 31 : 35, label);
  else
    fprintf(diag->stream, "skald: %s: ", label);
  diag_print_escaped(diag->stream, text);
  putc('\n', diag->stream);
  diag->shown_count++;
}

static void print_error(struct diag *diag, struct message message) {
  size_t limit = diag->settings.error_limit;
  if (message.is_deferred)
    diag->has_shown_deferred = true;
  else
    diag->failed = true;
  if (!limit || diag->error_count < limit)
    print(diag, true, message);
  else if (diag->error_count == limit)
    print(diag, true,
          (struct message){.text = "too many errors; pass --error-limit=0 to see them all"});
  diag->error_count++;
}

bool diag_checkpoint(struct diag *diag) {
  message_vec messages = diag->pending;
  diag->pending = (message_vec){0};
  if (diag->defers && diag->has_shown_deferred)
    messages.count = 0;
  vec_each (message, &messages) {
    if (message != messages.items && text_equal(message[-1].text, message->text))
      continue;
    if (!message->is_error && diag->settings.warnings_are_hidden)
      continue;
    if (message->is_error || diag->settings.warnings_are_fatal)
      print_error(diag, *message);
    else
      print(diag, false, *message);
  }
  vec_free(&messages);
  fflush(diag->stream);
  return !diag->failed;
}
