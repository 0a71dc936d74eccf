# The system's libraries are found even before any input has told the target, as Python's ctypes needs.
expect '/libc\.so\.6$' link_raw out -t -shared -lc
refused link_raw out -shared -nostdlib -lc
expect_message 'cannot find -lc'

# Systems without multiarch directories keep them in lib64.
mkdir -p root/usr/lib64
compile start.s <"$TOP/tests/support/exit.s"
archive root/usr/lib64/libstart.a start.o
link_raw main --sysroot=root -lstart
run ./main
