/* Ways around the cost of calls, inside Lua and between Lua and Rust. None changes a result. */

/* ---- What raw.rs takes for granted ---- */

#define DT_WORD sizeof(void *)
_Static_assert(offsetof(lua_State, top) == 2 * DT_WORD && offsetof(lua_State, ci) == 4 * DT_WORD, "Thread");
_Static_assert(offsetof(CallInfo, func) == 0 && offsetof(CallInfo, top) == DT_WORD, "Call");
_Static_assert(offsetof(TValue, tt_) == 8 && sizeof(StackValue) == sizeof(TValue), "Cell");
_Static_assert(LUA_VNIL == 0 && LUA_VFALSE == 1 && LUA_VTRUE == 17 && LUA_VNUMINT == 3 && LUA_VNUMFLT == 19, "tags");
_Static_assert(DT_SERIAL_SHIFT == 24, "serial");

/* ---- Quick numbers ----

   Games read `self.x` more than anything else. For a few such keys, on tables with one metatable, the interpreter
   asks Rust where the number is, and does not call the metamethod. The result is the same. */

DT_INLINE double *dt_quick_number(lua_State *L, const TValue *table, const TValue *key) {
  DtMachine *machine = dt_machine(L);
  if (!ttistable(table) || hvalue(table)->metatable != machine->quick_metatable || !ttisshrstring(key)) return NULL;
  machine->status.fuel--;
  for (int index = 0; index < DT_QUICK_KEYS; index++) {
    if (machine->quick_keys[index] == tsvalue(key))
      return machine->visit.quick_number(machine->visit.host, dt_stamp(hvalue(table)) >> DT_SERIAL_SHIFT, index);
  }
  return NULL;
}

DT_INLINE lu_byte dt_read(lua_State *L, const TValue *method, const TValue *table, const TValue *key, StkId out) {
  double *number = dt_quick_number(L, table, key);
  if (!number) return luaT_callTMres(L, method, table, key, out);
  setfltvalue(s2v(out), *number);
  return LUA_VNUMFLT;
}

/* The stack ends with a metatable and then the keys, which it must keep from being collected. */
void dt_set_quick_numbers(lua_State *L, double limit) {
  DtMachine *machine = dt_machine(L);
  machine->quick_metatable = hvalue(s2v(L->top.p - DT_QUICK_KEYS - 1));
  machine->quick_limit = limit;
  for (int key = 0; key < DT_QUICK_KEYS; key++) machine->quick_keys[key] = tsvalue(s2v(L->top.p - DT_QUICK_KEYS + key));
}

/* A value that might be refused goes the long way, to get its error. */
DT_INLINE void dt_write(lua_State *L, const TValue *method, const TValue *table, const TValue *key,
                            const TValue *value) {
  int is_safe = ttisnumber(value) && fabs(nvalue(value)) <= dt_machine(L)->quick_limit;
  double *number = is_safe ? dt_quick_number(L, table, key) : NULL;
  if (number) *number = nvalue(value);
  else luaT_callTM(L, method, table, key, value);
}

/* ---- Fields, and ipairs ----

   Lua reads a field through a call into ltable.c, and takes each step of ipairs as a call of a C function. Together
   those were over a third of a loop that moves sprites. The usual cases are done here, inside the interpreter. */

DT_INLINE TValue *dt_field(Table *table, const TString *key) {
  for (Node *node = gnode(table, lmod(key->hash, sizenode(table)));; node += node->u.next) {
    if (keyisshrstr(node) && keystrval(node) == key) return gval(node);
    if (node->u.next == 0) return NULL;
    dt_machine(table)->status.fuel--;
  }
}

DT_INLINE lu_byte dt_get_field(Table *table, TString *key, TValue *out) {
  const TValue *field = dt_field(table, key);
  if (!field) return LUA_VABSTKEY;
  if (!ttisnil(field)) setobj(((lua_State *)NULL), out, field);
  return ttypetag(field);
}

DT_INLINE int dt_set_field(Table *table, TString *key, TValue *value) {
  TValue *field = dt_field(table, key);
  if (!field || ttisnil(field)) return luaH_psetshortstr(table, key, value);
  setobj(((lua_State *)NULL), field, value);
  return HOK;
}

/* `call` holds the iterator, its state and the last key. The results take their place. */
DT_INLINE void dt_iterate(lua_State *L, StkId call, int results) {
  TValue *iterator = s2v(call), *list = s2v(call + 1), *last = s2v(call + 2);
  if (results == 2 && ttislcf(iterator) && fvalue(iterator) == ipairsaux && ttistable(list) &&
      ttisinteger(last) && (lua_Unsigned)ivalue(last) < hvalue(list)->asize) {
    Table *table = hvalue(list);
    lua_Integer index = ivalue(last);
    lu_byte tag = *getArrTag(table, index);
    if (!tagisempty(tag)) {
      setivalue(iterator, index + 1);
      farr2val(table, index, tag, list);
      L->top.p = call + 2;
      return;
    }
  }
  luaD_call(L, call, results);
}
