/* What the edits call. */

/* ---- calls.c ---- */

void dt_stop(DtMachine *machine, int fault);
DT_NORETURN static void dt_escape(lua_State *L);
DT_COLD static void dt_refuel(lua_State *L);

/* Spends fuel at a point where Lua can be abandoned. */
DT_INLINE void dt_burn(lua_State *L, int64_t work) {
  DtMachine *machine = dt_machine(L);
  if (luai_unlikely((machine->status.fuel -= work) < 0) && !machine->in_rust) dt_refuel(L);
}

/* Spends fuel anywhere else. The next instruction stops. */
DT_INLINE void dt_count(int64_t work) { dt_current->status.fuel -= work; }

/* Small enough that endless recursion is an error at the author's line, before RAM runs out. Rust has room above
   that, so that it can always push a value. */
#define DT_MAX_STACK 100000
#define DT_MAX_STACK_IN_RUST 1000000

/* ---- memory.c ---- */

DT_NORETURN static void dt_out_of_ram(lua_State *L);
static size_t dt_size(lua_State *L, lua_Unsigned size);
int dt_make_room(lua_State *L, size_t bytes);
static void dt_note_buffer(lua_State *L);
static int dt_is_weak(global_State *g, const Table *table);

/* ---- order.c ---- */

static uint64_t dt_birth(const TValue *object);
static void dt_note_key(Table *table, const TValue *key);
static void dt_note_refill(const Table *table);
static lua_Unsigned dt_length(lua_State *L, Table *table);
static int dt_next(lua_State *L);

/* ---- probe.c ---- */

static int dt_trace(lua_State *L, const Instruction *next);

/* ---- shortcuts.c ---- */

DT_INLINE lu_byte dt_read(lua_State *L, const TValue *method, const TValue *table, const TValue *key, StkId out);
DT_INLINE void dt_write(lua_State *L, const TValue *method, const TValue *table, const TValue *key, const TValue *value);
DT_INLINE lu_byte dt_get_field(Table *table, TString *key, TValue *out);
DT_INLINE int dt_set_field(Table *table, TString *key, TValue *value);
DT_INLINE void dt_iterate(lua_State *L, StkId call, int results);

/* ---- sandbox.c ---- */

static const void *dt_shown_as(lua_State *L, int index);
