// Times each game's longest replay in headless Chromium, beside the native console. Names of rows choose among them.
//
//     cargo build --release && npm ci && DREAMTICK=target/release/dreamtick node tools/web/bench.js

import fs from "node:fs";
import { cartridgeOf, dreamtick, freshPath, launchChromium, pageOf, shippedModule } from "../../tests/web/support.js";

/** @import { Browser } from "playwright-core" */

/** Each game is timed at least this often, and for at least this many milliseconds. */
const LEAST_RUNS = 5;
const LEAST_TIME = 25_000;

/** @typedef {{ folder: string, file: string, text: string, ticks: number }} Play */

/**
 * @param {string} folder
 * @returns {Play}
 */
function longestPlay(folder) {
  const names = fs.readdirSync(`${folder}/tests`).filter((name) => name.endsWith(".replay"));
  const plays = names.map((name) => {
    const file = `${folder}/tests/${name}`;
    const text = fs.readFileSync(file, "utf8");
    return { folder, file, text, ticks: Number(text.match(/^(\d+) end/m)?.[1]) };
  });
  return plays.sort((a, b) => b.ticks - a.ticks)[0];
}

/**
 * With no input. The camera of Bellwether's title goes once round the whole island in this time.
 * @param {string} folder
 * @returns {Play}
 */
function idlePlay(folder) {
  const [file, ticks] = [freshPath("idle.replay"), 3200];
  const text = `dreamtick replay 1\nseed 1\n${ticks} end\n`;
  fs.writeFileSync(file, text);
  return { folder, file, text, ticks };
}

/**
 * The milliseconds of each tick, for script, frame and sound.
 * @param {Play} play
 */
function nativeTicks({ folder, file }) {
  return dreamtick("bench", folder, "--replay", file, "--each").trim().split("\n").map(Number);
}

/**
 * The same through the module's player, with no wait between ticks. This runs in the browser.
 * @param {{ script: string, files: string[], text: string, ticks: number }} play
 */
async function browserTicks({ script, files, text, ticks }) {
  const { GameConsole } = await import(script);
  const [bytes, cartridge] = files.map((file) => Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0)));
  // It is kept from run to run, as in a long play, since the browser optimizes a function only once it is hot.
  const tab = /** @type {{ compiled?: WebAssembly.Module }} */ (/** @type {unknown} */ (window));
  tab.compiled ??= await WebAssembly.compile(bytes);
  const host = { print() {}, warn() {}, play: (/** @type {Int16Array} */ samples) => samples.slice() };
  const machine = await GameConsole.open(tab.compiled, host, { cartridge, card: "", settings: "" });
  machine.call("follow", text);
  // The clock is coarse, so each tick starts from the last one's reading, and sums lose nothing.
  let clock = performance.now();
  return Array.from({ length: ticks }, (_, index) => {
    const start = clock;
    machine.call("step", ((index + 1) * 1000) / 60);
    clock = performance.now();
    return clock - start;
  });
}

/** @param {number[]} numbers */
function mean(numbers) {
  return numbers.reduce((sum, number) => sum + number) / numbers.length;
}

/**
 * The mean tick of each second of a play, from whichever run was quickest in that second. A shared machine is seldom
 * quiet for a whole run. The first tick loads the game, and is left out.
 * @param {number[][]} runs
 */
function quietSeconds(runs) {
  return Array.from({ length: Math.floor((runs[0].length - 1) / 60) }, (_, second) => {
    const first = 1 + 60 * second;
    return Math.min(...runs.map((ticks) => mean(ticks.slice(first, first + 60))));
  });
}

/**
 * The native console and the browser take turns, so that a busy minute of the machine falls on both.
 * @param {Browser} browser
 * @param {Play} play
 */
async function tickTimes(browser, play) {
  const tab = await browser.newPage();
  const script = `data:text/javascript,${encodeURIComponent(fs.readFileSync("src/web/page/console.js", "utf8"))}`;
  const files = [shippedModule(), cartridgeOf(play.folder)].map((bytes) => bytes.toString("base64"));
  const [native, web] = /** @type {number[][][]} */ ([[], []]);
  const start = performance.now();
  while (web.length < LEAST_RUNS || performance.now() - start < LEAST_TIME) {
    native.push(nativeTicks(play));
    web.push(await tab.evaluate(browserTicks, { script, files, ...play }));
  }
  await tab.close();
  return { native: quietSeconds(native), web: quietSeconds(web) };
}

/**
 * Plays the replay in the exported page, in real time and with sound.
 * @param {Browser} browser
 * @param {Play} play
 */
async function realTime(browser, { folder, text, ticks }) {
  const tab = await browser.newPage({ viewport: { width: 1280, height: 960 } });
  await tab.goto(pageOf(folder));
  await tab.getByText("press a key to play").click();
  const result = await tab.evaluate(
    async ({ text, seconds }) => {
      /** @type {number[]} When each frame was shown. */
      const times = [];
      const prototype = CanvasRenderingContext2D.prototype;
      prototype.putImageData = new Proxy(prototype.putImageData, {
        apply(show, context, values) {
          times.push(performance.now());
          Reflect.apply(show, context, values);
        },
      });
      // Starting again holds the page up, as no play does. So the count begins when that is over.
      window.dreamtick.follow(text);
      await new Promise((resolve) => setTimeout(resolve, 500));
      const earlierGaps = window.dreamtick.soundGaps();
      times.length = 0;
      const start = performance.now();
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      const rate = times.length / ((performance.now() - start) / 1000);
      const slowest = Math.min(...times.slice(60).map((time, index) => 60_000 / (time - times[index])));
      return { rate, slowest, gaps: window.dreamtick.soundGaps() - earlierGaps };
    },
    { text, seconds: ticks / 60 - 0.5 },
  );
  await tab.close();
  return result;
}

const ROWS = ["bellwether", "bellwether-title", "glimmerwood", "saltlight", "showcase", "sunspear"];

const browser = await launchChromium();
console.log(
  "| Game | Native, ms | Chromium, ms | Times native | Heaviest second, ms | Frames a second | At worst | Gaps in the sound |",
);
console.log("|---|---|---|---|---|---|---|---|");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ROWS) {
  const folder = `roms/${name.replace(/-title$/, "")}`;
  const play = name.endsWith("-title") ? idlePlay(folder) : longestPlay(folder);
  const { native, web } = await tickTimes(browser, play);
  const { rate, slowest, gaps } = await realTime(browser, play);
  const times = [mean(native), mean(web), mean(web) / mean(native), Math.max(...web)].map((number) =>
    number.toFixed(2),
  );
  const cells = [name, ...times, rate.toFixed(1), slowest.toFixed(0), gaps];
  console.log(`| ${cells.join(" | ")} |`);
}
await browser.close();
