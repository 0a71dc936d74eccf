# While a program is linked again and again, it can be run at any moment.
compile start.s <"$TOP/tests/support/exit.s"
link_raw program start.o
(
  for _ in {1..40}; do link_raw program start.o -Map=map; done
) &
while kill -0 $! 2>gone; do ./program; done
wait $!
