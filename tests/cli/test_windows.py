"""The Windows workers, under Wine."""
from support import BUILD, FAST, FOGCHECK, WORKERS, CliTest


class Windows(CliTest):
    def run_worker(self, worker, *options, arguments="", code=0):
        env = {"WINEPREFIX": str(BUILD / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
        # A server that outlasts each worker saves starting Wine anew for every retry.
        script = 'mkdir -p "$WINEPREFIX"; wineserver -p; wineboot >/dev/null 2>&1; "$@"; code=$?; wineserver -k; wineserver -w; exit $code'
        text = self.call("xvfb-run", "-a", "sh", "-c", script, "sh", FOGCHECK, "run", "--baseline", "known", *FAST, "--renderer", f"wine '{WORKERS}/{worker}' {arguments}", *options, env=env, code=code)
        self.assertEqual("Baseline: known" in text, not arguments)
        return self.cases()

    def test_wgl_runs_the_whole_suite(self):
        cases = self.run_worker("fogcheck-gl-worker.exe")
        self.assertEqual(self.results()["driver"]["platform"], "wgl")
        self.assertGreater([case["status"] for case in cases.values()].count("Pass"), 1000)

    def test_direct3d_9_finds_that_wine_does_vertex_fog_per_pixel(self):
        cases = self.run_worker("fogcheck-d3d9-worker.exe")
        self.assertEqual({cases[f"type.table.{name}"]["status"] for name in ("ramp.0", "slant.0", "slant.1", "slant.2")}, {"Pass"})
        self.assertIn("density up to 1", cases["type.table.ramp.1"]["message"])
        self.assertEqual(cases["type.range.wall.5"]["status"], "Pass")
        self.assertEqual(cases["hint.vertex-fog"]["outcome"], "Fail")
        self.assertIn("per pixel", cases["hint.vertex-fog"]["diagnosis"]["sentence"])

    def test_direct3d_9_takes_a_factor_from_a_shader_and_from_transformed_vertices(self):
        for vertices in ("shader", "transformed"):
            cases = self.run_worker("fogcheck-d3d9-worker.exe", "--filter", "type.range.*", "--filter", "hint.vertex-fog", arguments=f"--vertices {vertices}")
            self.assertIn(cases["hint.vertex-fog"]["status"], ("Pass", "Warn"))
            self.assertIn(cases["type.range.wall.5"]["status"], ("Pass", "Warn"))
