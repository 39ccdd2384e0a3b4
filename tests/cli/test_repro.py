"""A reproducer, compiled and run, gives the runner's answer."""
import subprocess

from support import FOGCHECK, MESA_BUILDS, PROXY, CliTest, wall

KINDS = """eq.slant.exp2 distance.across-the-eye type.range.slant.5 coord.negative.ramp coord.entry.once.dv array.double.interleaved.buffer.draw_elements
array.half.array_element array.interleaved-arrays list.geometry.draw_arrays list.form.distance.i state.initial.array state.group.source state.get.color.integer
error.begin.get error.scalar-color.f error.begin.client.enable raster.fogged.bitmap.linear raster.unfogged.copy-pixels raster.off-axis primitive.line.lines.exp
order.texture-and-sum order.color-sum-too-bright order.blend.over order.srgb.on float.curve.exp shader.vertex.glsl.exp shader.option.two.linear-exp
shader.state.arb.fragment.color array.route.multi_draw_elements.buffer order.with.cube-map.depth list.call-lists coord.entry.ext.d undefined.parameter.end.nan
command.before.other_context.mode program.through.geometry.depth""".split()


class Repro(CliTest):
    def check(self, names, *options, link, paths=(), env=None):
        subprocess.run([FOGCHECK, "run", *paths, *options, "--no-retry", *(f"--filter={name}" for name in names)], cwd=self.dir, capture_output=True)
        statuses = self.statuses()
        self.assertEqual(sorted(statuses), sorted(names))
        for name, status in statuses.items():
            with self.subTest(name):
                self.write("repro.c", self.fogcheck("repro", name, *paths, *options))
                self.call("cc", "-Wall", "-Werror", "repro.c", "-o", "repro", *link)
                self.assertRegex(self.call("./repro", code=int(status == "Fail"), env=env), r"pixel \(\d+, \d+\) is .* allows ")
        return set(statuses.values())

    def test_every_kind_of_case_on_osmesa(self):
        self.assertLessEqual({"Pass", "Fail"}, self.check(KINDS, link=["-lOSMesa"]))

    def test_egl_es_and_16_bit_colour(self):
        self.check(["eq.ramp.exp", "raster.fogged.bitmap.linear", "command.after.other_context.off"], "--driver", "egl", link=["-lEGL"])
        self.check(["eq.ramp.exp"], "--device", "0", link=["-lEGL"])
        self.assertIn("devices[0]", (self.dir / "repro.c").read_text())
        self.check(["es.fixed.drawn.color", "es.fixed.queried.end"], "--api", "es1", link=["-lEGL"])
        self.check(["eq.ramp.exp"], "--color", "rgb565", link=["-lOSMesa"])

    def test_company(self):
        cases = self.write_cases(wall("a", **{"with": ["multisample", "stencil", "spot_light", "mipmaps"]}))
        self.assertEqual(self.check(["a"], paths=[cases], link=["-lOSMesa"]), {"Pass"})

    def test_colour_index_mode(self):
        folder = MESA_BUILDS / "7.6.1/lib"
        if not folder.exists():
            self.skipTest("Mesa 7.6.1 is absent")
        library = folder / "libOSMesa32.so"
        self.assertEqual(self.check(["index.ramp", "index.nearest"], "--library", library, link=[library, f"-Wl,-rpath,{folder}"]), {"Pass", "Fail"})

    def test_a_case_that_killed_the_driver_keeps_its_checks(self):
        steps = [{"draw": {"rect": [-1, -1, 1, 1], "z": -2}}, {"push": "fog"}, {"set": {"source": "coord"}}, {"pop": True}, {"query": "source"}]
        cases = self.write_cases(wall("a", 0.125, steps=steps))
        self.assertIn("it died", self.write("repro.c", self.fogcheck("repro", "a", cases, *PROXY, env={"FOGCHECK_PROXY": "crash"})).read_text())
        self.call("cc", "repro.c", "-o", "repro", "-lEGL")
        self.assertIn("allowed GL_FRAGMENT_DEPTH  <-- WRONG", self.call("./repro", code=1))

    def test_a_description_stays_a_comment(self):
        cases = self.write_cases(wall("a", description='*/ #error "\\\n @NAME@ /* ??/'))
        self.check(["a"], paths=[cases], link=["-lOSMesa"])
        self.assertIn('Did you mean "a"?', self.fogcheck("repro", "aa", cases, code=2))
