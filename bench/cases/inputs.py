"""Generated content: definitions laid over the default ones, and levels of any size."""

import json
import math
import random
import re
import struct
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .rig import ROOT, folder

# The monsters with no brain, whose state says whether they are after somebody.
PLAIN_KINDS = ["swordsman", "slinger", "skirmisher", "stalker", "brute"]
# More hit points than any run takes.
TOUGH = "hit_points: 1e9"


def write(root: Path, files: dict[str, str | bytes]) -> Path:
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return root


@contextmanager
def content(files: dict[str, str | bytes]) -> Iterator[Path]:
    with folder() as root:
        yield write(root, files)


def edited(path: str, **fields: str | None) -> dict[str, str | bytes]:
    """A default definition with some of its fields changed, or with `None` removed."""
    text = (ROOT / "assets" / path).read_text()
    for name, value in fields.items():
        text, found = re.subn(rf"(?m)^    {name}: .*\n(?:     .*\n)*(?:    [}}\])],\n)?", f"    {name}: {value},\n" if value else "", text)
        assert found == 1, f"{path} has no line for {name}"
    return {path: text}


def hunters() -> dict[str, str | bytes]:
    """Each plain kind with the longest sight that there is, and a player who outlives them."""
    kinds = {f"characters/hunting_{it}.ron": f'(extends: "{it}", ai: (sight_range: 200.0))' for it in PLAIN_KINDS}
    return {**kinds, **edited("characters/player.ron", hit_points="1e9")}


def spawn_mix(prefix: str, count: int, place: str, radius: float) -> list[str]:
    """Commands for so many in all, shared among the plain kinds."""
    shares = [(kind, len(range(nth, count, len(PLAIN_KINDS)))) for nth, kind in enumerate(PLAIN_KINDS)]
    return [f"spawn {prefix}{kind} {place} --count {share} --radius {radius}" for kind, share in shares if share]


def hills(metres: int) -> bytes:
    """A binary glTF level: a square of rolling ground with a corner every two metres, and a block every 40 m or so."""
    chance, side, half = random.Random(metres), metres // 2 + 1, metres / 2

    def ground(x: float, z: float) -> float:
        return 3 * math.sin(x / 23) * math.sin(z / 31) + 0.4 * math.sin(x / 5 + z / 7)

    points, corners = array("f"), array("I")
    for row in range(side):
        for column in range(side):
            x, z = column * 2 - half, row * 2 - half
            points.extend((x, ground(x, z), z))
            if row and column:
                at = row * side + column
                corners.extend((at - side - 1, at - 1, at, at - side - 1, at, at - side))
    for _ in range((metres // 40) ** 2):
        x, z, at = chance.uniform(8 - half, half - 8), chance.uniform(8 - half, half - 8), len(points) // 3
        for height in (-2, 4):
            for across, along in [(-2, -2), (-2, 2), (2, 2), (2, -2)]:
                points.extend((x + across, ground(x, z) + height, z + along))
        for a, b, c, d in [(4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]:
            corners.extend(at + it for it in (a, b, c, a, c, d))

    bounds = {name: [pick(points[axis::3]) for axis in range(3)] for name, pick in [("min", min), ("max", max)]}
    first, second = points.tobytes(), corners.tobytes()
    scene = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points) // 3, **bounds},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": len(corners)},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(first)},
            {"buffer": 0, "byteOffset": len(first), "byteLength": len(second)},
        ],
        "buffers": [{"byteLength": len(first + second)}],
    }
    text = json.dumps(scene).encode()
    text += b" " * (-len(text) % 4)
    body = b"".join(struct.pack("<I4s", len(it), tag) + it for tag, it in [(b"JSON", text), (b"BIN\0", first + second)])
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def expansion(metres: int, kinds: int) -> dict[str, str | bytes]:
    """The level `hills`, and so many new kinds of monster that live there."""
    files: dict[str, str | bytes] = {
        f"characters/kind_{nth}.ron": f'(extends: "{PLAIN_KINDS[nth % len(PLAIN_KINDS)]}", hit_points: {20 + nth}.0)'
        for nth in range(kinds)
    }
    mix = ", ".join(f'"kind_{nth}": 1' for nth in range(kinds))
    level = f'(ground: Model("levels/hills.glb"), horde: {{{mix}}})'
    return {**files, "levels/hills.glb": hills(metres), "levels/hills.ron": level}
