/* Tells a tool what Lua is about to do. Lua's own hooks would allocate and take other paths, and so change what a run
   spends. This uses only their trap, so a run with no probe has not one more instruction. */

/* Runs Rust on top of whatever is running. Nothing that it spends counts, unless it stops the machine. */
static void dt_tell_probe(lua_State *L, const DtEvent *event) {
  DtMachine *machine = dt_machine(L);
  CallInfo *call = L->ci;
  ptrdiff_t top = savestack(L, L->top.p), limit = savestack(L, call->top.p);
  int probe = machine->visit.probe;
  int64_t fuel = machine->status.fuel, reserve = machine->status.reserve;
  uint64_t serial = machine->serial;

  if (L->top.p < call->top.p) L->top.p = call->top.p;
  machine->visit.probe = DT_NO_PROBE;
  machine->in_rust = 1;
  machine->visit.notify(L, machine->visit.session, event);
  machine->in_rust = 0;
  machine->visit.probe = probe;
  call->top.p = restorestack(L, limit);
  L->top.p = restorestack(L, top);

  if (machine->status.fault != DT_RUNNING) dt_escape(L);
  machine->status.fuel = fuel;
  machine->status.reserve = reserve;
  machine->serial = serial;
}

/* Whether an instruction calls a function that is not Lua's, or returns to one. The next event is then of another call. */
static int dt_leaves_lua(lua_State *L, Instruction instruction, DtEvent *event) {
  const TValue *callee = s2v(L->ci->func.p + 1 + GETARG_A(instruction));
  switch (GET_OPCODE(instruction)) {
    case OP_CALL:
    case OP_TAILCALL:
      *event = (DtEvent){.kind = DT_EVENT_BUILTIN, .callee = callee};
      return ttislcf(callee) || ttisCclosure(callee);
    case OP_RETURN:
    case OP_RETURN0:
    case OP_RETURN1:
      *event = (DtEvent){.kind = DT_EVENT_RETURN};
      return !isLua(L->ci->previous);
    default: return 0;
  }
}

/* Runs before each instruction. Returns 1, which keeps the trap set. */
static int dt_trace(lua_State *L, const Instruction *next) {
  DtMachine *machine = dt_machine(L);
  CallInfo *call = L->ci;
  const Proto *code = ci_func(call)->p;
  int now = (int)(next - code->code), before = (int)(call->u.l.savedpc - code->code) - 1;
  /* The first instruction of a function with `...` is never traced. */
  int is_entry = before < (isvararg(code) ? 1 : 0);
  int wants_calls = machine->visit.probe == DT_PROBE_CALLS;
  DtEvent event = {
    .kind = DT_EVENT_STEP,
    .begins_line = is_entry || now <= before || changedline(code, before, now),
    .is_new_call = is_entry || call != machine->traced_call,
  };
  call->u.l.savedpc = next + 1;

  if (event.begins_line || (event.is_new_call && wants_calls)) {
    event.source = getstr(code->source);
    event.source_length = tsslen(code->source);
    event.line = luaG_getfuncline(code, now);
    dt_tell_probe(L, &event);
    machine->traced_call = call;
  }
  if (wants_calls && dt_leaves_lua(L, *next, &event)) {
    dt_tell_probe(L, &event);
    machine->traced_call = NULL;
  }
  return 1;
}
