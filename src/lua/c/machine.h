/* The first bytes of the console's RAM. Lua's core, Rust and the sandbox meet here, and it is copied with every
   snapshot. */

/* RAM lies in a block that is aligned to its size, so any pointer into it leads to the machine. See heap.rs. */
#define DT_BLOCK_SIZE ((uintptr_t)1 << 25)
#define dt_machine(inside) ((DtMachine *)((uintptr_t)(inside) & ~(DT_BLOCK_SIZE - 1)))

/* A word stands before each Lua allocation:

     63           24       23         22      21          0
     [ serial number ] [ buffer ] [ sorted ] [ order / 8 ]

   The serial number counts the objects that have an identity: tables, functions, userdata and threads. It stands in
   for their address wherever that could show. `buffer` marks a userdata that owns a string buffer, and the rest is
   for tables: see order.c. */
#define dt_stamp(block) (((uint64_t *)(block))[-1])
#define DT_ORDER_MASK (((uint64_t)1 << 22) - 1)
#define DT_SORTED ((uint64_t)1 << 22)
#define DT_OWNS_BUFFER ((uint64_t)1 << 23)
#define DT_SERIAL_SHIFT 24

/* C functions are not allocated, so they count as made before all else, in the order of this list. */
#define DT_MAX_BUILTINS 160

#define DT_QUICK_KEYS 5
#define DT_SEARCH_RECORDS 16

enum { DT_RUNNING, DT_OUT_OF_CPU, DT_OUT_OF_RAM, DT_STOPPED_BY_HOST };

/* What Rust reads directly: `Header` in ffi.rs. */
typedef struct {
  /* Fuel is handed out a slice at a time, so that a fault can say where it went, at no cost to a tick that has none. */
  int64_t fuel;
  int64_t reserve;
  int fault;
  int syntax_error_line; /* of the latest chunk, or 0 */
  size_t used_at_fault;  /* of RAM, when it ran out */
  size_t weakly_held;    /* the part of that which only weak tables kept */
} DtStatus;

#define dt_fuel(machine) ((machine)->status.fuel + (machine)->status.reserve)
#define dt_set_fuel(machine, units) ((machine)->status.fuel = (units), (machine)->status.reserve = 0)
#define DT_SLICE 500000

enum { DT_NO_PROBE, DT_PROBE_LINES, DT_PROBE_CALLS };
enum { DT_EVENT_STEP, DT_EVENT_BUILTIN, DT_EVENT_RETURN, DT_EVENT_SLICE, DT_EVENT_ESCAPE };

/* `RawEvent` in ffi.rs. */
typedef struct {
  int kind;
  int line;
  int begins_line;
  int is_new_call;
  const char *source;
  size_t source_length;
  const TValue *callee;
} DtEvent;

/* How C reaches Rust. It is set anew for each visit: `Visit` in ffi.rs. */
typedef struct {
  void *session;
  void *host;
  int (*run_native)(lua_State *L, void *session, const void *native);
  double *(*quick_number)(void *host, uint64_t table, int key);
  void (*notify)(lua_State *L, void *session, const DtEvent *event);
  int probe;
  int64_t fuel;
} DtVisit;

typedef struct {
  DtStatus status;
  DtVisit visit;
  /* Set while Rust code is on top of the C stack. Nothing may jump then, so faults wait until it is cleared. */
  int in_rust;
  jmp_buf *escape;
  lua_State *main;

  /* memory.c */
  void *heap; /* Rust's */
  uint64_t serial;
  int64_t reclaim_work; /* the fuel that a full RAM has cost in this visit */
  int weak_tables_let_go;
  int has_weak_tables;
  int is_letting_go; /* in the collection that is under way */
  const TString *mode_name;

  /* probe.c and peek.c */
  const CallInfo *traced_call;
  int freezes;

  /* order.c */
  int builtin_count;
  lua_CFunction builtins[DT_MAX_BUILTINS];
  struct {
    uint64_t table; /* its serial number */
    int count;      /* of the searches for its first key since it last gained one */
  } searches[DT_SEARCH_RECORDS];

  /* shortcuts.c */
  const Table *quick_metatable;
  const TString *quick_keys[DT_QUICK_KEYS];
  double quick_limit;

  /* sandbox.c */
  lua_Integer objects_shown;
  size_t string_bytes_shown;
  const Table *shown_metatable;
  int warnings_are_off;
} DtMachine;

#ifdef _MSC_VER
#define DT_THREAD_LOCAL __declspec(thread)
#define DT_NORETURN __declspec(noreturn)
#define DT_COLD __declspec(noinline)
#define DT_INLINE static __forceinline
#else
#define DT_THREAD_LOCAL _Thread_local
#define DT_NORETURN __attribute__((noreturn, cold))
#define DT_COLD __attribute__((noinline, cold))
#define DT_INLINE static inline __attribute__((always_inline))
#endif

/* For the places in Lua that have no lua_State at hand. */
static DT_THREAD_LOCAL DtMachine *dt_current;
