# Errors come in the same order at any thread count.
compile seed.s <<<$'.globl twice\ntwice: call missing'
for n in {1..30}; do
  objcopy --redefine-sym twice=twice$((n / 2)) --redefine-sym missing=missing$((n % 7)) seed.o "part$n.o"
done
for keyword in defs muldefs; do
  for threads in 1 2 8; do
    refused link_raw out -shared -z defs part*.o -z $keyword --threads=$threads
    messages >said$threads
    cmp said1 said$threads
  done
done
expect_message 'undefined symbol: missing'
