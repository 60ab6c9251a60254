/* Plays a game on unmodified Lua: runs main.lua, then calls `update` once for each tick that is asked for. */
#include <stdio.h>
#include <stdlib.h>

#include "lauxlib.h"
#include "lualib.h"

int main(int count, char **arguments) {
  if (count != 2) return EXIT_FAILURE;
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  int failed = luaL_dofile(L, "main.lua");
  for (int ticks = atoi(arguments[1]); ticks > 0 && !failed; ticks--) {
    lua_getglobal(L, "update");
    failed = lua_pcall(L, 0, 0, 0);
  }
  if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
