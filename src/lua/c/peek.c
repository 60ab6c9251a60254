/* Lua's objects as they lie in RAM, for peek.rs. Reading takes no stack, allocates nothing and runs no metamethod. */

enum {
  DT_NIL, DT_FALSE, DT_TRUE, DT_INTEGER, DT_FLOAT, DT_TEXT, DT_USERDATA,
  DT_TABLE, DT_FUNCTION, DT_PRIMITIVE, DT_BUILTIN, DT_COROUTINE, DT_CELL, DT_CODE,
};

/* `RawDatum` in ffi.rs. */
typedef struct {
  int kind;
  lua_Integer integer;
  lua_Number number;
  const void *pointer;
  size_t length;
} DtDatum;

static DtDatum dt_object(int kind, const void *object) { return (DtDatum){.kind = object ? kind : DT_NIL, .pointer = object}; }

static DtDatum dt_bytes(int kind, const void *start, size_t length) {
  return (DtDatum){.kind = kind, .pointer = start, .length = length};
}

static DtDatum dt_text(const TString *text) { return text ? dt_bytes(DT_TEXT, getstr(text), tsslen(text)) : (DtDatum){0}; }

static DtDatum dt_datum(const TValue *value) {
  switch (ttypetag(value)) {
    case LUA_VFALSE: return (DtDatum){.kind = DT_FALSE};
    case LUA_VTRUE: return (DtDatum){.kind = DT_TRUE};
    case LUA_VNUMINT: return (DtDatum){.kind = DT_INTEGER, .integer = ivalue(value)};
    case LUA_VNUMFLT: return (DtDatum){.kind = DT_FLOAT, .number = fltvalue(value)};
    case LUA_VSHRSTR:
    case LUA_VLNGSTR: return dt_text(tsvalue(value));
    case LUA_VUSERDATA: return dt_bytes(DT_USERDATA, getudatamem(uvalue(value)), uvalue(value)->len);
    case LUA_VTABLE: return dt_object(DT_TABLE, gcvalue(value));
    case LUA_VLCL: return dt_object(DT_FUNCTION, gcvalue(value));
    case LUA_VLCF: return dt_object(DT_PRIMITIVE, (const void *)(uintptr_t)fvalue(value));
    case LUA_VCCL: return dt_object(DT_BUILTIN, gcvalue(value));
    case LUA_VTHREAD: return dt_object(DT_COROUTINE, gcvalue(value));
    default: return (DtDatum){0};
  }
}

void dt_peek(const TValue *value, DtDatum *out) { *out = dt_datum(value); }

/* While any freeze lasts, nothing is collected. */
void dt_freeze(lua_State *L, int change) {
  enum { STOPPED_BY_FREEZE = 8 };
  DtMachine *machine = dt_machine(L);
  machine->freezes += change;
  G(L)->gcstp = cast_byte(machine->freezes ? G(L)->gcstp | STOPPED_BY_FREEZE : G(L)->gcstp & ~STOPPED_BY_FREEZE);
}

/* ---- Objects ---- */

void dt_registry(lua_State *L, DtDatum *out) { *out = dt_datum(&G(L)->l_registry); }

size_t dt_object_bytes(GCObject *object) { return (size_t)objsize(object); }

uint64_t dt_identity(const GCObject *object) {
  if (object == (const GCObject *)dt_machine(object)->main) return 0;
  const char *block = (const char *)object - (object->tt == LUA_VTHREAD ? offsetof(LX, l) : 0);
  return dt_stamp(block) >> DT_SERIAL_SHIFT;
}

/* Gives the table or function of an identity. Returns 0 if that is yet to be made, and 1 with nil if it has gone. */
int dt_find(lua_State *L, uint64_t identity, DtDatum *out) {
  *out = (DtDatum){0};
  if (identity > dt_machine(L)->serial) return 0;
  for (GCObject *object = G(L)->allgc; object; object = object->next) {
    int kind = object->tt == LUA_VTABLE ? DT_TABLE : object->tt == LUA_VLCL ? DT_FUNCTION : DT_NIL;
    if (kind == DT_NIL || dt_identity(object) != identity || isdead(G(L), object)) continue;
    *out = dt_object(kind, object);
    break;
  }
  return 1;
}

/* Gives the first entry from a place on, and moves past it. Returns 0 at the end. */
int dt_entry(Table *table, size_t *place, DtDatum *key, DtDatum *value) {
  TValue item;
  while (*place < table->asize) {
    size_t index = (*place)++;
    if (tagisempty(*getArrTag(table, index))) continue;
    arr2obj(table, index, &item);
    *key = (DtDatum){.kind = DT_INTEGER, .integer = (lua_Integer)index + 1};
    *value = dt_datum(&item);
    return 1;
  }
  while (*place - table->asize < sizenode(table)) {
    const Node *node = gnode(table, (*place)++ - table->asize);
    if (isempty(gval(node))) continue;
    item.value_ = node->u.key_val;
    item.tt_ = node->u.key_tt;
    *key = dt_datum(&item);
    *value = dt_datum(gval(node));
    return 1;
  }
  return 0;
}

/* A thread that was stopped in the middle of an instruction has values above its top. */
static size_t dt_stack_height(const lua_State *thread) {
  /* Memory ran out while it was being made. */
  if (!thread->stack.p || !thread->ci) return 0;
  int is_running_lua = thread->status == LUA_OK && isLua(thread->ci) && thread->ci->top.p > thread->top.p;
  return (size_t)((is_running_lua ? thread->ci->top.p : thread->top.p) - thread->stack.p);
}

/* What an object holds beside entries: see `Object::slots`. Returns 0 past the last. */
int dt_slot(GCObject *object, size_t index, DtDatum *out) {
  switch (object->tt) {
    case LUA_VTABLE: return index == 0 && (*out = dt_object(DT_TABLE, gco2t(object)->metatable), 1);
    case LUA_VUPVAL: return index == 0 && (*out = dt_datum(gco2upv(object)->v.p), 1);
    case LUA_VLCL: return index < gco2lcl(object)->nupvalues && (*out = dt_object(DT_CELL, gco2lcl(object)->upvals[index]), 1);
    case LUA_VCCL: return index < gco2ccl(object)->nupvalues && (*out = dt_datum(&gco2ccl(object)->upvalue[index]), 1);
    case LUA_VPROTO: return index < (size_t)gco2p(object)->sizek && (*out = dt_datum(&gco2p(object)->k[index]), 1);
    case LUA_VTHREAD:
      return index < dt_stack_height(gco2th(object)) && (*out = dt_datum(s2v(gco2th(object)->stack.p + index)), 1);
    default: return 0;
  }
}

/* ---- Compiled functions ---- */

/* `RawCode` in ffi.rs. */
typedef struct {
  DtDatum source;
  int first_line;
  int last_line;
  int length;
  int inner_count;
  int capture_count;
  const Instruction *instructions;
  Proto *const *inner;
} DtCode;

const Proto *dt_code_of(const LClosure *function) { return function->p; }

void dt_code(const Proto *code, DtCode *out) {
  *out = (DtCode){dt_text(code->source), code->linedefined, code->lastlinedefined, code->sizecode,
                  code->sizep,           code->sizeupvalues, code->code,           code->p};
}

int dt_line_of(const Proto *code, int instruction) { return luaG_getfuncline(code, instruction); }

/* Gives an upvalue's name. Returns which upvalue it is of the function around, or -1 if it is a local of that. */
int dt_capture(const Proto *code, int index, DtDatum *name) {
  *name = dt_text(code->upvalues[index].name);
  return code->upvalues[index].instack ? -1 : code->upvalues[index].idx;
}

/* ---- Calls under way ---- */

/* `RawCall` in ffi.rs. */
typedef struct {
  lua_State *thread;
  CallInfo *call; /* NULL before the first */
  DtDatum function;
  int line;
} DtCall;

static lua_State *dt_resumed_by(const lua_State *thread) {
  const TValue *function = s2v(thread->ci->func.p), *coroutine = NULL;
  if (thread->ci == &thread->base_ci) return NULL;
  if (ttislcf(function) && fvalue(function) == luaB_coresume && thread->top.p > thread->ci->func.p + 1)
    coroutine = s2v(thread->ci->func.p + 1);
  if (ttisCclosure(function) && clCvalue(function)->f == luaB_auxwrap) coroutine = &clCvalue(function)->upvalue[0];
  return coroutine && ttisthread(coroutine) ? thvalue(coroutine) : NULL;
}

/* NULL unless it is running. A game that resumes what is running already makes a ring, so the search is bounded. */
static lua_State *dt_resumer_of(const lua_State *coroutine) {
  lua_State *thread = dt_machine(coroutine)->main;
  for (int depth = 0; thread && thread != coroutine && depth < LUAI_MAXCCALLS; depth++) {
    if (dt_resumed_by(thread) == coroutine) return thread;
    thread = dt_resumed_by(thread);
  }
  return NULL;
}

/* Moves outwards, through the threads that have resumed this one. Returns 0 past the last. */
int dt_outer_call(DtCall *at) {
  at->call = at->call ? at->call->previous : at->thread->ci;
  while (at->call == &at->thread->base_ci) {
    at->thread = dt_resumer_of(at->thread);
    if (!at->thread) return 0;
    at->call = at->thread->ci;
  }
  at->function = dt_datum(s2v(at->call->func.p));
  at->line = isLua(at->call) ? getcurrentline(at->call) : 0;
  return 1;
}

/* As its caller wrote it, or NULL. */
const char *dt_call_name(const DtCall *at) {
  const char *name = NULL;
  return getfuncname(at->thread, at->call, &name) ? name : NULL;
}

/* Gives a local that is in scope, counted from 0. Returns its name, or NULL past the last. */
const char *dt_local(const DtCall *at, int index, DtDatum *out) {
  const char *name = isLua(at->call) ? luaF_getlocalname(ci_func(at->call)->p, index + 1, currentpc(at->call)) : NULL;
  if (name) *out = dt_datum(s2v(at->call->func.p + 1 + index));
  return name;
}

int dt_is_waiting(const lua_State *thread) { return thread->status == LUA_YIELD; }

/* Rust's record of one of its functions, or NULL. */
const void *dt_native_of(const CClosure *function) {
  return function->f == dt_call_native ? pvalue(&function->upvalue[0]) : NULL;
}

/* Gives the library of one of Lua's own functions, with its dot, and returns its name or NULL. */
const char *dt_library_name(const DtDatum *function, const char **library) {
  static const struct {
    const char *name;
    const luaL_Reg *functions;
  } libraries[] = {{"math.", mathlib}, {"math.", randfuncs},     {"table.", tab_funcs}, {"string.", strlib},
                   {"", base_funcs},   {"coroutine.", co_funcs}, {"utf8.", funcs}};
  const CClosure *closure = function->kind == DT_BUILTIN ? function->pointer : NULL;
  int stands_in = closure && closure->nupvalues == 1 && ttislcf(&closure->upvalue[0]);
  lua_CFunction wanted = stands_in ? fvalue(&closure->upvalue[0]) : closure ? closure->f : (lua_CFunction)(uintptr_t)function->pointer;
  for (size_t index = 0; index < sizeof libraries / sizeof *libraries; index++) {
    *library = libraries[index].name;
    for (const luaL_Reg *entry = libraries[index].functions; entry->name; entry++) {
      if (entry->func == wanted) return entry->name;
    }
  }
  return NULL;
}

/* ---- Writing, for graft.rs ---- */

void dt_push_object(lua_State *L, const DtDatum *object) {
  TValue *top = s2v(L->top.p++);
  if (object->kind == DT_PRIMITIVE) setfvalue(top, (lua_CFunction)(uintptr_t)object->pointer)
  else setgcovalue(L, top, (GCObject *)object->pointer)
}

UpVal *dt_new_cell(lua_State *L) {
  UpVal *cell = gco2upv(luaC_newobj(L, LUA_VUPVAL, sizeof(UpVal)));
  cell->v.p = &cell->u.value;
  setnilvalue(cell->v.p);
  return cell;
}

/* There is a cell for each of the code's upvalues. */
LClosure *dt_new_function(lua_State *L, Proto *code, UpVal *const *cells) {
  LClosure *function = luaF_newLclosure(L, code->sizeupvalues);
  function->p = code;
  for (int index = 0; index < code->sizeupvalues; index++) function->upvals[index] = cells[index];
  return function;
}

static int dt_is_being_called(const lua_State *thread, size_t index) {
  for (const CallInfo *call = thread->ci; call; call = call->previous) {
    if (call->func.p == thread->stack.p + index) return 1;
  }
  return 0;
}

/* Pops a value into a cell or a thread's stack. A function that is in the middle of a call has to stay. */
void dt_set_slot(lua_State *L, GCObject *object, size_t index) {
  const TValue *value = s2v(--L->top.p);
  if (object->tt == LUA_VUPVAL) {
    setobj(L, gco2upv(object)->v.p, value);
    luaC_barrier(L, gco2upv(object), value);
  } else if (object->tt == LUA_VTHREAD && index < dt_stack_height(gco2th(object)) && !dt_is_being_called(gco2th(object), index)) {
    setobj2s(L, gco2th(object)->stack.p + index, value);
  }
}
