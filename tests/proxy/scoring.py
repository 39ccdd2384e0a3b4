"""Runs the suite on the proxy. The first argument of the script is the build folder."""
import ctypes
import json
import os
import subprocess
import sys
import tempfile

BUILD = os.path.abspath(sys.argv[1])
PROXY = f"{BUILD}/tests/libfogcheck_proxy.so"


def run(behaviour, *options, library=PROXY):
    with tempfile.TemporaryDirectory() as out:
        command = [f"{BUILD}/bin/fogcheck", "run", "--driver", "egl", "--library", library, "--no-retry", "--out", out, *options]
        done = subprocess.run(command, env={**os.environ, "FOGCHECK_PROXY": behaviour}, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(f"{behaviour}: {done.stdout[-500:]}{done.stderr}")
        with open(f"{out}/results.json") as file:
            return json.load(file)


def listed(*kinds):
    listing = ctypes.CDLL(PROXY).fogcheck_proxy_behaviours
    listing.restype = ctypes.c_char_p
    rows = [line.split("\t") for line in listing().decode().splitlines()]
    return [row for row in rows if row[0] in kinds]


def failing(results):
    return {case["name"] for case in results["cases"] if case["status"] not in ("Pass", "Warn", "Skip")}


def new_findings(results, plain):
    """Those that are not Mesa's own: unlike any of its findings, and with a case that does not have this cause there."""
    known = {(name, finding["id"]) for finding in plain["findings"] for name in finding["cases"]}
    same = [(finding["id"], finding["when"]) for finding in plain["findings"]]
    return [finding for finding in results["findings"]
            if not known.issuperset((name, finding["id"]) for name in finding["cases"]) and (finding["id"], finding["when"]) not in same]
