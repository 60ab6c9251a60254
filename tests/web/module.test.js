// The module that ships, against the goldens and the native console.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { GameConsole } from "../../src/web/page/console.js";
import { cartridgeOf, dreamtick, freshPath, game, shippedModule } from "./support.js";

const module = await WebAssembly.compile(shippedModule());
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const WAV_HEADER_BYTES = 44;

async function open(cartridge, replay = "dreamtick replay 1\n1 end") {
  const seen = { printed: "", warned: "", sound: [], ticks: 0 };
  const host = {
    print: (text) => (seen.printed += text + "\n"),
    warn: (text) => (seen.warned += text + "\n"),
    fail: assert.fail,
    play: (samples) => seen.sound.push(Buffer.from(samples.slice().buffer)),
    show: (rgba) => (seen.picture = Buffer.from(rgba)),
  };
  const machine = await GameConsole.open(module, host, { cartridge, card: "", settings: "" });
  machine.call("follow", replay);
  const tick = () => assert.equal(machine.call("step", (++seen.ticks * 1000) / 60), 1);
  return { machine, seen, tick };
}

/** The part of each tick's signature that is a hash of the whole frame. */
function expectedHashes(folder) {
  const frames = fs.readFileSync(`${folder}/ticks.txt`, "utf8").split("[frames]")[1].split("[")[0];
  const runs = frames.split(/\r?\n/).flatMap((line) => line.split(" ").slice(1));
  return runs.flatMap((run) => Array(Number(run.split("*")[1] ?? 1)).fill(run.slice(0, 6)));
}

function hashLetters(hash) {
  return [0n, 6n, 12n, 18n, 24n, 30n].map((shift) => BASE64[(hash >> shift) & 63n]).join("");
}

const replays = fs.readdirSync("roms", { recursive: true }).filter((file) => file.endsWith(".replay"));
assert.ok(replays.length >= 8);

for (const file of replays) {
  test(`${file} gives its frames, its goldens and the native samples`, async () => {
    const source = `roms/${file.split("/")[0]}`;
    const expected = `roms/${file.replace(/replay$/, "expected")}`;
    const goldens = new Set(fs.readdirSync(expected).filter((name) => name.endsWith(".png")));
    const { machine, seen, tick } = await open(cartridgeOf(source), fs.readFileSync(`roms/${file}`, "utf8"));
    for (const hash of expectedHashes(expected)) {
      tick();
      assert.equal(hashLetters(machine.call("frame_hash")), hash, `tick ${seen.ticks}`);
      if (!goldens.delete(`${seen.ticks}.png`)) continue;
      machine.call("show");
      const golden = PNG.sync.read(fs.readFileSync(`${expected}/${seen.ticks}.png`));
      assert.ok(seen.picture.equals(golden.data), `the golden of tick ${seen.ticks}`);
    }
    assert.deepEqual([...goldens], []);

    tick();
    const wav = freshPath("native.wav");
    dreamtick("run", source, "--headless", "--from", `roms/${file}`, "--ticks", 1, "--wav", wav);
    assert.ok(Buffer.concat(seen.sound).equals(fs.readFileSync(wav).subarray(WAV_HEADER_BYTES)), "the samples");
  });
}

test("what follows the width of a pointer in stock Lua is the same as it is natively", async () => {
  const folder = game(fs.readFileSync("tests/web/widths.lua", "utf8"));
  const { seen, tick } = await open(cartridgeOf(folder));
  tick();
  assert.deepEqual(seen.printed.split("\n"), dreamtick("run", folder, "--headless", "--ticks", 1).split("\n"));
  assert.match(seen.printed, /\nend\n$/);
});

test("a runaway game is a fault that no pcall catches", async () => {
  for (const [source, fault] of [
    ["while true do pcall(coroutine.wrap(function() while true do end end)) end", /CPU ran out/],
    ["local list while true do list = { list } end", /main RAM ran out/],
    ["pcall(string.rep, 'x', 1 << 33)", /main RAM ran out/],
    ["pcall(string.pack, 'c4294967297', '')", /main RAM ran out/],
    ["pcall(table.create, 1 << 30)", /main RAM ran out/],
  ]) {
    const folder = game(`function update() ${source} end`);
    const { seen, tick } = await open(cartridgeOf(folder));
    tick();
    assert.match(seen.warned, fault);
    assert.throws(() => dreamtick("run", folder, "--headless", "--ticks", 1), fault);
  }
});

test("each key is the console's key of that name", async () => {
  const { machine, tick } = await open(cartridgeOf(game("function update() input.key_down('escape') end")));
  const names = { KeyZ: "z", Digit9: "9", ArrowRight: "right", Escape: "escape", PageDown: "page_down" };
  Object.assign(names, { AltRight: "right_alt", Slash: "slash", Numpad9: "pad_9", NumpadEnter: "pad_enter" });
  tick();
  for (const [code, name] of Object.entries(names)) {
    machine.call("key", code, true);
    machine.call("key", code, false);
    tick();
    assert.match(machine.replay(), new RegExp(`key:${name}\\n\\d+ end`));
  }
  assert.equal(machine.call("key", "F5", true), 0);
});

test("a damaged cartridge is a message", async () => {
  const cartridge = cartridgeOf(game("")).subarray(0, -1);
  const failures = [];
  const machine = await GameConsole.open(
    module,
    { fail: (why) => failures.push(why) },
    { cartridge, card: "", settings: "" },
  );
  assert.equal(machine, undefined);
  assert.match(failures.join(), /damaged|cut short/);
});
