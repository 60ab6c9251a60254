/* The C side of the wall between Lua and Rust. Lua's errors and the console's faults are long jumps, and every one
   of them starts and lands on this side: none passes over a Rust frame. */

/* What dt_call returns after a fault. */
#define DT_ESCAPED (-1)

/* To enter Rust, read a few plain arguments, and come back. */
#define DT_WORK_PER_NATIVE 8

/* POSIX's pair skips the signal mask, and so a system call. */
#ifdef LUA_USE_POSIX
#define dt_setjmp _setjmp
#define dt_longjmp _longjmp
#else
#define dt_setjmp setjmp
#define dt_longjmp longjmp
#endif

/* ---- Faults ---- */

/* The first fault is the one that counts. With no fuel left, whatever C runs next escapes. */
void dt_stop(DtMachine *machine, int fault) {
  if (machine->status.fault == DT_RUNNING) machine->status.fault = fault;
  dt_set_fuel(machine, dt_fuel(machine) >= 0 ? -1 : dt_fuel(machine));
}

/* A coroutine that has only just begun, or that runs a C function, has no line to show for a fault. */
static lua_State *dt_thread_to_blame(lua_State *L) {
  for (const CallInfo *call = L->ci; call != &L->base_ci; call = call->previous) {
    if (isLua(call)) return L;
  }
  return dt_machine(L)->main;
}

/* Leaves the innermost dt_call from any depth, past the cartridge's own pcalls and coroutines. */
static void dt_escape(lua_State *L) {
  DtMachine *machine = dt_machine(L);
  dt_stop_for_fuel(machine, 0);
  machine->in_rust = 1;
  machine->visit.notify(dt_thread_to_blame(L), machine->visit.session, &(DtEvent){.kind = DT_EVENT_ESCAPE});
  dt_longjmp(*machine->escape, 1);
}

/* Notes who has spent the last slice, and hands out the next. Returns 0 if there is none. */
static int dt_take_slice(lua_State *L) {
  DtMachine *machine = dt_machine(L);
  int64_t left = dt_fuel(machine);
  if (machine->status.fault != DT_RUNNING) return 0;
  machine->visit.notify(dt_thread_to_blame(L), machine->visit.session, &(DtEvent){.kind = DT_EVENT_SLICE});
  machine->status.fuel = left < DT_SLICE ? left : DT_SLICE;
  machine->status.reserve = left - machine->status.fuel;
  return left >= 0;
}

static void dt_refuel(lua_State *L) {
  if (!dt_take_slice(L)) dt_escape(L);
}

/* ---- From Rust to Lua ---- */

/* lua_pcall, which a fault can also end. */
int dt_call(lua_State *L, int arguments, int results, int handler) {
  DtMachine *machine = dt_machine(L);
  if (machine->status.fuel < 0 && !dt_take_slice(L)) {
    dt_stop_for_fuel(machine, 0);
    lua_pop(L, arguments + 1);
    return DT_ESCAPED;
  }
  jmp_buf escape;
  jmp_buf *outer = machine->escape;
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

typedef struct {
  const char *text;
  size_t size;
  const char *name;
} DtChunk;

static int dt_load_chunk(lua_State *L) {
  const DtChunk *chunk = lua_touserdata(L, 1);
  luaL_loadbufferx(L, chunk->text, chunk->size, chunk->name, "t");
  return 1;
}

/* Pushes the function or else the message, and returns as dt_call does. As a call, the compiler can be stopped. */
int dt_compile(lua_State *L, const char *text, size_t size, const char *name) {
  DtChunk chunk = {text, size, name};
  dt_machine(L)->status.syntax_error_line = 0;
  lua_pushcfunction(L, dt_load_chunk);
  lua_pushlightuserdata(L, &chunk);
  return dt_call(L, 1, 1, 0);
}

/* ---- From Lua to Rust ---- */

/* Rust has grown the stack past Lua's limit, which Lua would take for an overflow that is still being handled. */
static void dt_give_back_stack(lua_State *L, int kept) {
  StkId first = L->ci->func.p + 1;
  for (int index = 0; index < kept; index++) setobjs2s(L, first + index, L->top.p - kept + index);
  L->top.p = first + kept;
  L->ci->top.p = L->top.p;
  luaD_reallocstack(L, DT_MAX_STACK, 0);
}

static int dt_run_native(lua_State *L, const void *native) {
  DtMachine *machine = dt_machine(L);
  int stack_size = stacksize(L);
  machine->in_rust = 1;
  int results = machine->visit.run_native(L, machine->visit.session, native);
  machine->in_rust = 0;
  dt_burn(L, DT_WORK_PER_NATIVE);
  if (l_unlikely(stacksize(L) > DT_MAX_STACK) && stack_size <= DT_MAX_STACK)
    dt_give_back_stack(L, results >= 0 ? results : 1);
  return results >= 0 ? results : lua_error(L);
}

static int dt_call_native(lua_State *L) { return dt_run_native(L, pvalue(&clCvalue(s2v(L->ci->func.p))->upvalue[0])); }

static int dt_handle_error(lua_State *L) { return dt_run_native(L, NULL); }

void dt_push_handler(lua_State *L) { lua_pushcfunction(L, dt_handle_error); }

void dt_push_native(lua_State *L, const void *native) {
  lua_pushlightuserdata(L, (void *)native);
  lua_pushcclosure(L, dt_call_native, 1);
}

/* ---- Entering and leaving ---- */

size_t dt_machine_size(void) { return sizeof(DtMachine); }

void dt_init(DtMachine *machine, void *heap) { *machine = (DtMachine){.in_rust = 1, .heap = heap}; }

/* Runs `body` with this machine as the thread's own. */
void dt_enter(DtMachine *machine, const DtVisit *visit, void (*body)(void *), void *data) {
  DtMachine *outer = dt_current;
  dt_current = machine;
  machine->visit = *visit;
  machine->status.fuel = DT_SLICE;
  machine->status.reserve = visit->fuel - DT_SLICE;
  machine->traced_call = NULL;
  machine->reclaim_work = 0;
  body(data);
  dt_current = outer;
}

lua_State *dt_open(DtMachine *machine, lua_Integer seed, int weak_tables_let_go) {
  lua_State *L = lua_newstate(dt_allocate, machine, luaL_makeseed(NULL));
  machine->main = L;
  dt_open_sandbox(L, seed);
  /* Set last, so that the sandbox's own weak table does not count as the game's. */
  machine->mode_name = G(L)->tmname[TM_MODE];
  machine->weak_tables_let_go = weak_tables_let_go;
  /* A smaller pause than Lua's own keeps snapshots small. */
  lua_gc(L, LUA_GCPARAM, LUA_GCPPAUSE, 200);
  return L;
}
