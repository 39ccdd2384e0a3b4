#!/usr/bin/env python3
"""A tiny software renderer that draws fogcheck's resolved scenes as PNGs. It uses nothing of fogcheck's.

usage: draw.py SCENES_DIR IMAGES_DIR
"""
import json
import math
import struct
import sys
import zlib
from pathlib import Path
from typing import Any

Vector = list[float]
Json = dict[str, Any]


def transform(matrix: Vector, vector: Vector) -> Vector:
    return [sum(matrix[4 * column + row] * vector[column] for column in range(4)) for row in range(4)]


def clamp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def fog_factor(fog: Json, eye: Vector, coord: float) -> float:
    x, y, z = (value / eye[3] for value in eye[:3])
    c = coord if fog["source"] == "coord" else {"radial": math.hypot(x, y, z), "plane_signed": z}.get(fog["distance"], abs(z))
    if not fog["enabled"]:
        return 1.0
    if fog["mode"] == "linear":
        return clamp((fog["end"] - c) / (fog["end"] - fog["start"]))
    return math.exp(-max((fog["density"] * c) ** (1 if fog["mode"] == "exp" else 2), 0))


def draw_triangle(scene: Json, draw: Json, first: int, pixels: list[Vector]) -> None:
    (width, height), fog = scene["size"], scene["fog"]
    eyes = [transform(scene["modelview"]["matrix"], p) for p in draw["positions"][first:first + 3]]
    clips = [transform(scene["projection"]["matrix"], eye) for eye in eyes]
    # Everything that is interpolated: eye position, colour, fog coordinate, the vertex's own factor, and clip z and w.
    values = [eye + [clamp(c) for c in color] + [coord, fog_factor(fog, eye, coord)] + clip[2:]
              for eye, clip, color, coord in zip(eyes, clips, draw["colors"][first:], draw["fog_coords"][first:])]
    # Edge functions in homogeneous coordinates need no clipping.
    edges = [[p[1] * q[3] - p[3] * q[1], p[3] * q[0] - p[0] * q[3], p[0] * q[1] - p[1] * q[0]]
             for p, q in zip(clips[1:] + clips[:1], clips[2:] + clips[:2])]
    facing = edges[0][0] * clips[0][0] + edges[0][1] * clips[0][1] + edges[0][2] * clips[0][3]
    (a0, b0, c0), (a1, b1, c1), (a2, b2, c2) = ([term * facing for term in edge] for edge in edges)
    for index in range(width * height if facing else 0):
        x, y = (index % width + 0.5) * 2 / width - 1, (index // width + 0.5) * 2 / height - 1
        if (u := a0 * x + b0 * y + c0) < 0 or (v := a1 * x + b1 * y + c1) < 0 or (w := a2 * x + b2 * y + c2) < 0:
            continue
        at = [(u * p + v * q + w * r) / (u + v + w) for p, q, r in zip(*values)]
        if abs(at[10]) <= at[11]:
            f = at[9] if fog.get("type", 0) >= 4 else fog_factor(fog, at[:4], at[8])
            pixels[index] = [f * own + (1 - f) * clamp(mist) for own, mist in zip(at[4:7], fog["color"])] + [at[7]]


def png(width: int, height: int, pixels: list[Vector]) -> bytes:
    # Scenes count rows from the bottom, and PNG from the top.
    rows = b"".join(b"\0" + bytes(round(255 * c) for pixel in pixels[y * width:(y + 1) * width] for c in pixel)
                    for y in reversed(range(height)))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def main(scenes: Path, images: Path) -> None:
    images.mkdir(parents=True, exist_ok=True)
    for file in sorted(scenes.glob("*.json")):
        scene = json.loads(file.read_text(encoding="utf-8"))
        width, height = scene["size"]
        pixels = [scene["background"]] * (width * height)
        for draw in scene["geometry"]:
            for first in range(0, len(draw["positions"]), 3):
                draw_triangle(scene, draw, first, pixels)
        (images / f"{scene['name']}.png").write_bytes(png(width, height, pixels))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
