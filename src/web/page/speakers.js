// Sound out, through an AudioWorklet where the page may have one.

import { element } from "./elements.js";
import { SampleQueue } from "./queue.js";

const SAMPLE_RATE = 48000;

/** Without a worklet the page's own thread feeds the sound card, and must be given longer. */
const FALLBACK_PERIOD = 2048;

export class Speakers {
  constructor() {
    /** @type {AudioContext | undefined} */
    this.context = undefined;
    /** @type {((samples: Int16Array) => void) | undefined} */
    this.send = undefined;
    /** How often the sound has run dry. */
    this.countGaps = () => 0;
  }

  /** A browser allows sound only from a click or a key, and may take it away again. So each of those calls this. */
  async wake() {
    if (this.context) return this.context.resume();
    const context = (this.context = new AudioContext({
      sampleRate: SAMPLE_RATE,
    }));
    // A page that is not served securely has no worklets, and a site's policy may refuse one.
    const node = await this.makeWorklet(context).catch(() => this.makeFallback(context));
    node.connect(context.destination);
  }

  sleep() {
    this.context?.suspend();
  }

  /** @param {Int16Array} samples */
  play(samples) {
    if (this.context?.state === "running") this.send?.(samples);
  }

  /** @param {AudioContext} context */
  async makeWorklet(context) {
    // A page that is opened from a file may load a data: address, and not a blob: one.
    await context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(element("worklet").textContent)}`);
    const processorOptions = {
      period: Math.ceil(context.baseLatency * SAMPLE_RATE),
    };
    const node = new AudioWorkletNode(context, "speakers", {
      outputChannelCount: [2],
      processorOptions,
    });
    node.port.onmessage = (message) => (this.countGaps = () => message.data);
    this.send = (samples) => node.port.postMessage(samples.slice());
    return node;
  }

  /** @param {AudioContext} context */
  makeFallback(context) {
    const queue = new SampleQueue(FALLBACK_PERIOD);
    const node = context.createScriptProcessor(FALLBACK_PERIOD, 0, 2);
    node.onaudioprocess = ({ outputBuffer }) => queue.pull([0, 1].map((side) => outputBuffer.getChannelData(side)));
    this.countGaps = () => queue.gaps;
    this.send = (samples) => queue.push(samples);
    return node;
  }
}
