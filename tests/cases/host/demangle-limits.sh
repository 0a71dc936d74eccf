# Patterns match names of any length or depth, even on a small stack, and a name whose demangled
# form would take gigabytes is cut off.
repeat() { printf "%$2s" '' | sed "s/ /$1/g"; }
# Each level is P<T, T>, where the second T refers back to the first.
doubling="_ZN3api1fEP1PI$(repeat S0_I 30)iiE"
for level in 1 2 3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U; do doubling+=S${level}_E; done
for name in "_ZN3api5000$(repeat x 5000)Ev" "_ZN3api1fE$(repeat P 900)i" \
  "_ZN3api1gE$(repeat P 50000)i" "_ZN3api1hE$(repeat i 2000)" "$doubling" _ZN5other1fEv; do
  echo ".globl $name; $name: ret"
done | compile lib.s
echo '{ global: extern "C++" { api::*; }; local: *; };' >versions
ulimit -S -s 128
link_raw lib.so -shared lib.o --version-script=versions -Map=map
ulimit -S -s 8192
expect_count 5 ' _ZN3api' nm -D lib.so
expect_no other nm -D lib.so
expect 'api::f\(P<P<.*\.\.\.\)$' cat map
expect_true "$(stat -c %s map) < 200000"
