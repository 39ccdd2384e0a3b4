"""Writes a family's file in cases/known from runs on all of its measured drivers.

usage: known_faults.py FILE RESULTS_FOLDER...

Take each run with `--baseline known`, so that its reasons are kept. A new failure gets its finding as the reason, until
you have settled it. A case that ends in two ways in two runs of one driver becomes flaky, and stays so.
"""
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Seen = dict[str, dict[str, list[str]]]  # The ways in which it failed, by driver and case.
SOURCE = Path(__file__).resolve().parents[1]
FAILING = ("Fail", "Crash", "Timeout", "Flake")
PICTURE = re.compile(r" ?worst=(\d+) means=(\w+)")


def release_of(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text.split()[0])))


def is_on(fault: Json, driver: str) -> bool:
    return release_of(fault["from"]) <= release_of(driver) <= release_of(fault["to"]) and driver not in fault.get("not_on", [])


def name_of(driver: Json) -> str:
    """As reports/results/known.cpp makes it."""
    index = json.loads(re.sub(r"(?m)^//.*", "", (SOURCE / "cases/known/index.json").read_text()))
    release = next(found[1] for entry in index if (found := re.search(entry["version"], driver["version"])))
    return f"{release} {driver['renderer'].split()[0]} {driver['api']} {''.join(map(str, driver['bits']))} {driver['api_version']}"


def way_of(case: Json) -> str:
    """Its status, or its manner with only the cause that is claimed."""
    words = list(dict.fromkeys(case.get("manner", case["outcome"]).split()))
    causes = [word for word in words if word.startswith("cause=")]
    claimed = [word for word in causes if word[6:].split("@")[0] == case.get("diagnosis", {}).get("id")]
    return " ".join(word for word in words if word not in causes or word in (claimed or causes)[:1])


def is_alike(first: str, second: str) -> bool:
    pictures = PICTURE.search(first), PICTURE.search(second)
    if PICTURE.sub("", first) != PICTURE.sub("", second):
        return False
    if not pictures[0] or not pictures[1]:
        return True
    figures = [[int(picture[1]), *bytes.fromhex(picture[2])] for picture in pictures if picture]
    if "cause=" in first:
        return all(abs(a - b) <= 8 for a, b in zip(figures[0][1:], figures[1][1:]))
    return all(abs(a - b) <= 1 for a, b in zip(*figures))


def fault_text(fault: Json) -> str:
    """A line for each key, and for each case."""
    members = []
    for key, value in fault.items():
        text = json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict):
            text = "{\n" + ",\n".join(f"        {json.dumps(name)}: {json.dumps(way)}" for name, way in value.items()) + "\n      }"
        members += [f'      "{key}": {text}'] if value else []
    return "    {\n" + ",\n".join(members) + "\n    }"


class Family:
    def __init__(self, spills: list[Json]) -> None:
        self.features: dict[str, set[str]] = {}
        self.held: dict[str, set[str]] = defaultdict(set)
        self.spills = spills
        self.skips: set[str] = set()
        self.seen: dict[str, Seen] = defaultdict(lambda: defaultdict(dict))  # By reason.
        self.findings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)

    def add(self, results: Json) -> None:
        driver = name_of(results["driver"])
        self.features[driver] = set(results["driver"]["features"])
        self.skips.update(case["name"] for case in results["cases"] if case.get("skipped_by") in ("renderer", "function"))
        findings = {name: finding for finding in reversed(results["findings"]) for name in finding["cases"]}
        for case in results["cases"]:
            name, outcome = case["name"], case.get("outcome", "Skip")
            if outcome == "Skip" or (outcome == "Flake" and any(is_on(spill, driver) for spill in self.spills)):
                continue
            if outcome not in FAILING:
                self.held[driver].add(name)
                continue
            finding = findings[name]
            told = ", ".join([finding["what"], *finding["when"]])
            reason = case.get("baseline_note", "").partition("in the baseline: ")[2] or f"Not settled: {told}."
            if case["status"] in ("ExpectedFail", "KnownFlake"):
                reason = case["baseline_note"]
            way = "Flake" if case["status"] == "KnownFlake" else way_of(case)
            self.seen[reason][driver].setdefault(name, []).append(way)
            when = [word for word in finding["when"] if not word.startswith(("without ", "not "))]
            self.findings[reason][(finding["id"], *when) if f"cause={finding['id']}" in way and "step" not in way else ()] += 1

    def keep_flakes(self, earlier: Json) -> None:
        for fault in earlier["faults"]:
            for driver in self.features:
                if is_on(fault, driver):
                    for name in fault.get("flaky", []):
                        self.seen[fault["reason"]][driver][name] = ["Flake"]

    def is_flaky(self, driver: str, name: str, ways: list[str]) -> bool:
        return "Flake" in ways or name in self.held[driver] or not all(is_alike(ways[0], way) for way in ways)

    def head(self, reason: str, seen: Seen) -> Json:
        releases = sorted((driver.split()[0] for driver in seen), key=release_of)
        fault: Json = {"reason": reason, "from": releases[0], "to": releases[-1]}
        return {**fault, "not_on": [driver for driver in sorted(self.features) if driver not in seen and is_on(fault, driver)]}

    def steady_fault(self, reason: str, seen: Seen) -> Json:
        fault = self.head(reason, seen)
        for finding, _ in self.findings[reason].most_common(1):
            if finding and not reason.startswith("Not settled") and (finding[1:] or finding[0] not in ("not-applied", "full-fog", "nothing-drawn")):
                fault.update(cause=finding[0], when=list(finding[1:]))
        fault.update(cases={}, on_some={})
        for name in sorted({name for cases in seen.values() for name in cases}):
            ways: list[str] = []
            for way in (cases[name][0] for cases in seen.values() if name in cases):
                ways += [] if any(is_alike(way, other) for other in ways) else [way]
            fault["on_some" if any(name in self.held[driver] for driver in seen) else "cases"][name] = ways if ways[1:] else ways[0]
        return fault

    def faults(self) -> Iterator[Json]:
        """Flaky cases get an entry of their own, so that they are still held to their manner on the other drivers."""
        yield from self.spills
        for reason, seen in sorted(self.seen.items()):
            parts: dict[bool, Seen] = {False: defaultdict(dict), True: defaultdict(dict)}
            for driver, cases in seen.items():
                for name, ways in cases.items():
                    parts[self.is_flaky(driver, name, ways)][driver][name] = ways
            if parts[False]:
                yield self.steady_fault(reason, parts[False])
            if parts[True]:
                yield {**self.head(reason, parts[True]), "flaky": sorted({name for cases in parts[True].values() for name in cases})}

    def text(self) -> str:
        schema = (SOURCE / "cases/case.schema.json").read_text()
        features = set(json.loads(re.findall(r'\["steps",[^]]*\]', schema)[0]))
        measured = ",\n".join(f"    {json.dumps(driver)}: {json.dumps(sorted(features - own))}" for driver, own in sorted(self.features.items(), key=lambda one: release_of(one[0])))
        faults = ",\n".join(fault_text(fault) for fault in self.faults())
        return f'// Written by scripts/known_faults.py. docs/faults.md describes it.\n{{\n  "measured": {{\n{measured}\n  }},\n  "skips": {json.dumps(sorted(self.skips))},\n  "faults": [\n{faults}\n  ]\n}}\n'


def main() -> None:
    file = Path(sys.argv[1])
    earlier = json.loads(re.sub(r"(?m)^//.*", "", file.read_text()))
    family = Family([fault for fault in earlier["faults"] if "spills" in fault])
    for folder in sys.argv[2:]:
        family.add(json.loads((Path(folder) / "results.json").read_text()))
    family.keep_flakes(earlier)
    file.write_text(family.text())


main()
