"""Scores the suite against the proxy driver: faults caught, causes named, legal drivers passed.

usage: score.py BUILD_DIR [NAME...]
       score.py BUILD_DIR --combinations COUNT SEED
"""
import collections
import ctypes
import json
import os
import random
import subprocess
import sys
import tempfile

BUILD = os.path.abspath(sys.argv[1])
NAMES = sys.argv[2:]
# The named faults must be caught without these, which are slow.
FAST = ("--exclude", "with.*", "--exclude", "command.*", "--exclude", "program.*")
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


def listed(*kinds):
    listing = ctypes.CDLL(PROXY).fogcheck_proxy_behaviours
    listing.restype = ctypes.c_char_p
    rows = [line.split("\t") for line in listing().decode().splitlines()]
    return [row for row in rows if row[0] in kinds]


def behaviours():
    return [row for row in listed("fault", "legal") if not NAMES or row[1] in NAMES]


def score_combinations(count, seed):
    """Faults that are an effect under two conditions, drawn at random. Returns complaints."""
    rng, complaints = random.Random(seed), []
    effects, conditions = listed("effect"), listed("condition")
    plain = run("", "--filter", "with.*")
    for _ in range(count):
        first = rng.choice(conditions)
        second = rng.choice([one for one in conditions if one[2] != first[2]])
        name = f"when:{rng.choice(effects)[1]}:{first[1]}:{second[1]}"
        broken = [case for case in run(name, "--filter", "with.*").values() if case["status"] not in HOLDS and plain[case["name"]]["status"] in HOLDS]
        blamed = sum("outside_fog" not in case for case in broken)
        print(f"{name:56} {len(broken):4} failing, {blamed} for fog", flush=True)
        if not blamed:
            complaints.append(f"{name} survives")
    print(f"\nfaults under two conditions caught: {count - len(complaints)} of {count}")
    return complaints


def main():
    if NAMES[:1] == ["--combinations"]:
        sys.exit("\n".join(score_combinations(int(NAMES[1]), int(NAMES[2]))) or 0)
    plain = {api: run("", *FAST, "--api", api, library="libEGL.so.1") for api in ("gl", "es1")}
    for api, cases in plain.items():
        if statuses(run("", *FAST, "--api", api)) != statuses(cases):
            sys.exit(f"control: the proxy alone changes results under {api}")
    total, good, complaints = collections.Counter(), collections.Counter(), []
    for kind, name, causes in behaviours():
        api = "es1" if name.startswith("es-") else "gl"
        # A quarter of the suite settles most faults.
        for part in ["1/4", "1/1"] if kind == "fault" else ["1/1"]:
            broken = [case for case in run(name, *FAST, "--api", api, "--shard", part).values()
                      if case["status"] not in HOLDS and plain[api][case["name"]]["status"] in ("Pass", "Warn")]
            claims = collections.Counter(case["diagnosis"]["id"] for case in broken if "diagnosis" in case)
            wrong = set(claims) - set(causes.split()) - DESCRIPTIONS
            is_named = not wrong and 2 * sum(claims[cause] for cause in causes.split()) > len(broken)
            if broken and (not causes or is_named or (causes == "?" and not wrong)):
                break
        print(f"{kind:5} {name:32} {len(broken):4} failing  {dict(claims.most_common(4)) if causes else ''}", flush=True)
        total[kind] += 1
        if bool(broken) == (kind == "fault"):
            good[kind] += 1
        else:
            complaints.append(f"{name} fails {[case['name'] for case in broken[:8]]}" if broken else f"{name} survives")
        if causes:
            total["named"] += 1
            good["named"] += is_named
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
