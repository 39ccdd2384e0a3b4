"""Controls: what is wrong with fog off too is not blamed on fog, and excuses no fault in it."""
import json
import shutil

from support import PROXY, CliTest, wall

COMPANY = {"with": ["texture_2d", "directional_light", "scissor"]}


def switched_off(name):
    case = wall(name)
    draw = case.pop("geometry")[0]
    return {**case, "steps": [{"draw": {**draw, "rect": [-0.75, -0.75, -0.25, 0.5]}}, {"set": {"enabled": False}}, {"draw": {**draw, "rect": [0.25, -0.75, 0.75, 0.5]}}]}


class Company(CliTest):
    def test_sprites_take_the_texture_target_that_is_named(self):
        case = wall("a", **{"with": ["sprite_coordinates", "cube_map"]})
        case["geometry"] = [{"primitive": "points", "positions": [[0, 0, -20]], "color": [0.8, 0.6, 0.2]}]
        self.assertIn("glEnable(GL_TEXTURE_CUBE_MAP)", self.fogcheck("repro", "a", self.write_cases(case)))

    def test_a_light_does_not_outlive_its_case(self):
        self.fogcheck("reference", "--filter", "order.lighting-highlight", "--out", "scenes")
        turned = {"name": "a", "with": ["directional_light"], "modelview": {"rotate": [180, 0, 1, 0]}, "projection": {"ortho": [-10, 10, -10, 10, 1, 100]},
                  "fog": {"density": 0.03, "color": [0.2, 0.4, 0.6]}, "geometry": [{"rect": [-8, -8, 8, 8], "z": 20}]}
        self.fogcheck("run", self.write("a.json", json.dumps(turned)), "scenes/order.lighting-highlight.json", "--jobs", 1, "--no-retry")

    def judge(self, behaviour, *cases, code):
        self.text = self.fogcheck("run", self.write_cases(*cases), *PROXY, "--no-retry", "--jobs", "1", env={"FOGCHECK_PROXY": behaviour}, code=code)
        return {name: (case["status"], case.get("outside_fog")) for name, case in self.cases().items()}

    def test_right_fog_on_a_wrong_picture_warns_and_names_the_fault(self):
        for behaviour, fault in (("dim", "the colours are wrong"), ("shifted", "other pixels are covered than are due"), ("clear-without-alpha", "alpha is wrong")):
            self.assertEqual(self.judge(behaviour, wall("a"), code=0), {"a": ("Warn", fault)})
            self.assertIn(f"Warnings outside fog\n  * With fog off too, {fault} (1 case)", self.text)

    def test_a_picture_that_cannot_show_fog_fails_under_no_rule(self):
        self.assertEqual(self.judge("draws-nothing", wall("a"), wall("b", **COMPANY), code=1),
                         {"a": ("Fail", "nothing is drawn"), "b": ("Fail", "too little is drawn to judge fog by")})
        self.assertNotIn("EQ-EXP", self.text)

    def test_a_control_excuses_no_fault_in_fog(self):
        for behaviour in ("dim-and-thick", "dim-and-no-fog", "dim-and-always-fog", "dim-and-never-off"):
            self.assertEqual(self.judge(behaviour, switched_off("a"), code=1), {"a": ("Fail", None)}, behaviour)
        for effect in ("no-fog", "black", "thicker", "other-mode", "always-on"):
            self.assertEqual(self.judge(f"when:{effect}:scissor:lighting", wall("a"), wall("b", **COMPANY), code=1), {"a": ("Pass", None), "b": ("Fail", None)}, effect)

    def test_a_cause_is_found_through_a_control(self):
        self.judge("exp2-as-exp", wall("a", **COMPANY, fog={"mode": "exp2", "density": 0.05, "color": [0.2, 0.4, 0.6]}), code=1)
        self.assertIn("EXP2", self.cases()["a"]["diagnosis"]["sentence"])

    def test_a_crash_is_outside_fog_only_if_it_needs_no_fog(self):
        self.assertEqual(self.judge("always-crash", wall("a"), code=1), {"a": ("Crash", "the driver crashes")})
        self.assertEqual(self.judge("crash", wall("a", density=0.125), code=1), {"a": ("Crash", None)})

    def test_a_program_that_does_not_load_shows_its_log(self):
        self.fogcheck("run", *PROXY, "--filter", "shader.vertex.glsl.exp", env={"FOGCHECK_PROXY": "refuses-shaders"}, code=1)
        case = self.cases()["shader.vertex.glsl.exp"]
        self.assertIn("no shaders today", case["log"])
        self.assertIn("loading the program", case["outside_fog"])

    def test_check_takes_controls_from_a_folder(self):
        dim = wall("a")
        dim["geometry"][0]["color"][0] = 0.6
        self.draw(self.write("dim.json", dim), out="shots")
        self.draw(self.write("clear.json", {**dim, "fog": {"enabled": False}}), out="controls")
        for case, bare, controlled in ((wall("a"), "Fail", "Warn"), (wall("a", **COMPANY), "Missing", "Pass")):
            shutil.rmtree(self.dir / "shots/control", ignore_errors=True)
            self.fogcheck("check", self.write_cases(case), "--images", "shots", code=1)
            self.assertEqual(self.statuses(), {"a": bare})
            shutil.copytree(self.dir / "controls", self.dir / "shots/control")
            self.fogcheck("check", "cases.json", "--images", "shots")
            self.assertEqual(self.statuses(), {"a": controlled})

    def test_company_that_cannot_go_together_is_refused(self):
        self.assertIn("texture_2d and cube_map exclude each other", self.fogcheck("validate", self.write_cases(wall("a", **{"with": ["texture_2d", "cube_map"]})), code=2))
