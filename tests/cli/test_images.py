"""fogcheck reference and fogcheck check."""
import json
import struct
import sys
import zlib

from support import SOURCE, CliTest, wall

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def png(rows, color_type, depth=8, interlaced=False, extra=(), size=None):
    """`rows` holds a tuple of samples for each pixel, top row first."""
    passes = [[row[x::dx] for row in rows[y::dy]] for x, y, dx, dy in ADAM7] if interlaced else [rows]
    data = b"".join(b"\0" + b"".join(s.to_bytes(depth // 8, "big") for pixel in row for s in pixel) for part in passes for row in part)
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), depth, color_type, 0, 0, interlaced)
    chunks = [b"IHDR" + header, *extra, b"IDAT" + zlib.compress(data), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def picture(scale=255, encode=lambda value: value):
    """Grey LINEAR fog across the lower half, on black, worked out here."""
    grey = lambda x: round(scale * encode(0.8 * (1 - (x + 0.5) / 64)))
    return [[(grey(x) if y >= 32 else 0,) * 3 + (scale,) for x in range(64)] for y in range(64)]


class Images(CliTest):
    def check(self, content, *more, code=0):
        self.write_cases({"name": "a", "background": [0, 0, 0, 1], "projection": {"ortho": [-1, 1, -1, 1, -1, 100]}, "fog": {"mode": "linear", "end": 64},
                          "geometry": [{"rect": [-1, -1, 1, 0], "z": [0, -64], "color": [0.8, 0.8, 0.8]}]})
        self.write("shots/a.png", "").write_bytes(content)
        return self.fogcheck("check", "cases.json", "--images", "shots", *more, code=code)

    def test_pngs_as_tools_write_them(self):
        part = lambda rows, end: [[pixel[:end] for pixel in row] for row in rows]
        palette = b"PLTE" + bytes(level for level in range(256) for _ in range(3))
        widened = [[tuple(257 * s for s in pixel) for pixel in row] for row in picture()]
        for content, has_alpha in ((png(picture(), 6), True), (png(picture(), 6, interlaced=True), True), (png(picture(65535), 6, 16), True),
                                   (png(widened, 6, 16), True), (png(picture(), 6, extra=[b"gAMA" + struct.pack(">I", 100000)]), True),
                                   (png(part(picture(), 3), 2), False), (png(part(picture(), 1), 0), False), (png(part(picture(), 1), 3, extra=[palette]), False),
                                   (png(part(picture(), 1), 3, extra=[palette, b"tRNS\xff"]), True), (png([[p[2:] for p in row] for row in picture()], 4), True)):
            self.check(content, "--strict")
            self.assertEqual("alpha is not judged" in str(self.cases()["a"].get("notes")), not has_alpha)

    def test_mistakes_in_saving_are_named(self):
        srgb = lambda value: 12.92 * value if value < 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055
        for content, cause in ((png(picture()[::-1], 6), "upside down"), (png(picture(encode=srgb), 6), "sRGB-encoded"),
                               (png([row[::-1] for row in picture()], 6), "mirrored"), (png(picture(encode=lambda v: v ** (1 / 2.2)), 6), "gamma of 2.2"),
                               (png([[(*p[:3], 0) for p in row] for row in picture()], 6), "only alpha"), (png([[(0,) * 4] * 64] * 64, 6), "all black"),
                               (png(picture()[:32], 6), "the image is 64x32, and the case is 64x64"), (b"GIF89a and so on", "not a readable PNG"),
                               (png(picture(), 6)[:150], "cut short"), (png(picture(), 6, size=(60000, 60000)), "past the limit of 4096")):
            self.assertIn(cause, self.check(content, code=1).split("Failures")[1].replace("* O", "* o"))

    def test_antialiasing_is_named(self):
        rows = picture()
        rows[32] = [tuple(sample // 2 for sample in pixel[:3]) + (255,) for pixel in rows[32]]
        self.assertIn("Edges are antialiased, and the rest is right", self.check(png(rows, 6), code=1))

    def test_an_absent_image_is_missing_and_can_be_baselined(self):
        self.write_cases(wall("a"), wall("b"))
        self.draw("cases.json", "--filter", "b", out="some")
        check = ["check", "cases.json", "--images", "some"]
        self.fogcheck(*check, "--out", "first", code=1)
        self.assertEqual(self.statuses("first"), {"a": "Missing", "b": "Pass"})
        self.fogcheck(*check, "--baseline", "first/failures.csv")
        self.assertIn("nothing was tested", self.fogcheck(*check, "--baseline", "first/failures.csv", "--filter", "a", code=2))

    def test_the_nominal_images_pass_and_the_resolved_scenes_are_cases(self):
        self.draw(out="scenes")
        self.fogcheck("check", "--images", "scenes", "--strict")
        self.fogcheck("validate", "scenes")
        scene = json.loads((self.dir / "scenes/eq.ramp.exp.json").read_text())
        self.assertEqual(set(scene["fog"]), {"enabled", "mode", "density", "start", "end", "color", "index", "source", "distance", "hint"})
        self.assertEqual([len(scene["geometry"][0][key]) for key in ("positions", "colors", "fog_coords")], [6, 6, 6])

    def test_an_edited_scene_is_kept(self):
        reference = ["reference", "--filter", "eq.wall.exp*", "--out", "scenes"]
        self.fogcheck(*reference)
        scene = self.dir / "scenes/eq.wall.exp.json"
        scene.write_text(scene.read_text().replace("0.03", "0.04"))
        self.fogcheck(*reference)
        self.assertEqual([(path.name, "0.04" in path.read_text()) for path in self.dir.glob("scenes/*.old.*")], [("eq.wall.exp.old.json", True)])

    def test_what_reference_wrote_is_no_renderers_work(self):
        self.fogcheck("reference", "--filter", "eq.wall.*", "--out", "scenes")
        self.assertIn("was written by `fogcheck reference`", self.fogcheck("check", "--filter", "eq.wall.*", "--images", "scenes", code=1))

    def test_a_model_can_be_required(self):
        select = ["--filter", "distance.wide-wall.*"]
        self.draw(*select, "--model", "radial/fragment", out="scenes")
        self.fogcheck("check", *select, "--images", "scenes", "--model", "radial/fragment")
        self.fogcheck("check", *select, "--images", "scenes", "--model", "plane/fragment", code=1)

    def test_the_example_renderer_passes(self):
        select = ["--pictures", "--exclude", "type.large-face.cut.*", "--exclude", "distance.scale.*", "--exclude", "distance.projection.*"]
        self.fogcheck("reference", *select, "--out", "scenes")
        self.call(sys.executable, SOURCE / "examples/images/draw.py", "scenes", "shots")
        self.fogcheck("check", *select, "--images", "shots", "--strict")
