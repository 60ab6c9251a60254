"""Makes the art of roms/bellwether. In tools/art, with numpy, Pillow and meshoptimizer: python3 -m bellwether"""

from kit import ROMS, save

from . import cast, island, pictures

GAME = ROMS / "bellwether"

for name, picture in pictures.sprites().items():
    save(picture, GAME / f"sprites/{name}.png")
files = {f"models/{name}.glb": model for name, model in cast.models().items()} | {"levels/island.glb": island.level()}
for name, content in files.items():
    (GAME / name).parent.mkdir(exist_ok=True)
    (GAME / name).write_bytes(content)
