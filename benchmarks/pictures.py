"""Times `fogcheck check` on large and awkward pictures, as multiples of a plain 1920x1080 wall that passes.

usage: pictures.py FOGCHECK [NAME...]
"""
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, NamedTuple

Json = dict[str, Any]
PAINT = [0.8, 0.6, 0.2, 0.8]
CORNERS = [[-12, -7, -10], [50, -30, -40], [-12, 7, -10], [50, 30, -40]]
WALL: Json = {"primitive": "triangle_strip", "positions": CORNERS, "color": PAINT}
FULL_HD = [1920, 1080]
MOST_MEMORY = 1 << 30


def large_triangles(count: int) -> Json:
    seeded = random.Random(1)
    depths = [seeded.uniform(8, 60) for _ in range(3 * count)]
    return {"positions": [[seeded.uniform(-1, 1) * z, seeded.uniform(-0.57, 0.57) * z, -z] for z in depths], "color": PAINT}


def copies(count: int) -> list[Json]:
    return [{"draw": WALL}, {"window_pos": [0.5, 0.5]}, *[{"copy_pixels": [250, 250], "from": [0, 0]}] * count]


def layers(scale: float) -> list[Json]:
    steps: list[Json] = []
    for i in range(4):
        steps += [{"set": {"blend": True, "density": (0.04 + 0.002 * i) * scale}}, {"draw": {**WALL, "color": [0.8, 0.6, 0.2, 0.3]}}]
    return steps


# A name, a size, the steps at a scale of the density, and the most that passing and failing may take.
SCENES: list[tuple[str, list[int], Callable[[float], list[Json]], tuple[str, str]]] = [
    ("wall", FULL_HD, lambda _: [{"draw": WALL}], ("1", "10")),
    ("quad", FULL_HD, lambda _: [{"draw": {**WALL, "primitive": "quad_strip"}}], ("3", "10")),
    ("blended", FULL_HD, lambda _: [{"set": {"blend": True}}, {"draw": WALL}], ("3", "10")),
    ("mesh", FULL_HD, lambda _: [{"set": {"depth_test": True}}, {"draw": {**WALL, "grid": 48}}], ("3", "10")),
    ("wireframe", FULL_HD, lambda _: [{"set": {"polygon_mode": "line"}}, {"draw": {"rect": [-8, -5, 8, 5], "z": [-10, -30], "grid": 24}}], ("", "")),
    ("four-layers", [64, 64], layers, ("", "")),
    ("4-copies", [256, 256], lambda _: copies(4), ("", "")),
    ("8-copies", [256, 256], lambda _: copies(8), ("", "")),
    ("1000-triangles", FULL_HD, lambda _: [{"set": {"depth_test": True}}, {"draw": large_triangles(1000)}], ("", "")),
    ("10000-triangles", FULL_HD, lambda _: [{"set": {"depth_test": True}}, {"draw": large_triangles(10000)}], ("", "")),
    ("finest-mesh", [4096, 4096], lambda _: [{"set": {"depth_test": True}}, {"draw": {**WALL, "grid": 128}}], ("", "")),
]


def case(size: list[int], steps: list[Json], scale: float = 1) -> Json:
    return {"name": "scene", "size": size, "background": [0, 0.2, 0, 1], "projection": {"perspective": [60, 1.7778, 1, 100]},
            "fog": {"density": 0.04 * scale, "color": [0.2, 0.4, 0.6, 0.4]}, "steps": steps}


def wrong_pixel(size: list[int]) -> list[Json]:
    plain = {"enabled": False, "blend": False, "depth_test": False}
    return [{"set": plain}, {"window_pos": [size[0] * 5 // 8, size[1] * 5 // 8], "color": [1, 0, 1]}, {"draw_pixels": [1, 1], "color": [1, 0, 1]}]


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    failed: bool


def run(*arguments: str | Path) -> Timing:
    start = time.perf_counter()
    child = subprocess.Popen([sys.argv[1], *arguments], stdout=subprocess.DEVNULL,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY)))
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"fogcheck {arguments} gave no verdict")
    return Timing(time.perf_counter() - start, usage.ru_maxrss // 1024, status != 0)


def check(folder: Path, asked: Json, drawn: Json) -> Timing:
    """The best of up to five tries, within two seconds."""
    (folder / "drawn.json").write_text(json.dumps(drawn))
    (folder / "asked.json").write_text(json.dumps(asked))
    run("reference", folder / "drawn.json", "--out", folder / "images")
    image = folder / "images/scene.png"
    # Without fogcheck's mark, it stands for a renderer's picture.
    data = image.read_bytes()
    start = data.index(b"tEXt") - 4
    image.write_bytes(data[:start] + data[start + 12 + int.from_bytes(data[start:start + 4], "big"):])
    tries: list[Timing] = []
    while len(tries) < 5 and sum(one.seconds for one in tries) < 2:
        with tempfile.TemporaryDirectory() as out:
            tries.append(run("check", folder / "asked.json", "--images", folder / "images", "--out", out))
    return min(tries)


def main() -> None:
    print(f"{'':16} {'passing':>16} {'10% too dense':>16} {'one wrong pixel':>16} {'peak':>8}")
    unit = 0.0
    for name, size, steps, targets in SCENES:
        if name != "wall" and sys.argv[2:] and name not in sys.argv[2:]:
            continue
        asked = case(size, steps(1))
        with tempfile.TemporaryDirectory() as folder:
            right, dense, spotted = (check(Path(folder), asked, drawn)
                                     for drawn in (asked, case(size, steps(1.1), 1.1), case(size, steps(1) + wrong_pixel(size))))
        if right.failed or not spotted.failed:
            sys.exit(f"{name} got a wrong verdict")
        unit = unit or right.seconds
        notes = [f" (to {most})" if most else "" for most in (targets[0], targets[1], targets[1])]
        # Under four layers of rounding, some legal model allows that much.
        notes[1] += "" if dense.failed else " (allowed)"
        cells = [f"{f'{one.seconds / unit:.1f}{note}':>16}" for one, note in zip((right, dense, spotted), notes)]
        print(f"{name:16}", *cells, f"{max(one.megabytes for one in (right, dense, spotted)):>5} MB", flush=True)
    print(f"The wall took {unit:.3f} s.")


main()
