"""Scores the suite against the proxy driver: faults caught, causes named, legal drivers passed.

usage: score.py BUILD_DIR [NAME...]
"""
import collections
import ctypes
import json
import os
import subprocess
import sys
import tempfile

BUILD = os.path.abspath(sys.argv[1])
PROXY = f"{BUILD}/tests/libfogcheck_proxy.so"
HOLDS = ("Pass", "Warn", "Skip")
# These say what an image shows and not why, so they are never wrong, and name a fault only if it lists them.
DESCRIPTIONS = {"not-applied", "full-fog", "alpha-only"}


def run(behaviour, *options, library=PROXY):
    with tempfile.TemporaryDirectory() as out:
        command = [f"{BUILD}/bin/fogcheck", "run", "--driver", "egl", "--library", library, "--no-retry", "--out", out, *options]
        done = subprocess.run(command, env={**os.environ, "FOGCHECK_PROXY": behaviour}, capture_output=True, text=True)
        if done.returncode == 2:
            sys.exit(f"{behaviour}: {done.stdout[-500:]}{done.stderr}")
        with open(f"{out}/results.json") as file:
            return {case["name"]: case for case in json.load(file)["cases"]}


def statuses(cases):
    return {name: case["status"] for name, case in cases.items()}


def behaviours():
    listing = ctypes.CDLL(PROXY).fogcheck_proxy_behaviours
    listing.restype = ctypes.c_char_p
    rows = [line.split("\t") for line in listing().decode().splitlines()]
    return [row for row in rows if row[0] != "bad" and (len(sys.argv) == 2 or row[1] in sys.argv[2:])]


def main():
    plain = {api: run("", "--api", api, library="libEGL.so.1") for api in ("gl", "es1")}
    for api, cases in plain.items():
        if statuses(run("", "--api", api)) != statuses(cases):
            sys.exit(f"control: the proxy alone changes results under {api}")
    total, good, complaints = collections.Counter(), collections.Counter(), []
    for kind, name, causes in behaviours():
        api = "es1" if name.startswith("es-") else "gl"
        broken = [case for case in run(name, "--api", api).values()
                  if case["status"] not in HOLDS and plain[api][case["name"]]["status"] in ("Pass", "Warn")]
        claims = collections.Counter(case["diagnosis"]["id"] for case in broken if "diagnosis" in case)
        print(f"{kind:5} {name:32} {len(broken):4} failing  {dict(claims.most_common(4)) if causes else ''}", flush=True)
        total[kind] += 1
        if bool(broken) == (kind == "fault"):
            good[kind] += 1
        else:
            complaints.append(f"{name} fails {[case['name'] for case in broken[:8]]}" if broken else f"{name} survives")
        if causes:
            wrong = set(claims) - set(causes.split()) - DESCRIPTIONS
            total["named"] += 1
            good["named"] += not wrong and 2 * sum(claims[cause] for cause in causes.split()) > len(broken)
            if wrong:
                good["wrong"] += 1
                complaints.append(f"{name} is called {sorted(wrong)}")
    print(f"\nfaults caught: {good['fault']} of {total['fault']}")
    print(f"legal drivers passed: {good['legal']} of {total['legal']}")
    print(f"pixel faults named rightly: {good['named']} of {total['named']}; wrongly: {good['wrong']}")
    if good["named"] < 0.8 * total["named"]:
        complaints.append("fewer than 80% of the pixel faults are named")
    sys.exit("\n".join(complaints) or 0)


main()
