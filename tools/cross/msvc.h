/* Read before the console's C by tools/check-msvc. */

/* mingw's headers stand in for Microsoft's. They put these two where MSVC's own spelling cannot go. */
#include <_mingw.h>
#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_DEPRECATED

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* What clang-cl takes without a warning, and MSVC does not. */
#undef __attribute__
#undef __restrict__
#pragma GCC poison __attribute__ __asm__ __typeof__ __extension__ __int128 __thread __restrict__ __inline__
#pragma GCC poison __builtin_expect __builtin_unreachable __builtin_memcpy __builtin_setjmp __builtin_longjmp
#pragma GCC poison __builtin_clz __builtin_clzll __builtin_ctz __builtin_ctzll __builtin_popcount __builtin_popcountll
#pragma GCC poison __builtin_add_overflow __builtin_sub_overflow __builtin_mul_overflow __builtin_prefetch
#undef __clang__
