"""A reproducer, compiled and run, gives the runner's answer."""
import shutil
import subprocess

from support import FOGCHECK, MESA_BUILDS, PROXY, CliTest, needs, wall

KINDS = """eq.slant.exp2 distance.across-the-eye type.range.slant.5 coord.negative.ramp coord.entry.once.dv array.double.interleaved.buffer.draw_elements
array.half.array_element array.interleaved-arrays list.geometry.draw_arrays list.form.distance.i state.initial.array state.group.source state.get.color.integer
error.begin.get error.scalar-color.f error.begin.client.enable raster.fogged.bitmap.linear raster.unfogged.copy-pixels raster.off-axis primitive.line.lines.exp
order.texture-and-sum order.color-sum-too-bright order.blend.over order.srgb.on float.curve.exp shader.vertex.glsl.exp shader.option.two.linear-exp
shader.state.arb.fragment.color array.route.multi_draw_elements.buffer order.with.cube-map.depth list.call-lists coord.entry.ext.d undefined.parameter.end.nan
command.before.other_context.mode program.through.geometry.depth""".split()


class ReproTest(CliTest):
    def check(self, names, *options, paths=(), env=None):
        subprocess.run([FOGCHECK, "run", *paths, *options, "--no-retry", *(f"--filter={name}" for name in names)], cwd=self.dir, capture_output=True)
        statuses = self.statuses()
        self.assertEqual(sorted(statuses), sorted(names))
        for name, status in statuses.items():
            with self.subTest(name):
                self.write("repro.c", self.fogcheck("repro", name, *paths, *options))
                self.call("cc", "-Wall", "-Werror", "repro.c", "-o", "repro")
                self.assertRegex(self.call("./repro", code=int(status == "Fail"), env=env), r"pixel \(\d+, \d+\) is .* allows ")
        return set(statuses.values())


class Kinds(ReproTest):
    def test_every_kind_of_case_on_osmesa(self):
        self.assertLessEqual({"Pass", "Fail"}, self.check(KINDS))


class Drivers(ReproTest):
    def test_egl_es_and_16_bit_colour(self):
        self.check(["eq.ramp.exp", "raster.fogged.bitmap.linear", "command.after.other_context.off"], "--driver", "egl")
        self.check(["eq.ramp.exp"], "--device", "0")
        self.assertIn("DEVICE = 0", (self.dir / "repro.c").read_text())
        self.check(["es.fixed.drawn.color", "es.fixed.queried.end"], "--api", "es1")
        self.check(["eq.ramp.exp"], "--color", "rgb565")

    def test_glx(self):
        needs(self, shutil.which("xvfb-run"), "Xvfb")
        text = self.call("xvfb-run", "-a", "sh", "-c", '"$0" repro coord.negative.ramp --driver glx > repro.c && cc -Wall -Werror repro.c -o repro && ./repro', FOGCHECK, code=1)
        self.assertIn("<-- WRONG", text)
        self.assertIn("glx_platform.open()", (self.dir / "repro.c").read_text())

    def test_it_keeps_the_model_and_the_environment_and_names_another_renderer(self):
        select = ["distance.wide-wall.linear", "--model", "radial/fragment"]
        self.write("repro.c", self.fogcheck("repro", *select, env={"GALLIUM_DRIVER": "softpipe"}))
        self.call("cc", "repro.c", "-o", "repro")
        self.assertRegex(self.call("./repro", code=1), r"\Asoftpipe.*\npixel .* radial/fragment allows")
        self.assertIn("another renderer than the one that was tested: softpipe", self.call("./repro", "libOSMesa.so.8", code=1))

    def test_company(self):
        cases = self.write_cases(wall("a", **{"with": ["multisample", "stencil", "spot_light", "mipmaps"]}))
        self.assertEqual(self.check(["a"], paths=[cases]), {"Pass"})

    def test_colour_index_mode(self):
        folder = MESA_BUILDS / "7.6.1/lib"
        if not folder.exists():
            self.skipTest("Mesa 7.6.1 is absent")
        library = folder / "libOSMesa32.so"
        self.assertEqual(self.check(["index.ramp", "index.nearest"], "--library", library), {"Pass", "Fail"})

    def test_a_case_that_killed_the_driver_keeps_its_checks(self):
        steps = [{"draw": {"rect": [-1, -1, 1, 1], "z": -2}}, {"push": "fog"}, {"set": {"source": "coord"}}, {"pop": True}, {"query": "source"}]
        cases = self.write_cases(wall("a", 0.125, steps=steps))
        self.assertIn("it died", self.write("repro.c", self.fogcheck("repro", "a", cases, *PROXY, env={"FOGCHECK_PROXY": "crash"})).read_text())
        self.call("cc", "repro.c", "-o", "repro")
        self.assertIn("allowed GL_FRAGMENT_DEPTH  <-- WRONG", self.call("./repro", code=1))

    def test_a_description_stays_a_comment(self):
        cases = self.write_cases(wall("a", description='*/ #error "\\\n @NAME@ /* ??/'))
        self.check(["a"], paths=[cases])
        self.assertIn('Did you mean "a"?', self.fogcheck("repro", "aa", cases, code=2))
