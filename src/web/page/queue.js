// Samples on their way from the game's clock to the sound card's. The two drift apart, and both come in bursts.

const TICK_FRAMES = 800;
const RING_FRAMES = 1 << 15;

/** The least that is kept in hand before any gap, and the most that gaps can raise that to. */
const FIRST_RESERVE = 2 * TICK_FRAMES;
const MOST_RESERVE = 10 * TICK_FRAMES;

/** The fill is judged by its lowest in this long, which no size of burst can hide. */
const SURVEY_FRAMES = 24000;

/** The speed changes by at most this share, which is a twelfth of a semitone. */
const MOST_BEND = 0.005;

export class SampleQueue {
  /** @param {number} period How many frames the sound card takes at a time. */
  constructor(period) {
    this.ring = [new Float32Array(RING_FRAMES), new Float32Array(RING_FRAMES)];
    this.period = period;
    this.written = 0;
    /** It lies between two frames. */
    this.position = 1;
    this.speed = 1;
    this.reserve = FIRST_RESERVE;
    this.isPlaying = false;
    this.lowest = Infinity;
    this.surveyed = 0;
    this.last = [0, 0];
    this.gaps = 0;
  }

  get fill() {
    return this.written - this.position;
  }

  /** @param {Int16Array} samples Left and right in turn. */
  push(samples) {
    for (let index = 0; index < samples.length; index += 2) {
      const slot = this.written++ % RING_FRAMES;
      this.ring[0][slot] = samples[index] / 32768;
      this.ring[1][slot] = samples[index + 1] / 32768;
    }
    // Nothing has been taking them, so what is old goes.
    const wanted = this.reserve + this.period + TICK_FRAMES;
    if (this.fill > wanted + 8 * TICK_FRAMES) this.position = this.written - wanted;
  }

  /** @param {Float32Array[]} channels */
  pull(channels) {
    const frames = channels[0].length;
    this.isPlaying ||= this.fill >= this.reserve + this.period + TICK_FRAMES;
    for (let frame = 0; frame < frames; frame++) {
      if (this.isPlaying && this.fill < 3) this.runDry();
      for (let side = 0; side < 2; side++) {
        // A gap fades out, since a step to silence would click.
        this.last[side] = this.isPlaying ? this.interpolate(this.ring[side]) : this.last[side] * 0.99;
        channels[side][frame] = this.last[side];
      }
      if (this.isPlaying) this.position += this.speed;
    }
    if (this.isPlaying) this.steer(frames);
  }

  runDry() {
    this.isPlaying = false;
    this.gaps++;
    this.reserve = Math.min(this.reserve + TICK_FRAMES, MOST_RESERVE);
  }

  /**
   * Plays a little faster or slower, so that the lowest fill comes to the reserve in about two seconds.
   * @param {number} frames
   */
  steer(frames) {
    this.lowest = Math.min(this.lowest, this.fill);
    this.surveyed += frames;
    if (this.surveyed < SURVEY_FRAMES) return;
    const bend = (this.lowest - this.reserve) / (4 * SURVEY_FRAMES);
    this.speed = 1 + Math.max(-MOST_BEND, Math.min(bend, MOST_BEND));
    this.lowest = Infinity;
    this.surveyed = 0;
  }

  /**
   * A Catmull-Rom spline through four frames.
   * @param {Float32Array} ring
   */
  interpolate(ring) {
    const whole = Math.floor(this.position);
    const part = this.position - whole;
    const before = ring[(whole - 1) % RING_FRAMES];
    const from = ring[whole % RING_FRAMES];
    const to = ring[(whole + 1) % RING_FRAMES];
    const after = ring[(whole + 2) % RING_FRAMES];
    const cubic = 3 * (from - to) + after - before;
    const square = 2 * before - 5 * from + 4 * to - after;
    return from + 0.5 * part * (to - before + part * (square + part * cubic));
  }
}
