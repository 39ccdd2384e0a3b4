"""Scores the suite against the proxy's named behaviours: faults caught and told rightly, and legal drivers passed.

usage: score.py BUILD_DIR [--every N] [NAME...]
"""
import collections
import sys

from scoring import failing, listed, new_findings, run

# The proxy's shader knows nothing of company, and the named faults must be caught without these, which are slow.
FAST = ("--exclude", "with.*", "--exclude", "command.*", "--exclude", "program.*")
# The proxy's shader leaves lit draws to Mesa, so a finding is right to say so.
SPARED = {"without lighting"}
DESCRIPTIONS = {"wrong-curve", "wrong-color", "wrong-pixels", "alpha-only"}


def behaviours():
    names = sys.argv[2:]
    every = int(names[1]) if names[:1] == ["--every"] else 1
    faults = listed("fault")[::every]
    return [row for row in faults + listed("legal") if every > 1 or not names or row[1] in names]


def judge(found, label):
    """Whether the fault is one finding, with its effect and just its conditions; and the causes claimed that are not its own."""
    causes, _, conditions = label.partition("|")
    ids = [finding["id"].split()[0] for finding in found]
    if not causes:
        return len(found) == 1, []
    own = DESCRIPTIONS if causes == "?" else set(causes.split())
    when = set(found[0]["when"]) - SPARED if found else set()
    is_right = len(found) == 1 and ids[0] in own and when == set(filter(None, conditions.split(",")))
    return is_right, [one for one in ids if one not in own | DESCRIPTIONS]


def main():
    plain = {api: run("", *FAST, "--api", api, library="libEGL.so.1") for api in ("gl", "es1")}
    for api, results in plain.items():
        if failing(run("", *FAST, "--api", api)) != failing(results):
            sys.exit(f"the proxy alone changes results under {api}")
    count, complaints = collections.Counter(), []
    for kind, name, label in behaviours():
        api = "es1" if name.startswith("es-") else "gl"
        results = run(name, *FAST, "--api", api)
        broken = failing(results) - failing(plain[api])
        found = [finding for finding in new_findings(results, plain[api]) if broken.intersection(finding["cases"])]
        is_right, wrong = judge(found, label)
        part = "pixels" if label else "state"
        count.update({kind: 1, f"{kind} good": int(bool(broken) == (kind == "fault"))})
        if kind == "fault":
            count.update({part: 1, f"{part} good": int(is_right), "wrong": int(bool(wrong))})
        if bool(broken) != (kind == "fault"):
            complaints.append(f"{name} fails {sorted(broken)[:8]}" if broken else f"{name} survives")
        print(f"{kind:5} {name:32} {len(broken):4} failing  {'' if kind == 'legal' else 'right' if is_right else 'WRONG' if wrong else 'inexact'}", flush=True)
        for finding in found if not is_right or not label else []:
            print(f"        {finding['what']} {finding['when']} ({len(finding['cases'])}: {finding['cases'][0]})")
    print(f"\nfaults caught: {count['fault good']} of {count['fault']}")
    print(f"legal drivers passed: {count['legal good']} of {count['legal']}")
    print(f"pixel faults told rightly: {count['pixels good']} of {count['pixels']}; with a cause that is not theirs: {count['wrong']}")
    print(f"state faults told as one finding: {count['state good']} of {count['state']}")
    if not count["fault"] + count["legal"] or count["pixels good"] < 0.75 * count["pixels"]:
        complaints.append("nothing was scored, or fewer than 75% of the pixel faults are told rightly")
    sys.exit("\n".join(complaints) or 0)


main()
