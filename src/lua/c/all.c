/* Lua and the console's C, compiled as one unit so that the compiler can inline across all of it.

   The files that start with `l` are Lua's. The build copies them from the `lua-src` crate, and changes the copies as
   `../edits` says. Every function that an edit calls is declared in hooks.h. */
#define LUA_CORE
#define LUA_LIB
#include "lprefix.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua.h"

#include "lauxlib.h"
#include "lgc.h"
#include "lstate.h"
#include "ltable.h"

#include "machine.h"

#include "hooks.h"
#include "portable.h"

/* The core. */
#include "lapi.c"
#include "lcode.c"
#include "lctype.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "llex.c"
#include "lmem.c"
#include "lobject.c"
#include "lopcodes.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "ltable.c"
#include "ltm.c"
#include "lundump.c"
#include "lvm.c"
#include "lzio.c"

/* The libraries that a cartridge gets. */
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "lmathlib.c"
#include "lstrlib.c"
#include "ltablib.c"
#include "lutf8lib.c"

/* Ours. Each may use what Lua keeps private, and the files before it. */
#include "memory.c"
#include "order.c"
#include "shortcuts.c"
#include "sandbox.c"
#include "calls.c"
#include "probe.c"
#include "peek.c"
