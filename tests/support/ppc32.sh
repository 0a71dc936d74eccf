# What the cases for PowerPC's embedded ABI share.

# start_file [FLAG...]: makes start.o, which sets the registers for small data and a stack below
# 4 GiB, calls main and exits with its result.
start_file() {
  compile start.s "$@" <<'EOF'
.globl _start
.balign 4
_start:
  lis 13,_SDA_BASE_@ha; addi 13,13,_SDA_BASE_@l
  lis 2,_SDA2_BASE_@ha; addi 2,2,_SDA2_BASE_@l
  lis 1,stack@ha; addi 1,1,stack@l
  bl main
  li 0,1; sc
.bss
.balign 16
.skip 1024
stack: .skip 16
EOF
}

# exit_status PROGRAM
exit_status() { run "$@" && echo 0 || echo $?; }
