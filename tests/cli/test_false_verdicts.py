"""Under default settings, nothing wrong is green and nothing right is red."""
import os
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree

from support import FAST, FOGCHECK, PROXY, CliTest, rows, scripted, wall


def flat(name, **more):
    return wall(name, geometry=[{"rect": [-2, -2, 3, 2], "z": -30, "color": [1, 0.8, 0]}], **more)


class Scripted(CliTest):
    def setUp(self):
        super().setUp()
        self.write_cases(flat("a"), flat("b"), flat("c"))

    def gate(self, *more, worker="plain", code=0, **env):
        return self.fogcheck("run", "cases.json", *scripted(worker), "--jobs", "1", *more, env=env, code=code)


class Baselines(Scripted):
    def test_each_written_case_with_company_sees_a_slight_fault(self):
        written = "--filter", "with.texture-stage.*", "--filter", "with.float-target.*", "--filter", "with.alpha-test.*"
        for behaviour, status in (("", "Pass"), ("when:slightly-thicker", "Fail")):
            self.fogcheck("run", *PROXY, *written, "--no-retry", env={"FOGCHECK_PROXY": behaviour}, code=int(status == "Fail"))
            self.assertEqual(set(self.statuses().values()), {status})

    def test_a_known_failure_must_keep_its_manner(self):
        self.gate("--out", "before", FAULT="odd", code=1)
        self.write("sorted.csv", "\r\n".join(sorted((self.dir / "before/failures.csv").read_text().splitlines())))
        for baseline in ("before/failures.csv", "before/results.csv", "before/results.json", "sorted.csv"):
            self.assertNotIn("statuses only", self.gate("--baseline", baseline, "--no-retry", FAULT="odd-and-one"))
            self.assertIn("fails differently", self.gate("--baseline", baseline, "--no-retry", FAULT="noise", code=1))
        self.write("plain.csv", "a,Fail\nb,Fail\nc,Fail\n")
        self.assertIn("statuses only", self.gate("--baseline", "plain.csv", FAULT="noise"))

    def test_a_manner_is_that_of_a_new_process(self):
        self.gate("--out", "before", FAULT="odd", code=1)
        (self.dir / "started").unlink()
        self.gate("--baseline", "before/failures.csv", worker="spoils", FAULT="odd")
        self.assertIn("how it fails in a new process", str(self.cases()["b"]["notes"]))

    def test_the_shipped_baseline_knows_how_and_what_ran(self):
        known = ["run", *PROXY, "--baseline", "known", "--no-retry"]
        self.assertIn("fails differently", self.fogcheck(*known, "--filter", "coord.negative.*", env={"FOGCHECK_PROXY": "color-bgr"}, code=1))
        text = self.fogcheck(*known, "--filter", "program.*", env={"MESA_EXTENSION_OVERRIDE": "-GL_ARB_vertex_program"}, code=1)
        self.assertIn("now it is skipped", text)

    def test_a_pass_may_not_turn_into_a_skip_or_vanish(self):
        self.gate("--out", "before", SKIP="c")
        self.gate("--baseline", "before/failures.csv", SKIP="c")
        self.gate("--baseline", "before/failures.csv", SKIP="b", code=1)
        self.gate("--baseline", "before/failures.csv", "--skips", self.write("skips", "# Why.\r\n^b$  \r\n"))
        self.write_cases(flat("a"), flat("c"))
        for baseline in ("before/results.json", "before/results.csv"):
            self.assertIn("no such case", self.gate("--baseline", baseline, code=1))

    def test_a_mistyped_name_or_pattern_is_told(self):
        self.gate("--baseline", self.write("base.csv", "bb,Fail\n"), "--filter", "a", code=1)
        self.assertIn("no case matches --exclude x*", self.gate("--exclude", "x*"))
        self.assertIn("line 2: not a regular expression", self.gate("--flakes", self.write("flakes", "a\n*.b\n"), code=2))

    def test_a_flake_can_be_listed(self):
        env = {"FOGCHECK_PROXY": "spoil-later-draws"}
        run = ["run", self.write_cases(wall("b", 0.125), wall("c.1")), *PROXY, "--jobs", "1"]
        self.assertIn(r"such as ^c\.1$ in a file", self.fogcheck(*run, env=env, code=1))
        self.assertIn("1 known flake failed", self.fogcheck(*run, "--flakes", self.write("flakes", r"^c\.1$"), env=env))

    def test_a_baseline_in_the_output_folder_outlives_later_runs(self):
        self.gate(FAULT="odd", code=1)
        self.gate("--baseline", self.out / "failures.csv", FAULT="odd")
        self.gate("--filter", "a")
        self.assertEqual(len(rows(self.out / "failures.csv")), 3)

    def test_shards_need_the_same_baseline_and_library(self):
        for shard, text in ((1, ""), (2, "# Another.\n")):
            self.gate("--shard", f"{shard}/2", "--out", shard, "--baseline", self.write(f"job{shard}/base.csv", text))
        self.assertIn("has another baseline", self.fogcheck("report", 1, 2, code=2))
        for shard in (1, 2):
            self.write(f"job{shard}/libEGL.so", "").write_bytes(PROXY[1].read_bytes() + bytes(shard))
            self.fogcheck("run", "cases.json", "--shard", f"{shard}/2", "--out", shard, "--library", f"job{shard}/libEGL.so")
        self.fogcheck("report", 1, 2, code=2)


class Workers(Scripted):
    def test_one_that_skips_most_gets_no_verdict(self):
        self.assertIn("Checked 2 of 3 cases; 1 skipped", self.gate(SKIP="a"))
        self.assertIn('skipped 2 of the 3 cases that its hello allows, such as with "shader did not compile"', self.gate(SKIP="a b", code=2))

    def test_one_is_held_to_the_bits_that_it_sends(self):
        self.assertIn("[alpha is not judged]", self.gate(worker="few-bits"))
        self.gate(worker="few-bits", FAULT="dense", code=1)
        self.assertIn("[colours of only 5/6/5 bits]", self.fogcheck("run", "cases.json", "--color", "rgb565", "--driver", "egl"))

    def test_every_one_is_the_same_driver(self):
        self.assertIn("a later worker is another driver", self.gate(worker="changes", FAULT="dense", code=2))

    def test_a_death_after_a_reply_costs_that_case(self):
        for name in "ac":
            self.gate("--no-retry", worker=f"dies-after-{name}", code=1)
            self.assertEqual(self.statuses(), {"a": "Pass", "b": "Pass", "c": "Pass", name: "Crash"})
        self.gate(worker="once")

    def test_one_can_clean_up(self):
        self.gate(worker="tidy")
        self.assertTrue((self.dir / "cleaned").exists())

    def test_one_that_dies_on_all_that_it_does_not_skip_ends_the_run(self):
        text = self.fogcheck("run", *scripted("skips-or-dies"), "--pictures", code=2)
        self.assertRegex(text, "dies on every case that it does not skip.*last words: out of luck")
        self.assertLess(list(self.statuses().values()).count("Crash"), 12)

    def test_closed_streams_do_no_harm(self):
        self.call("sh", "-c", '"$0" run cases.json <&- >&-', FOGCHECK)


class Outputs(Scripted):
    def test_undefined_input_warns_unless_it_is_meant(self):
        undefined = {"fog": {"mode": "linear", "start": 1}}
        self.write_cases(flat("a", **undefined), flat("b", **undefined, undefined=True))
        self.fogcheck("run", "cases.json")
        self.assertEqual(self.statuses(), {"a": "Warn", "b": "Pass"})
        self.assertIn("start and end are both 1", self.cases()["a"]["message"])

    def test_no_earlier_pass_outlives_a_run_that_does_not_finish(self):
        for failure in (["--baseline", "absent.csv"], ["--look", "absent"], ["--filter", "none"]):
            self.gate()
            self.gate(*failure, code=2)
            self.assertEqual([path.name for path in self.out.iterdir() if path.suffix not in ("", ".withdrawn")], [])
            self.assertIn("did not finish", self.fogcheck("report", self.out, "--out", "merged", code=2))
        self.gate()
        self.assertEqual(list(self.out.glob("*.withdrawn")), [])

    def test_side_by_side_leaves_no_old_results_and_repeats_no_test(self):
        for out in ("one", "two", self.out):
            self.gate("--out", out, SKIP="a")
        self.fogcheck("report", "one", "two")
        self.assertEqual(list(self.out.glob("results.*")), [])
        tests = list(ElementTree.parse(self.out / "junit.xml").iter("testcase"))
        self.assertEqual(len({(test.get("classname"), test.get("name")) for test in tests}), 6)
        self.assertIn("shader did not compile", tests[0].find("skipped").text)

    def test_an_interrupt_leaves_no_temporary_file(self):
        run = subprocess.Popen([FOGCHECK, "reference", *FAST, "--out", "scenes"], cwd=self.dir, stderr=subprocess.DEVNULL)
        while len(list(self.dir.glob("scenes/.*.tmp"))) < 3:
            time.sleep(0.005)
        run.send_signal(signal.SIGINT)
        self.assertEqual((run.wait(), os.listdir(self.dir / "scenes")), (2, []))

    def test_shader_caches_are_pruned(self):
        for number in range(20):
            self.write(f"cache/fogcheck/shaders/{number}/index", "")
        self.fogcheck("run", "cases.json", *PROXY, env={"XDG_CACHE_HOME": str(self.dir / "cache")})
        self.assertEqual(len(os.listdir(self.dir / "cache/fogcheck/shaders")), 12)
