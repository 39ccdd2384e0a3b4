"""The examples on real engines, in headless Chromium. It needs `npm ci` in examples/browser."""
from support import SOURCE, CliTest

EXAMPLE = SOURCE / "examples/browser"


class Engines(CliTest):
    def check(self, adapter, look):
        run = lambda bug, *more, code: self.fogcheck("run", "--renderer", f"node '{EXAMPLE}/worker.js' {adapter} {bug}", "--jobs", 1, "--no-retry", *more, code=code)
        run("", "--look", look, code=0)
        self.assertEqual(self.statuses()["scene.terrain.exp2"], "Pass")
        self.assertGreater(list(self.statuses().values()).count("Pass"), 170)
        found = run("--bug", "--look", look, "--filter", "scene.*", "--filter", "distance.turned-camera.*", code=1).lower()
        self.assertIn("end acts as 1.1 times", found)
        self.assertIn("density acts as 1.1 times", found)
        return run

    def test_three(self):
        run = self.check("three", "three.js")
        run("", "--filter", "eq.*", "--filter", "distance.*", code=1)
        self.assertIn('"like three.js"', (self.out / "look.json").read_text())

    def test_babylon_standard(self):
        self.check("babylon-standard", "babylon.js-standard")

    def test_babylon_pbr(self):
        self.check("babylon-pbr", "babylon.js-pbr")

    def test_playcanvas(self):
        self.check("playcanvas", "playcanvas")

    def test_a_capture(self):
        check = ["check", "shots/landscape.json", "--images", "shots", "--look", EXAMPLE / "antialiased-look.json", "--strict"]
        self.call("node", EXAMPLE / "capture.js", "shots")
        self.fogcheck(*check)
        self.call("node", EXAMPLE / "capture.js", "shots", "--bug")
        self.assertIn("Density acts as 1.1 times", self.fogcheck(*check, code=1))
