/* Lua's allocator, and when the collector can be seen.

   Only live data can fill RAM: a request that does not fit collects garbage and is tried again. The collector has no
   finalizers, and takes weak tables as strong except in a collection that lets go. So when it runs never shows. */

/* heap.rs and native.rs */
void *dreamtick_resize(void *heap, void *block, size_t old_size, size_t size);
size_t dreamtick_heap_used(void *heap);
size_t dreamtick_heap_blocks(void *heap);
int dreamtick_heap_has_room(void *heap, size_t bytes);
void *dreamtick_borrow_memory(void *session, size_t size);

#define DT_STAMP_SIZE sizeof(uint64_t)

/* With less than this free after a collection, the next is so near that weak tables let go at once. */
#define DT_NEARLY_FULL ((size_t)2 << 20)

/* The indices of a table's nodes, sorted by key. */
typedef struct {
  uint32_t size; /* of this block, in bytes */
  uint32_t count;
  uint32_t last_returned;
  uint32_t has_fractions;
  uint32_t first_filled; /* no node before this place has a value */
  uint32_t nodes[];
} DtOrder;

static void dt_out_of_ram(lua_State *L) {
  DtMachine *machine = dt_machine(L);
  /* The allocator has stopped the machine already, unless Lua itself has refused a size. */
  if (machine->status.fault == DT_RUNNING) machine->status.used_at_fault = dreamtick_heap_used(machine->heap);
  dt_stop(machine, DT_OUT_OF_RAM);
  dt_escape(L);
}

/* A size that is about to be allocated. One that can never fit is a fault before a 32-bit size_t can wrap it. */
static size_t dt_size(lua_State *L, lua_Unsigned size) {
  if (size > DT_BLOCK_SIZE) dt_out_of_ram(L);
  return (size_t)size;
}

/* ---- Collections ---- */

static int dt_is_weak(global_State *g, const Table *table) {
  DtMachine *machine = dt_machine(g);
  return machine->is_letting_go || table->metatable == machine->shown_metatable;
}

/* The usual collections are paid for by the allocations that bring them on. This is for all others, and returns what
   it cost. It moves no stack, so it is safe wherever an allocation is. */
static int64_t dt_collect(DtMachine *machine, int lets_go) {
  int64_t work = (int64_t)(6 * dreamtick_heap_blocks(machine->heap) + dreamtick_heap_used(machine->heap) / 64);
  machine->status.fuel -= work;
  machine->is_letting_go = lets_go;
  luaC_fullgc(machine->main, 1);
  machine->is_letting_go = 0;
  return work;
}

/* Has weak tables drop the entries that nothing else holds, if this edition's do. */
void dt_let_go(lua_State *L) {
  DtMachine *machine = dt_machine(L);
  if (machine->weak_tables_let_go && machine->has_weak_tables && !machine->freezes) dt_collect(machine, 1);
}

/* The run is over, so it no longer matters what letting go would show. It tells the author where the RAM went. */
static void dt_stop_for_ram(DtMachine *machine, int can_collect) {
  size_t used = dreamtick_heap_used(machine->heap);
  dt_stop(machine, DT_OUT_OF_RAM);
  machine->status.used_at_fault = used;
  if (!can_collect || !machine->has_weak_tables || machine->weak_tables_let_go) return;
  /* Tracing weak keys gives up when the fuel is gone. */
  dt_set_fuel(machine, machine->visit.fuel / 2);
  dt_collect(machine, 1);
  dt_set_fuel(machine, -1);
  machine->status.weakly_held = used - dreamtick_heap_used(machine->heap);
}

/* The fuel is gone. A tick that has spent most of it on collecting is short of RAM, not of CPU. */
static void dt_stop_for_fuel(DtMachine *machine, int can_collect) {
  if (machine->status.fault != DT_RUNNING) return;
  if (machine->reclaim_work > machine->visit.fuel / 2) dt_stop_for_ram(machine, can_collect);
  else dt_stop(machine, DT_OUT_OF_CPU);
}

/* Answers a request that has been refused `refusals` times. Returns 1 if it is worth asking again, and otherwise stops
   the machine. */
static int dt_reclaim(DtMachine *machine, int refusals) {
  if (machine->status.fault != DT_RUNNING) return 0;
  int can_collect = machine->main && !G(machine->main)->gcstopem && !machine->freezes;
  int can_let_go = machine->weak_tables_let_go && machine->has_weak_tables;
  if (dt_fuel(machine) < 0) {
    dt_stop_for_fuel(machine, can_collect);
    return 0;
  }
  if (!can_collect || refusals > 1 + can_let_go) {
    dt_stop_for_ram(machine, can_collect);
    return 0;
  }
  if (refusals == 1) machine->reclaim_work += dt_collect(machine, 0);
  if (can_let_go && (refusals == 2 || !dreamtick_heap_has_room(machine->heap, DT_NEARLY_FULL)))
    machine->reclaim_work += dt_collect(machine, 1);
  if (dt_fuel(machine) < 0) dt_stop_for_fuel(machine, can_collect);
  return machine->status.fault == DT_RUNNING;
}

/* For those who cannot collect in the middle of their allocation: a stack that grows, and Rust. Returns 0 after a
   fault. */
int dt_make_room(lua_State *L, size_t bytes) {
  DtMachine *machine = dt_machine(L);
  for (int refusals = 1; !dreamtick_heap_has_room(machine->heap, bytes); refusals++) {
    if (!dt_reclaim(machine, refusals)) return 0;
  }
  return 1;
}

/* ---- Blocks ---- */

/* NULL only after a fault. */
DT_INLINE void *dt_obtain(DtMachine *machine, void *block, size_t old_size, size_t size) {
  for (int refusals = 1;; refusals++) {
    void *fresh = dreamtick_resize(machine->heap, block, old_size, size);
    if (fresh || !dt_reclaim(machine, refusals)) return fresh;
  }
}

DT_INLINE DtOrder *dt_order_of(const void *table) {
  uintptr_t offset = (uintptr_t)(dt_stamp(table) & DT_ORDER_MASK) * 8;
  return offset ? (DtOrder *)((char *)dt_machine(table) + offset) : NULL;
}

static void dt_free_order(DtMachine *machine, void *table) {
  DtOrder *order = dt_order_of(table);
  if (order) dreamtick_resize(machine->heap, order, order->size, 0);
  dt_stamp(table) &= ~(DT_ORDER_MASK | DT_SORTED);
}

static DtOrder *dt_new_order(lua_State *L, Table *table) {
  DtMachine *machine = dt_machine(L);
  size_t size = sizeof(DtOrder) + sizenode(table) * sizeof(uint32_t);
  dt_free_order(machine, table);
  DtOrder *order = dt_obtain(machine, NULL, 0, size);
  if (!order) dt_escape(L);
  *order = (DtOrder){.size = (uint32_t)size};
  dt_stamp(table) |= (uint64_t)((char *)order - (char *)machine) / 8;
  return order;
}

/* Marks the userdata on top of the stack. Stock Lua frees the buffer of a call that never ended in a finalizer. */
static void dt_note_buffer(lua_State *L) { dt_stamp(uvalue(s2v(L->top.p - 1))) |= DT_OWNS_BUFFER; }

static void dt_free(DtMachine *machine, void *block, size_t size) {
  if (!block || dt_machine(&dt_stamp(block)) != machine) return;
  if (dt_stamp(block) & DT_ORDER_MASK) dt_free_order(machine, block);
  if (dt_stamp(block) & DT_OWNS_BUFFER) {
    UBox *buffer = (UBox *)getudatamem((Udata *)block);
    dt_free(machine, buffer->box, buffer->bsize);
  }
  dreamtick_resize(machine->heap, &dt_stamp(block), size + DT_STAMP_SIZE, 0);
}

/* After a fault, Rust's calls of the API are served from outside RAM, so that they cannot fail. */
static uint64_t *dt_borrow(DtMachine *machine, const uint64_t *old, size_t old_size, size_t size) {
  uint64_t *block = dreamtick_borrow_memory(machine->visit.session, size);
  if (old) memcpy(block, old, old_size < size ? old_size : size);
  return block;
}

/* For a new block, Lua gives the type of the object in place of its old size. */
DT_INLINE int dt_has_identity(size_t type) {
  return type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TUSERDATA || type == LUA_TTHREAD;
}

static void *dt_allocate(void *inside, void *block, size_t old_size, size_t size) {
  DtMachine *machine = inside;
  if (size == 0) {
    dt_free(machine, block, old_size);
    return NULL;
  }
  uint64_t *old = block ? &dt_stamp(block) : NULL;
  uint64_t *fresh = NULL;
  /* What is larger than the block is refused all the same, and cannot overflow. */
  size_t stamped_size = (size < DT_BLOCK_SIZE ? size : DT_BLOCK_SIZE) + DT_STAMP_SIZE;
  if (!old || dt_machine(old) == machine) fresh = dt_obtain(machine, old, old_size + DT_STAMP_SIZE, stamped_size);
  if (!fresh) {
    if (!machine->in_rust) return NULL;
    fresh = dt_borrow(machine, old, old_size + DT_STAMP_SIZE, size + DT_STAMP_SIZE);
  }
  machine->status.fuel -= (int64_t)(8 + size / 16);
  if (!block) *fresh = dt_has_identity(old_size) ? ++machine->serial << DT_SERIAL_SHIFT : 0;
  return fresh + 1;
}
