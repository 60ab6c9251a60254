/* The part of Lua's library that a cartridge gets, with the functions that would show the host replaced. */
#include <math.h>

#include "lauxlib.h"
#include "lualib.h"
#include "machine.h"

/* The registry key of a weak table from each object that has been shown to its number. */
static const char shown_key;

/* Stands in for an object's address in tostring and %p. */
const void *dt_shown_as(lua_State *L, int index) {
  if (!lua_topointer(L, index)) return NULL;
  luaL_checkstack(L, 3, NULL);
  index = lua_absindex(L, index);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &shown_key);
  lua_pushvalue(L, index);
  lua_Integer number = lua_rawget(L, -2) == LUA_TNIL ? ++dt_machine(L)->objects_shown : lua_tointeger(L, -1);
  lua_pushvalue(L, index);
  lua_pushinteger(L, number);
  lua_rawset(L, -4);
  lua_pop(L, 2);
  return (const void *)(uintptr_t)number;
}

/* Runs the replaced function in this same frame, so that its errors read as they always do. */
static int stock(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

static int pairs(lua_State *L) {
  if (lua_istable(L, 1) && luaL_getmetafield(L, 1, "__pairs") == LUA_TNIL) {
    lua_pushcfunction(L, dt_machine(L)->next);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
  }
  if (luaL_getmetafield(L, 1, "__pairs") == LUA_TNIL) return luaL_typeerror(L, 1, "table");
  return stock(L);
}

static int load_text(lua_State *L) {
  if (lua_gettop(L) < 3) lua_settop(L, 3);
  lua_pushliteral(L, "t");
  lua_replace(L, 3);
  return stock(L);
}

static int collect_nothing(lua_State *L) {
  static const char *const options[] = {"step", "isrunning", "incremental", "generational", "count",
                                        "collect", "stop",   "restart",     "param",        NULL};
  int option = luaL_checkoption(L, 1, "collect", options);
  if (option < 2) lua_pushboolean(L, 1);
  else if (option < 4) lua_pushliteral(L, "incremental");
  else if (option == 4) lua_pushnumber(L, 0);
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

/* A byte position given as Lua's libraries take it, kept inside the string that is argument 1. */
static lua_Integer position(lua_State *L, int index, lua_Integer otherwise) {
  lua_Integer length = (lua_Integer)lua_rawlen(L, 1);
  lua_Integer at = lua_isnumber(L, index) ? lua_tointeger(L, index) : otherwise;
  if (at < 0) at = at < -length ? 0 : at + length + 1;
  return at > length ? length : at;
}

static int counted_utf8_len(lua_State *L) {
  lua_Integer bytes = position(L, 3, -1) - position(L, 2, 1);
  dt_burn(L, bytes > 0 ? bytes / 2 : 0);
  return stock(L);
}

static int counted_utf8_offset(lua_State *L) {
  lua_Integer forwards = lua_tointeger(L, 2) >= 0, from = position(L, 3, forwards ? 1 : -1);
  int results = stock(L);
  lua_Integer bytes = position(L, -1, forwards ? -1 : 1) - from;
  dt_burn(L, (bytes < 0 ? -bytes : bytes) / 2);
  return results;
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
  if (lua_iscfunction(L, -1) && dt_machine(lua_topointer(L, -1)) != machine && machine->builtin_count < DT_MAX_BUILTINS)
    machine->builtins[machine->builtin_count++] = lua_tocfunction(L, -1);
  lua_pop(L, 1);
}

/* Pops a table, and lists its functions by name. */
static void list_builtins(lua_State *L) {
  for (lua_pushnil(L);; list_builtin(L)) {
    lua_pushcfunction(L, dt_machine(L)->next);
    lua_pushvalue(L, -3);
    lua_rotate(L, -3, -1);
    lua_call(L, 2, 2);
    if (lua_isnil(L, -2)) break;
  }
  lua_pop(L, 3);
}

static lua_CFunction list_iterator(lua_State *L, const char *library, const char *name, int lax) {
  lua_getglobal(L, library);
  lua_getfield(L, -1, name);
  lua_pushliteral(L, "");
  lua_pushboolean(L, lax);
  lua_call(L, 2, 1);
  lua_CFunction iterator = lua_tocfunction(L, -1);
  list_builtin(L);
  lua_pop(L, 1);
  return iterator;
}

void dt_open_sandbox(lua_State *L, lua_Integer seed) {
  static const luaL_Reg libraries[] = {{"_G", luaopen_base},   {"coroutine", luaopen_coroutine},
                                       {"math", luaopen_math}, {"string", luaopen_string},
                                       {"table", luaopen_table}, {"utf8", luaopen_utf8}, {NULL, NULL}};
  for (const luaL_Reg *library = libraries; library->name; library++) {
    lua_pushcfunction(L, library->func);
    lua_call(L, 0, 1);
    lua_setglobal(L, library->name);
  }
  replace(L, "_G", "dofile", NULL);
  replace(L, "_G", "loadfile", NULL);
  replace(L, "_G", "pairs", pairs);
  replace(L, "_G", "load", load_text);
  replace(L, "_G", "collectgarbage", collect_nothing);
  replace(L, "string", "dump", NULL);
  replace(L, "string", "pack", pack_one_nan);
  replace(L, "utf8", "len", counted_utf8_len);
  replace(L, "utf8", "offset", counted_utf8_offset);
  lua_register(L, "next", dt_machine(L)->next);

  for (const luaL_Reg *library = libraries; library->name; library++) {
    lua_getglobal(L, library->name);
    list_builtins(L);
  }
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  list_builtins(L);
  dt_machine(L)->ipairs_step = list_iterator(L, "_G", "ipairs", 0);
  list_iterator(L, "utf8", "codes", 0);
  list_iterator(L, "utf8", "codes", 1);

  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  dt_machine(L)->weak_metatable = lua_topointer(L, -1);
  lua_setmetatable(L, -2);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &shown_key);

  lua_getglobal(L, "math");
  lua_getfield(L, -1, "randomseed");
  lua_pushinteger(L, seed);
  lua_call(L, 1, 0);
  lua_settop(L, 0);
  /* A smaller pause than Lua's own keeps snapshots small. */
  lua_gc(L, LUA_GCPARAM, LUA_GCPPAUSE, 200);
}
