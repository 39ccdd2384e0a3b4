"""The CI files are well formed, and their fogcheck commands work together."""
import os
import re

import yaml

from support import FOGCHECK, SOURCE, CliTest


class CiExamples(CliTest):
    def shell(self, command, code=0, **env):
        return self.call("bash", "-c", command, code=code, env={"PATH": f"{FOGCHECK.parent}:{os.environ['PATH']}", **env})

    def load(self, name):
        return yaml.safe_load((SOURCE / "examples/ci" / name).read_text())

    def check_report(self, command):
        self.assertIn("PASS", self.shell(command))
        self.shell("rm -r shard-2")
        self.assertIn("missing shard 2", self.shell(command, code=2))

    def test_github(self):
        self.call("actionlint", SOURCE / "examples/ci/github-actions.yml")
        jobs = self.load("github-actions.yml")["jobs"]
        command = lambda job: next(step["run"] for step in jobs[job]["steps"] if step.get("run", "").startswith("fogcheck"))
        shards = jobs["test"]["strategy"]["matrix"]["shard"]
        for shard in shards:
            values = {"matrix.shard": shard, "strategy.job-total": len(shards)}
            self.shell(re.sub(r"\$\{\{ (.*?) \}\}", lambda name: str(values[name[1]]), command("test")) + f" && mv shard shard-{shard}")
        self.check_report(command("report"))

    def test_gitlab(self):
        self.call("check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", SOURCE / "examples/ci/gitlab-ci.yml")
        jobs = self.load("gitlab-ci.yml")
        for shard in range(jobs["fog"]["parallel"]):
            self.shell(jobs["fog"]["script"][-1], CI_NODE_INDEX=str(shard + 1), CI_NODE_TOTAL=str(jobs["fog"]["parallel"]))
        self.check_report(jobs["fog-report"]["script"][-1])
