# Loaders, strip, objcopy and eu-elflint get the kind of file that they expect.
compile main.c <<'EOF'
int puts(const char *);
__thread int per_thread = 1;
char large[1 << 26];
int main(void) { return puts("fine") < 0 || large[sizeof large - 1] || per_thread != 1; }
EOF
compile note.s <<<$'.section .note.unloaded, "", %note\n.long 4, 0, 1\n.asciz "abc"'
for kind in $(output_kinds); do
  link main "$kind" main.o note.o
  expect_true "$(stat -c %s main) < 1 << 24"
  expect_no 'LOAD .* RWE ' readelf -l main

  end=0
  while read -r offset address file_size memory_size alignment; do
    expect_true "$address >= $end && $memory_size > 0 && $file_size <= $memory_size"
    expect_true "($address - $offset) % $alignment == 0"
    end=$((address + memory_size))
  done < <(segments main LOAD)
  expect_true "$end > 1 << 26"
  expect_no '^ +[0-9]+ .*\.note\.unloaded' readelf -l main

  if has glibc; then expect_no . elf_complaints main; fi

  strip main -o stripped 2>complaints
  objcopy main copied 2>>complaints
  readelf -a main >/dev/null 2>>complaints
  expect_no . cat complaints
  for program in main stripped copied; do expect_output fine ./$program; done
done

link main -pie main.o
expect '\(DEBUG\)' readelf -d main
expect 'FLAGS_1.*PIE' readelf -d main
expect '\.rela?\.dyn \.rela?\.plt' readelf -l main
