"""The whole suite on each driver: its known baseline holds, and Mesa's documented faults fail where they should."""
import shutil
from pathlib import Path

from support import FAST, FOGCHECK, MESA_BUILDS, CliTest, needs

# Measured without fogcheck. A case, its rule, and the first and last release that get it wrong.
MESA_FAULTS = [
    ("raster.fogged.bitmap.linear", "RASTER-FOGGED", 17, 99), ("raster.fogged.draw-pixels.linear", "RASTER-FOGGED", 17, 99),
    ("raster.fogged.copy-pixels.linear", "RASTER-FOGGED", 17, 99), ("order.color-sum-too-bright", "ORDER-TEX-SUM", 17, 99),
    ("state.group.source", "ST-SOURCE", 7, 99), ("state.group.color-sum.fog", "ST-COLOR-SUM", 7, 99), ("state.group.distance", "NV-STATE", 17, 99),
    ("list.form.distance.i", "LIST-COMPILE", 17, 99), ("list.form.source.i", "LIST-COMPILE", 7, 18), ("coord.negative.linear", "COORD-NEGATIVE", 17, 22)]
HAS_ZINK = any(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*")) and any(Path("/usr/lib").glob("*/dri/zink_dri.so"))
SOMETIMES_HANG = ("--exclude", "command.*.select.*", "--exclude", "command.*.feedback.*")
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe"}


class Drivers(CliTest):
    def check(self, title, *options, prefix=(), env=None):
        # .ci/run ends with the combinations on llvmpipe.
        selection = () if env == SOFTPIPE or title == "Mesa 21.2.5" else FAST
        if "softpipe" in title or title == "zink":
            selection += SOMETIMES_HANG
        if "--library" in options:
            needs(self, Path(options[options.index("--library") + 1]).exists(), title)
        self.assertRegex(self.call(*prefix, FOGCHECK, "run", "--baseline", "known", *selection, *options, env=env), rf"Driver: .*{title}")
        cases, driver = self.cases(), self.results()["driver"]
        release = int(driver["version"].split("Mesa ")[1].split(".")[0])
        for name, rule, first, last in MESA_FAULTS:
            if cases[name]["status"] != "Skip":
                self.assertEqual((cases[name]["rule"], cases[name]["outcome"]), (rule, "Fail" if first <= release <= last else "Warn" if "outside_fog" in cases[name] else "Pass"), name)
        self.assertTrue(all(case.get("baseline_note") for case in cases.values() if case["status"] == "ExpectedFail"))
        return cases

    def check_release(self, version, library):
        return self.check(f"Mesa {version}", "--library", MESA_BUILDS / version / "lib" / library)

    def test_llvmpipe(self):
        cases = self.check("llvmpipe.*through osmesa")
        self.assertEqual([name for name, *_ in MESA_FAULTS if cases[name]["status"] == "Skip"], [])
        self.assertEqual({cases[name]["status"] for name in ("distance.across-the-eye", "distance.homogeneous", "error.scalar-color.f")}, {"Warn"})

    def test_softpipe(self):
        self.check("softpipe", env=SOFTPIPE)
        self.assertEqual(self.results()["driver"]["subpixel_bits"], 4)

    def test_egl(self):
        self.check("llvmpipe.*through egl", "--driver", "egl")

    def test_egl_device(self):
        self.check("llvmpipe.*through egl", "--device", "0")

    def test_glx(self):
        needs(self, shutil.which("xvfb-run"), "Xvfb")
        library = next(Path("/usr/lib").glob("**/libGL.so.1"))
        self.check("through glx", "--library", library, prefix=["xvfb-run", "-a"])

    def test_glx_window(self):
        """gl4es gets a window, as it dies on a pbuffer. This stands in for it."""
        needs(self, shutil.which("xvfb-run"), "Xvfb")
        self.write("layer.c", 'const char *glXGetClientString(void) { return "ptitSeb"; } void glXCreatePbuffer(void) { __builtin_trap(); }')
        self.call("cc", "-shared", "-fPIC", "layer.c", "-o", "layer.so", "-Wl,--no-as-needed", "-lGL")
        self.call("xvfb-run", "-a", FOGCHECK, "run", "--library", "layer.so", "--driver", "glx", "--filter", "eq.*")

    def test_es1(self):
        self.assertEqual(self.check("OpenGL ES-CM 1.1", "--api", "es1")["es.fixed.drawn.mode.x"]["status"], "Pass")

    def test_es1_softpipe(self):
        self.check("softpipe, OpenGL ES-CM 1.1", "--api", "es1", env=SOFTPIPE)

    def test_rgb565(self):
        self.check("llvmpipe", "--color", "rgb565", "--driver", "egl")
        self.assertEqual(self.results()["driver"]["bits"], [5, 6, 5, 0])

    def test_lesser(self):
        cases = self.check("2.1 Mesa", env={"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_EXTENSION_OVERRIDE": "-GL_NV_fog_distance"})
        self.assertIn("NV_fog_distance", cases["nv.radial.exp"]["message"])

    def test_zink(self):
        needs(self, HAS_ZINK, "Zink on lavapipe")
        self.check("zink", "--driver", "egl", env={"MESA_LOADER_DRIVER_OVERRIDE": "zink", "GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"})

    def test_angle(self):
        library = MESA_BUILDS.parent / "angle/usr/lib/chromium/libEGL.so"
        needs(self, library.exists(), "ANGLE")
        run = ["run", "--api", "es1", "--library", library, "--baseline", "known"]
        self.assertIn("Baseline: known: ANGLE", self.fogcheck(*run, *FAST, env={"ANGLE_DEFAULT_PLATFORM": "swiftshader"}))
        self.assertEqual(self.statuses()["blend.clamped-color.above"], "ExpectedFail")
        self.assertIn("on top of Mesa", self.fogcheck(*run, "--filter", "eq.wall.*"))

    def test_mesa_7_6_1(self):
        cases = self.check_release("7.6.1", "libOSMesa32.so")
        self.assertEqual({cases[name]["status"] for name in ("index.ramp", "index.mask.sum", "raster.fogged.bitmap.linear")}, {"Pass"})

    def test_mesa_17_3_9(self):
        self.check_release("17.3.9", "libOSMesa32.so")

    def test_mesa_18_3_1(self):
        self.check_release("18.3.1", "libOSMesa32.so")

    def test_mesa_21_2_5(self):
        self.check_release("21.2.5", "libOSMesa.so")

    def test_mesa_25_0_5(self):
        self.check_release("25.0.5", "libOSMesa.so")

    def test_mesa_26_2_3(self):
        self.check_release("26.2.3", "libEGL.so.1")
