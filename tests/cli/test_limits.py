"""Input past a limit is refused by name, within 1 GB."""
import resource

from support import FOGCHECK, CliTest, wall


class Limits(CliTest):
    def test_huge_input_is_refused(self):
        sanitised = "asan" in self.call("nm", "-D", FOGCHECK)
        cap = lambda: sanitised or resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        with open(self.dir / "huge.json", "wb") as file:
            file.truncate(5 << 30)
        many = lambda item, count: "[" + ",".join([item] * count) + "]"
        inputs = {"huge.json": "larger than the limit of 16 MiB", "/dev/zero": "larger than the limit",
                  self.write("values.json", many("[]", 5_000_000)): "more values than the limit",
                  self.write("vertices.json", '{"name": "a", "geometry": [{"positions": %s}]}' % many("[0,0]", 300_000)): "limit of 100000",
                  self.write("grids.json", {**wall("a"), "sweep": {"i": list(range(500))}, "geometry": [{"rect": [0, 0, 1, 1], "z": 0, "grid": 128}]}): "more vertices than the limit",
                  self.write("sweep.json", {**wall("a"), "sweep": {"i": list(range(300)), "j": list(range(300))}}): "limit of 50000"}
        for path, message in inputs.items():
            self.assertIn(message, self.fogcheck("validate", path, preexec_fn=cap, code=2))
        self.assertIn("larger than the limit", self.fogcheck("report", "huge.json", preexec_fn=cap, code=2))
