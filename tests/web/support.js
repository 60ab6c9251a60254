// Throwaway games, the native console to compare with, and a browser.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import { chromium } from "playwright-core";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "dreamtick-web-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/** @param {string} name */
export function freshPath(name) {
  return path.join(fs.mkdtempSync(scratch + path.sep), name);
}

/**
 * Runs the console that `cargo test` has built, or the one that DREAMTICK names. It gives what was printed.
 * @param {(string | number)[]} args
 */
export function dreamtick(...args) {
  const env = { ...process.env, DREAMTICK_HOME: scratch };
  const binary = process.env.DREAMTICK ?? "target/debug/dreamtick";
  return execFileSync(binary, args.map(String), { env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/**
 * @param {string} main
 * @param {string} config
 */
export function game(main, config = "") {
  const folder = freshPath("game");
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, "main.lua"), main);
  fs.writeFileSync(path.join(folder, "cart.toml"), config);
  return folder;
}

/** @param {string} folder */
export function cartridgeOf(folder) {
  const file = freshPath("game.cart");
  dreamtick("build", folder, "-o", file);
  return fs.readFileSync(file);
}

/** @param {string} folder */
export function pageOf(folder) {
  const file = freshPath("game.html");
  dreamtick("export", folder, "--for", "web", "-o", file);
  return pathToFileURL(file).href;
}

export function shippedModule() {
  return zlib.gunzipSync(fs.readFileSync("src/web/console.wasm.gz"));
}

/** The Chromium that CHROMIUM names, or else the one on the path. */
export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
