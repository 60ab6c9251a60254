// The page's queue of samples, between two simulated clocks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SampleQueue } from "../../src/web/page/queue.js";

/** Plays a tone for two minutes. `lateness` gives how many seconds late a tick's sound comes. */
function simulate({ period, drift, lateness }) {
  const queue = new SampleQueue(period);
  const channels = [new Float32Array(128), new Float32Array(128)];
  const tone = Int16Array.from({ length: 1600 }, (_, index) => 16384 * Math.sin(((index >> 1) * Math.PI) / 100));
  let ticks = 0;
  let steepest = 0;
  let fullest = 0;
  let last = 0;
  for (let pulled = 0; pulled < 120 * 48000; pulled += period) {
    while (ticks / 60 + lateness(ticks) <= (pulled / 48000) * drift) {
      queue.push(tone);
      ticks++;
    }
    fullest = Math.max(fullest, queue.fill - period);
    for (let block = 0; block < period; block += 128) {
      queue.pull(channels);
      for (const sample of channels[0]) {
        if (pulled > 48000) steepest = Math.max(steepest, Math.abs(sample - last));
        last = sample;
      }
    }
  }
  return { gaps: queue.gaps, steepest, fullest };
}

test("at any period and with clocks that drift, the sound has no gap, no click and little delay", () => {
  for (const period of [128, 512, 1024, 4096]) {
    for (const drift of [0.997, 1, 1.003]) {
      const { gaps, steepest, fullest } = simulate({ period, drift, lateness: (tick) => ((tick * 7919) % 17) / 1000 });
      assert.ok(gaps === 0 && steepest > 0.015 && steepest < 0.017, `${period} ${drift}: ${gaps} gaps, ${steepest}`);
      assert.ok(fullest < 4800, `${period} ${drift}: ${fullest} frames in hand`);
    }
  }
});

test("a page that often stalls has a few gaps, and then keeps enough in hand", () => {
  const { gaps } = simulate({ period: 512, drift: 1, lateness: (tick) => (tick % 120 === 119 ? 0.08 : 0) });
  assert.ok(gaps >= 1 && gaps <= 4, `${gaps} gaps`);
});
