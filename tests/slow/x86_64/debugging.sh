# gdb stops a running program, unwinds through a library and reads thread-local data, wherever the
# debug information is kept.
source "$TOP/tests/support/toolchains.sh"

cat >leaf.c <<'END'
__thread int per_thread = 3;
int dead(void) { return 9; }
int leaf(int depth) { return depth + per_thread; }
END
cat >main.c <<'END'
int leaf(int);
static __thread int own = 4;
static int middle(int depth) { return leaf(depth + 1) + own; }
int main(void) { return middle(1) != 9; }
END

# build COMPILE_FLAG LINK_FLAG [COMPILE_FLAG...]
build() {
  "${CC[@]}" -c -g -fPIC -ffunction-sections "$1" "${@:3}" leaf.c main.c
  link libleaf.so -shared leaf.o -Wl,--build-id "$2"
  link main main.o -L. -lleaf -Wl,--build-id,-rpath,"$PWD" "$2"
}
debug() {
  quietly gdb -nx -batch "$@" -ex 'set breakpoint pending on' -ex 'break leaf' -ex run -ex backtrace \
    -ex 'print per_thread' -ex up -ex 'print own' -ex continue main
  local pattern
  for pattern in '^#0 +leaf \(depth=2\) at leaf\.c:3' '^#1 .* middle \(depth=1\) at main\.c:3' \
    '^#2 .* main \(\) at main\.c:4' '^.1 = 3$' '^.2 = 4$' 'exited normally'; do
    expect "$pattern" said
  done
}

for compiler in gcc clang-22; do
  use_compiler $compiler
  build -gdwarf-4 -Wl,--gc-sections
  debug
  build -gdwarf-4 -Wl,--gdb-index -gsplit-dwarf
  debug
  build -gz -Wl,--compress-debug-sections=zstd
  debug
done

build -gdwarf-5 -Wl,--gc-sections
for file in main libleaf.so; do
  objcopy --only-keep-debug $file $file.debug
  objcopy --strip-all --add-gnu-debuglink=$file.debug $file
done
debug

# As distributions do: found by the build ID.
rm ./*.debug
build -gdwarf-5 -Wl,--gc-sections
for file in main libleaf.so; do
  id=$(readelf -n $file | sed -n 's/.*Build ID: //p')
  mkdir -p "debug/.build-id/${id:0:2}"
  eu-strip -f "debug/.build-id/${id:0:2}/${id:2}.debug" $file
done
debug -iex "set debug-file-directory $PWD/debug"
