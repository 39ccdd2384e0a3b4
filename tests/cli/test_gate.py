"""Baselines, selection, shards and merging."""
import shutil

from support import BUILD, FAST, PROXY, CliTest, rows, wall


class Gate(CliTest):
    def setUp(self):
        super().setUp()
        self.write_cases(wall("exp"), wall("linear", fog={"mode": "linear", "end": 50}), wall("nv", fog={"distance": "plane", "mode": "linear", "end": 50}))

    def gate(self, *more, fault="exp-as-exp2", code=0, env=None):
        return self.fogcheck("run", "cases.json", *PROXY, "--no-retry", *more, env={"FOGCHECK_PROXY": fault, **(env or {})}, code=code)

    def test_failures_csv_is_a_baseline(self):
        self.gate(code=1)
        shutil.copy(self.out / "failures.csv", self.dir / "base.csv")
        self.assertIn("1 known failure", self.gate("--baseline", "base.csv"))
        self.assertEqual(self.statuses()["exp"], "ExpectedFail")
        self.assertEqual(rows(self.out / "failures.csv"), ["exp,Fail"])
        self.gate("--baseline", "base.csv", fault="never-applied", code=1)
        self.gate("--baseline", "base.csv", fault="", code=1)
        self.assertEqual(self.statuses()["exp"], "UnexpectedImprovement(Pass)")

    def test_a_listed_case_that_is_gone_breaks_the_gate_unless_it_is_excluded(self):
        self.write("base.csv", "# Why.\nexp,Fail\ngone,Fail\n")
        self.gate("--baseline", "base.csv", code=1)
        self.assertEqual(self.statuses()["gone"], "Missing")
        self.assertEqual(self.cases()["exp"]["baseline_note"], "Why.")
        self.gate("--baseline", "base.csv", "--filter", "linear", code=1)
        self.gate("--baseline", "base.csv", "--exclude", "gone", "--shard", "2/2")

    def test_a_pass_that_turns_into_a_skip_breaks_the_gate(self):
        self.gate("--out", "before", code=1)
        lesser = {"MESA_EXTENSION_OVERRIDE": "-GL_NV_fog_distance"}
        for baseline in ("before/failures.csv", "before/results.csv"):
            self.assertIn("now it is skipped", self.gate("--baseline", baseline, env=lesser, code=1))

    def test_another_diagnosis_breaks_a_json_baseline(self):
        self.gate("--out", "before", code=1)
        self.gate("--baseline", "before/results.json")
        self.gate("--baseline", "before/results.json", fault="exp-power-of-2", code=1)
        self.assertIn("fails differently", self.cases()["exp"]["baseline_note"])

    def test_another_wrong_answer_breaks_a_json_baseline(self):
        select = ["run", *PROXY, "--filter", "array.interleaved-arrays", "--no-retry"]
        self.fogcheck(*select, "--out", "before", code=1)
        self.fogcheck(*select, "--baseline", "before/results.json")
        self.fogcheck(*select, "--baseline", "before/results.json", env={"FOGCHECK_PROXY": "never-applied"}, code=1)

    def test_the_baseline_being_read_is_never_replaced(self):
        self.gate(code=1)
        for _ in range(2):
            self.gate("--baseline", "./fogcheck-results/../fogcheck-results/failures.csv", fault="never-applied", code=1)
        self.assertEqual(rows(self.out / "failures.csv"), ["exp,Fail"])
        self.assertEqual(len(rows(self.out / "failures.new.csv")), 3)

    def test_known_says_when_there_is_none(self):
        self.assertIn("built-in suite and GL's fog only", self.gate("--baseline", "known", code=1))
        text = self.fogcheck("run", "--baseline", "known", "--filter", "eq.wall.*", "--renderer", f"'{BUILD}/tests/renderer/glsl-fog-renderer'")
        self.assertIn("no known baseline for this driver", text)

    def test_strict_and_tolerance_are_stamped(self):
        self.fogcheck("run", "--filter", "error.scalar-color.f")
        self.assertIn("[strict: warnings fail]", self.fogcheck("run", "--filter", "error.scalar-color.f", "--strict", code=1))
        self.assertIn("[tolerance loosened by 99 codes]", self.gate("--tolerance", "99"))
        for name in ("junit.xml", "summary.md", "report.html"):
            self.assertIn("tolerance loosened by 99 codes", (self.out / name).read_text())

    def test_filters_combine(self):
        names = self.fogcheck("list", "--filter", "eq.wall.*", "--filter", "eq.ramp.*", "--exclude", "*.exp", "--exclude", "*ramp.exp2")
        self.assertEqual(names.split(), ["eq.ramp.linear", "eq.wall.exp2", "eq.wall.linear"])

    def test_shards_are_even_and_add_up(self):
        shards = [self.fogcheck("list", "--shard", f"{i}/7", "--shuffle", i).split() for i in range(1, 8)]
        self.assertLessEqual(max(map(len, shards)) - min(map(len, shards)), 1)
        self.assertEqual(sorted(sum(shards, [])), self.fogcheck("list").split())

    def test_shuffling_changes_no_verdict(self):
        self.assertNotEqual(self.fogcheck("list", "--shuffle", "1"), self.fogcheck("list"))
        self.fogcheck("run", *FAST, "--no-retry", "--out", "plain", code=1)
        self.fogcheck("run", *FAST, "--no-retry", "--shuffle", "1", code=1)
        self.assertEqual(self.statuses(), self.statuses("plain"))

    def test_report_merges_shards_and_misses_an_absent_one(self):
        for shard, code in ((1, 1), (2, 0), (3, 0)):
            self.gate("--shard", f"{shard}/3", "--out", shard, code=code)
        self.gate("--out", "whole", code=1)
        self.assertNotIn("shard", self.fogcheck("report", "3/results.json", "1/results.json", "2", code=1))
        self.assertEqual(self.statuses(), self.statuses("whole"))
        self.assertIn("missing shard 1 of 3", self.fogcheck("report", "2", "3", "--out", "part", code=2))
        self.assertFalse(self.results("part")["complete"])
        self.fogcheck("report", "part", "1", code=1)
        self.fogcheck("report", "2", "2", "3", code=2)
        self.gate("--shard", "1/3", "--out", "other", "--exclude", "exp")
        self.assertIn("has other cases or filters", self.fogcheck("report", "other", "2", "3", code=2))
