// The debugger, through the client that VS Code's makers test their own with.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import vm from "node:vm";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { dreamtick, freshPath, game } from "./support.js";

const MAIN = `local gold = 0
local Hero = world.kind("hero", { health = 9, bag = { "rope" } })
local hero = world.spawn(Hero)
local function pay(price)
  gold = gold - price
end
world.run(function()
  while true do
    world.wait(10)
    pay(3)
  end
end)

function update()
  local now = sys.tick()
  if now == 25 then hero.health = 4 end
  if now == 40 then error("too late") end
  print(now)
end
`;

async function launch(t, lines, more = {}, main = MAIN) {
  const cart = game(main);
  const replay = path.join(cart, "a.replay");
  fs.writeFileSync(replay, "dreamtick replay 1\n60 end\n");
  const env = { ...process.env, DREAMTICK_HOME: freshPath("home") };
  const client = new DebugClient(process.env.DREAMTICK ?? "target/debug/dreamtick", "debug", "dreamtick", { env });
  client.defaultTimeout = 60_000;
  await client.start();
  t.after(() => client.stop());
  await Promise.all([client.waitForEvent("initialized"), client.launch({ cart, replay, headless: true, ...more })]);
  const setLines = (breakpoints) =>
    client.setBreakpointsRequest({ source: { path: path.join(cart, "main.lua") }, breakpoints });
  const placed = (await setLines(lines)).body.breakpoints;

  const stack = async (threadId = 1) => (await client.stackTraceRequest({ threadId })).body.stackFrames;
  const go = async (command) => {
    const [stopped] = await Promise.all([client.waitForEvent("stopped"), client.send(command, { threadId: 1 })]);
    return `${stopped.body.reason} at ${(await stack())[0].line}: ${stopped.body.description}`;
  };
  const evaluate = async (expression, level = 0) =>
    (await client.evaluateRequest({ expression, frameId: (await stack())[level].id })).body;
  const children = async (variablesReference) => (await client.variablesRequest({ variablesReference })).body.variables;
  const scope = async (name) =>
    (await client.scopesRequest({ frameId: (await stack())[0].id })).body.scopes.find((scope) => scope.name === name)
      .variablesReference;
  const watch = async (variablesReference, name) => {
    const { dataId } = (await client.dataBreakpointInfoRequest({ variablesReference, name })).body;
    await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  };
  return { client, placed, setLines, stack, go, evaluate, children, scope, watch };
}

test("it stops in a coroutine, shows every call and value, and steps both ways", async (t) => {
  const { client, stack, go, evaluate, children, scope } = await launch(t, [{ line: 5, condition: "gold < 0" }]);
  assert.equal(await go("configurationDone"), "breakpoint at 5: Tick 20");
  assert.deepEqual(
    (await stack()).map((frame) => `${frame.name}:${frame.line}`),
    ["pay:5", "(a function with no name):10"],
  );
  const shown = async (name) => (await children(await scope(name))).map((it) => `${it.name} = ${it.value}`);
  assert.deepEqual(await shown("Locals"), ["price = 3"]);
  assert.deepEqual(await shown("Upvalues"), ["gold = -3"]);
  assert.deepEqual(await shown("Entities"), ["hero 1 = <hero 1> { x = 0.0, y = 0.0 }"]);
  assert.equal((await evaluate("price * 2, hero.bag")).result, '6, { "rope" }');
  await assert.rejects(evaluate("prize"), /did you mean "price"|no variable "prize"/);
  await assert.rejects(evaluate("(function() while true do end end)()"), /endless loop/);
  await evaluate("hero:remove()");

  assert.equal(await go("stepOut"), "step at 10: Tick 20");
  assert.equal(await go("next"), "step at 9: Tick 20");
  assert.equal(await go("stepIn"), "step at 15: Tick 21");
  assert.equal((await evaluate("hero.alive, gold")).result, "true, -6");
  const waiting = (await client.threadsRequest()).body.threads[1];
  assert.deepEqual(
    (await stack(waiting.id)).map((frame) => frame.line),
    [0, 9],
  );
  assert.equal(await go("stepBack"), "step at 9: Tick 20");
  assert.equal(await go("reverseContinue"), "breakpoint at 5: Tick 20");
  assert.match(await go("reverseContinue"), /^pause at 1: .*start of the play/);
});

test("stepping over follows a coroutine across its waits, until it ends", async (t) => {
  const main = `local function pause()
  world.wait(3)
  print("paused")
end
function update()
  if sys.tick() == 2 then world.run(function()
    pause()
    world.wait(4)
    print("done")
  end) end
end
`;
  const { go, setLines } = await launch(t, [{ line: 7 }], {}, main);
  assert.equal(await go("configurationDone"), "breakpoint at 7: Tick 2");
  await setLines([]);
  assert.equal(await go("next"), "step at 8: Tick 5");
  assert.equal(await go("next"), "step at 9: Tick 9");
  assert.equal(await go("next"), "step at 10: Tick 9");
  assert.match(await go("next"), /^step at 6: Tick (9|10)$/);
});

test("stepping out of a hook goes on to the next hook", async (t) => {
  const main = `local function count(things) return #things end
function update()
  local things = { 2, 1 }
  table.sort(things, function(a, b) return a < b end)
  print(count(things))
  print("updated")
end
function draw()
  gfx.clear(0)
  gfx.clear(1)
end
`;
  const { go, setLines } = await launch(t, [{ line: 3 }], {}, main);
  assert.equal(await go("configurationDone"), "breakpoint at 3: Tick 1");
  await setLines([]);
  assert.equal(await go("stepOut"), "step at 9: Tick 1");
  assert.equal(await go("stepOut"), "step at 3: Tick 2");
});

test("stepping out sees a hook end in a tail call, and a coroutine wait in a helper", async (t) => {
  const main = `local function pause() world.wait(1) end
function update()
  if sys.tick() == 1 then world.run(function()
    while true do
      pause()
    end
  end) end
  return print("updated")
end
function draw()
  gfx.clear(0)
end
`;
  const { go, setLines } = await launch(t, [{ line: 5, condition: "sys.tick() == 3" }], {}, main);
  assert.equal(await go("configurationDone"), "breakpoint at 5: Tick 3");
  await setLines([{ line: 8 }]);
  assert.equal(await go("stepOut"), "step at 11: Tick 3");
  assert.equal(await go("continue"), "breakpoint at 8: Tick 4");
  assert.match(await go("stepOut"), /^step at [45]: Tick 4$/);
});

test("it stops at a fault, and runs back to the lines that wrote a field and an upvalue", async (t) => {
  const { client, go, evaluate, scope, watch, setLines } = await launch(t, []);
  let printed = "";
  client.on("output", ({ body }) => (printed += body.category === "stdout" ? body.output : ""));
  assert.equal(await go("configurationDone"), "exception at 17: Tick 40: main.lua:17: too late");
  await watch((await evaluate("hero")).variablesReference, "health");
  assert.equal(await go("reverseContinue"), "data breakpoint at 16: Tick 25: This line changes health from 9 to 4");

  await setLines([{ line: 5 }]);
  assert.equal(await go("continue"), "breakpoint at 5: Tick 30");
  await watch(await scope("Upvalues"), "gold");
  await setLines([]);
  assert.equal(await go("reverseContinue"), "data breakpoint at 5: Tick 20: This line changes gold from -3 to -6");
  assert.equal(printed.trim().split("\n").length, 39);
});

test("it opens at a tick, moves a breakpoint to a line of code, and ends with the play", async (t) => {
  const main = "function update()\n\n  x = 1\nend\n";
  const { client, placed, setLines, go } = await launch(
    t,
    [{ line: 2, condition: "false" }, { line: 9 }],
    { tick: 7 },
    main,
  );
  assert.deepEqual(
    placed.map((it) => it.verified && it.line),
    [3, false],
  );
  assert.equal(await go("configurationDone"), "step at 3: Tick 7");
  assert.match(await go("continue"), /Tick 60: This is the end of the play/);
  await setLines([]);
  await Promise.all([client.waitForEvent("terminated"), client.continueRequest({ threadId: 1 })]);
});

test("a play with no end can be paused", async (t) => {
  const { client, go } = await launch(t, [], { replay: undefined }, "function update() x = 1 end");
  await client.configurationDoneRequest();
  assert.match(await go("pause"), /^pause at 1/);
});

test("what `new` writes for VS Code starts the debugger", () => {
  const folder = freshPath("game");
  dreamtick("new", folder);
  const extension = path.join(folder, ".vscode/extensions/dreamtick");
  const read = (file) => createRequire(import.meta.url)(file);
  const manifest = read(path.join(extension, "package.json"));
  const [{ type, configurationAttributes }] = manifest.contributes.debuggers;
  for (const { name, request, type: wanted, ...rest } of read(path.join(folder, ".vscode/launch.json"))
    .configurations) {
    assert.equal(wanted, type, name);
    assert.ok(Object.keys(rest).every((key) => key in configurationAttributes[request].properties));
  }

  const factories = {};
  const vscode = {
    debug: { registerDebugAdapterDescriptorFactory: (type, factory) => (factories[type] = factory) },
    DebugAdapterExecutable: Array,
  };
  const context = { require: () => vscode, exports: {} };
  vm.runInNewContext(fs.readFileSync(path.join(extension, manifest.main), "utf8"), context);
  context.exports.activate({ subscriptions: [] });
  assert.equal(factories[type].createDebugAdapterDescriptor({ configuration: {} }).join(" "), "dreamtick debug");
});
