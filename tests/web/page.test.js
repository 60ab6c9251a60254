// The exported page, in real Chromium. Each test waits for what it wants, and never for a time.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { cartridgeOf, dreamtick, freshPath, game, launchChromium, pageOf } from "./support.js";

const browser = await launchChromium();
after(() => browser.close());

async function newContext(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 640, height: 480 }, ...options });
  t.after(() => context.close());
  return context;
}

async function load(context, url, prepare = () => {}) {
  const tab = await context.newPage();
  const printed = [];
  tab.on("console", (message) => message.type() === "log" && printed.push(...message.text().split("\n")));
  tab.on("pageerror", (error) => assert.fail(error));
  await tab.addInitScript(prepare);
  await tab.goto(url);
  const replay = () => tab.evaluate(() => window.dreamtick.replay());
  const until = async (holds) => {
    for (let tries = 0; !(await holds()); tries++) {
      assert.ok(tries < 600, `it never came true: ${holds}\n${printed.slice(-5).join("\n")}`);
      await tab.waitForTimeout(50);
    }
  };
  const frames = (count) =>
    tab.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  const press = async (keys) => {
    for (const key of keys.split(" ")) await tab.keyboard.press(key);
  };
  const hears = (line) => until(() => printed.includes(line));
  const records = (pattern) => until(async () => pattern.test(await replay()));
  return { tab, printed, replay, until, frames, press, hears, records };
}

async function play(context, url, prepare) {
  const visit = await load(context, url, prepare);
  await visit.tab.getByText("press a key to play").click();
  await visit.records(/[1-9]\d* end/);
  return visit;
}

function fileOf(replay) {
  const file = freshPath("web.replay");
  fs.writeFileSync(file, replay);
  return file;
}

const VISITS = "print('visit', save.get('visits', 0)) save.set('visits', save.get('visits', 0) + 1)";

test("a play loses no tap, and the native console shows it to the same pixels", async (t) => {
  const folder = game(
    `local x, typed, is_done = 0, "", false
    function update()
      if is_done then return end
      if input.pressed("left") then x = x + 20 + math.random() print("left") end
      typed = typed .. input.typed()
      if input.mouse_pressed("right") then is_done = true print(x, typed) print(input.mouse()) end
    end
    function draw() gfx.clear(0x203050) gfx.circle(x, 90, 40, 0xffc040, { alpha = 0.6 }) gfx.text(typed, 8, 8) end`,
    "screen = [320, 180]",
  );
  const context = await newContext(t, { viewport: { width: 500, height: 300 }, deviceScaleFactor: 2 });
  const { tab, printed, press, hears, replay, frames } = await play(context, pageOf(folder));
  await press("ArrowLeft ArrowLeft ArrowLeft Shift+KeyQ");
  await frames(10);
  await tab.mouse.click(25, 45, { button: "right" });
  await hears("10\t20");
  assert.equal(printed.filter((line) => line === "left").length, 3);

  const text = await replay();
  const shot = freshPath("native.png");
  const natively = dreamtick(
    "shot",
    folder,
    "--replay",
    fileOf(text),
    "--tick",
    text.match(/(\d+) end/)[1],
    "-o",
    shot,
  );
  assert.deepEqual(printed, natively.trimEnd().split("\n"));
  const native = PNG.sync.read(fs.readFileSync(shot));
  const shown = PNG.sync.read(await tab.screenshot());
  const pixel = (png, x, y) => png.data.readUInt32BE(4 * (y * png.width + x));
  // Three times 320x180, in the middle of 1000x600.
  for (let y = 0; y < 540; y++) {
    for (let x = 0; x < 960; x++) {
      assert.equal(pixel(shown, 20 + x, 30 + y), pixel(native, Math.floor(x / 3), Math.floor(y / 3)));
    }
  }
});

test("the author's text stays text, and the page is small and fetches nothing", async (t) => {
  const title = `</title></script><b>&amp; "{script}" é`;
  const url = pageOf(game("", `title = '${title}'\nauthor = '<img src=x>'\nid = '"><i>'`));
  const context = await newContext(t);
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url()));
  const { tab } = await play(context, url);
  assert.equal(await tab.title(), title);
  assert.equal(await tab.locator("h1").textContent(), title);
  assert.equal(await tab.locator("b, i, img").count(), 0);
  assert.deepEqual(
    fetched.filter((address) => !address.startsWith("data:")),
    [url],
  );
  assert.ok(fs.statSync(fileURLToPath(url)).size < 1_500_000);
});

test("a cartridge of any length comes out of the page whole", async (t) => {
  const context = await newContext(t);
  const lengths = new Map();
  for (let count = 0; lengths.size < 4; count++) {
    const folder = game(`print("whole") --${Math.PI.toFixed(count)}`);
    lengths.set(cartridgeOf(folder).length % 4, folder);
  }
  for (const folder of lengths.values()) {
    const { tab, hears } = await play(context, pageOf(folder));
    await hears("whole");
    await tab.close();
  }
});

test("the card and a rebound key last between visits", async (t) => {
  const context = await newContext(t);
  const url = pageOf(game(VISITS));
  const first = await play(context, url);
  await first.press("Escape ArrowUp ArrowUp Enter ArrowDown Enter KeyQ");
  await first.frames(3);
  await first.tab.close();
  const second = await play(context, url);
  await second.hears("visit\t1");
  await second.press("KeyQ");
  await second.records(/\d+ up key:q/);
});

test("a card that cannot be read is set aside", async (t) => {
  const spoil = () => localStorage.setItem("dreamtick/card/mine", "AAAA");
  const { tab, hears } = await play(await newContext(t), pageOf(game(VISITS, "id = 'mine'")), spoil);
  await hears("visit\t0");
  assert.match(
    await tab.locator("body").evaluate(() => JSON.stringify({ ...localStorage })),
    /unreadable\/\d+":"AAAA"/,
  );
});

test("where storage is refused, the game says so and plays", async (t) => {
  const refuse = () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  const { tab, hears } = await load(await newContext(t), pageOf(game(VISITS)), refuse);
  await tab.getByText("refuses to store").click();
  await hears("visit\t0");
});

test("the screen of a fault saves a replay that ends in that fault", async (t) => {
  const folder = game(
    "function update()\n if input.pressed('b') then print('doomed') error('the bridge fell') end end",
  );
  const { tab, press, hears } = await play(await newContext(t), pageOf(folder));
  await press("KeyC");
  await hears("doomed");
  const [download] = await Promise.all([tab.waitForEvent("download"), press("Enter")]);
  assert.equal(download.suggestedFilename(), "game.replay");
  const file = fileOf(fs.readFileSync(await download.path()));
  assert.throws(
    () => dreamtick("run", folder, "--headless", "--ticks", 1, "--from", file),
    /main.lua:2: the bridge fell/,
  );
});

test("a browser that lacks something gets a plain message", async (t) => {
  const url = pageOf(game(""));
  for (const cripple of [() => delete window.WebAssembly, () => (WebAssembly.validate = () => false)]) {
    const { tab } = await load(await newContext(t), url, cripple);
    await tab.getByText("This browser cannot play the game").waitFor();
  }
});

test("no tick runs while the tab is hidden", async (t) => {
  const { tab, replay, frames, until } = await play(await newContext(t), pageOf(game("")));
  const setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await tab.evaluate(setHidden, true);
  const before = await replay();
  await frames(20);
  assert.equal(await replay(), before);
  await tab.evaluate(setHidden, false);
  await until(async () => (await replay()) !== before);
});

test("sound comes out of a worklet, or without one out of the page's own thread", async (t) => {
  const folder = game("audio.play('tone', { loop = true })");
  fs.cpSync("tests/sounds/sine440-s16-22050-stereo.wav", `${folder}/sounds/tone.wav`);
  const listen = `const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target) {
      window.source = this.constructor.name;
      connect.call(this, (window.analyser = this.context.createAnalyser()));
      return connect.call(this, target);
    };`;
  const loudestPitch = () => {
    const bins = new Float32Array(1024);
    window.analyser?.getFloatFrequencyData(bins);
    return (bins.indexOf(Math.max(...bins)) * 24000) / 1024;
  };
  for (const [source, cripple] of [
    ["AudioWorkletNode", ""],
    ["ScriptProcessorNode", "delete BaseAudioContext.prototype.audioWorklet"],
  ]) {
    const { tab, until } = await play(await newContext(t), pageOf(folder), listen + cripple);
    await until(async () => Math.abs((await tab.evaluate(loudestPitch)) - 440) < 24);
    assert.equal(await tab.evaluate(() => window.source), source);
  }
});

test("a gamepad plays, and rumbles", async (t) => {
  const plug = () => {
    const vibrationActuator = { playEffect: async (_, effect) => console.log(`rumble ${effect.strongMagnitude}`) };
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    window.pad = { index: 2, buttons, axes: [0, 0, 0, 0], vibrationActuator };
    navigator.getGamepads = () => [null, null, window.pad];
  };
  const url = pageOf(game("function update() if input.pressed('b') then input.rumble(0.5, 20) end end"));
  const { tab, records, hears } = await play(await newContext(t), url, plug);
  await tab.evaluate(() => {
    window.pad.buttons[1] = window.pad.buttons[7] = { pressed: true, value: 1 };
    window.pad.axes = [-1, 0, 0, 1];
  });
  await records(/ b stick=-127,0 right_stick=0,127 triggers=0,255/);
  await hears("rumble 0.5");
  await hears("rumble 0");
  await tab.evaluate(() => (window.pad = null));
  await records(/\d+ -\n\d+ end/);
});

test("a phone has a pad that takes two fingers", async (t) => {
  const context = await newContext(t, { viewport: { width: 800, height: 360 }, hasTouch: true, isMobile: true });
  const { tab, records } = await play(context, pageOf(game("")));
  const cross = await tab.locator("#cross").boundingBox();
  const a = await tab.getByText("A", { exact: true }).boundingBox();
  const touchPoints = [
    { x: cross.x + cross.width - 5, y: cross.y + 5 },
    { x: a.x + a.width / 2, y: a.y + a.height / 2 },
  ];
  const devtools = await context.newCDPSession(tab);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await records(/\d+ up right a\n/);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await records(/\d+ -\n\d+ end/);
});

test("a captured mouse moves, and the menu lets it go", async (t) => {
  const { tab, records, press } = await play(await newContext(t), pageOf(game("input.capture_mouse()")));
  await tab.waitForFunction(() => document.pointerLockElement);
  await tab.evaluate(() => dispatchEvent(new PointerEvent("pointermove", { movementX: 7, movementY: -3 })));
  await records(/motion=7,-3/);
  await press("F1");
  await tab.waitForFunction(() => !document.pointerLockElement);
});

test("fullscreen comes from cart.toml and from the keys", async (t) => {
  const { tab, press } = await play(await newContext(t), pageOf(game("", "fullscreen = true")));
  await tab.waitForFunction(() => document.fullscreenElement);
  await press("Alt+Enter");
  await tab.waitForFunction(() => !document.fullscreenElement);
  await press("F11");
  await tab.waitForFunction(() => document.fullscreenElement);
});

test("a game that quits can be played again, but not by a key that is still held", async (t) => {
  const url = pageOf(game(`${VISITS} function update() if input.pressed("a") then sys.quit() end end`));
  const { tab, hears } = await play(await newContext(t), url);
  await tab.keyboard.down("KeyX");
  await tab.getByText("The game has ended").waitFor();
  await tab.keyboard.down("KeyX");
  assert.ok(await tab.getByText("The game has ended").isVisible());
  await tab.keyboard.up("KeyX");
  await tab.keyboard.press("KeyC");
  await hears("visit\t1");
});
