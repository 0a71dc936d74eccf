# A function with a split stack asks for more room if it calls ordinary code.
source "$TOP/tests/support/split-stack.sh"

recompile split.c -O1 -fsplit-stack -mcmodel=large
refused link refused -fsplit-stack split.o plain.o
expect_message "split\.o.*'small'.*-mcmodel=large"
