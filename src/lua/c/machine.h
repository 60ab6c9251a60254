/* The first bytes of the console's RAM. Lua's core, the host and the sandbox meet here, and it is copied with
   every snapshot. */
#ifndef DT_MACHINE_H
#define DT_MACHINE_H

#include <setjmp.h>
#include <stdint.h>

#include "lua.h"

/* RAM is aligned to its size, so any pointer into it leads to the machine. */
#define DT_RAM_SIZE ((uintptr_t)1 << 24)
#define dt_machine(inside) ((DtMachine *)((uintptr_t)(inside) & ~(DT_RAM_SIZE - 1)))

/* A word stands before each Lua allocation:

     63           22       21       20          0
     [ serial number ] [ sorted ] [ order / 8 ]

   The serial number counts allocations. The rest is for tables: see order.h. */
#define dt_stamp(block) (((uint64_t *)(block))[-1])
#define DT_ORDER_MASK (((uint64_t)1 << 21) - 1)
#define DT_SORTED ((uint64_t)1 << 21)
#define DT_SERIAL_SHIFT 22

/* C functions are not allocated, so they count as made before all else, in the order of this list. */
#define DT_MAX_BUILTINS 160

#define DT_QUICK_KEYS 5

enum { DT_RUNNING, DT_OUT_OF_CPU, DT_OUT_OF_RAM, DT_STOPPED_BY_HOST };

/* The indices of a table's nodes, sorted by key. */
typedef struct {
  uint32_t size; /* of this block, in bytes */
  uint32_t count;
  uint32_t last_returned;
  uint32_t has_fractions;
  uint32_t nodes[];
} DtOrder;

/* How C reaches Rust. It is set anew for each visit: see ffi.rs. */
typedef struct {
  void *session;
  void *host;
  int (*run_native)(lua_State *L, void *session, const void *native);
  double *(*quick_number)(void *host, uint64_t table, int key);
} DtVisit;

typedef struct {
  int64_t fuel;
  int fault;
  /* Set while Rust code is on top of the C stack. Nothing may jump then, so faults wait until it is cleared. */
  int in_rust;
  lua_State *running;
  jmp_buf *escape;
  DtVisit visit;
  void *heap; /* Rust's */
  uint64_t serial;
  size_t refused; /* the size of the latest allocation, if that failed */
  lua_Integer objects_shown;
  const void *weak_metatable;
  const void *quick_metatable; /* see shortcuts.h */
  const void *quick_keys[DT_QUICK_KEYS];
  double quick_limit;
  lua_CFunction ipairs_step;
  int builtin_count;
  lua_CFunction builtins[DT_MAX_BUILTINS];
  /* Only code inside Lua's own build sees its internal headers. It leaves these for the rest of us. */
  lua_CFunction next;
  int (*escapable_call)(lua_State *L, int arguments, int results, int handler);
} DtMachine;

#ifdef _MSC_VER
#define DT_THREAD_LOCAL __declspec(thread)
#define DT_NORETURN __declspec(noreturn)
#else
#define DT_THREAD_LOCAL _Thread_local
#define DT_NORETURN __attribute__((noreturn, cold))
#endif

/* For the places in Lua that have no lua_State at hand. */
extern DT_THREAD_LOCAL DtMachine *dt_current;

/* POSIX's pair skips the signal mask, and so a system call. */
#ifdef _WIN32
#define dt_setjmp setjmp
#define dt_longjmp longjmp
#else
#define dt_setjmp _setjmp
#define dt_longjmp _longjmp
#endif

/* What escapable_call returns after a fault. */
#define DT_ESCAPED (-1)

/* host.c */
DT_NORETURN void dt_escape(lua_State *L);
DT_NORETURN void dt_out_of_ram(lua_State *L);
void *dt_allocate_or_collect(void *thread, void *block, size_t old_size, size_t size);
DtOrder *dt_new_order(lua_State *L, void *table, uint32_t nodes);

/* sandbox.c */
const void *dt_shown_as(lua_State *L, int index);
void dt_open_sandbox(lua_State *L, lua_Integer seed);

/* Spends fuel at a point where Lua's state is whole, and so can be abandoned. */
static inline void dt_burn(lua_State *L, int64_t work) {
  DtMachine *machine = dt_machine(L);
  if ((machine->fuel -= work) < 0 && !machine->in_rust) dt_escape(L);
}

static inline DtOrder *dt_order_of(const void *table) {
  uintptr_t offset = (uintptr_t)(dt_stamp(table) & DT_ORDER_MASK) * 8;
  return offset ? (DtOrder *)((char *)dt_machine(table) + offset) : NULL;
}

#endif
