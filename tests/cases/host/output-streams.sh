# Devices and pipes are written to, and stay what they are.
compile start.s <"$TOP/tests/support/exit.s"
link_raw program start.o

mkfifo fifo
timeout 60 cat fifo >from-fifo &
link_raw fifo start.o
wait $!
[[ -p fifo ]]
cmp program from-fifo

link_raw /dev/fd/1 start.o >redirected
cmp program redirected

# Root could replace the real devices, so it gets its own.
if ((EUID == 0)); then
  mknod null c 1 3
  mknod full c 1 7
else
  ln -s /dev/null /dev/full .
fi
link_raw null start.o
refused link_raw full start.o
expect_message 'full: .*No space left'
[[ -c null && -c full ]]
