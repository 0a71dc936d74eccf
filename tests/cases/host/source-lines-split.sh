# With -gsplit-dwarf the line table stays in the object, so code still has its lines.
printf 'int missing(void);\nint _start(void) {\n  return missing();\n}\n' >main.c
for compiler in gcc clang-22; do
  for version in 4 5; do
    "$compiler" -c -gdwarf-$version -gsplit-dwarf main.c
    rm main.dwo
    refused link_raw main -nostdlib main.o
    expect_message 'referenced by main\.c:3 in _start'
  done
done
