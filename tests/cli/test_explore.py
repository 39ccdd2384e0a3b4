"""Random scenes."""
import json
import re

from support import PROXY, CliTest

MESA_FAULTS = ("Bitmaps and pixel rectangles were fogged as if at distance 0", "The colour sum was not clamped before fog",
               "The absolute value of the fog coordinate was used", "Wide points are rightly fogged, but out of place",
               "The vertex's colour was not clamped before fog", "With fog off too, the driver crashes",
               "Fog was interpolated with no perspective correction, with line stipple",
               "With fog off too, other pixels are covered than are due, with wide points",
               "With fog off too, other pixels are covered than are due, with unfilled polygons and wide points")


class Explore(CliTest):
    def causes(self, text):
        return {cause: path for cause, path in re.findall(r"^\* (.*) \(\d+ scenes?\)\n +(.*)", text, re.M)}

    def test_mesa_shows_its_real_faults_only(self):
        for rasteriser in ("llvmpipe", "softpipe"):
            found = self.causes(self.fogcheck("explore", "--seed", "3", "--count", "1000", env={"GALLIUM_DRIVER": rasteriser}, code=1))
            self.assertGreater(len(found), 2)
            self.assertEqual([cause for cause in found if not cause.startswith(MESA_FAULTS)], [])

    def test_a_failure_is_shrunk_to_a_case_that_still_fails(self):
        explore = lambda: self.fogcheck("explore", "--count", "100", *PROXY, env={"FOGCHECK_PROXY": "exp2-as-exp"}, code=1)
        path = self.dir / self.causes(explore())["Matches EXP; EXP2 was asked for"]
        saved = path.read_text()
        self.assertEqual(len(json.loads(saved)["steps"]), 1)
        self.assertNotRegex(json.dumps({**json.loads(saved), "description": ""}), r"\.\d*[1-9]\d{5}")
        self.fogcheck("run", path, *PROXY, env={"FOGCHECK_PROXY": "exp2-as-exp"}, code=1)
        self.fogcheck("run", path, *PROXY)
        explore()
        self.assertEqual(path.read_text(), saved)
