# An object from -r can be linked again, by -r too, and the program runs.
# needs: libc
flags=(-g -O1 -fPIC -fcommon)
compile one.c "${flags[@]}" <<'EOF'
#include <stdio.h>
int shared_count;
static int table[] = {1, 2, 3};
static __thread int calls = 10;
__attribute__((weak)) int choice(void) { return 1; }
__attribute__((visibility("hidden"))) int secret(int i) { return table[i]++; }
__attribute__((constructor)) static void start(void) { shared_count += 1; }
void one(void) { printf("%s %d,", "one", ++calls); }
EOF
compile two.c "${flags[@]}" <<'EOF'
#include <stdio.h>
int shared_count;
static int table[] = {4, 5, 6};
static int *volatile last = &table[2];
static __thread int calls = 20;
extern int missing __attribute__((weak));
int later(void);
int choice(void) { return 2; }
__attribute__((constructor)) static void start(void) { shared_count += 2; }
void two(void) { printf("%s %d %d %d %d,", "two", ++calls, *last, later(), &missing != 0); }
EOF
compile main.c "${flags[@]}" <<'EOF'
#include <stdio.h>
extern int shared_count;
void one(void), two(void);
int choice(void), secret(int);
int later(void) { return 7; }
int main(void) {
  one(), two();
  printf("%d %d %d\n", choice(), secret(1), shared_count);
}
EOF
expected='one 11,two 21 6 7 0,2 2 3'

link_raw both.o -r one.o two.o
expect 'Type: +REL ' readelf -h both.o
expect 'There are no program headers' readelf -l both.o
expect 'GLOBAL +HIDDEN .* secret$' readelf -s both.o
expect 'WEAK +DEFAULT +UND missing$' readelf -s both.o
expect_true "($(stat -c 0%a both.o) & 0111) == 0"
link program main.o both.o
expect_output "$expected" ./program
expect 'two\.c:10' binutil addr2line -e program "$(printf %#x "$(symbol_address program two)")"

link_raw again.o -r --threads=1 one.o two.o
cmp both.o again.o
link_raw all.o -r main.o both.o
link program all.o
expect_output "$expected" ./program
