/* What LLVM calls to make long jumps out of WebAssembly's exceptions. The names and their meanings are those of the
   WebAssembly tool conventions. */
#include "bare.h"

/* The tag that the conventions keep for long jumps. */
#define LONGJMP_TAG 1

void __wasm_setjmp(jmp_buf target, uint32_t label, void *frame) {
  target->frame = frame;
  target->label = label;
}

/* Which setjmp of `frame` a caught jump is for, or 0 if it must go on up. */
uint32_t __wasm_setjmp_test(jmp_buf target, void *frame) { return target->frame == frame ? target->label : 0; }

void __wasm_longjmp(jmp_buf target, int value) {
  target->thrown.target = target;
  target->thrown.value = value != 0 ? value : 1;
  __builtin_wasm_throw(LONGJMP_TAG, &target->thrown);
}
