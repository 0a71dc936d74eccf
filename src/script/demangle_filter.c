// Each word of a demangled name was either copied from the mangled name or supplied by the
// demangler. So if a pattern has a word that the demangler never supplies, only mangled names that
// contain the word can match.
#include "script/demangle_filter.h"

#include "script/glob.h"

// Every word that the Itanium demangler writes of its own accord.
static const char supplied_words[] =
    "std allocator basic_string basic_istream basic_ostream basic_iostream char_traits "
    "void bool signed unsigned short long double __int __float _Float bfloat decimal half wchar_t "
    "_Complex _Imaginary _Sat _Fract _Accum _BitInt __vector nullptr auto decltype boolean byte "
    "const volatile restrict transaction_safe noexcept throw this true false ull "
    "operator new delete sizeof alignof typeid co_await static_cast dynamic_cast const_cast "
    "reinterpret_cast requires typename class friend anonymous namespace lambda unnamed type "
    "default arg parm string literal abi clone construction vtable VTT typeinfo name fn for in to "
    "non virtual covariant return thunk guard variable reference temporary hidden alias TLS init "
    "wrapper function template parameter object transaction java Class resource initializer "
    "module global constructors destructors keyed structured binding TT";

static bool is_letter(char byte) {
  return byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_supplied(struct str word) {
  return memmem(supplied_words, sizeof supplied_words - 1, word.data, word.size) != NULL;
}

static void add_clue(struct demangle_filter *filter, struct str word) {
  byte_vec clue = {0};
  vec_push(&clue, '*');
  memcpy(vec_extend(&clue, word.size), word.data, word.size);
  memcpy(vec_extend(&clue, sizeof "*"), "*", sizeof "*");
  glob_set_add(&filter->clues, (const char *)clue.items, 1);
  vec_free(&clue);
}

void demangle_filter_add(struct demangle_filter *filter, const char *pattern, bool is_literal) {
  struct str longest = {0};
  bool names_std = false;
  for (const char *at = pattern; *at;) {
    struct str word = {at, 0};
    while (is_letter(at[word.size]))
      word.size++;
    if (word.size > longest.size && !is_supplied(word))
      longest = word;
    names_std |= str_equal(word, STR("std"));
    at += word.size ? word.size : is_literal ? 1 : glob_element_size(at);
  }
  if (longest.size) {
    add_clue(filter, longest);
  } else if (names_std) {
    add_clue(filter, STR("std"));
    add_clue(filter, STR("S[tabsiod]")); // The ABI's abbreviations for std:: and its classes.
    add_clue(filter, STR("DF16b"));      // std::bfloat16_t
  } else {
    filter->passes_all = true;
  }
}

bool demangle_filter_passes(const struct demangle_filter *filter, struct str name) {
  // Other manglings, and the escapes in Rust's use of this one, can spell any word.
  bool is_plain_itanium =
      name.size > 2 && memcmp(name.data, "_Z", 2) == 0 && !memchr(name.data, '$', name.size);
  return filter->passes_all || !is_plain_itanium || glob_set_match(&filter->clues, name);
}
