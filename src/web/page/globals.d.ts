// What TypeScript's own libraries lack.

interface Window {
  dreamtick: {
    /** The play so far, as the text of a replay. */
    replay(): string;
    /** Starts again, and plays a replay. It leaves the saved game alone. */
    follow(replay: string): void;
    /** How often the sound has run dry. */
    soundGaps(): number;
  };
  dreamtickNeedsNewerBrowser(): void;
}

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

declare function registerProcessor(name: string, processor: new (options: never) => AudioWorkletProcessor): void;
