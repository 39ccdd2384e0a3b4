"""Whatever a driver does, it costs one case."""
import os
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from support import FOGCHECK, OUTPUTS, PROXY, CliTest, wall


class BadDrivers(CliTest):
    def run_with(self, behaviour, *more, code=1):
        cases = self.write_cases(wall("a"), wall("b", 0.125), wall("c"))
        env = {"FOGCHECK_PROXY": behaviour, "FOGCHECK_PROXY_MARKER": str(self.dir / "marker")}
        return self.fogcheck("run", cases, *PROXY, "--jobs", "1", *more, env=env, code=code)

    def check_costs_one_case(self, behaviour, status, message, *more):
        text = self.run_with(behaviour, *more)
        self.assertEqual(self.statuses(), {"a": "Pass", "b": status, "c": "Pass"})
        self.assertIn(message, self.cases()["b"]["message"])
        self.assertNotIn("\x1b", text)
        self.assertEqual(self.processes(), [])
        return ElementTree.parse(self.out / "junit.xml").getroot()

    def processes(self, patience=3):
        """Those still running in this test's folder."""
        deadline = time.monotonic() + patience
        while True:
            found = [link.parent.name for link in Path("/proc").glob("[0-9]*/cwd") if os.path.exists(link) and os.path.realpath(link) == str(self.dir)]
            if not found or time.monotonic() > deadline:
                return found
            time.sleep(0.05)

    def test_crash(self):
        junit = self.check_costs_one_case("crash", "Crash", "the worker")
        self.assertEqual((junit.get("errors"), junit.get("failures")), ("1", "0"))
        self.assertIn("last words", self.cases()["b"]["log"])
        self.assertIn("last words \\x01\\x1b[31m \ufffd ]]>", junit.find(".//system-err").text)

    def test_exit_0(self):
        self.check_costs_one_case("exit-0", "Crash", "exited with code")

    def test_hang(self):
        self.assertEqual(self.check_costs_one_case("hang", "Timeout", "in time", "--timeout", "1.5").get("errors"), "1")

    def test_floods(self):
        for behaviour in ("flood-stdout", "flood-stderr"):
            self.check_costs_one_case(behaviour, "Timeout", "in time", "--timeout", "1.5", "--no-retry")
            self.assertEqual(self.cases()["b"]["log"], "x" * 2000)

    def test_chatter_does_no_harm(self):
        self.run_with("chatter", code=0)

    def test_flake(self):
        self.check_costs_one_case("fail-once", "Flake", "Fail at first, and Pass in a new process")
        self.assertNotIn("stale", self.cases()["b"]["message"])

    def test_stale_state_names_the_case_before(self):
        self.run_with("spoil-later-draws")
        self.assertEqual(self.statuses(), {"a": "Pass", "b": "Pass", "c": "Flake"})
        self.assertIn("stale state in the driver: it fails after b", self.cases()["c"]["message"])

    def test_a_driver_that_always_dies_ends_the_run(self):
        text = self.fogcheck("run", *PROXY, "--filter", "eq.*", "--jobs", "2", env={"FOGCHECK_PROXY": "always-crash"}, code=2)
        self.assertIn("the driver dies on every case", text)
        self.assertLess(list(self.statuses().values()).count("Crash"), 10)

    def test_many_crashes_in_a_row_do_not(self):
        cases = self.write_cases(*(wall(f"a{i}", 0.125) for i in range(6)), wall("b"))
        self.fogcheck("run", cases, *PROXY, "--jobs", "1", "--no-retry", env={"FOGCHECK_PROXY": "crash"}, code=1)
        self.assertEqual(self.statuses()["b"], "Pass")

    def start_hanging(self, *driver):
        cases = self.write_cases(wall("a"), wall("b", 0.125), wall("c"))
        run = subprocess.Popen([FOGCHECK, "run", cases, *driver, "--jobs", "1"], cwd=self.dir, stdout=subprocess.PIPE, env={**os.environ, "FOGCHECK_PROXY": "hang"})
        self.addCleanup(run.stdout.close)
        run.stdout.readline()
        time.sleep(1.5)
        return run

    def test_an_interrupt_leaves_valid_incomplete_results(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.start_hanging(*PROXY)
            run.send_signal(number)
            self.assertEqual(run.wait(), 2)
            self.assertEqual(sorted(os.listdir(self.out)), OUTPUTS)
            self.assertFalse(self.results()["complete"])
            self.assertEqual(self.statuses(), {"a": "Pass", "b": "Missing", "c": "Missing"})
            self.assertEqual(self.processes(), [])

    def test_nothing_outlives_a_killed_fogcheck(self):
        run = self.start_hanging("--renderer", """echo '{"protocol": 1, "renderer": "r"}'; trap '' TERM HUP; sleep 100 & sleep 100""")
        self.assertGreater(len(self.processes(patience=0)), 2)
        run.kill()
        run.wait()
        self.assertEqual(self.processes(), [])
