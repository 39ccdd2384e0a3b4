"""What the end-to-end tests share. FOGCHECK_BUILD names the build folder."""
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FOGCHECK_BUILD", SOURCE / "build"))
FOGCHECK = BUILD / "bin/fogcheck"
WORKERS = BUILD / "libexec/fogcheck"
PROXY = ("--library", BUILD / "tests/libfogcheck_proxy.so", "--driver", "egl")
MESA_BUILDS = Path(os.environ.get("FOGCHECK_MESA_DIR", Path.home() / ".cache/fogcheck/mesa"))
# Each combination costs llvmpipe new shaders.
FAST = ("--exclude", "with.*")
OUTPUTS = [".fogcheck-written", "failures.csv", "junit.xml", "report.html", "results.csv", "results.json", "summary.md"]


def wall(name, density=0.03, **more):
    """A passing case. The proxy's bad behaviours are set off by a density of 0.125."""
    return {"name": name, "rule": "EQ-EXP", "projection": {"ortho": [-1, 1, -1, 1, 0, 100]}, "background": [0, 0.2, 0, 1],
            "fog": {"density": density, "color": [0.2, 0.4, 0.6]},
            "geometry": [{"rect": [-0.75, -0.75, 0.75, 0.5], "z": [-2, -30], "color": [0.8, 0.6, 0.2, 0.8]}], **more}


def scripted(behaviour):
    return "--renderer", f"'{sys.executable}' '{SOURCE}/tests/cli/scripted_worker.py' {behaviour}"


def rows(path):
    return [line for line in path.read_text().splitlines() if not line.startswith("#")]


def needs(test, present, what):
    """Skips by name on a bare machine. CI installs everything, so there an absence is a failure."""
    if not present and os.environ.get("FOGCHECK_REQUIRE_ALL"):
        test.fail(f"{what} is absent")
    if not present:
        test.skipTest(f"{what} is absent")


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="fog check é ")
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        self.out = self.dir / "fogcheck-results"

    def call(self, *command, code=0, env=None, **options):
        """Runs a command in the test's folder, checks its exit code, and returns what it printed."""
        done = subprocess.run([str(word) for word in command], cwd=self.dir, env={**os.environ, **(env or {})},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        text = done.stdout.decode()
        self.assertEqual(done.returncode, code, f"{command}\n{text[:3000]}\n...\n{text[3000:][-2000:]}")
        return text

    def fogcheck(self, *arguments, **options):
        return self.call(FOGCHECK, *arguments, **options)

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def draw(self, *arguments, out):
        """Nominal images without fogcheck's mark stand in for a renderer's."""
        self.fogcheck("reference", *arguments, "--out", out)
        for path in (self.dir / out).glob("*.png"):
            data = path.read_bytes()
            start = data.find(b"tEXt") - 4
            path.write_bytes(data[:start] + data[start + 12 + struct.unpack_from(">I", data, start)[0]:] if start > 0 else data)

    def write_cases(self, *cases):
        return self.write("cases.json", {"cases": cases})

    def results(self, folder="fogcheck-results"):
        return json.loads((self.dir / folder / "results.json").read_text())

    def cases(self, folder="fogcheck-results"):
        return {case["name"]: case for case in self.results(folder)["cases"]}

    def statuses(self, folder="fogcheck-results"):
        return {name: case["status"] for name, case in self.cases(folder).items()}
