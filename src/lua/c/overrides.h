/* Included before every source file of Lua, which is itself unchanged. These macros make a run depend on nothing
   but the cartridge, and count the work that it does. */
#include "lprefix.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua.h"

#include "lauxlib.h"
#include "llimits.h"
#include "machine.h"

/* Each file of Lua defines its own name, such as lvm_c, as nothing. Macros expand where they are used, so they can
   tell which file they are in. */
#define DT_QUOTE(x) #x
#define DT_IN(file) (sizeof DT_QUOTE(file) == 1)
#define DT_JOIN(a, b) a##_##b
#define DT_SUFFIXED(name, file) DT_JOIN(name, file)

/* ---- Fixed seeds and sizes ---- */

#define luai_makeseed() 0x5eedu

/* Small enough that endless recursion is an error at the author's line, before RAM runs out. Rust has room above
   that, so that it can always push a value. */
#define LUAI_MAXSTACK (dt_current->in_rust ? 1000000 : 100000)

#undef LUAI_MAXALIGN
#define LUAI_MAXALIGN lua_Number n; void *s; lua_Integer i

/* ---- The same maths everywhere: these are the libm crate's ---- */

double dreamtick_sin(double), dreamtick_cos(double), dreamtick_tan(double), dreamtick_asin(double),
    dreamtick_acos(double), dreamtick_exp(double), dreamtick_log(double), dreamtick_log2(double),
    dreamtick_log10(double), dreamtick_atan2(double, double), dreamtick_pow(double, double);
#define sin dreamtick_sin
#define cos dreamtick_cos
#define tan dreamtick_tan
#define asin dreamtick_asin
#define acos dreamtick_acos
#define exp dreamtick_exp
#define log dreamtick_log
#define log2 dreamtick_log2
#define log10 dreamtick_log10
#define atan2 dreamtick_atan2
#define pow dreamtick_pow

/* ---- The same text everywhere ---- */

/* C libraries differ in how they read and write hexadecimal floats. Without these, Lua does it itself. */
#undef lua_strx2number
#undef lua_number2strx

static inline int dt_format_float(char *out, size_t size, const char *format, double value) {
  dt_current->fuel -= 20;
  return snprintf(out, size, format, value != value ? fabs((double)NAN) : value);
}

/* %p, with whatever width it has, shows the number from dt_shown_as. */
static inline int dt_format_pointer(char *out, size_t size, const char *format, const void *number) {
  char digits[24], as_string[40];
  snprintf(digits, sizeof digits, "0x%08llx", (unsigned long long)(uintptr_t)number);
  snprintf(as_string, sizeof as_string, "%.*ss", (int)strlen(format) - 1, format);
  return snprintf(out, size, as_string, digits);
}

#undef l_sprintf
#define l_sprintf(out, size, format, value) \
  _Generic((value), double: dt_format_float, void *: dt_format_pointer, const void *: dt_format_pointer, \
           default: snprintf)(out, size, format, value)

/* ---- Counted work: calls of the C API ---- */

#define lua_lock(L) dt_burn(L, 1)
#define lua_unlock(L) ((void)(dt_machine(L)->running = (L)))
#define luai_threadyield(L) ((void)0)

#include "ldo.h"
#include "lgc.h"
#include "lopcodes.h"
#include "lstate.h"
#include "ltable.h"
#include "lvm.h"

#include "order.h"
#include "shortcuts.h"

/* ---- Counted work: instructions ---- */

/* The interpreter's own `pc` hides this one. */
static const Instruction *const pc = NULL;

static DT_NORETURN void dt_escape_at(lua_State *L, const Instruction *next_instruction) {
  if (next_instruction) L->ci->u.l.savedpc = next_instruction;
  dt_escape(L);
}

#define dt_opcode(i) cast(OpCode, ((i) >> POS_OP) & MASK1(SIZE_OP, 0))
#define dt_opcode_(i) (luai_unlikely(--dt_machine(L)->fuel < 0) ? dt_escape_at(L, pc) : (void)0, dt_opcode(i))
#define dt_opcode_lvm_c dt_opcode
#undef GET_OPCODE
#define GET_OPCODE DT_SUFFIXED(dt_opcode, lvm_c)

/* ---- Counted work: loops inside one instruction or one library call ---- */

/* The string library can be left at any point. Elsewhere the work is noted, and the next instruction stops. */
#define dt_count(work) \
  (DT_IN(lstrlib_c) ? dt_burn(dt_current->running, (int64_t)(work)) : (void)(dt_current->fuel -= (int64_t)(work)))

/* Each character that is matched, parsed or lexed. */
#undef cast_uchar
#define cast_uchar(c) (dt_count(1), (unsigned char)(c))
#undef l_unlikely
#define l_unlikely(x) (DT_IN(lstrlib_c) ? dt_count(1) : (void)0, luai_unlikely(x))

/* Each link of a hash chain, and each value of a long argument or result list. */
#undef gnext
#define gnext(n) (*(dt_count(1), &(n)->u.next))
#undef setobjs2s
#define setobjs2s(L, to, from) \
  { if (DT_IN(ldo_c) || DT_IN(ltm_c)) dt_machine(L)->fuel--; setobj(L, s2v(to), s2v(from)); }

static inline size_t dt_strlen(const char *text) {
  size_t length = strlen(text);
  dt_current->fuel -= (int64_t)(length / 16);
  return length;
}

static inline void *dt_memchr(const void *bytes, int wanted, size_t size) {
  const char *found = memchr(bytes, wanted, size);
  dt_current->fuel -= (int64_t)((found ? (size_t)(found - (const char *)bytes) : size) / 32);
  return (void *)found;
}

#undef memcmp
#undef memchr
#undef strlen
#undef strpbrk
#undef strspn
#define memcmp(a, b, size) (dt_count(1 + (size) / 32), memcmp(a, b, size))
#define memchr dt_memchr
#define strlen dt_strlen
#define strpbrk(text, set) (dt_count(dt_strlen(text) / 4), strpbrk(text, set))
#define strspn(text, set) (dt_count(dt_strlen(text) / 4), strspn(text, set))
#define l_strcoll(a, b) (dt_strlen(a), strcmp(a, b))

/* %b scans with no macro in its loop. The first word of the first argument tells its definition from its call. */
struct MatchState;
typedef const char *DtBalance(struct MatchState *, const char *, const char *);

static inline const char *dt_balance(DtBalance *stock, const char *end, struct MatchState *state, const char *from,
                                     const char *brackets) {
  const char *to = stock(state, from, brackets);
  if (*from == *brackets) dt_burn(dt_current->running, ((to ? to : end) - from) / 2);
  return to;
}

#define matchbalance(state, from, brackets) DT_BALANCE_##state, from, brackets)
#define DT_BALANCE_MatchState dt_stock_balance(MatchState
#define DT_BALANCE_ms dt_balance(dt_stock_balance, ms->src_end, ms

/* ---- An invisible collector ---- */

/* __mode counts for nothing, but in the one table that dt_shown_as keeps. */
#undef gfasttm
#define gfasttm(g, metatable, event) \
  (((event) == TM_MODE && (metatable) != dt_machine(g)->weak_metatable) || checknoTM(metatable, event) \
       ? NULL : luaT_gettm(metatable, event, (g)->tmname[event]))

/* __gc counts only for userdata, which cartridges cannot make. String buffers need it. */
static inline void dt_check_finalizer(lua_State *L, GCObject *object, Table *metatable) {
  if (object->tt == LUA_VUSERDATA) luaC_checkfinalizer(L, object, metatable);
}

#undef luaM_error
#define luaM_error(L) dt_out_of_ram(L)

/* String buffers call the allocator directly, and would give up on a heap full of garbage. */
static inline lua_Alloc dt_buffer_allocator(lua_State *L, void **data) {
  *data = L;
  return dt_allocate_or_collect;
}

/* Notes that a node has a new key: see order.h. `t` is the table in the one function that uses this. */
#undef setnodekey
#define setnodekey(node, key) dt_set_node_key(t, node, key)

/* Each of these keeps its name in the file that defines it, and is ours in every other. */
#define luaC_checkfinalizer DT_SUFFIXED(dt_finalizer, lgc_c)
#define dt_finalizer_ luaC_checkfinalizer
#define dt_finalizer_lgc_c dt_check_finalizer
#define lua_getallocf DT_SUFFIXED(dt_allocator, lapi_c)
#define dt_allocator_ lua_getallocf
#define dt_allocator_lapi_c dt_buffer_allocator
#define lua_topointer DT_SUFFIXED(dt_pointer, lapi_c)
#define dt_pointer_ lua_topointer
#define dt_pointer_lapi_c dt_shown_as
#define luaH_getn DT_SUFFIXED(dt_length, ltable_c)
#define dt_length_ luaH_getn
#define dt_length_ltable_c dt_length
#define luaT_callTMres DT_SUFFIXED(dt_read, ltm_c)
#define dt_read_ luaT_callTMres
#define dt_read_ltm_c dt_read
#define luaT_callTM DT_SUFFIXED(dt_write, ltm_c)
#define dt_write_ luaT_callTM
#define dt_write_ltm_c dt_write
#define luaH_getshortstr DT_SUFFIXED(dt_get_field, ltable_c)
#define dt_get_field_ luaH_getshortstr
#define dt_get_field_ltable_c dt_get_field
#define luaH_psetshortstr DT_SUFFIXED(dt_set_field, ltable_c)
#define dt_set_field_ luaH_psetshortstr
#define dt_set_field_ltable_c dt_set_field

/* This one is the other way round: only the interpreter gets it, whose one such call is that of a `for` loop. */
#define luaD_call DT_SUFFIXED(dt_iterate, lvm_c)
#define dt_iterate_ dt_iterate
#define dt_iterate_lvm_c luaD_call

/* ---- The way out ---- */

/* lua_pcall, but dt_escape can leave it from any depth, past the cartridge's own pcalls and coroutines. */
static inline int dt_escapable_call(lua_State *L, int arguments, int results, int handler) {
  DtMachine *machine = dt_machine(L);
  jmp_buf escape, *outer = machine->escape;
  CallInfo *caller = L->ci;
  struct lua_longjmp *protection = L->errorJmp;
  l_uint32 depth = L->nCcalls;
  ptrdiff_t function = savestack(L, L->top.p - (arguments + 1));
  volatile int status = DT_ESCAPED;

  machine->escape = &escape;
  if (dt_setjmp(escape) == 0) {
    machine->in_rust = 0;
    status = lua_pcall(L, arguments, results, handler);
  } else {
    /* No Lua code runs again, but the caller still tidies its own frame. */
    L->ci = caller;
    L->errorJmp = protection;
    L->nCcalls = depth;
    L->top.p = restorestack(L, function);
    L->tbclist.p = L->stack.p;
    G(L)->gcstp = GCSTPUSR;
  }
  machine->in_rust = 1;
  machine->escape = outer;
  return status;
}

#define luai_userstateopen(L) (dt_machine(L)->next = dt_next, dt_machine(L)->escapable_call = dt_escapable_call)
