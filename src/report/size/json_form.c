// The size report as JSON. docs/size-report.md describes the format, which is a promise to users.
#include <inttypes.h>

#include "report/json.h"
#include "report/listing.h"
#include "report/size/base.h"
#include "report/size/changes.h"
#include "report/size/forms.h"

enum { SHARES_PER_TASK = 8, RECORDS_PER_TASK = 256 };

// Whole chains would take the square of the number of members.
enum { CHAIN_STEP_LIMIT = 32 };

struct document {
  const struct size_sheet *sheet;
  bool is_outline;
};

static void begin_record(FILE *stream, bool is_first) {
  fputs(is_first ? "\n{" : ",\n{", stream);
}

static void print_text(FILE *stream, const char *key, const char *text) {
  fputc(',', stream);
  json_print_field(stream, key, text);
}

static void print_size(FILE *stream, const char *key, uint64_t size) {
  fprintf(stream, ",\"%s\":%" PRIu64, key, size);
}

static void print_signed(FILE *stream, const char *key, int64_t size) {
  fprintf(stream, ",\"%s\":%" PRId64, key, size);
}

static void print_names(FILE *stream, const char *name, const char *mangled) {
  json_print_field(stream, "name", name);
  if (mangled)
    print_text(stream, "mangled", mangled);
}

static void print_saved(FILE *stream, const uint64_t *saved) {
  for (size_t i = 0; i < SAVING_COUNT; i++)
    fprintf(stream, "%s\"%s\":%" PRIu64, i ? "," : ",\"saved\":{", size_saving_names[i], saved[i]);
  fputc('}', stream);
}

static void print_totals(FILE *stream, const struct size_totals *totals) {
  print_size(stream, "file_size", totals->file_size);
  print_size(stream, "memory_size", totals->memory_size);
  print_saved(stream, totals->saved);
}

static bool is_listed(const struct document *document, enum size_presence presence) {
  return document->is_outline || presence != SIZE_REMOVED;
}

static void print_presence(FILE *stream, const struct document *document,
                           enum size_presence presence) {
  if (document->is_outline && presence != SIZE_IN_BOTH)
    print_text(stream, "change", size_presence_name(presence));
}

// ---- Owners ----

static void begin_reason(FILE *stream, const struct size_reason *reason) {
  static const char *const names[] = {[SIZE_REASON_REFERENCE] = "reference",
                                      [SIZE_REASON_OPTION] = "option",
                                      [SIZE_REASON_WHOLE_ARCHIVE] = "whole-archive",
                                      [SIZE_REASON_OTHER] = "other"};
  fprintf(stream, "{\"kind\":\"%s\"", names[reason->kind]);
}

static void end_reason(FILE *stream, const struct size_reason *reason) {
  if (reason->symbol)
    print_text(stream, "symbol", reason->symbol);
  fputc('}', stream);
}

static void print_object(const struct listing *listing, const void *context, size_t number) {
  const struct document *document = context;
  const struct size_object *object = &document->sheet->objects.items[number];
  FILE *stream = listing->stream;
  if (!is_listed(document, object->presence))
    return;
  begin_record(stream, !number);
  json_print_field(stream, "name", object->name);
  if (object->library == SIZE_NO_LIBRARY)
    print_text(stream, "library", NULL);
  else
    print_size(stream, "library", object->library);
  fputs(object->reason.kind ? ",\"reason\":" : ",\"reason\":null", stream);
  if (object->reason.kind) {
    begin_reason(stream, &object->reason);
    if (object->reason.kind == SIZE_REASON_REFERENCE)
      print_size(stream, "object", object->reason.object);
    end_reason(stream, &object->reason);
  }
  print_totals(stream, &object->totals);
  print_presence(stream, document, object->presence);
  fputc('}', stream);
}

static void print_owners(const struct listing *listing, const struct document *document) {
  const struct size_sheet *sheet = document->sheet;
  FILE *stream = listing->stream;
  fputs(",\n\"libraries\":[", stream);
  vec_each (library, &sheet->libraries) {
    if (!is_listed(document, library->presence))
      continue;
    begin_record(stream, library == sheet->libraries.items);
    json_print_field(stream, "name", library->name);
    print_totals(stream, &library->totals);
    print_presence(stream, document, library->presence);
    fputc('}', stream);
  }
  fputs("],\n\"objects\":[", stream);
  listing_each(listing, sheet->objects.count, RECORDS_PER_TASK, print_object, document);
  fputc(']', stream);
}

// ---- Sections ----

struct share_list {
  const struct document *document;
  VEC(const struct size_share *) shares;
};

static void print_item(FILE *stream, const struct document *document, const struct size_item *item,
                       bool is_first) {
  if (document->is_outline) {
    fprintf(stream, "%s[%d,%" PRIu64, is_first ? "" : ",", item->kind, item->size);
    if (document->sheet->base_path)
      fprintf(stream, ",%" PRId64, item->base_size);
    fputc(']', stream);
  } else if (item->size) {
    begin_record(stream, is_first);
    print_names(stream, item->name, item->mangled);
    fprintf(stream, ",\"kind\":\"%s\",\"size\":%" PRIu64 "}", size_item_kind_names[item->kind],
            item->size);
  }
}

static void print_share(const struct listing *listing, const void *context, size_t index) {
  const struct share_list *list = context;
  const struct size_share *share = list->shares.items[index];
  FILE *stream = listing->stream;
  begin_record(stream, !index);
  fprintf(stream, "\"object\":%u", share->object);
  print_size(stream, "size", share->size);
  print_size(stream, "file_size", share->file_size);
  if (list->document->is_outline && share->base_size) {
    print_signed(stream, "base_size", share->base_size);
    print_signed(stream, "base_file_size", share->base_file_size);
  }
  fputs(",\"items\":[", stream);
  vec_each (item, &share->items)
    print_item(stream, list->document, item, item == share->items.items);
  fputs("]}", stream);
}

static void print_shares(const struct listing *listing, const struct document *document,
                         const struct size_region *region) {
  struct share_list list = {.document = document};
  vec_each (share, &region->shares)
    if (document->is_outline ? share->items.count : share->size)
      vec_push(&list.shares, share);
  fputs(",\"shares\":[", listing->stream);
  listing_each(listing, list.shares.count, SHARES_PER_TASK, print_share, &list);
  fputc(']', listing->stream);
  vec_free(&list.shares);
}

static void print_other_names(FILE *stream, const struct size_region *region) {
  static const char *const kinds[] = {
      [SIZE_NAME_ALIAS] = "alias", [SIZE_NAME_FOLDED] = "folded", [SIZE_NAME_LABEL] = "label"};
  size_t count = 0;
  fputs(",\"other_names\":[", stream);
  vec_each (share, &region->shares) {
    vec_each (other, &share->other_names) {
      begin_record(stream, !count++);
      print_names(stream, other->name, other->mangled);
      print_text(stream, "kind", kinds[other->kind]);
      print_size(stream, "object", share->object);
      print_size(stream, "size", other->size);
      if (other->twin) {
        print_text(stream, "twin", other->twin);
        print_size(stream, "twin_object", other->twin_object);
      }
      fputc('}', stream);
    }
  }
  fputc(']', stream);
}

static void print_savings(FILE *stream, const struct size_region *region) {
  uint64_t sums[SAVING_COUNT] = {0};
  size_t count = 0;
  fputs(",\"savings\":[", stream);
  vec_each (share, &region->shares) {
    for (size_t i = 0; i < SAVING_COUNT; i++) {
      if (!share->saved[i])
        continue;
      begin_record(stream, !count++);
      fprintf(stream, "\"object\":%u,\"cause\":\"%s\",\"size\":%" PRIu64 "}", share->object,
              size_saving_names[i], share->saved[i]);
      sums[i] += share->saved[i];
    }
  }
  fputc(']', stream);
  print_saved(stream, sums);
}

static void print_region(const struct listing *listing, const struct document *document,
                         const struct size_region *region) {
  FILE *stream = listing->stream;
  begin_record(stream, region == document->sheet->regions.items);
  json_print_field(stream, "name", region->name);
  print_text(stream, "kind", size_item_kind_names[region->kind]);
  if (region->is_loaded)
    fprintf(stream, ",\"address\":\"0x%" PRIx64 "\"", region->addr);
  else
    print_text(stream, "address", NULL);
  print_size(stream, "offset", region->file_offset);
  print_size(stream, "size", region->size);
  print_size(stream, "file_size", region->file_size);
  print_size(stream, "memory_size", region->is_loaded ? region->size : 0);
  print_presence(stream, document, region->presence);
  if (document->is_outline && region->base_is_loaded)
    fputs(",\"base_is_loaded\":true", stream);
  print_shares(listing, document, region);
  print_other_names(stream, region);
  print_savings(stream, region);
  fputc('}', stream);
}

// ---- Growth. What was removed has no index, so everything here goes by its name. ----

enum change_subject { OF_SECTIONS_OR_LIBRARIES, OF_OBJECTS, OF_REFERENCES, OF_ITEMS };

struct change_list {
  const struct size_sheet *sheet;
  const size_change_vec *changes;
  enum change_subject subject;
};

static void print_owner_names(FILE *stream, const struct size_sheet *sheet, uint32_t number) {
  const struct size_object *object = &sheet->objects.items[number];
  print_text(stream, "object", object->name);
  print_text(stream, "library", size_library_name(sheet, object));
}

static void print_chain(FILE *stream, const struct size_sheet *sheet,
                        const struct size_reason *reason) {
  fputs(",\"chain\":[", stream);
  for (size_t count = 0; reason && count < CHAIN_STEP_LIMIT;
       reason = size_reason_next(sheet, reason)) {
    fputs(count++ ? "," : "", stream);
    begin_reason(stream, reason);
    if (reason->kind == SIZE_REASON_REFERENCE)
      print_owner_names(stream, sheet, reason->object);
    end_reason(stream, reason);
  }
  fputc(']', stream);
}

static void print_change(const struct listing *listing, const void *context, size_t index) {
  const struct change_list *list = context;
  const struct size_change *change = &list->changes->items[index];
  const struct size_object *object = &list->sheet->objects.items[change->object];
  FILE *stream = listing->stream;
  begin_record(stream, !index);
  json_print_field(stream, "name", change->name);
  print_text(stream, "change", size_presence_name(change->presence));
  if (list->subject == OF_ITEMS) {
    print_signed(stream, "growth", change->file);
    print_text(stream, "kind", size_item_kind_names[change->kind]);
    print_text(stream, "section", change->region->name);
    print_owner_names(stream, list->sheet, change->object);
  } else {
    print_signed(stream, "file_growth", change->file);
    print_signed(stream, "memory_growth", change->memory);
  }
  if (list->subject == OF_OBJECTS)
    print_text(stream, "library", size_library_name(list->sheet, object));
  if (list->subject == OF_REFERENCES)
    print_size(stream, "members", change->member_count);
  if ((list->subject == OF_OBJECTS || list->subject == OF_REFERENCES) &&
      change->presence == SIZE_ADDED && object->reason.kind)
    print_chain(stream, list->sheet, &object->reason);
  fputc('}', stream);
}

static void print_changes(const struct listing *listing, const char *key, struct change_list list) {
  fprintf(listing->stream, ",\n\"%s\":[", key);
  listing_each(listing, list.changes->count, RECORDS_PER_TASK, print_change, &list);
  fputc(']', listing->stream);
}

// The page makes its own lists, for the part that is in view.
static void print_growth(const struct listing *listing, const struct document *document) {
  const struct size_sheet *sheet = document->sheet;
  FILE *stream = listing->stream;
  fputs(",\n\"growth\":{", stream);
  json_print_field(stream, "base", sheet->base_path);
  print_signed(stream, "file_growth",
               size_growth(sheet->totals.file_size, sheet->base_totals.file_size));
  print_signed(stream, "memory_growth",
               size_growth(sheet->totals.memory_size, sheet->base_totals.memory_size));
  if (!document->is_outline) {
    struct size_changes all = size_changes_list(listing->env, sheet, NULL, true);
    print_changes(listing, "references",
                  (struct change_list){sheet, &all.references, OF_REFERENCES});
    print_changes(listing, "sections",
                  (struct change_list){sheet, &all.sections, OF_SECTIONS_OR_LIBRARIES});
    print_changes(listing, "libraries",
                  (struct change_list){sheet, &all.libraries, OF_SECTIONS_OR_LIBRARIES});
    print_changes(listing, "objects", (struct change_list){sheet, &all.objects, OF_OBJECTS});
    print_changes(listing, "items", (struct change_list){sheet, &all.items, OF_ITEMS});
    size_changes_free(&all);
  }
  fputc('}', stream);
}

static void print_document(const struct env *env, struct document document, FILE *stream) {
  const struct size_sheet *sheet = document.sheet;
  struct listing listing = {.env = env, .stream = stream};
  fprintf(stream, "{\"format\":\"%s\",\"version\":%d", SIZE_FORMAT_NAME, SIZE_FORMAT_VERSION);
  print_text(stream, "output", env->options->output.path);
  print_text(stream, "target", env->target->format_name);
  print_totals(stream, &sheet->totals);
  print_owners(&listing, &document);
  fputs(",\n\"sections\":[", stream);
  vec_each (region, &sheet->regions)
    if (is_listed(&document, region->presence))
      print_region(&listing, &document, region);
  fputc(']', stream);
  if (sheet->base_path)
    print_growth(&listing, &document);
  fputs("}\n", stream);
}

void size_print_json(const struct env *env, const struct size_sheet *sheet, FILE *stream) {
  print_document(env, (struct document){sheet, false}, stream);
}

void size_print_outline(const struct env *env, const struct size_sheet *sheet, FILE *stream) {
  print_document(env, (struct document){sheet, true}, stream);
}
