/* `next` and `#` that do not depend on how a table is laid out, since its layout follows the collector.

   next(t, k) is the least key of t that is greater than k. The array part is in order already. A small hash part is
   searched; a large one gets a sorted list of its nodes, which lasts until a key is added. */

#define DT_SEARCHED_NODES 8

/* A sort costs about as much as this many searches. */
#define DT_SEARCHES_BEFORE_SORT 16

#define dt_serial(table) (dt_stamp(table) >> DT_SERIAL_SHIFT)
#define dt_searches(table) (&dt_current->searches[dt_serial(table) % DT_SEARCH_RECORDS])

/* The spare bit of Table.flags: the table has held an object as a key. */
#define DT_HELD_OBJECT_KEY (1 << 7)
_Static_assert((DT_HELD_OBJECT_KEY & (maskflags | BITDUMMY)) == 0, "Lua has no use for the bit");

/* A node has been given a new key. */
static void dt_note_key(Table *table, const TValue *key) {
  dt_stamp(table) &= ~DT_SORTED;
  if (dt_searches(table)->table == dt_serial(table)) dt_searches(table)->count = 0;
  if (iscollectable(key) || ttislcf(key)) table->flags |= DT_HELD_OBJECT_KEY;
  if (ttisshrstring(key) && tsvalue(key) == dt_current->mode_name) dt_current->has_weak_tables = 1;
}

/* A node that kept its key may have been given a value again. */
static void dt_note_refill(const Table *table) {
  if (dt_stamp(table) & DT_SORTED) dt_order_of(table)->first_filled = 0;
}

/* next(t) is mostly a test for emptiness, and not worth a sort. A loop that empties a table asks again and again. */
static int dt_is_worth_sorting(const Table *table) {
  if (dt_stamp(table) & DT_SORTED) return 1;
  if (dt_searches(table)->table != dt_serial(table)) {
    dt_searches(table)->table = dt_serial(table);
    dt_searches(table)->count = 0;
  }
  return ++dt_searches(table)->count > DT_SEARCHES_BEFORE_SORT;
}

static int dt_has_index(Table *table, lua_Unsigned index) {
  TValue value;
  dt_count(index > table->asize);
  return !tagisempty(luaH_getint(table, l_castU2S(index), &value));
}

/* With holes, Lua's answer depends on the size of the array part, and so on when the table was last rebuilt. Once
   the collector can have a say in that, find a border from the contents alone. */
static lua_Unsigned dt_length(lua_State *L, Table *table) {
  if (!(table->flags & DT_HELD_OBJECT_KEY)) return luaH_getn(L, table);
  dt_count(luaO_ceillog2(table->asize + 1) / 2);
  lua_Unsigned present = 0, absent = 1;
  while (dt_has_index(table, absent)) {
    if (absent == (lua_Unsigned)LUA_MAXINTEGER) return absent;
    present = absent;
    absent = absent > (lua_Unsigned)LUA_MAXINTEGER / 2 ? (lua_Unsigned)LUA_MAXINTEGER : absent * 2;
  }
  while (absent - present > 1) {
    lua_Unsigned middle = present + (absent - present) / 2;
    if (dt_has_index(table, middle)) present = middle;
    else absent = middle;
  }
  return present;
}

enum { DT_RANK_NIL, DT_RANK_NUMBER, DT_RANK_STRING, DT_RANK_FALSE, DT_RANK_TRUE, DT_RANK_OBJECT };

static int dt_rank(const TValue *key) {
  switch (ttype(key)) {
    case LUA_TNIL: return DT_RANK_NIL;
    case LUA_TNUMBER: return DT_RANK_NUMBER;
    case LUA_TSTRING: return DT_RANK_STRING;
    case LUA_TBOOLEAN: return ttisfalse(key) ? DT_RANK_FALSE : DT_RANK_TRUE;
    default: return DT_RANK_OBJECT;
  }
}

/* When an object was made, as a number that no other has. */
static uint64_t dt_birth(const TValue *object) {
  if (ttislcf(object)) {
    int index = 0;
    while (index < dt_current->builtin_count && dt_current->builtins[index] != fvalue(object)) index++;
    dt_count(index / 8);
    return (uint64_t)index;
  }
  const void *block = gcvalue(object);
  if (ttisthread(object)) {
    lua_State *thread = thvalue(object);
    block = thread == mainthread(G(thread)) ? (void *)G(thread) : (void *)fromstate(thread);
  }
  return DT_MAX_BUILTINS + (dt_stamp(block) >> DT_SERIAL_SHIFT);
}

static int dt_before(lua_State *L, const TValue *a, const TValue *b) {
  int rank = dt_rank(a);
  dt_machine(L)->status.fuel--;
  if (rank != dt_rank(b)) return rank < dt_rank(b);
  if (rank == DT_RANK_NUMBER) return luaV_lessthan(L, a, b);
  if (rank == DT_RANK_OBJECT) return dt_birth(a) < dt_birth(b);
  if (rank != DT_RANK_STRING || tsvalue(a) == tsvalue(b)) return 0;
  size_t a_length = tsslen(tsvalue(a)), b_length = tsslen(tsvalue(b));
  size_t shared = a_length < b_length ? a_length : b_length;
  int difference = memcmp(getstr(tsvalue(a)), getstr(tsvalue(b)), shared);
  dt_machine(L)->status.fuel -= (int64_t)(shared / 32);
  return difference ? difference < 0 : a_length < b_length;
}

static TValue dt_key(const Node *node) {
  TValue key;
  key.value_ = keyval(node);
  key.tt_ = keytt(node);
  return key;
}

/* Dead keys point at freed objects. */
static int dt_has_key(const Node *node) {
  return !keyisnil(node) && !keyisdead(node);
}

static int dt_node_before(lua_State *L, Table *table, uint32_t a, uint32_t b) {
  TValue a_key = dt_key(gnode(table, a)), b_key = dt_key(gnode(table, b));
  return dt_before(L, &a_key, &b_key);
}

static void dt_sift_down(lua_State *L, Table *table, uint32_t *heap, uint32_t at, uint32_t count) {
  uint32_t sinking = heap[at];
  for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
    if (child + 1 < count && dt_node_before(L, table, heap[child], heap[child + 1])) child++;
    if (!dt_node_before(L, table, sinking, heap[child])) break;
    heap[at] = heap[child];
  }
  heap[at] = sinking;
}

/* Keys without a value are listed too, because they can get one back without being added. */
static DtOrder *dt_sorted_nodes(lua_State *L, Table *table) {
  if (dt_stamp(table) & DT_SORTED) return dt_order_of(table);
  DtOrder *order = dt_new_order(L, table);
  for (uint32_t index = 0; index < sizenode(table); index++) {
    if (dt_has_key(gnode(table, index))) order->nodes[order->count++] = index;
    order->has_fractions |= keytt(gnode(table, index)) == LUA_VNUMFLT;
  }
  dt_burn(L, sizenode(table) / 2);
  for (uint32_t at = order->count / 2; at-- > 0;) dt_sift_down(L, table, order->nodes, at, order->count);
  for (uint32_t count = order->count; count-- > 1;) {
    uint32_t greatest = order->nodes[0];
    order->nodes[0] = order->nodes[count];
    order->nodes[count] = greatest;
    dt_sift_down(L, table, order->nodes, 0, count);
    dt_burn(L, 0);
  }
  dt_stamp(table) |= DT_SORTED;
  return order;
}

static uint32_t dt_position_after(lua_State *L, Table *table, const DtOrder *order, const TValue *key) {
  if (ttisnil(key) || order->count == 0) return order->first_filled;
  TValue last = dt_key(gnode(table, order->nodes[order->last_returned]));
  if (rawtt(&last) == rawtt(key) && luaV_rawequalobj(&last, key)) return order->last_returned + 1;
  uint32_t low = 0, high = order->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2, probe = middle;
    while (probe < high && !dt_has_key(gnode(table, order->nodes[probe]))) probe++;
    dt_machine(L)->status.fuel -= (probe - middle) / 4;
    TValue probed = dt_key(gnode(table, order->nodes[probe < high ? probe : middle]));
    if (probe == high || dt_before(L, key, &probed)) high = middle;
    else low = probe + 1;
  }
  return low;
}

static Node *dt_search_nodes(lua_State *L, Table *table, const TValue *key) {
  Node *least = NULL;
  TValue least_key;
  for (Node *node = gnode(table, 0); node < gnode(table, sizenode(table)); node++) {
    if (isempty(gval(node)) || !dt_has_key(node)) continue;
    TValue candidate = dt_key(node);
    if (dt_before(L, key, &candidate) && (!least || dt_before(L, &candidate, &least_key))) {
      least = node;
      least_key = candidate;
    }
  }
  dt_machine(L)->status.fuel -= sizenode(table) / 4;
  return least;
}

/* `next_integer` says that the integer after `key` is in the array part, so that only a fraction can come first. */
static Node *dt_node_after(lua_State *L, Table *table, const TValue *key, int next_integer) {
  if (sizenode(table) <= DT_SEARCHED_NODES || (ttisnil(key) && !dt_is_worth_sorting(table)))
    return dt_search_nodes(L, table, key);
  DtOrder *order = dt_sorted_nodes(L, table);
  if (next_integer && !order->has_fractions) return NULL;
  uint32_t start = dt_position_after(L, table, order, key), at = start;
  while (at < order->count && isempty(gval(gnode(table, order->nodes[at])))) at++;
  dt_machine(L)->status.fuel -= (at - start) / 4;
  if (ttisnil(key)) order->first_filled = at;
  if (at == order->count) return NULL;
  order->last_returned = at;
  return gnode(table, order->nodes[at]);
}

/* The first slot of the array part, from 0, whose index is greater than `key`. */
static unsigned dt_slot_after(const Table *table, const TValue *key) {
  if (ttisnil(key)) return 0;
  if (!ttisnumber(key) || nvalue(key) >= table->asize) return table->asize;
  return nvalue(key) < 0 ? 0 : (unsigned)nvalue(key);
}

/* The first slot from `slot` on that has a value, or else the size of the array part. */
static unsigned dt_filled_slot(const Table *table, unsigned slot) {
  for (uint64_t tags; slot + sizeof tags <= table->asize; slot += sizeof tags) {
    memcpy(&tags, getArrTag(table, slot), sizeof tags);
    if (tags & 0x0f0f0f0f0f0f0f0f) break;
  }
  while (slot < table->asize && tagisempty(*getArrTag(table, slot))) slot++;
  return slot;
}

static int dt_next(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  if (lua_gettop(L) != 2) lua_settop(L, 2);
  Table *table = hvalue(s2v(L->top.p - 2));
  TValue key = *s2v(L->top.p - 1), index;
  if (ttisfloat(&key) && luai_numisnan(fltvalue(&key))) return luaL_error(L, "invalid key to 'next'");

  unsigned first = dt_slot_after(table, &key), slot = dt_filled_slot(table, first);
  dt_machine(L)->status.fuel -= 1 + (slot - first) / 64;
  int in_array = slot < table->asize;
  setivalue(&index, (lua_Integer)slot + 1);

  int next_integer = in_array && ttisinteger(&key) && ivalue(&key) == (lua_Integer)slot;
  Node *node = isdummy(table) ? NULL : dt_node_after(L, table, &key, next_integer);
  if (node) key = dt_key(node);
  if (node && !(in_array && dt_before(L, &index, &key))) {
    setobj2s(L, L->top.p - 1, &key);
    setobj2s(L, L->top.p, gval(node));
  } else if (in_array) {
    setobj2s(L, L->top.p - 1, &index);
    arr2obj(table, slot, s2v(L->top.p));
  } else {
    setnilvalue(s2v(L->top.p - 1));
    return 1;
  }
  L->top.p++;
  return 2;
}
