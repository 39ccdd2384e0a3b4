"""Renderers that speak the protocol, well and badly."""
from support import BUILD, CliTest, wall

EXAMPLE = f"'{BUILD}/tests/renderer/glsl-fog-renderer'"
HELLO = """echo '{"protocol": 1, "renderer": "r"}'; read -r scene; """
HEADER = """echo '{"name": "a", "size": [64, 64]}'; """


class Protocol(CliTest):
    def test_the_example_passes_and_its_bug_turns_the_gate_red(self):
        self.fogcheck("run", "--renderer", EXAMPLE, "--model", "plane/fragment", "--strict")
        statuses = self.statuses()
        self.assertGreater(list(statuses.values()).count("Pass"), 200)
        self.assertEqual({statuses[name] for name in ("coord.ramp.exp", "state.initial.mode", "type.law.4")}, {"Skip"})
        self.assertIn("EXP2 squares the distance only", self.fogcheck("run", "--renderer", EXAMPLE + " --bug", "--no-retry", code=1))

    def test_a_bad_start_is_exit_2(self):
        for command, message in (("echo Welcome", 'but got "Welcome"'), ("no-such-program", "not found"), ("true", "exited with code 0"),
                                 ("yes | tr -d '\\n'", "longer than the limit"), ("""echo '{"error": "no GPU"}'""", "no GPU")):
            self.assertIn(message, self.fogcheck("run", "--renderer", command, code=2))

    def test_a_bad_reply_costs_its_case_and_is_named(self):
        cases = self.write_cases(wall("a"))
        for script, message in (("echo debug; cat", "Print anything else to standard error"), ("yes", 'but got "y"'),
                                ("cat /dev/zero", "longer than the limit"),
                                (HEADER + "head -c 12288 /dev/zero", "12288 of 16384 bytes of pixels came"),
                                (HEADER + "dd if=/dev/zero bs=20000 count=1; cat", "output goes on after"),
                                ("""echo '{"name": "a", "size": [32, 32]}'; cat""", "expected the scene's size")):
            self.assertIn(message, self.fogcheck("run", cases, "--no-retry", "--renderer", HELLO + script, code=1))
            self.assertEqual(self.statuses(), {"a": "Crash"})

    def test_a_renderer_may_skip(self):
        self.fogcheck("run", self.write_cases(wall("a")), "--renderer", HELLO + """echo '{"name": "a", "skip": "no EXP here"}'; cat""", code=2)
        self.assertEqual(self.cases()["a"]["message"], "no EXP here")
