"""A worker that draws nothing, and behaves as its argument says."""
import json
import sys
import time
from pathlib import Path

behaviour = sys.argv[1]
print(json.dumps({"protocol": 1, "renderer": behaviour}), flush=True)
for scene in map(json.loads, sys.stdin):
    if behaviour == "skips-or-dies" and scene["fog"]["mode"] != "exp2":
        print(json.dumps({"name": scene["name"], "skip": "only EXP2"}), flush=True)
        continue
    if behaviour == "skips-or-dies":
        sys.exit("out of luck")
    print(json.dumps({"name": scene["name"], "size": scene["size"]}), flush=True)
    sys.stdout.buffer.write(bytes(4 * scene["size"][0] * scene["size"][1]))
    sys.stdout.flush()
if behaviour == "tidy":
    time.sleep(0.3)
    Path("cleaned").touch()
