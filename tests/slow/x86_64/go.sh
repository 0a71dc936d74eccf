# cgo reads the imports of a trial link, and Go's linker then hands over one large object.
source "$TOP/tests/support/toolchains.sh"

export GOCACHE=$CACHE/go GOPATH=$PWD/go GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=1
# Unlike -B, this is no part of the keys of Go's cache, which therefore serves later runs.
export COMPILER_PATH=$LINKER_DIRECTORY
printf 'module example\ngo 1.19\n' >go.mod
cat >main.go <<'END'
package main

// #cgo LDFLAGS: -lm
// int from_c(int);
import "C"
import "runtime"

//export from_go
func from_go(x C.int) C.int {
	_, _, line, _ := runtime.Caller(0)
	return x + C.int(line)
}

//export answer
func answer() C.int { return C.from_c(27) }

func Answer() int { return int(answer()) }

func main() {
	done := make(chan int)
	go func() { done <- Answer() }()
	if <-done != 42 {
		panic("wrong")
	}
}
END
cat >side.c <<'END'
#include <math.h>
#include "_cgo_export.h"
static __thread int extra;
__attribute__((constructor)) static void start(void) { extra = 0; }
int from_c(int x) { extra += 2; return from_go(x) + (int)lround(cbrt(x)) + extra; }
END
build() {
  quietly go build -buildvcs=false -o "$@"
  expect_no . said
}

for options in -buildmode=exe -buildmode=pie -ldflags=-extldflags=-static -ldflags=-s; do
  build main "$options"
  expect_our_link main
  run ./main
done
build main -ldflags=-B=0x0123abcd
expect 'Build ID: 0123abcd' readelf -n main
expect . go tool buildid main
expect 'path.example' go version -m main
expect 'Line 17 of ".*main\.go"' \
  gdb -nx -batch -iex 'set auto-load off' -ex 'info line main.go:17' main

# Go's own linker trusts the symbols and versions that cgo found in the trial link.
mkdir user
cat >user/root.go <<'END'
package main

// #cgo LDFLAGS: -lm
// #include <math.h>
import "C"
import "os"

func main() { os.Exit(int(C.exp(0)) - 1) }
END
build root -ldflags=-linkmode=internal user/root.go
expect 'exp@GLIBC_2\.29' readelf --dyn-syms root
run ./root

compile user/main.c <<<'int answer(void); int main(void) { return answer() != 42; }'
build libanswer.so -buildmode=c-shared
expect_our_link libanswer.so
link user/main user/main.o -L. -lanswer
run user/main
build libanswer.a -buildmode=c-archive
link user/main user/main.o libanswer.a -lm -Wl,--gc-sections
run user/main

cat >user/host.go <<'END'
package main

import "plugin"

func main() {
	loaded, err := plugin.Open("./plugin.so")
	if err != nil {
		panic(err)
	}
	if answer, _ := loaded.Lookup("Answer"); answer.(func() int)() != 42 {
		panic("wrong")
	}
}
END
build plugin.so -buildmode=plugin
build host user/host.go
expect_our_link plugin.so host
run ./host
