"""A short piece as a ProTracker module, with instruments that are made here."""

import math
import random
import struct

NOTES = "c c# d d# e f f# g g# a a# b".split()
ROWS_TO_A_PATTERN = 64

# A word for every second row. The first pattern is an opening, and the piece loops from the second.
LEAD = [
    ". . . . . . . . . . . . . . . . . . . . . . . . . . . . g2 . b2 .",
    "c3 . c3 d3 e3 . g2 . a2 . c3 . g2 . . . f2 . a2 c3 e3 . c3 . d3 . b2 . g2 . . .",
    "c3 . e3 f3 g3 . e3 . f3 . a3 . g3 . . . f3 e3 d3 . e3 d3 c3 . d3 . b2 . c3 . . .",
]
BASS = ["c1 c1 c1 g1", "c1 f1 f1 g1", "c1 f1 g1 c1"]


def period(note: str) -> int:
    return round(856 / 2 ** (int(note[-1]) - 1 + NOTES.index(note[:-1]) / 12))


def plucked(wave: list[float], cycles: int) -> list[float]:
    length = len(wave) * cycles
    return [wave[at % len(wave)] * (1 - at / length) ** 2 for at in range(length)]


def instruments() -> list[list[float]]:
    pick = random.Random(3)
    pulse = [0.9 if step < 8 else -0.3 for step in range(32)]
    triangle = [abs(step - 16) / 8 - 1 for step in range(32)]
    kick = [math.sin(40 * (1 - math.exp(-at / 500))) * (1 - at / 1200) for at in range(1200)]
    return [plucked(pulse, 260), plucked(triangle, 60), kick, plucked([pick.uniform(-0.4, 0.4) for _ in range(600)], 1)]


def cell(note: str, instrument: int, effect: int = 0) -> bytes:
    if note == ".":
        return struct.pack(">HH", 0, effect)
    return struct.pack(">HH", period(note), instrument << 12 | effect)


def pattern(number: int) -> bytes:
    lead, bass, rows = LEAD[number].split(), BASS[number].split(), []
    for row in range(ROWS_TO_A_PATTERN):
        jump = 0xB01 if (number, row) == (len(LEAD) - 1, ROWS_TO_A_PATTERN - 1) else 0
        rows += [
            cell(lead[row // 2] if row % 2 == 0 else ".", 1),
            cell(bass[row // 16] if row % 8 in (0, 6) else ".", 2),
            cell("c2" if row % 4 == 0 else ".", 3, jump),
            cell("c3" if row % 4 == 2 else ".", 4),
        ]
    return b"".join(rows)


def module() -> bytes:
    sounds = instruments()
    headers = [struct.pack(">22sHbBHH", b"", len(sound) // 2, 0, 48, 0, 1) for sound in sounds + [[]] * (31 - len(sounds))]
    order = bytes([len(LEAD), 127]) + bytes(range(len(LEAD))).ljust(128, b"\0")
    samples = b"".join(struct.pack("b", round(127 * value)) for sound in sounds for value in sound)
    return b"march".ljust(20, b"\0") + b"".join(headers) + order + b"M.K." + b"".join(map(pattern, range(len(LEAD)))) + samples
