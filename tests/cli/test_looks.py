"""Looks, captures and meshes, through the command."""
import json
import math
import struct

from support import CliTest, scripted, wall
from test_images import png

SIDE = 96
CAPTURE = {"name": "a", "size": [SIDE, SIDE], "projection": {"frustum": [-1, 1, -1, 0, 1, 200]}, "fog": {"density": 0.03, "color": [0.2, 0.4, 0.6]},
           "capture": {"depth": "window"}}
SOME = ("--pictures", "--filter", "eq.*", "--filter", "distance.*")


def eye_depth(y):
    """Of a floor, for rows counted from the top."""
    return min(8 * SIDE / (y + 0.5), 200)


def frame(density):
    color = lambda x, y: (0.9, 0.6 + 0.2 * math.sin(x * y), 0.1)
    mixed = lambda x, y, f: tuple(round(255 * (f * own + (1 - f) * fog)) for own, fog in zip(color(x, y), CAPTURE["fog"]["color"]))
    return png([[mixed(x, y, math.exp(-density * eye_depth(y))) for x in range(SIDE)] for y in range(SIDE)], 2)


WINDOW = [(1 - 1 / eye_depth(y)) / (1 - 1 / 200) for y in range(SIDE)]


def pfm(order="<", channels=1, rows=WINDOW):
    return f"P{'f' if channels == 1 else 'F'}\n{SIDE} {SIDE}\n{-1.0 if order == '<' else 1.0}\n".encode() + b"".join(
        struct.pack(order + "f", value) * SIDE * channels for value in reversed(rows))


def exr(channels):
    """Scan lines of floats with no compression. As from RenderDoc, alpha is 1 and the depth is in the other channels."""
    box = struct.pack("<4i", 0, 0, SIDE - 1, SIDE - 1)
    attributes = [(b"channels", b"chlist", b"".join(c.encode() + struct.pack("<x4i", 2, 0, 1, 1) for c in channels) + b"\0"),
                  (b"compression", b"compression", b"\0"), (b"dataWindow", b"box2i", box), (b"displayWindow", b"box2i", box),
                  (b"lineOrder", b"lineOrder", b"\0"), (b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
                  (b"screenWindowCenter", b"v2f", bytes(8)), (b"screenWindowWidth", b"float", struct.pack("<f", 1))]
    head = b"v/1\x01\x02\0\0\0" + b"".join(b"\0".join([name, kind, struct.pack("<i", len(data)) + data]) for name, kind, data in attributes) + b"\0"
    lines = [struct.pack("<2i", y, 4 * SIDE * len(channels)) + b"".join(struct.pack("<f", 1 if c == "A" else value) * SIDE for c in channels)
             for y, value in enumerate(WINDOW)]
    return head + b"".join(struct.pack("<Q", len(head) + 8 * SIDE + y * len(lines[0])) for y in range(SIDE)) + b"".join(lines)


class Captures(CliTest):
    def check(self, extension, depth, density=0.03, code=0, stated=0.03):
        for old in self.dir.glob("shots/depth/*"):
            old.unlink()
        for name, content in {"a.png": frame(density), "control/a.png": frame(0), f"depth/a.{extension}": depth}.items():
            self.write(f"shots/{name}", "").write_bytes(content)
        self.write_cases({**CAPTURE, "fog": {**CAPTURE["fog"], "density": stated}})
        return self.fogcheck("check", "cases.json", "--images", "shots", "--strict", code=code)

    def test_each_file_format(self):
        sixteen = png([[(round(65535 * value),)] * SIDE for value in WINDOW], 0, 16)
        for extension, depth in (("pfm", pfm()), ("pfm", pfm(">", 3)), ("exr", exr("ABGR")), ("exr", exr("Z")), ("png", sixteen)):
            self.check(extension, depth)
            self.assertIn("acts as 1.05 times", self.check(extension, depth, 0.0315, code=1))
        self.assertIn("only `fogcheck check`", self.fogcheck("run", "cases.json", code=2) + str(self.cases()))

    def test_mistakes_are_named(self):
        for extension, depth, cause in (("pfm", pfm()[:900], "cut short"), ("pfm", b"Pf\n90000 90000\n-1\n", "limit"), ("exr", exr("R")[:900], "not a readable EXR"),
                                        ("exr", exr("UV"), "none of its channels"), ("png", frame(0), "8 bits are too few"),
                                        ("pfm", pfm(rows=WINDOW[::-1]), "depth is upside down"), ("tiff", b"", "there is no shots/depth/a.pfm")):
            self.assertIn(cause, self.check(extension, depth, code=1))
        self.assertIn("too faint", self.check("pfm", pfm(), 0.0001, code=2, stated=0.0001))

    def test_a_small_error_is_fogs_and_no_look(self):
        for ratio in (0.98, 1.02):
            text = self.check("pfm", pfm(), 0.03 * ratio, code=1)
            self.assertRegex(text, r"Density acts as (.|\n)*this fits as well")
            self.assertNotRegex(text, "outside fog|look.json")

    def test_a_mask_is_stamped(self):
        self.write("shots/mask/a.png", "").write_bytes(png([[(255 * (y < 72),)] * SIDE for y in range(SIDE)], 0))
        self.assertIn("masks leave out 25% of 1 picture", self.check("pfm", pfm()))


class Looks(CliTest):
    def check_for(self, look):
        self.draw(*SOME, "--look", self.write("drawn.json", look), out="shots")
        names = [path.stem for path in self.dir.glob("shots/*.png")]
        return ["check", "--images", "shots", *(f"--filter={name}" for name in names)]

    def test_from_a_first_run_to_a_gate_in_two_commands(self):
        check = self.check_for({"distance": "max(sqrt(x^2 + z^2), abs(y))", "blend": "linear-light"})
        self.assertIn("--look look.json", self.fogcheck(*check, code=1))
        written = json.loads((self.out / "look.json").read_text())
        self.assertEqual((written["distance"], written["blend"]), ("max(sqrt(x^2 + z^2), abs(y))", "linear-light"))
        self.assertIn("no test of GL conformance", self.fogcheck(*check, "--look", self.out / "look.json", "--strict"))
        self.assertEqual((self.results()["rules"], self.results()["run"]["look"]["name"]), ([], "recognised"))

    def test_a_wrong_density_is_no_look(self):
        check = self.check_for({"factor": {"exp": "exp(-1.1 * density * c)"}})
        self.assertIn("acts as 1.1 times", self.fogcheck(*check, code=1))
        self.assertFalse((self.out / "look.json").exists())

    def test_a_plain_distance_is_named_under_a_cylinder(self):
        check = self.check_for({"distance": "sqrt(x^2 + y^2 + z^2)"})
        self.assertIn("The distance is radial, and not the look's", self.fogcheck(*check, "--look", self.write("own.json", {"distance": "sqrt(x^2 + z^2)"}), code=1))

    def test_validate_holds_expected_pixels_to_the_look(self):
        own = wall("a", fog={"mode": "linear", "start": 10, "end": 50}, geometry=[{"rect": [-1, -1, 1, 1], "z": -20}], expect=[{"pixel": [9, 30], "color": [0.844] * 3}])
        self.write_cases(own)
        self.assertIn("1 expected pixel agree with the look", self.fogcheck("validate", "cases.json", "--look", "three.js"))
        self.fogcheck("validate", "cases.json", code=2)
        self.assertIn("the look gives [0.7", self.fogcheck("validate", "cases.json", "--look", "babylon.js-standard", code=2))


class EngineScenes(CliTest):
    def test_a_mesh_is_read_beside_its_case(self):
        self.write("own/roof.obj", "\ufeff# two faces\r\nv -1 -1 -9\r\nv 1 -1 -9\r\nv 1 1 -30\r\nv -1 1 -30\r\nvn 0 0 1\r\nf 1//1 2//1 3//1 4//1\r\n")
        self.write("own/a.json", wall("a", depth_test=True, geometry=[{"mesh": "roof.obj", "color": [0.8, 0.6, 0.2]}]))
        self.fogcheck("run", "own")
        self.fogcheck("reference", "own", "--pictures", "--depth-test", "--out", "scenes")
        scene = json.loads((self.dir / "scenes/a.json").read_text())
        self.assertEqual((scene["depth_test"], len(scene["geometry"][0]["positions"])), (True, 6))
        for content, cause in (("v 0 0 0\nf 1 2 3\n", "does not have"), ("solid", "has no faces")):
            self.write("own/roof.obj", content)
            self.assertRegex(self.fogcheck("validate", "own", code=2), f"geometry.0..mesh: .*roof.obj: .*{cause}")

    def test_only_those_who_ask_get_a_depth_test(self):
        self.assertNotIn("scene.", self.fogcheck("list", "--pictures"))
        self.assertIn("scene.terrain.exp\n", self.fogcheck("list", "--pictures", "--depth-test"))
        self.fogcheck("run", *scripted("blank"), "--filter", "scene.*", code=2)
        self.assertEqual({case["message"] for case in self.cases().values()}, {"needs a depth test"})
