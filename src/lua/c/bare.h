/* As much of a C library as Lua needs, for WebAssembly, which has none. The build makes each standard header that
   the compiler lacks into an #include of this one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* ---- Rust's runtime has these. ---- */

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);

/* ---- <string.h> ---- */

static inline void *memchr(const void *block, int wanted, size_t size) {
  for (const unsigned char *byte = block; size > 0; byte++, size--)
    if (*byte == (unsigned char)wanted) return (void *)byte;
  return NULL;
}

static inline char *strchr(const char *text, int wanted) {
  while (*text && *text != (char)wanted) text++;
  return *text == (char)wanted ? (char *)text : NULL;
}

static inline int strncmp(const char *a, const char *b, size_t size) {
  for (; size > 0; a++, b++, size--)
    if (*a != *b || !*a) return (unsigned char)*a - (unsigned char)*b;
  return 0;
}

static inline int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }

static inline char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }

static inline size_t strspn(const char *text, const char *set) {
  size_t length = 0;
  while (text[length] && strchr(set, text[length])) length++;
  return length;
}

static inline char *strpbrk(const char *text, const char *set) {
  while (*text && !strchr(set, *text)) text++;
  return *text ? (char *)text : NULL;
}

static inline char *strstr(const char *text, const char *wanted) {
  for (size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; text++)
    if (!*text) return NULL;
  return (char *)text;
}

/* ---- <math.h> and <stdlib.h>. What rounds is in portable.h, on every system. ---- */

#define HUGE_VAL __builtin_inf()
#define HUGE_VALF __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan __builtin_isnan
#define abs __builtin_abs
#define fabs __builtin_fabs
#define floor __builtin_floor
#define ceil __builtin_ceil
#define sqrt __builtin_sqrt
#define abort __builtin_trap

/* maths.rs */
#define frexp dreamtick_frexp
#define ldexp dreamtick_ldexp
double frexp(double x, int *exponent);
double ldexp(double x, int exponent);

typedef int sig_atomic_t;

/* ---- <setjmp.h> ---- */

/* LLVM turns setjmp into a `try`, and longjmp into a `throw`, with the help of the three functions in jump.c. */
typedef struct {
  void *frame;
  uint32_t label;
  struct {
    void *target;
    int value;
  } thrown;
} jmp_buf[1];

__attribute__((returns_twice)) int setjmp(jmp_buf target);
_Noreturn void longjmp(jmp_buf target, int value);

/* ---- Files. No cartridge can reach the code that uses these, so the linker drops it, and they have no bodies. ---- */

typedef struct FILE FILE;
extern FILE *stdin, *stdout, *stderr;
extern int errno;
#define EOF (-1)
#define BUFSIZ 1024

FILE *fopen(const char *name, const char *mode);
FILE *freopen(const char *name, const char *mode, FILE *file);
size_t fread(void *to, size_t size, size_t count, FILE *file);
size_t fwrite(const void *from, size_t size, size_t count, FILE *file);
int fprintf(FILE *file, const char *format, ...);
int getc(FILE *file), feof(FILE *file), ferror(FILE *file), fflush(FILE *file), fclose(FILE *file);
char *strerror(int number);
void *realloc(void *block, size_t size);
void free(void *block);
