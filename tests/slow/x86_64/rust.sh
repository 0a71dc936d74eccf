# Rust programs unwind, trace back and keep thread-local data; its libraries export only their API.
source "$TOP/tests/support/toolchains.sh"

flags=(--edition=2021 -g -C link-arg=-B"$LINKER_DIRECTORY" -C 'link-arg=-Wl,--fatal-warnings')
if rustc -C linker-features=-lld --print sysroot >log 2>&1; then flags+=(-C linker-features=-lld); fi
rust() {
  quietly rustc "${flags[@]}" -o "$@"
  expect_our_link "$1"
}

cat >main.rs <<'END'
use std::{backtrace::Backtrace, cell::Cell, panic, sync::atomic::*, thread};
thread_local!(static COUNT: Cell<u32> = Cell::new(1));
static STARTED: AtomicBool = AtomicBool::new(false);
extern "C" fn start() { STARTED.store(true, Ordering::SeqCst) }
#[used] #[link_section = ".init_array"] static START: extern "C" fn() = start;
#[used] #[link_section = "rows"] static ROW: u32 = 7;
extern "C" { static __start_rows: u32; }

#[inline(never)] fn traced() -> String { Backtrace::force_capture().to_string() }
fn main() {
    COUNT.with(|count| count.set(5));
    assert_eq!(thread::spawn(|| COUNT.with(Cell::get)).join().unwrap(), 1);
    panic::set_hook(Box::new(|_| ()));
    assert!(panic::catch_unwind(|| panic!()).is_err());
    assert!(STARTED.load(Ordering::SeqCst) && unsafe { __start_rows } == 7);
    print!("{}", traced());
}
END
for options in '' '-O -C link-arg=-Wl,--icf=all' '-C target-feature=+crt-static' \
  '-C relocation-model=static' '-C link-arg=-Wl,--compress-debug-sections=zlib'; do
  read -ra words <<<"$options"
  rust main main.rs "${words[@]}"
  expect 'at .*main\.rs:9:' run ./main
done
expect 'Line 9 of "main\.rs" starts at address .*traced' \
  gdb -nx -batch -iex 'set auto-load off' -ex 'info line main.rs:9' main

cat >answer.rs <<'END'
thread_local!(static CALLS: std::cell::Cell<i32> = std::cell::Cell::new(40));
pub fn count() -> i32 { CALLS.with(|calls| calls.replace(calls.get() + 1) + 1) }
#[no_mangle] pub extern "C" fn answer() -> i32 {
    count();
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).unwrap_or_else(|_| count())
}
END
compile user.c <<<'int answer(void); int main(void) { return answer() != 42; }'
rust libanswer.so --crate-type=cdylib answer.rs
expect_equal "$(exported_names libanswer.so)" answer
link user user.o -L. -lanswer
run ./user

quietly rustc --edition=2021 --crate-type=staticlib answer.rs
link user user.o libanswer.a -Wl,--gc-sections
run ./user

# rustc reads its metadata back from a dylib, and loads a procedural macro into itself.
rust libcounter.so --crate-type=dylib --crate-name=counter -C prefer-dynamic answer.rs
cat >macros.rs <<'END'
extern crate proc_macro;
use proc_macro::TokenStream;
#[proc_macro] pub fn expected(_: TokenStream) -> TokenStream { "41".parse().unwrap() }
END
rust libmacros.so --crate-type=proc-macro macros.rs
echo 'fn main() { assert_eq!(counter::count(), macros::expected!()); }' >both.rs
rust both both.rs -C prefer-dynamic -L. --extern counter --extern macros \
  -C link-arg=-Wl,-rpath,"$(rustc --print target-libdir)"
run ./both
