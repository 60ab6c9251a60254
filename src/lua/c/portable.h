/* In place of the parts of the C library whose results follow the system or its locale. */

/* ---- Maths: maths.rs ---- */

double dreamtick_sin(double), dreamtick_cos(double), dreamtick_tan(double), dreamtick_asin(double),
    dreamtick_acos(double), dreamtick_exp(double), dreamtick_log(double), dreamtick_log2(double),
    dreamtick_log10(double), dreamtick_atan2(double, double), dreamtick_pow(double, double),
    dreamtick_fmod(double, double);

/* The biased exponent: how many doublings `x` is above the smallest number. */
DT_INLINE int dt_magnitude(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (int)(bits >> 52 & 0x7ff);
}

/* An angle beyond about a million is reduced with a long multiplication. */
static double dt_angle(double x) {
  dt_count(dt_magnitude(x) < 1023 + 20 ? 2 : 40);
  return x;
}

static double dt_pow(double x, double y) {
  dt_count(6);
  return dreamtick_pow(x, y);
}

/* The remainder is found by long division, so it takes as long as the quotient is. */
static double dt_fmod(double x, double y) {
  int bits = dt_magnitude(x) - dt_magnitude(y);
  dt_count(1 + (bits > 0 ? bits / 32 : 0));
  return dreamtick_fmod(x, y);
}

/* ---- Numbers as text: format.rs ---- */

int dreamtick_format_integer(char *out, size_t size, const char *format, int64_t value);
int dreamtick_format_float(char *out, size_t size, const char *format, double value);
int dreamtick_format_pointer(char *out, size_t size, const char *format, const void *value);
double dreamtick_parse_float(const char *text, char **end);

static int dt_format_integer(char *out, size_t size, const char *format, int64_t value) {
  dt_count(8);
  return dreamtick_format_integer(out, size, format, value);
}

/* Exact digits come from sums on a big integer, which grows with the distance of the exponent from 0. */
static int dt_format_float(char *out, size_t size, const char *format, double value) {
  int length = dreamtick_format_float(out, size, format, value);
  int distance = value == 0 ? 0 : abs(dt_magnitude(value) - 1023);
  dt_count(40 + length * (2 + distance / 64));
  return length;
}

/* A number with more digits than 64 bits hold may be rounded by way of a long decimal, which grows in the same way. */
static double dt_parse_float(const char *text, char **end) {
  char *stop;
  double value = dreamtick_parse_float(text, &stop);
  if (stop - text > 19) dt_count(50 + 3 * abs(dt_magnitude(value) - 1023));
  if (end) *end = stop;
  return value;
}

static int dt_format_pointer(char *out, size_t size, const char *format, const void *value) {
  dt_count(12);
  return dreamtick_format_pointer(out, size, format, value);
}

/* A type that is not listed here does not compile. */
#define dt_format(out, size, format, value)                                                               \
  _Generic((value), int: dt_format_integer, long long: dt_format_integer, double: dt_format_float,        \
           void *: dt_format_pointer, const void *: dt_format_pointer, const char *: dt_format_pointer)( \
      out, size, format, value)

/* ---- Characters, as in the C locale. The edits take out <ctype.h>. ---- */

DT_INLINE int dt_between(int c, int first, int last) { return first <= c && c <= last; }
DT_INLINE int dt_isalpha(int c) { return dt_between(c | 32, 'a', 'z'); }
DT_INLINE int dt_isalnum(int c) { return dt_isalpha(c) || dt_between(c, '0', '9'); }
DT_INLINE int dt_iscntrl(int c) { return c < ' ' || c == 127; }
DT_INLINE int dt_ispunct(int c) { return dt_between(c, '!', '~') && !dt_isalnum(c); }
DT_INLINE int dt_isspace(int c) { return c == ' ' || dt_between(c, '\t', '\r'); }
DT_INLINE int dt_isxdigit(int c) { return dt_between(c, '0', '9') || dt_between(c | 32, 'a', 'f'); }
DT_INLINE int dt_tolower(int c) { return dt_isalpha(c) ? c | 32 : c; }
DT_INLINE int dt_toupper(int c) { return dt_isalpha(c) ? c & ~32 : c; }

#define isalnum dt_isalnum
#define isalpha dt_isalpha
#define iscntrl dt_iscntrl
#define isdigit(c) dt_between(c, '0', '9')
#define isgraph(c) dt_between(c, '!', '~')
#define islower(c) dt_between(c, 'a', 'z')
#define ispunct dt_ispunct
#define isspace dt_isspace
#define isupper(c) dt_between(c, 'A', 'Z')
#define isxdigit dt_isxdigit
#define tolower dt_tolower
#define toupper dt_toupper

/* ---- The cache of C strings ---- */

/* Lua picks a line by the string's address. Whether a line hits decides what a call costs, so pick by its text. */
static unsigned dt_cache_line(const char *text) {
  unsigned hash = 0;
  for (int index = 0; index < 4 && text[index]; index++) hash = hash * 31 + (unsigned char)text[index];
  return hash;
}
