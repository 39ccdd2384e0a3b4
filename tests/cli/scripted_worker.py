"""A worker for walls that fill the picture. Its argument says how it behaves, and FAULT how it draws."""
import json
import math
import os
import random
import sys
import time
from pathlib import Path

behaviour, fault = sys.argv[1], os.environ.get("FAULT", "")
is_first = not Path("started").exists()
Path("started").touch()
hello = {"protocol": 1, "renderer": "other" if behaviour == "changes" and not is_first else "scripted"}
print(json.dumps({**hello, **({"bits": [4, 4, 4, 0]} if behaviour == "few-bits" else {})}), flush=True)


def pixels(scene):
    fog, draw = scene["fog"], scene["geometry"][0]
    factor = math.exp(fog["density"] * draw["positions"][0][2] * {"dense": 1.1, "odd": 2, "odd-and-one": 2}.get(fault, 1))
    color = [round(255 * (factor * own + (1 - factor) * haze)) for own, haze in zip(draw["colors"][0], fog["color"][:3])]
    if fault.startswith("odd"):
        color = [value + 9 * i + (fault == "odd-and-one") for i, value in enumerate(color)]
    count = scene["size"][0] * scene["size"][1]
    return random.Random(1).randbytes(4 * count) if fault == "noise" else bytes(min(max(value, 0), 255) for value in [*color, 255]) * count


for scene in map(json.loads, sys.stdin):
    if scene["name"] in os.environ.get("SKIP", "").split() or (behaviour == "skips-or-dies" and scene["fog"]["mode"] != "exp2"):
        print(json.dumps({"name": scene["name"], "skip": "shader did not compile"}), flush=True)
        continue
    if behaviour == "skips-or-dies":
        sys.exit("out of luck")
    print(json.dumps({"name": scene["name"], "size": scene["size"]}), flush=True)
    sys.stdout.buffer.write(pixels(scene))
    sys.stdout.flush()
    if behaviour == "spoils" and is_first:
        fault = "noise"
    if behaviour == "once":
        sys.exit()
    if behaviour == f"dies-after-{scene['name']}":
        os.abort()
if behaviour == "tidy":
    time.sleep(0.3)
    Path("cleaned").touch()
