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

# A report joins a log where that has got to.
echo before >log
link_raw program start.o --trace -Map=/dev/stdout >>log
expect_equal "$(head -n 2 log)" $'before\nstart.o'
expect '^OUTPUT' cat log

# A descriptor that the caller did not open may be one of the linker's own.
refused link_raw /dev/fd/3 start.o -Map=map 3>&-
expect_message '/dev/fd/3: Bad file descriptor'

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
