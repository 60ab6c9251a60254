// Runs on the browser's audio thread, so a slow frame of the page cannot interrupt it.

import { SampleQueue } from "./queue.js";

registerProcessor(
  "speakers",
  class extends AudioWorkletProcessor {
    /** @param {{ processorOptions: { period: number } }} options */
    constructor(options) {
      super();
      this.queue = new SampleQueue(options.processorOptions.period);
      this.port.onmessage = (message) => this.queue.push(message.data);
    }

    /**
     * @param {Float32Array[][]} _inputs
     * @param {Float32Array[][]} outputs
     */
    process(_inputs, outputs) {
      const gaps = this.queue.gaps;
      this.queue.pull(outputs[0]);
      if (this.queue.gaps > gaps) this.port.postMessage(this.queue.gaps);
      return true;
    }
  },
);
