"""Drivers that are not this machine's own Mesa, most of them stood in for by a few lines of C in front of it."""
import json
from pathlib import Path

from support import FAST, SOURCE, CliTest

WALLS = ("--filter", "eq.wall.*")
LAYER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
static void *below(const char *name) { return ((void *(*)(const char *))dlsym(dlopen(EGL_PATH, RTLD_LAZY), "eglGetProcAddress"))(name); }
static const char *text_below(unsigned name) { return ((const char *(*)(unsigned))below("glGetString"))(name); }
"""


def system(name):
    return next(Path("/usr/lib").glob(f"*/{name}"))


class Reach(CliTest):
    def layer(self, code, name="layer.so"):
        (self.dir / name).parent.mkdir(exist_ok=True)
        self.call("cc", "-shared", "-fPIC", f'-DEGL_PATH="{system("libEGL.so.1")}"', self.write("layer.c", LAYER + code), "-o", name, "-Wl,--no-as-needed", system("libEGL.so.1"))
        return "--library", name

    def as_version(self, version):
        return self.layer(f'const char *glGetString(unsigned name) {{ return name == 0x1F02 ? "{version}" : text_below(name); }}')

    def test_a_release_that_is_not_listed_has_the_known_faults_of_its_neighbours(self):
        run = ["run", *FAST, "--no-retry", "--baseline", "known"]
        text = self.fogcheck(*run, *self.as_version("4.5 (Compatibility Profile) Mesa 23.2.1"))
        self.assertIn("Baseline: known: Mesa 23.2.1", text)
        self.assertIn("Good news: no case shows this known fault here. A fog option is applied", text)
        # This fault was mended before 25.0.5.
        self.fogcheck(*run, "--filter", "coord.negative.*", *self.as_version("4.5 (Compatibility Profile) Mesa 25.0.7"), code=1)

    def test_a_gpu_comes_first_and_software_beside_it_is_stamped(self):
        self.layer("""
            static int on_device;
            static const char *describe(void *device, int name) { return "EGL_EXT_device_drm"; }
            static void *display(unsigned platform, void *native, void *more) {
              on_device = platform == 0x313F;
              return ((void *(*)(unsigned, void *, void *))below("eglGetPlatformDisplayEXT"))(platform, native, more);
            }
            static const char *text(unsigned name) { return name == 0x1F01 && on_device ? "Rocket 9000" : text_below(name); }
            void *eglGetProcAddress(const char *name) {
              return !strcmp(name, "eglQueryDeviceStringEXT") ? describe : !strcmp(name, "eglGetPlatformDisplayEXT") ? display : !strcmp(name, "glGetString") ? text : below(name);
            }""", "gpu/libEGL.so.1")
        # The layer would find itself under its own name.
        (self.dir / "gpu/libEGL.so.0").write_bytes(system("libEGL.so.1").read_bytes().replace(b"libEGL.so.1\0", b"libEGL.so.0\0"))
        self.call("cc", "-shared", "-fPIC", '-DEGL_PATH="libEGL.so.0"', "layer.c", "-o", "gpu/libEGL.so.1", "-Wl,--no-as-needed", "gpu/libEGL.so.0")
        env = {"LD_LIBRARY_PATH": str(self.dir / "gpu")}
        for options in ((), ("--driver", "egl")):
            self.assertIn("Driver: Rocket 9000", self.fogcheck("run", *WALLS, *options, env=env))
        for options, more in ((("--driver", "osmesa"), {}), ((), {"LIBGL_ALWAYS_SOFTWARE": "1"})):
            self.assertIn("[software was tested, and not this machine's GPU, Rocket 9000]", self.fogcheck("run", *WALLS, *options, env={**env, **more}))

    def test_es1_functions_may_be_in_their_own_library(self):
        library = self.layer('void *eglGetProcAddress(const char *name) { return name[0] == \'g\' ? 0 : below(name); }')
        self.assertIn("OpenGL ES-CM 1.1", self.fogcheck("run", *WALLS, *library, "--api", "es1"))

    def test_a_vendor_library_is_reached_through_its_dispatcher(self):
        env = {"__EGL_VENDOR_LIBRARY_DIRS": str(self.dir)}
        self.assertIn("libEGL_mesa.so.0", self.fogcheck("run", *WALLS, "--library", system("libEGL_mesa.so.0"), env=env))

    def test_gl_1_0_has_no_arrays(self):
        self.fogcheck("run", *FAST, "--no-retry", "--filter", "eq.*", "--filter", "*draw*arrays*", *self.as_version("1.0"))
        self.assertTrue(any("has no gl" in case.get("message", "") for case in self.cases().values()))

    def test_what_is_legal_passes(self):
        library = self.layer("""
            void glGetFloatv(unsigned name, float *values) {
              ((void (*)(unsigned, float *))below("glGetFloatv"))(name, values);
              if (name == 0x0B61) values[0] = 0;
              if (name == 0x0B66) values[2] -= 0.002f;
            }
            void glProgramStringARB(unsigned target, unsigned format, int size, const char *text) {
              ((void (*)(unsigned, unsigned, int, const char *))below("glProgramStringARB"))(target, format, size > 1000 ? 5 : size, text);
            }""")
        self.fogcheck("run", *library, "--filter", "state.get.index.*", "--filter", "state.color.integer.*", "--filter", "shader.option.cost")
        self.assertEqual(self.statuses()["state.color.integer.middling"], "Warn")

    def test_a_crude_bare_gl_gets_a_clean_fog_verdict(self):
        sources = sorted(SOURCE.glob("examples/hook/*.c"))
        for name, flags in (("right.so", []), ("wrong.so", ["-DBUG"])):
            self.call("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", *flags, *sources, "-o", name, "-lm")
        text = self.fogcheck("run", "--library", "right.so", "--no-retry", code=1)
        self.assertRegex(text, r"Most cases were skipped: needs (.|\n)*Conforms in all that was checked")
        findings = self.results()["findings"]
        self.assertEqual(({finding["blame"] for finding in findings}, len(findings) <= 4), ({"other"}, True), json.dumps([one["what"] for one in findings]))
        self.assertIn("the driver has no glNewList", {case.get("message") for case in self.cases().values()})
        self.assertIn("EXP2 squares the distance only", self.fogcheck("run", "--library", "wrong.so", "--filter", "eq.*", code=1))
        self.call("cc", self.out / "findings/01.c", "-o", "repro")
        self.assertIn("WRONG", self.call("./repro", code=1))
        # Its faults outside fog are still there.
        self.assertIn("PASS", self.call("./repro", "./right.so"))
        self.write("before.csv", (self.out / "failures.csv").read_text())
        text = self.fogcheck("run", "--library", "right.so", "--filter", "eq.*", "--baseline", "before.csv", code=1)
        self.assertIn("now pass", text)
        self.assertNotIn("New failures outside fog", text)
