/* The part of Lua's library that a cartridge gets, with the functions that would show the host replaced. */

/* Keys of the registry: a weak table from each object that has been shown to its number, and Rust's function that
   takes a warning. */
#define DT_SHOWN "shown"
#define DT_WARNING "warning"

/* A weak table never lets go of a string. So only this many bytes of them get numbers, each with its entry. */
#define DT_SHOWN_STRING_BYTES 65536
#define DT_SHOWN_ENTRY_BYTES 64

/* For an object that has none yet, or 0 for a string that there is no room to keep. */
static lua_Integer dt_new_number(lua_State *L, int index) {
  DtMachine *machine = dt_machine(L);
  if (lua_type(L, index) == LUA_TSTRING) {
    size_t bytes = machine->string_bytes_shown + DT_SHOWN_ENTRY_BYTES + lua_rawlen(L, index);
    if (bytes > DT_SHOWN_STRING_BYTES) return 0;
    machine->string_bytes_shown = bytes;
  }
  return ++machine->objects_shown;
}

/* Its top bit keeps it apart from the numbers. */
static uint32_t dt_string_hash(lua_State *L, int index) {
  TString *string = tsvalue(index2value(L, index));
  return (uint32_t)1 << 31 | (strisshr(string) ? string->hash : luaS_hashlongstr(string));
}

/* Stands in for an object's address in tostring and %p. */
static const void *dt_shown_as(lua_State *L, int index) {
  if (!lua_topointer(L, index)) return NULL;
  luaL_checkstack(L, 3, NULL);
  index = lua_absindex(L, index);
  lua_getfield(L, LUA_REGISTRYINDEX, DT_SHOWN);
  lua_pushvalue(L, index);
  lua_Integer number = lua_rawget(L, -2) == LUA_TNIL ? dt_new_number(L, index) : lua_tointeger(L, -1);
  if (number == 0) {
    lua_pop(L, 2);
    return (const void *)(uintptr_t)dt_string_hash(L, index);
  }
  lua_pushvalue(L, index);
  lua_pushinteger(L, number);
  lua_rawset(L, -4);
  lua_pop(L, 2);
  return (const void *)(uintptr_t)number;
}

/* Runs the replaced function in this same frame, so that its errors read as they always do. */
static int stock(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/* As stock Lua's, but that warnings start switched on, and go to Rust in one piece. */
static int warn(lua_State *L) {
  int pieces = lua_gettop(L);
  const char *first = luaL_checkstring(L, 1);
  for (int index = 2; index <= pieces; index++) luaL_checkstring(L, index);
  if (pieces == 1 && first[0] == '@') {
    if (strcmp(first, "@off") == 0) dt_machine(L)->warnings_are_off = 1;
    if (strcmp(first, "@on") == 0) dt_machine(L)->warnings_are_off = 0;
  } else if (!dt_machine(L)->warnings_are_off) {
    lua_concat(L, pieces);
    lua_getfield(L, LUA_REGISTRYINDEX, DT_WARNING);
    lua_insert(L, 1);
    lua_call(L, 1, 0);
  }
  return 0;
}

/* Pops the function that takes warnings. */
void dt_set_warning_function(lua_State *L) { lua_setfield(L, LUA_REGISTRYINDEX, DT_WARNING); }

/* Each option gives a fixed answer of the right type, and "collect" also has weak tables let go. */
static int collect_garbage(lua_State *L) {
  enum { COLLECT, STEP, IS_RUNNING, INCREMENTAL, GENERATIONAL, COUNT };
  static const char *const options[] = {"collect", "step", "isrunning", "incremental", "generational",
                                        "count",   "stop", "restart",   "param",       NULL};
  int option = luaL_checkoption(L, 1, "collect", options);
  if (option == COLLECT) dt_let_go(L);
  if (option == STEP || option == IS_RUNNING) lua_pushboolean(L, 1);
  else if (option == INCREMENTAL || option == GENERATIONAL) lua_pushliteral(L, "incremental");
  else if (option == COUNT) lua_pushnumber(L, 0);
  else lua_pushinteger(L, 0);
  return 1;
}

static int pack_one_nan(lua_State *L) {
  for (int index = 2; index <= lua_gettop(L); index++) {
    if (lua_type(L, index) != LUA_TNUMBER || !isnan(lua_tonumber(L, index))) continue;
    lua_pushnumber(L, fabs((double)NAN));
    lua_replace(L, index);
  }
  return stock(L);
}

static void replace(lua_State *L, const char *library, const char *name, lua_CFunction replacement) {
  lua_getglobal(L, library);
  lua_getfield(L, -1, name);
  if (replacement) lua_pushcclosure(L, replacement, 1);
  else lua_pop(L, 1), lua_pushnil(L);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

/* Pops a value, and gives it its place in the order of keys if it is a C function that was never allocated. */
static void list_builtin(lua_State *L) {
  DtMachine *machine = dt_machine(L);
  if (ttislcf(s2v(L->top.p - 1)) && machine->builtin_count < DT_MAX_BUILTINS)
    machine->builtins[machine->builtin_count++] = lua_tocfunction(L, -1);
  lua_pop(L, 1);
}

/* Pops a table, and lists its functions by name. */
static void list_builtins(lua_State *L) {
  for (lua_pushnil(L);; list_builtin(L)) {
    lua_pushcfunction(L, dt_next);
    lua_pushvalue(L, -3);
    lua_rotate(L, -3, -1);
    lua_call(L, 2, 2);
    if (lua_isnil(L, -2)) break;
  }
  lua_pop(L, 3);
}

static void list_iterator(lua_State *L, lua_CFunction iterator) {
  lua_pushcfunction(L, iterator);
  list_builtin(L);
}

static void dt_open_sandbox(lua_State *L, lua_Integer seed) {
  static const luaL_Reg libraries[] = {{"_G", luaopen_base},   {"coroutine", luaopen_coroutine},
                                       {"math", luaopen_math}, {"string", luaopen_string},
                                       {"table", luaopen_table}, {"utf8", luaopen_utf8}, {NULL, NULL}};
  for (const luaL_Reg *library = libraries; library->name; library++) {
    lua_pushcfunction(L, library->func);
    lua_call(L, 0, 1);
    lua_setglobal(L, library->name);
  }
  replace(L, "string", "dump", NULL);
  lua_register(L, "warn", warn);
  /* A replacement is a closure, and as a key it comes after the plain C functions, in this order. The ones that
     replace nothing keep the places that they have always had. */
  replace(L, "_G", "pairs", stock);
  replace(L, "_G", "load", stock);
  replace(L, "_G", "collectgarbage", collect_garbage);
  replace(L, "string", "pack", pack_one_nan);
  replace(L, "utf8", "len", stock);
  replace(L, "utf8", "offset", stock);

  for (const luaL_Reg *library = libraries; library->name; library++) {
    lua_getglobal(L, library->name);
    list_builtins(L);
  }
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  list_builtins(L);
  list_iterator(L, ipairsaux);
  list_iterator(L, iter_auxstrict);
  list_iterator(L, iter_auxlax);

  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  dt_machine(L)->shown_metatable = hvalue(s2v(L->top.p - 1));
  lua_setmetatable(L, -2);
  lua_setfield(L, LUA_REGISTRYINDEX, DT_SHOWN);

  lua_getglobal(L, "math");
  lua_getfield(L, -1, "randomseed");
  lua_pushinteger(L, seed);
  lua_call(L, 1, 0);
  lua_settop(L, 0);
}
