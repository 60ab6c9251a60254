"""A bright morning by the sea: warm light, and violet shade."""

import numpy as np

from kit import rgb

WHITE, CREAM, INK = 0xFFFFFF, 0xFFF3D6, 0x2A2044
GRASS, LUSH, MEADOW, LEAF = 0x7ED03C, 0x3FA844, 0xBCE04C, 0x4CC048
SAND, WET_SAND, PATH = 0xFFE9A8, 0xD8BC80, 0xF0C47C
CLIFF, STONE, WOOD, BARK = 0xF0B080, 0xF4E6D0, 0xE0A060, 0xA87048
RED, ROSE, GOLD, TEAL, BLUE = 0xF04838, 0xFF90B8, 0xFFCC30, 0x30B8B0, 0x3C78E8
SHALLOWS, DEEP, HAZE, ZENITH = 0x50F0DC, 0x2088E8, 0xC4ECFF, 0x2C78F0

SUN = np.array([0.5, 0.72, 0.48]) / np.linalg.norm([0.5, 0.72, 0.48])
SUNLIGHT = np.array([0.48, 0.42, 0.22])
SKYLIGHT = np.array([0.64, 0.66, 0.82])


def shares(color: int) -> np.ndarray:
    return np.array(rgb(color)[:3]) / 255


def ease(low: float, high: float, value: np.ndarray) -> np.ndarray:
    """From 0 at `low` to 1 at `high`, smoothly."""
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def blend(under: np.ndarray | int, over: np.ndarray | int, share: np.ndarray) -> np.ndarray:
    under, over = (shares(color) if isinstance(color, int) else color for color in (under, over))
    return under + (over - under) * share[..., None]
