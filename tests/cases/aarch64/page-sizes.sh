# Segments suit 64 KiB pages unless a smaller size is asked for.
compile main.c <<<'int data = 1; int main(void) { return --data; }'
for size in 4096 16384 65536 ''; do
  link main main.o ${size:+"-Wl,-z,max-page-size=$size"}
  while read -r offset address _ _ alignment; do
    expect_true "$alignment == ${size:-65536} && ($address - $offset) % $alignment == 0"
  done < <(segments main LOAD)
  run ./main
done
