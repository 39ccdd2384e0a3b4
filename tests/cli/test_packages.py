"""The package, the tarball, a build from a git URL and the library, each used from an unrelated folder."""
import os
import re
import subprocess

from support import BUILD, FAST, SOURCE, CliTest

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


class Packages(CliTest):
    def pack(self, generator, pattern):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.dir)
        return next(self.dir.glob(pattern))

    def check_suite(self, program):
        self.assertIn("known failures", self.call(program, "run", *FAST, "--baseline", "known"))

    def check_library_example(self, *definitions):
        self.call("cmake", "-S", SOURCE / "examples/library", "-B", "example", "-G", "Ninja", *definitions)
        self.call("cmake", "--build", "example", "-j", os.cpu_count())
        self.assertRegex(self.call("example/fog_test", "--gtest_brief=1"), r"PASSED  \] \d{3} tests")
        self.assertNotRegex(self.call("ldd", "example/fog_test"), "libGL|libEGL|libOSMesa")

    def test_deb(self):
        package = self.pack("DEB", "*.deb")
        self.assertRegex(self.call("dpkg-deb", "-f", package, "Depends"), "libosmesa6.*libfmt.*libpng.*libpugixml")
        self.addCleanup(subprocess.run, [*AS_ROOT, "dpkg", "--purge", "fogcheck"], capture_output=True)
        self.call(*AS_ROOT, "apt-get", "install", "-y", "--no-install-recommends", package)
        self.check_suite("/usr/bin/fogcheck")
        self.assertNotRegex(self.call("lintian", "--allow-root", package), "(?m)^E:")
        self.assertIn("/usr/share/man/man1/fogcheck.1.gz", self.call("dpkg-deb", "-c", package))
        self.check_library_example()

    def test_tarball(self):
        self.call("tar", "xf", self.pack("TGZ", "*.tar.gz"), "--one-top-level=unpacked", "--strip-components=1")
        self.check_suite("unpacked/bin/fogcheck")
        self.check_library_example(f"-DCMAKE_PREFIX_PATH={self.dir}/unpacked")
        for page in (self.dir / "unpacked/share/doc").glob("**/*.md"):
            for link in re.findall(r"]\(([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), f"{page}: {link}")

    def test_library_through_fetchcontent(self):
        commit = self.call("git", "-C", SOURCE, "rev-parse", "HEAD").strip()
        self.check_library_example(f"-DFOGCHECK_GIT_URL={SOURCE.as_uri()}", f"-DFOGCHECK_GIT_TAG={commit}")
