"""The manual's cases load, its commands run, and its links lead somewhere.

A ```json block is a case file or a look, saved under the name in its first line's comment. A ```sh block is run, in the order
of the page, and a line of it may end in "# exits N". A ```text block is only shown.
"""
import os
import re

from support import BUILD, FOGCHECK, SOURCE, CliTest

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]


class Docs(CliTest):
    def test_cases_load_and_commands_run(self):
        commands = 0
        (self.dir / "examples").symlink_to(SOURCE / "examples")
        (self.dir / "build").symlink_to(BUILD)
        for page in PAGES:
            for kind, block in re.findall(r"^```(json|sh)\n(.*?)^```", page.read_text(), re.M | re.S):
                if kind == "json":
                    name = re.match(r"// (\S+)", block)[1]
                    file = self.write(name, block)
                    self.fogcheck("validate", *(["lit.json", "--look", file] if name.endswith("look.json") else [file]))
                    continue
                for line in block.splitlines():
                    code = re.search(r"# exits (\d)", line)
                    self.call("sh", "-c", line, code=int(code[1]) if code else 0, env={"PATH": f"{FOGCHECK.parent}:{os.environ['PATH']}"})
                    commands += 1
        self.assertGreater(commands, 15)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_man_page_has_every_command_and_option(self):
        manual = (SOURCE / "docs/fogcheck.1").read_text().replace("\\-", "-")
        for command in re.findall(r"^  (\w+)  ", self.fogcheck("--help").split("Subcommands:")[1], re.M):
            for word in [f"fogcheck {command}", *re.findall(r"^  (--[a-z-]+)", self.fogcheck(command, "--help"), re.M)]:
                self.assertIn(word, manual)

    def test_the_rules_that_are_cited_exist(self):
        rules = (SOURCE / "cases/rules.json").read_text()
        cited = {rule for page in PAGES for rule in re.findall(r"\b[A-Z]{2,}(?:-[A-Z]+)+\b", page.read_text())}
        self.assertGreater(len(cited), 10)
        self.assertEqual([rule for rule in cited if f'"id": "{rule}"' not in rules], [])
