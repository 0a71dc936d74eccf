# A program still runs with its sections shuffled or reversed, and priorities still hold.
compile main.c -ffunction-sections -fdata-sections <<'EOF'
#include <stdio.h>
__attribute__((constructor(101))) static void early(void) { fputs("early ", stdout); }
__attribute__((constructor)) static void one(void) { fputs("one ", stdout); }
static __thread int status = 1;
int main(void) { return status - 1; }
EOF
compile two.c <<'EOF'
#include <stdio.h>
__attribute__((constructor)) static void two(void) { fputs("two ", stdout); }
EOF
link main main.o two.o -Wl,--reverse-sections
expect_output 'early two one ' ./main
link main main.o two.o -static -Wl,--shuffle-sections=7
expect '^early (one two|two one) $' run ./main
