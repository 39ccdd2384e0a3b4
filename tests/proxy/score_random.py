"""Scores the suite against drivers with random bugs: each is an effect under conditions that the proxy reads from GL.

usage: score_random.py BUILD_DIR pairs COUNT SEED     one bug under two conditions
       score_random.py BUILD_DIR mixed COUNT SEED     one or two bugs, each under up to two
       score_random.py BUILD_DIR EFFECT:CONDITION+EFFECT...
"""
import itertools
import random
import re
import sys

from scoring import listed, new_findings, run

EFFECTS = dict(row[1:] for row in listed("effect"))
CONDITIONS = {name: (group, words) for _, name, group, words in listed("condition")}


def draw_bug(rng, effect, count):
    groups = {}
    while len(groups) < count:
        name = rng.choice(sorted(CONDITIONS))
        groups.setdefault(CONDITIONS[name][0], name)
    return ":".join([effect, *groups.values()])


def draw_driver(rng, kind):
    if kind == "pairs":
        return draw_bug(rng, rng.choice(sorted(EFFECTS)), 2)
    effects = rng.sample(sorted(EFFECTS), rng.choice([1, 2]))
    # Beside another bug, one that always takes fog away would leave nothing to see.
    return "+".join(draw_bug(rng, effect, rng.choice([1, 2] if effect in ("no-fog", "nothing") else [0, 1, 2, 2])) for effect in effects)


def tells(finding, bug):
    """Its effect and exactly its conditions. An effect that names its mode need not repeat it."""
    effect, *names = bug.split(":")
    due = {CONDITIONS[name][1] for name in names}
    implied = {mode for mode in ("LINEAR", "EXP", "EXP2") if f"; {mode} was asked" in finding["what"]}
    implied |= {"LINEAR"} if finding["what"].startswith("end acts") else set()
    # The proxy draws nothing only while fog is on.
    told = set(finding["when"]) - ({"FOG enabled"} if effect == "nothing" else set())
    return bool(re.search(EFFECTS[effect], finding["what"])) and told <= due <= told | implied and finding["blame"] == "fog"


def main():
    kind = sys.argv[2]
    rng = random.Random(sys.argv[-1])
    drivers = [draw_driver(rng, kind) for _ in range(int(sys.argv[3]))] if kind in ("pairs", "mixed") else sys.argv[2:]
    plain, caught, right = run(""), 0, 0
    # Looking into Mesa's own crashes would take a fifth of each run.
    spared = [f"--exclude={case['name']}" for case in plain["cases"] if case["status"] == "Crash"]
    for driver in drivers:
        bugs = driver.split("+")
        found = new_findings(run(f"when:{driver}", *spared), plain)
        is_right = len(found) == len(bugs) and any(all(map(tells, found, order)) for order in itertools.permutations(bugs))
        caught += any(finding["blame"] == "fog" for finding in found)
        right += is_right
        print(f"{'right' if is_right else 'WRONG' if found else 'MISSED':6} {driver}", flush=True)
        for finding in [] if is_right else found:
            print(f"         {finding['what']} {finding['when']} ({len(finding['cases'])}: {finding['cases'][0]})")
    print(f"\ncaught: {caught} of {len(drivers)}; told rightly: {right} of {len(drivers)}")
    sys.exit(not drivers or caught < 0.95 * len(drivers) or right < 0.9 * len(drivers))


main()
