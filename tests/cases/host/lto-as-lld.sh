# As ld.lld, under Soong's flags: ThinLTO with a cache, and lld's spellings.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
bitcode main.c -flto=thin <<<'int f(int); int main(int argc, char **argv) { return f(argc) - 2; }'
bitcode f.c -flto=thin <<<'int f(int x) { return x + 1; }'
flags=(main.o f.o -flto=thin '-Wl,--fatal-warnings,--icf=safe,--gc-sections,--thinlto-jobs=2'
  '-Wl,--thinlto-cache-dir=cache,--thinlto-cache-policy=cache_size=10%:cache_size_bytes=10g')
link_lld main "${flags[@]}" -Wl,--lto-O2,-mllvm,-import-instr-limit=5
run ./main
expect skald readelf -p .comment main
expect_no ' f$' nm main
expect_count 2 llvmcache- ls cache
link_lld again "${flags[@]}" -Wl,--lto-O2,-mllvm,-import-instr-limit=5,--threads=1
cmp main again
expect_count 2 llvmcache- ls cache
link_lld plain "${flags[@]}" -Wl,--lto-O0,--thinlto-emit-index-files
expect ' f$' nm plain
[[ -s f.o.thinlto.bc ]]
refused link_lld bad "${flags[@]}" -Wl,-mllvm,-no-such-option
expect_message 'Unknown command line argument' 'the LTO plugin failed'
