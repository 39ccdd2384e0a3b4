"""A clone, built on a newer Debian and with the newest of everything."""
import os
import shutil
import subprocess
from pathlib import Path

from support import FAST, SOURCE, CliTest

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]
NEWEST = """gxx cmake ninja pkg-config nlohmann_json fmt glm libhwy cli11 libpng zlib pugixml openexr re2 tinyobjloader
            libegl-devel libgl-devel""".split()


class Distributions(CliTest):
    def test_the_first_command_on_debian_13(self):
        root = self.dir.parent / f"fogcheck-trixie-{os.getpid()}"
        self.addCleanup(subprocess.run, [*AS_ROOT, "rm", "-rf", "--one-file-system", root])
        self.call(*AS_ROOT, "debootstrap", "--variant=minbase", "trixie", root)
        self.call(*AS_ROOT, "cp", "-r", "/etc/apt/apt.conf.d", root / "etc/apt")
        self.call(*AS_ROOT, "git", "clone", "-q", SOURCE.as_uri(), root / "fogcheck")
        # Combinations are most of the time, and a part of them shows that their faults are recognised.
        text = self.call(*AS_ROOT, "chroot", root, "env", "-u", "CMAKE_CXX_COMPILER_LAUNCHER", "sh", "-c", "mount -t proc proc /proc; trap 'umount /proc' EXIT; cd fogcheck && scripts/run --baseline known --exclude 'with.[4-9a-f]*'")
        self.assertRegex(text, r"Baseline: known: Mesa 25\.0\.(?!5\b)")

    def test_plain_cmake_with_the_newest_compiler_and_libraries(self):
        prefix = Path.home() / ".cache/fogcheck/newest"
        if not (prefix / "bin/g++").exists():
            self.call("micromamba", "create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", *NEWEST)
        env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "CC": "gcc", "CXX": "g++"}
        # conda-forge lacks PEGTL, which is only headers.
        for folder in ("include/tao", "share/pegtl"):
            shutil.copytree(Path("/usr") / folder, prefix / folder, dirs_exist_ok=True)
        self.call("git", "clone", "-q", SOURCE.as_uri(), "clone")
        text = self.call("cmake", "-S", "clone", "-B", "clone/build", "-G", "Ninja", "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None",
                         f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_INSTALL_RPATH={prefix}/lib", "-DCMAKE_IGNORE_PREFIX_PATH=/usr;/", env=env)
        self.assertIn("fogcheck is built without OSMESA", text)
        self.call("cmake", "--build", "clone/build", "-j", os.cpu_count(), env=env)
        self.call("cmake", "--install", "clone/build", "--prefix", "installed", env=env)
        shutil.rmtree(self.dir / "clone")
        library = next(Path("/usr/lib").glob("*/libEGL.so.1"))
        self.assertIn("known failures", self.call("installed/bin/fogcheck", "run", *FAST, "--baseline", "known", "--library", library))
