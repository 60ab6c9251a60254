/* The C side of the wall between Lua and Rust. Lua's errors and the console's faults are long jumps, and every one
   of them starts and lands on this side: none passes over a Rust frame. */
#define _XOPEN_SOURCE 700

#include <locale.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "machine.h"

DT_THREAD_LOCAL DtMachine *dt_current;

/* heap.rs and session.rs */
void *dreamtick_resize(void *heap, void *block, size_t old_size, size_t size);
size_t dreamtick_heap_used(void *heap);
void *dreamtick_borrow_memory(void *session, size_t size);
void dreamtick_note_escape(lua_State *L, void *session);

#define STAMP sizeof(uint64_t)

void dt_stop(DtMachine *machine, int fault) {
  if (machine->fault == DT_RUNNING) machine->fault = fault;
  if (machine->fuel >= 0) machine->fuel = -1;
}

void dt_escape(lua_State *L) {
  DtMachine *machine = dt_machine(L);
  dt_stop(machine, DT_OUT_OF_CPU);
  machine->in_rust = 1;
  dreamtick_note_escape(L, machine->visit.session);
  dt_longjmp(*machine->escape, 1);
}

void dt_out_of_ram(lua_State *L) {
  dt_stop(dt_machine(L), DT_OUT_OF_RAM);
  dt_escape(L);
}

/* ---- Memory ---- */

static void free_order(DtMachine *machine, void *table) {
  DtOrder *order = dt_order_of(table);
  if (order) dreamtick_resize(machine->heap, order, order->size, 0);
  dt_stamp(table) &= ~(DT_ORDER_MASK | DT_SORTED);
}

/* After the fault for RAM, Rust's calls of the API are served from outside it, so that they cannot fail. */
static uint64_t *borrow(DtMachine *machine, const uint64_t *old, size_t old_size, size_t size) {
  uint64_t *block = dreamtick_borrow_memory(machine->visit.session, size);
  if (old) memcpy(block, old, old_size < size ? old_size : size);
  return block;
}

/* Lua answers a first refusal by collecting and asking again. A second one is a fault. */
static void *allocate(void *inside, void *block, size_t old_size, size_t size) {
  DtMachine *machine = dt_machine(inside);
  uint64_t *old = block ? &dt_stamp(block) : NULL, *fresh = NULL;
  int borrowed = block && dt_machine(old) != machine;
  if (size == 0) {
    if (block && !borrowed) {
      free_order(machine, block);
      dreamtick_resize(machine->heap, old, old_size + STAMP, 0);
    }
    return NULL;
  }
  if (!borrowed && size < DT_RAM_SIZE) fresh = dreamtick_resize(machine->heap, old, old_size + STAMP, size + STAMP);
  if (fresh) {
    machine->fuel -= (int64_t)(8 + size / 16);
  } else if (machine->refused != size && machine->fault == DT_RUNNING) {
    machine->refused = size;
    machine->fuel -= (int64_t)(dreamtick_heap_used(machine->heap) / 16);
    return NULL;
  } else {
    dt_stop(machine, DT_OUT_OF_RAM);
    if (!machine->in_rust) return NULL;
    fresh = borrow(machine, old, old_size + STAMP, size + STAMP);
  }
  machine->refused = 0;
  if (!block) *fresh = ++machine->serial << DT_SERIAL_SHIFT;
  return fresh + 1;
}

void *dt_allocate_or_collect(void *thread, void *block, size_t old_size, size_t size) {
  void *fresh = allocate(thread, block, old_size, size);
  if (fresh || size == 0) return fresh;
  lua_gc(thread, LUA_GCCOLLECT);
  fresh = allocate(thread, block, old_size, size);
  if (!fresh) dt_out_of_ram(thread);
  return fresh;
}

DtOrder *dt_new_order(lua_State *L, void *table, uint32_t nodes) {
  DtMachine *machine = dt_machine(L);
  size_t size = sizeof(DtOrder) + nodes * sizeof(uint32_t);
  free_order(machine, table);
  DtOrder *order = dreamtick_resize(machine->heap, NULL, 0, size);
  if (!order) {
    dt_burn(L, (int64_t)(dreamtick_heap_used(machine->heap) / 16));
    lua_gc(L, LUA_GCCOLLECT);
    order = dreamtick_resize(machine->heap, NULL, 0, size);
    if (!order) dt_out_of_ram(L);
  }
  *order = (DtOrder){.size = (uint32_t)size};
  dt_stamp(table) |= (uint64_t)((char *)order - (char *)machine) / 8;
  return order;
}

/* ---- Calls ---- */

static int run_native(lua_State *L, const void *native) {
  DtMachine *machine = dt_machine(L);
  machine->in_rust = 1;
  int results = machine->visit.run_native(L, machine->visit.session, native);
  machine->in_rust = 0;
  dt_burn(L, 4);
  return results >= 0 ? results : lua_error(L);
}

static int call_native(lua_State *L) { return run_native(L, lua_touserdata(L, lua_upvalueindex(1))); }

static int handle_error(lua_State *L) { return run_native(L, NULL); }

void dt_push_handler(lua_State *L) { lua_pushcfunction(L, handle_error); }

void dt_push_native(lua_State *L, const void *native) {
  lua_pushlightuserdata(L, (void *)native);
  lua_pushcclosure(L, call_native, 1);
}

int dt_call(lua_State *L, int arguments, int results, int handler) {
  DtMachine *machine = dt_machine(L);
  if (machine->fuel >= 0) return machine->escapable_call(L, arguments, results, handler);
  dt_stop(machine, DT_OUT_OF_CPU);
  lua_pop(L, arguments + 1);
  return DT_ESCAPED;
}

/* ---- Entering and leaving ---- */

/* Runs `body` with this machine as the thread's own, and in the C locale whatever the process has set. */
void dt_enter(DtMachine *machine, const DtVisit *visit, void (*body)(void *), void *data) {
  DtMachine *outer = dt_current;
  dt_current = machine;
  machine->visit = *visit;
#ifdef _WIN32
  int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  char users[256] = "";
  strncat(users, setlocale(LC_ALL, NULL), sizeof users - 1);
  setlocale(LC_ALL, "C");
  body(data);
  setlocale(LC_ALL, users);
  _configthreadlocale(mode);
#else
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), users = uselocale(plain);
  body(data);
  uselocale(users);
  if (plain) freelocale(plain);
#endif
  dt_current = outer;
}

size_t dt_machine_size(void) { return sizeof(DtMachine); }

void dt_init(DtMachine *machine, void *heap) { *machine = (DtMachine){.fuel = INT32_MAX, .in_rust = 1, .heap = heap}; }

lua_State *dt_open(DtMachine *machine, lua_Integer seed) {
  lua_State *L = lua_newstate(allocate, machine, 0x5eed);
  dt_open_sandbox(L, seed);
  return L;
}

int dt_fault(const DtMachine *machine) { return machine->fault; }

/* The stack ends with a metatable and then the keys, which it must keep from being collected. */
void dt_set_quick_numbers(lua_State *L, double limit) {
  DtMachine *machine = dt_machine(L);
  machine->quick_metatable = lua_topointer(L, -DT_QUICK_KEYS - 1);
  machine->quick_limit = limit;
  for (int key = 0; key < DT_QUICK_KEYS; key++) machine->quick_keys[key] = lua_topointer(L, key - DT_QUICK_KEYS);
}
