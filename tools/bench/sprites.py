"""Moves and draws 20,000 sprites of 16x16 in Pyxel and in Dreamtick, and prints the median time of a frame in each.

pip install pyxel && xvfb-run python3 tools/bench/sprites.py
"""

import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pyxel

COUNT, FRAMES = 20_000, 200

LUA = """
local image, movers = gfx.image("ball"), {}
for index = 1, %d do
  movers[index] = { x = math.random() * 624, y = math.random() * 464, vx = math.random() * 4 - 2, vy = math.random() * 4 - 2 }
end
function update()
  for _, m in ipairs(movers) do
    m.x, m.y = m.x + m.vx, m.y + m.vy
    if m.x < 0 or m.x > 624 then m.vx = -m.vx end
    if m.y < 0 or m.y > 464 then m.vy = -m.vy end
  end
end
function draw()
  gfx.clear(0x101430)
  for _, m in ipairs(movers) do gfx.sprite(image, m.x, m.y) end
end
"""


class Mover:
    __slots__ = ("x", "y", "vx", "vy")

    def __init__(self) -> None:
        self.x, self.y = random.random() * 624, random.random() * 464
        self.vx, self.vy = random.random() * 4 - 2, random.random() * 4 - 2


def pyxel_frame(movers: list[Mover]) -> float:
    start, blt = time.perf_counter(), pyxel.blt
    for m in movers:
        m.x, m.y = m.x + m.vx, m.y + m.vy
        if m.x < 0 or m.x > 624:
            m.vx = -m.vx
        if m.y < 0 or m.y > 464:
            m.vy = -m.vy
    pyxel.cls(1)
    for m in movers:
        blt(m.x, m.y, 0, 0, 0, 16, 16, 0)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    root = Path(__file__).resolve().parents[2]
    pyxel.init(640, 480)
    pyxel.images[0].circ(8, 8, 7, 9)
    movers = [Mover() for _ in range(COUNT)]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "sprites").mkdir()
        (Path(folder) / "main.lua").write_text(LUA % COUNT)
        ball = pyxel.Image(16, 16)
        ball.circ(8, 8, 7, 9)
        ball.save(f"{folder}/sprites/ball", 1)
        (Path(folder) / "cart.toml").write_text("sprites.ball.transparent = 0x000000")
        command = ["cargo", "run", "-q", "--release", "--", "bench", folder, "--ticks", str(FRAMES), "--json"]
        ours = json.loads(subprocess.check_output(command, cwd=root))["tick_ms"]
    theirs = statistics.median(pyxel_frame(movers) for _ in range(FRAMES))
    print(f"Dreamtick {ours:.2f} ms, Pyxel {pyxel.VERSION} {theirs:.2f} ms: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
