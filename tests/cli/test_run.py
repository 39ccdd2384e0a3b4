"""The commands from end to end, on the system's Mesa."""
import os
import pty
import resource
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

from support import BUILD, FOGCHECK, OUTPUTS, PROXY, SOURCE, WORKERS, CliTest, rows, wall


class Run(CliTest):
    def test_equations_pass_on_both_rasterisers(self):
        for rasteriser in ("llvmpipe", "softpipe"):
            text = self.fogcheck("run", "--filter", "eq.*", "--filter", "blend.*", env={"GALLIUM_DRIVER": rasteriser})
            self.assertRegex(text, rf"\ADriver: {rasteriser}")
            self.assertRegex(text, r"PASS: .*\nReport: fogcheck-results/report.html\n\Z")
            self.assertEqual(set(self.statuses().values()), {"Pass"})

    def test_examples_pass_and_every_output_is_written(self):
        self.fogcheck("run", SOURCE / "examples/cases")
        self.assertEqual(sorted(os.listdir(self.out)), OUTPUTS)
        self.assertEqual(self.results()["format"], 1)
        self.assertRegex(" ".join(rows(self.out / "results.csv")), r"\A(example\.[a-z.-]+,Pass,\d+\.\d+ ?){4}\Z")
        self.assertEqual(ElementTree.parse(self.out / "junit.xml").getroot().get("tests"), "4")
        tightness = self.cases()["example.linear-wall"]["tightness"]
        self.assertEqual((tightness["widest_range"], round(tightness["edge_share"] * 4096)), (3, 32))

    def test_a_fault_is_told_in_plain_words(self):
        text = self.fogcheck("run", *PROXY, "--filter", "eq.ramp.*", env={"FOGCHECK_PROXY": "exp2-as-exp"}, code=1)
        self.assertIn("* Matches EXP; EXP2 was asked for (1 case)\n      EQ-EXP2: Under EXP2", text)
        self.assertEqual(rows(self.out / "failures.csv"), ["eq.ramp.exp2,Fail"])

    def test_all_bad_cases_are_listed_before_anything_is_drawn(self):
        self.write("a/one.json", {"cases": [wall("good"), wall("bad", size=[0, 1]), wall("worse", fog={"type": 3})]})
        self.write("a/two.json", wall("good"))
        self.write("a/three.json", wall("off", expect=[{"pixel": [30, 20], "color": [0, 0, 0]}]))
        text = self.fogcheck("run", "a", "absent.json", code=2)
        for part in ("5 mistakes", "cases[1].size[0]", "cases[2].fog.type", "has this name already", "expect[0]", "absent.json: No such file"):
            self.assertIn(part, text)
        self.assertFalse(self.out.exists())

    def test_an_empty_run_is_never_green(self):
        self.assertIn("no case is selected", self.fogcheck("run", "--filter", "nothing*", code=2))
        self.assertIn("Every case was skipped", self.fogcheck("run", "--filter", "index.*", code=2))
        self.assertEqual(ElementTree.parse(self.out / "junit.xml").getroot().get("failures"), "1")

    def test_usage_mistakes_are_exit_2(self):
        for arguments in ([], ["walk"], ["run", "--shard", "0/2"], ["run", "--shard", "3/2"], ["run", "--jobs", "0"], ["run", "--tolerance", "nan"],
                          ["run", "--library", ""], ["run", "--baseline", "absent.csv"], ["run", "--renderer", "x", "--driver", "egl"], ["check"]):
            self.assertIn("fogcheck: ", self.fogcheck(*arguments, code=2))
        self.assertRegex(self.fogcheck("--version"), r"fogcheck \d+\.\d+\.\d+")

    def test_a_driver_that_will_not_start_gets_cause_and_next_step(self):
        for arguments, env, advice in ((["--library", "absent.so"], {}, "Check the path given to --library"),
                                       (["--library", "libz.so.1"], {}, "offers none of OSMesa, EGL and GLX"),
                                       (["--library", "libz.so.1", "--driver", "egl"], {}, "it is no egl library"),
                                       (["--driver", "glx"], {"DISPLAY": ""}, "xvfb-run"),
                                       (["--device", "99"], {}, "there is no EGL device 99"),
                                       (["--driver", "osmesa", "--api", "es1"], {}, "need --driver egl"),
                                       (PROXY, {"FOGCHECK_PROXY": "crash-at-start"}, "killed by signal 6")):
            self.assertIn(advice, self.fogcheck("run", *arguments, env=env, code=2))

    def test_the_library_in_this_folder_is_the_one_that_answers(self):
        shutil.copy(PROXY[1], self.dir / "libOSMesa.so.8")
        self.fogcheck("run", "--library", "libOSMesa.so.8", "--filter", "eq.wall.*", env={"FOGCHECK_PROXY": "never-applied"}, code=1)
        self.assertNotRegex(self.call("ldd", FOGCHECK, WORKERS / "fogcheck-gl-worker"), "libGL|libEGL|libOSMesa|libOpenGL")

    def test_a_layers_own_functions_win_over_the_gl_beneath_it(self):
        self.write("layer.c", "void glFogf(unsigned name, float value) {}")
        self.call("cc", "-shared", "-fPIC", "layer.c", "-o", "layer.so", "-Wl,--no-as-needed", "-lEGL")
        self.fogcheck("run", "--library", "layer.so", "--filter", "eq.wall.linear", code=1)

    def test_a_prefix_can_start_the_worker(self):
        text = self.fogcheck("run", "--filter", "eq.wall.*", "--renderer", f"env GALLIUM_DRIVER=softpipe '{WORKERS}/fogcheck-gl-worker' --driver egl")
        self.assertRegex(text, r"\ADriver: softpipe.*through egl")

    def test_drivers_lists_what_is_here(self):
        text = self.fogcheck("drivers", env={"DISPLAY": ""})
        self.assertRegex(text, r"--driver osmesa +\w+pipe.*8/8/8/8 bits")
        self.assertRegex(text, r"--driver glx +not available")

    def test_progress_rewrites_itself_on_a_terminal_only(self):
        reader, terminal = pty.openpty()
        subprocess.run([FOGCHECK, "run", "--filter", "eq.wall.*"], cwd=self.dir, stdout=terminal, check=True)
        self.assertIn(b"\r\x1b[K", os.read(reader, 65536))
        os.close(reader)
        os.close(terminal)
        self.assertNotRegex(self.fogcheck("run", "--filter", "eq.wall.*"), "[\r\x1b]")

    def test_a_full_disk_is_exit_2_and_loses_nothing(self):
        self.fogcheck("run", "--filter", "eq.wall.linear")
        before = {f"{name}.withdrawn": (self.out / name).read_bytes() for name in OUTPUTS[1:]}
        small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
        self.assertIn("cannot write to", self.fogcheck("run", "--filter", "eq.wall.exp", preexec_fn=small, code=2, env={"GALLIUM_DRIVER": "softpipe"}))
        self.assertEqual({name: (self.out / name).read_bytes() for name in os.listdir(self.out) if name != OUTPUTS[0]}, before)
        self.assertIn("cannot write to", self.fogcheck("run", "--out", self.write("file", "") / "under", code=2))

    def test_other_files_are_left_alone(self):
        mine = self.write("cases/a.json", wall("a"))
        before = mine.read_text()
        self.fogcheck("run", "cases", "--out", "cases/out")
        self.fogcheck("run", "cases", "--out", "cases/out")
        self.fogcheck("reference", "cases", "--out", "cases")
        self.assertEqual(mine.read_text(), before)
        for name in ("a.png", "a.json", "summary.md"):
            self.write(f"shots/{name}", "mine")
        for _ in range(2):
            self.fogcheck("reference", mine, "--out", "shots")
            self.fogcheck("run", mine, "--out", "shots")
        self.assertEqual({path.name: path.read_text() for path in self.dir.glob("shots/*.old*")}, dict.fromkeys(("a.old.json", "a.old.png", "summary.old.md"), "mine"))

    def test_a_file_in_the_way_of_an_output_is_moved_aside(self):
        theirs = {"junit.xml": "<testsuites/>", "report.html": "<p>", "results.json": '{"tool_version": "3"}', "results.csv": "a,Pass,0.1\n", "failures.csv": "a,Fail\n"}
        for name, text in theirs.items():
            self.write(f"fogcheck-results/{name}", text)
        for _ in range(2):
            self.fogcheck("run", self.write_cases(wall("a")))
        self.assertEqual({path.name.replace(".old", ""): path.read_text() for path in self.out.glob("*.old.*")}, theirs)
        self.assertEqual(self.statuses(), {"a": "Pass"})

    def test_outputs_are_replaced_unless_they_were_edited(self):
        run = lambda: self.fogcheck("run", "--filter", "coord.*", code=1)
        run()
        run()
        self.assertEqual(list(self.out.glob("*.old.*")), [])
        for name in ("failures.csv", "junit.xml", "report.html", "summary.md"):
            self.write(self.out / name, (self.out / name).read_text() + "mine,Fail\n")
        run()
        self.assertEqual(sorted(path.name for path in self.out.iterdir() if path.is_file() and "mine,Fail" in path.read_text()), ["failures.old.csv", "junit.old.xml", "report.old.html", "summary.old.md"])

    def test_the_command_to_rerun_keeps_the_choice_of_driver_and_no_other_variable(self):
        self.fogcheck("run", self.write_cases(wall("a")), env={"GALLIUM_DRIVER": "softpipe", "MESA_TOKEN": "hush"})
        page = (self.out / "report.html").read_text()
        self.assertIn(f"'GALLIUM_DRIVER=softpipe' {FOGCHECK}", page)
        self.assertNotIn("hush", page)

    def test_a_given_library_shares_no_shader_cache(self):
        self.fogcheck("run", self.write_cases(wall("a")), *PROXY, env={"XDG_CACHE_HOME": str(self.dir / "cache")})
        self.assertEqual([path.name for path in (self.dir / "cache").iterdir()], ["fogcheck"])

    def test_an_installation_can_be_moved(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        (self.dir / "first").rename(self.dir / "second")
        (self.dir / "link").symlink_to(self.dir / "second/bin/fogcheck")
        self.assertIn("PASS", self.call(self.dir / "link", "run", "--filter", "eq.wall.*"))
