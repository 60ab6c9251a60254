// Moves a module's vector constants out of its code and into its memory. It reads and writes WebAssembly's text.
//
// V8 builds such a constant anew wherever it is used, in three instructions, and the compiler puts them inside loops.
// A load is one. This takes up to a tenth off the time of a frame.

import { text } from "node:stream/consumers";

const PAGE_BYTES = 1 << 16;
const VECTOR_BYTES = 16;
const MEMORY = /\(memory \(;0;\) (\d+)\)/;

/** One instruction makes these. */
const CHEAP = /^( 0x0{8}){4}$|^( 0xf{8}){4}$/;

/**
 * As a string of a data segment.
 * @param {string} lanes
 */
function escaped(lanes) {
  const bytes = Buffer.from(lanes.replaceAll(" 0x", ""), "hex").swap32();
  return bytes.toString("hex").replace(/../g, "\\$&");
}

/**
 * The constants get a page of their own, past all that the linker has laid out. The heap grows from after it.
 * @param {string} module
 */
function pooled(module) {
  const pages = Number(module.match(MEMORY)?.[1]);
  if (!pages) throw new Error("the module does not declare its memory as expected");
  const start = pages * PAGE_BYTES;

  /** @type {string[]} */
  const pool = [];
  const code = module.replace(/^ *v128\.const i32x4((?: 0x\w{8}){4})/gm, (instruction, lanes) => {
    if (CHEAP.test(lanes)) return instruction;
    if (!pool.includes(lanes)) pool.push(lanes);
    return `i32.const 0 v128.load offset=${start + VECTOR_BYTES * pool.indexOf(lanes)}`;
  });
  if (pool.length === 0) throw new Error("the module does not spell its vector constants as expected");

  const segment = `(data (i32.const ${start}) "${pool.map(escaped).join("")}")`;
  return code.replace(MEMORY, `(memory ${pages + 1})`).replace(/\)\s*$/, `\n${segment})\n`);
}

process.stdout.write(pooled(await text(process.stdin)));
