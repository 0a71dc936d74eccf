# Thunks lie among 20 MiB of code, and lead to functions and the PLT, and exceptions pass them.
compile main.cc -O2 -ffunction-sections <<'END'
extern "C" int puts(const char *);
void last(int);
int first(int n) { return n ? last(n - 1), 1 : throw 7; }
int main() {
  try {
    first(3);
  } catch (int n) {
    puts(n == 7 ? "caught" : "wrong");
  }
}
END
compile last.cc -O2 <<'END'
extern "C" int puts(const char *);
int first(int);
void last(int n) { first(n), puts("returned"); }
END
compile filler.s <<<'.skip 4 << 20'
link_cxx main main.o filler.o filler.o filler.o filler.o filler.o last.o
expect_output caught ./main
expect ' _Z5firsti\.thunk$' nm main
expect ' _Z4lasti\.thunk$' nm main
