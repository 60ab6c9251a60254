"""Prints how far a tone lies behind the tick that starts it, in the stream that a game in a window gives ALSA.

cargo build --release && xvfb-run python3 tools/bench/latency.py
"""

import array
import os
import subprocess
import tempfile
import threading
import time
import wave
from pathlib import Path

TONES = 10
RATE = 48_000
# Without a device to set the pace, the console writes this much faster than the rate.
PACE = 1000 / 999

LUA = 'function update() if sys.tick() % 60 == 0 then audio.play("tone") print("tone") end end'
ALSA = 'pcm.!default { type file; slave.pcm { type null } file "%s"; format raw }'


def make_game(folder: Path) -> None:
    (folder / "sounds").mkdir(parents=True)
    (folder / "main.lua").write_text(LUA)
    with wave.open(str(folder / "sounds/tone.wav"), "wb") as tone:
        tone.setparams((1, 2, RATE, 0, "NONE", ""))
        tone.writeframes(array.array("h", [16_000] * (RATE // 10)).tobytes())


def listen(pipe: Path, onsets: list[float]) -> None:
    """Gives the time at which a device that began when it was opened would play each tone."""
    with pipe.open("rb") as stream:
        start = time.monotonic()
        loud = [sample > 4000 for sample in array.array("h", stream.read())[::2]]
    onsets += [start + frame / RATE / PACE for frame in range(1, len(loud)) if loud[frame] and not loud[frame - 1]]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, onsets = Path(name), []
        make_game(folder / "game")
        os.mkfifo(folder / "stream")
        (folder / "alsa.conf").write_text(ALSA % (folder / "stream"))
        listener = threading.Thread(target=listen, args=(folder / "stream", onsets), daemon=True)
        listener.start()

        command = ["target/release/dreamtick", "run", folder / "game", "--ticks", str(60 * TONES + 30)]
        environment = os.environ | {"ALSA_CONFIG_PATH": str(folder / "alsa.conf"), "DREAMTICK_HOME": name}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as console:
            ticks = [time.monotonic() for line in console.stdout if line == "tone\n"]
        listener.join(5)
    assert len(ticks) == len(onsets) == TONES, f"{len(ticks)} tones were started, and {len(onsets)} heard"
    print("Milliseconds:", *(round(1000 * (onset - tick)) for tick, onset in zip(ticks, onsets)))


main()
