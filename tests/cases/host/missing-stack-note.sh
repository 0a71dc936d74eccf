# Assembly without .note.GNU-stack links, and never makes the stack executable in silence.
compile main.c <<<'int main(void) { return 0; }'
echo nop >bare.s
cc -c bare.s
expect_no GNU-stack readelf -S bare.o
"${CC[@]}" -B"$LINKER_DIRECTORY" main.o bare.o -o main 2>said
run ./main
[[ -s said ]] || expect 'GNU_STACK .* RW ' readelf -l main

link main main.o bare.o -Wl,-z,noexecstack
expect 'GNU_STACK .* RW ' readelf -l main

# LLVM 14 says that code builds a trampoline on the stack only by leaving the note out.
cat >nested.ll <<'EOF'
declare void @llvm.init.trampoline(i8*, i8*, i8*)
define internal i32 @inner(i8* nest %frame) { ret i32 0 }
define i32 @main() {
  %room = alloca i8, i32 64, align 16
  call void @llvm.init.trampoline(i8* %room, i8* bitcast (i32 (i8*)* @inner to i8*), i8* null)
  %function = bitcast i8* %room to i32 ()*
  %status = call i32 %function()
  ret i32 %status
}
EOF
clang-14 -w -fPIC -c nested.ll
printf '%s\n' '!llvm.ident = !{!0}' '!0 = !{!"flang version 20"}' | cat nested.ll - >fortran.ll
clang-14 -w -fPIC -fno-addrsig -c fortran.ll
link_raw partial.o -r nested.o
for object in nested.o fortran.o partial.o; do
  warned link main $object
  expect_message 'makes the stack executable'
  run ./main
done
