"""One bug, one finding: what happens, when, and how to see it again."""
import json
import shutil

from support import PROXY, CliTest, wall

COMPANY = {"with": ["texture_2d", "directional_light", "scissor", "stencil"]}


class Findings(CliTest):
    def find(self, behaviour, *arguments):
        self.env = {"FOGCHECK_PROXY": behaviour}
        self.text = self.fogcheck("run", *PROXY, *arguments, env=self.env, code=1)
        return [(finding["what"], finding["when"]) for finding in self.results()["findings"]]

    def test_further_scenes_find_what_one_case_cannot_tell(self):
        found = self.find("when:dark:lighting:exp", self.write_cases(wall("a", **COMPANY)))
        self.assertEqual(found, [("the fog colour acts as 0.7 times what was set", ["lighting", "EXP"])])
        for text in (self.text, *((self.out / name).read_text() for name in ("summary.md", "junit.xml", "report.html"))):
            self.assertIn("The fog colour acts as 0.7 times what was set, with lighting and EXP", text)
        self.assertEqual(json.loads((self.out / "findings/01.json").read_text())["with"], ["directional_light"])

    def test_other_numbers_tell_apart_what_one_case_fits_alike(self):
        linear = wall("a", fog={"mode": "linear", "start": 10, "end": 50, "color": [0.2, 0.4, 0.6]})
        self.assertEqual(self.find("when:later", self.write_cases(linear)), [("end acts as +15 from what was set", [])])
        (what, when), = self.find("when:magenta:scissor", self.write_cases(wall("a", **COMPANY)))
        self.assertEqual((what, when), ("the fog colour acts as (0.8, 0.1, 0.7), whatever was set", ["the scissor test"]))

    def test_a_fit_that_other_numbers_contradict_is_not_claimed(self):
        (what, _), = self.find("when:thicker+later", "--filter", "eq.ramp.linear*")
        self.assertRegex(what, r"start and end act as 10 and (54\.9|55)")
        (what, when), = self.find("when:slightly-thicker", "--filter", "eq.ramp.*")
        self.assertRegex(what, "density acts as 1.07 times.*end acts as 0.93|end acts as 0.93 times.*density acts as 1.07")

    def test_one_flat_picture_is_named_with_its_very_condition(self):
        flat = wall("a", **{"with": ["two_draw_buffers", "scissor"]})
        flat["geometry"][0]["z"] = -25
        self.assertEqual(self.find("when:black:two-buffers:scissor", self.write_cases(flat)),
                         [("the fog colour acts as black", ["the scissor test", "two draw buffers"])])

    def test_a_colour_is_measured_on_whole_pixels_only(self):
        for feature, what in (("sample_mask", "pixels are wrong, in no way that is known"), ("multisample", "the fog colour acts as 0.7 times what was set")):
            case = wall("a", background=[0.2, 0.4, 0.6, 1], **{"with": [feature]})
            self.assertEqual([found for found, _ in self.find("when:dark:samples", self.write_cases(case))], [what])

    def test_a_bug_takes_in_no_picture_that_another_has_spoiled(self):
        found = self.find("fogcoordd-ext-does-nothing", "--filter", "coord.negative.*", "--filter", "coord.entry.ext.*")
        self.assertEqual([what for what, _ in found], ["the absolute value of the fog coordinate was used", "fog was not applied"])
        found = self.find("pointer-ignores-buffer-offset,when:nearer", "--filter", "array.float.*", "--filter", "eq.ramp.*")
        self.assertEqual(found, [("the distance acts as 0.85 times what it is", []),
                                 ("fog was not applied", ["fog coordinates", "an interleaved array", "buffer objects"])])

    def test_a_control_with_fog_in_it_does_not_pass_for_no_fog(self):
        found = self.find("when:always-on", "--filter", "raster.fogged.from-behind.*")
        self.assertEqual(found, [("bitmaps and pixel rectangles were fogged as if at distance 0", [])])

    def test_a_control_with_fog_of_a_wrong_colour_does_not_pass_for_no_fog(self):
        found = self.find("when:always-on+dark", "--filter", "eq.ramp.*")
        self.assertEqual(found, [("the fog colour acts as 0.7 times what was set", [])])

    def test_a_feature_is_a_condition_of_a_bug_that_only_a_control_shows(self):
        found = self.find("when:always-on:lighting", self.write_cases(wall("a", **COMPANY)))
        self.assertEqual(found, [("fog was applied while it was disabled", ["lighting"])])

    def test_fog_in_a_control_hides_no_second_bug(self):
        found = self.find("when:always-on:lighting+dark:scissor", self.write_cases(wall("a", **COMPANY)))
        self.assertCountEqual(found, [("fog was applied while it was disabled", ["lighting"]),
                                      ("the fog colour acts as 0.7 times what was set", ["the scissor test"])])

    def test_the_reproducer_of_fog_in_a_control_passes_once_that_is_mended(self):
        self.find("when:always-on:lighting", self.write_cases(wall("a", **COMPANY)))
        self.call("cc", "-Wall", "-Werror", self.out / "findings/01.c", "-o", "repro")
        self.call("./repro", env=self.env, code=1)
        self.call("./repro")

    def test_a_lost_disable_goes_to_fog_that_is_never_off(self):
        found = self.find("when:always-on+nearer", "--filter", "eq.ramp.*", "--filter", "with.[0-2]*", "--filter", "sequence.change.disable.*")
        self.assertCountEqual([what for what, _ in found][:2], ["the distance acts as 0.85 times what it is", "fog was applied while it was disabled"])
        self.assertNotIn("between draws", self.text)

    def test_a_wrong_colour_and_a_wrong_curve_in_every_case_are_two_bugs(self):
        found = self.find("when:pale+nearer", "--filter", "distance.off-axis.*", "--filter", "eq.ramp.*", "--filter", "eq.fine.*")
        self.assertCountEqual(found, [("each channel of the fog colour acts as +0.15 from what was set", []),
                                      ("the distance acts as 0.85 times what it is", [])])

    def test_a_colour_that_saturates_is_measured_beside_a_wrong_curve(self):
        found = self.find("when:bright+nearer", "--filter", "distance.off-axis.*", "--filter", "eq.ramp.*", "--filter", "eq.fine.*")
        self.assertCountEqual(found, [("the fog colour acts as 1.4 times what was set", []), ("the distance acts as 0.85 times what it is", [])])

    def test_two_mistakes_in_one_colour_are_two_findings(self):
        found = self.find("when:dark+bgr", "--filter", "eq.ramp.*", "--filter", "blend.fog-color.*")
        self.assertCountEqual(found, [("the fog colour acts as 0.7 times what was set", []), ("red and blue of the fog colour were swapped", [])])

    def test_a_second_mistake_in_the_colour_may_come_before_the_first(self):
        cases = self.write_cases(wall("a", **COMPANY), wall("b"))
        for bugs in ("dark:scissor+pale", "pale+dark:scissor"):
            self.assertCountEqual(self.find(f"when:{bugs}", cases), [("each channel of the fog colour acts as +0.15 from what was set", []),
                                                                     ("the fog colour acts as 0.7 times what was set", ["the scissor test"])])

    def test_a_curve_is_measured_beside_a_wrong_distance(self):
        linear = {"mode": "linear", "start": 10, "end": 50, "color": [0.2, 0.4, 0.6]}
        found = self.find("when:later:scissor+nearer", self.write_cases(wall("a", fog=linear, **COMPANY), wall("b", fog=linear), wall("c")))
        self.assertCountEqual(found, [("the distance acts as 0.85 times what it is", []), ("end acts as +15 from what was set", ["the scissor test"])])

    def test_a_curve_is_measured_under_the_alpha_test(self):
        found = self.find("when:later:alpha-test", "--filter", "order.neutral.alpha-test.linear")
        self.assertEqual(found, [("end acts as +15 from what was set", ["the alpha test"])])

    def test_one_channel_and_a_value_that_is_stuck_are_measured(self):
        cases = self.write_cases(wall("a"))
        self.assertEqual(self.find("when:half-red", cases), [("the fog colour's red acts as 0.5 times what was set", [])])
        self.assertEqual(self.find("when:stuck", cases), [("density acts as 0.05, whatever was set", [])])

    def test_a_colour_with_no_name_is_no_wrong_curve_and_no_unclamped_input(self):
        found = self.find("when:tinted:lighting", "--filter", "with.[0-3]*")
        self.assertIn(("the fog colour is not the one that was set", ["lighting"]), found)
        self.assertNotRegex(self.text, "not clamped before fog|curve that is not known")

    def test_a_colour_with_no_name_is_no_fixed_one(self):
        found = self.find("when:tinted", "--filter", "eq.ramp.*", "--filter", "coord.entry.once.*", "--filter", "array.begin-end*", "--filter", "with.texture-stage.*")
        self.assertEqual(found, [("the fog colour is not the one that was set", [])])

    def test_a_colour_that_is_too_bright_may_be_clamped_on_a_float_target(self):
        found = self.find("color-doubled", "--filter", "eq.ramp.*", "--filter", "float.curve.*")
        self.assertEqual(found, [("the fog colour acts as 2 times what was set", [])])

    def test_a_colour_is_measured_on_multisampled_lines(self):
        found = self.find("when:bright:samples:line-loop", "--filter", "with.054e1369")
        self.assertEqual(found, [("the fog colour acts as 1.4 times what was set", ["multisampling", "GL_LINE_LOOP"])])

    def test_a_bug_that_takes_fog_away_does_not_hide_another(self):
        arguments = "--filter", "with.268886a5"
        self.find("when:no-fog:lighting", *arguments)
        shutil.copy(self.out / "failures.csv", self.dir / "known.csv")
        self.env = {"FOGCHECK_PROXY": "when:dark:elements:dither+no-fog:lighting"}
        text = self.fogcheck("run", *PROXY, *arguments, "--baseline", "known.csv", env=self.env)
        self.assertRegex(text, r"Warnings\n  \* The fog colour acts as 0.7 times what was set, with dithering, through glDrawElements \(1 case\)\n.*\n +another bug hides it")
        self.assertEqual([finding.get("hidden", False) for finding in self.results()["findings"]], [False, True])

    def test_a_picture_that_follows_from_wrong_state_is_no_second_bug(self):
        found = self.find("error-still-changes-state", "--filter", "error.density.exp.*", "--filter", "error.no-effect.density")
        self.assertEqual(len(found), 1, found)
        self.assertIn("error.no-effect.density", self.results()["findings"][0]["cases"])

    def test_a_value_that_is_kept_wrongly_is_one_bug_in_queries_and_pictures(self):
        cases = "--filter", "state.get.*.float", "--filter", "state.set.queried.*", "--filter", "state.color.[ai]*", "--filter", "eq.ramp.*", "--filter", "eq.negative.*"
        for behaviour, what in (("start-kept-absolute", "FOG_START reads back as its absolute value, and is drawn so"),
                                ("color-kept-as-bgr", "FOG_COLOR reads back as (b, g, r, a), and is drawn so"),
                                ("start-kept-as-end", "start and end were swapped, in queries too")):
            self.assertEqual(self.find(behaviour, *cases), [(what, [])])

    def test_a_wrong_query_takes_in_no_picture_and_is_no_initial_value(self):
        found = self.find("get-negates-end,when:dark", "--filter", "state.*.end.*", "--filter", "state.initial.p*", "--filter", "eq.ramp.*")
        self.assertCountEqual(found, [("FOG_END reads back negated", ["through glGetFloatv"]), ("the fog colour acts as 0.7 times what was set", [])])

    def test_a_wrong_answer_does_not_hide_behind_one_for_another_parameter(self):
        self.find("end-negated-in-lists", "--filter", "state.set.rounded-enum.below", "--filter", "list.*", "--exclude", "list.*distance*")
        mesa, = (one for one in self.results()["findings"] if "state.set.rounded-enum.below" in one["cases"])
        self.assertEqual(mesa["cases"], ["state.set.rounded-enum.below"])

    def test_a_list_changes_a_value_only_once_it_is_called(self):
        found = self.find("end-negated-in-lists", "--filter", "list.*", "--filter", "state.*.end.*", "--exclude", "list.*distance*")
        self.assertEqual(found, [("FOG_END reads back negated, and is drawn so", ["after fog is set in a display list"])])

    def test_a_push_of_all_groups_is_a_push_of_each(self):
        found = self.find("push-drops-fog-bit", "--filter", "state.group.[dme]*", "--exclude", "*distance")
        self.assertEqual(found, [("glPopAttrib did not restore fog's state", ["FOG_BIT", "after a pop"])])

    def test_no_picture_is_named_in_company_too(self):
        found = self.find("when:nothing:scissor", self.write_cases(wall("a", **COMPANY)))
        self.assertEqual([what for what, _ in found], ["nothing was drawn"])

    def test_culling_is_a_condition_in_company_too(self):
        case = wall("a", **COMPANY)
        case["steps"] = [{"set": {"cull_face": True}}, {"draw": case.pop("geometry")[0]}]
        self.assertEqual([when for _, when in self.find("when:dark:lighting:culling", self.write_cases(case))], [["culling", "lighting"]])

    def test_a_fault_with_fog_coordinates_is_fogs_even_with_fog_off(self):
        for behaviour in ("coords-draw-nothing", "crash-with-coordinates"):
            self.find(behaviour, "--filter", "array.half.draw_arrays", "--filter", "coord.constant.linear")
            self.assertEqual({finding["blame"] for finding in self.results()["findings"]}, {"fog"})

    def test_a_call_that_is_ignored_is_one_bug(self):
        found = self.find("fogf-ignores-mode", "--filter", "state.set.*", "--filter", "error.enum.*")
        self.assertEqual([what for what, _ in found], ["glFogf did not set FOG_MODE, nor refuse a bad value"])

    def test_the_saved_case_and_its_reproducer_fail_on_that_driver_only(self):
        self.find("exp2-as-exp", "--filter", "eq.*")
        self.call("cc", "-Wall", "-Werror", self.out / "findings/01.c", "-o", "repro")
        for env, code in ((self.env, 1), ({}, 0)):
            self.call("./repro", env=env, code=code)
            self.fogcheck("run", self.out / "findings/01.json", *PROXY, "--out", "again", env=env, code=code)

    def test_files_of_earlier_findings_go_unless_they_were_edited(self):
        self.find("exp2-as-exp", "--filter", "eq.ramp.*")
        self.write(self.out / "findings/01.c", (self.out / "findings/01.c").read_text() + "/* mine */")
        self.fogcheck("run", "--filter", "eq.ramp.*")
        self.assertEqual([path.name for path in (self.out / "findings").iterdir()], ["01.c"])

    def test_faults_in_state_are_told_as_facts(self):
        for behaviour, pattern, finding in (
                ("get-double-writes-nothing", "state.get.[de]*", ("glGetDoublev wrote nothing", ["through glGetDoublev"])),
                ("list-replays-as-color", "list.[fs][oe][rt]*.[em]*", ("the value went to FOG_COLOR", ["in a display list"])),
                ("initial-mode-linear", "state.initial.[dm]*", ("FOG_MODE starts as GL_LINEAR, where GL_EXP is due", [])),
                ("enable-bit-holds-all-fog", "state.other-groups.[demhc][enoi][adnl]*", ("glPushAttrib saved FOG_BIT too", ["ENABLE_BIT"])),
                ("pop-keeps-density", "state.group.de*", ("glPopAttrib did not restore FOG_DENSITY", ["after a pop"]))):
            self.assertEqual(self.find(behaviour, "--filter", pattern, "--filter", "state.set.queried.*"), [finding])
        self.assertEqual(self.find("", "--filter", "error.no-effect.array.stride")[0][0], "a call raised the error and stored the value anyway")

    def test_an_error_names_its_call_and_a_log_reaches_the_terminal(self):
        self.assertIn("(glUseProgram) raised GL_INVALID_OPERATION", self.find("refuses-shaders", "--filter", "shader.vertex.glsl.exp")[0][0])
        self.assertRegex(self.text, r"Failures outside fog\n(.*\n)* +\| .*no shaders today")

    def test_a_log_has_findings_and_no_line_for_each_case(self):
        self.assertEqual(self.find("never-applied", "--filter", "eq.*"), [("fog was not applied", [])])
        self.assertLess(len(self.text.splitlines()), 20)
        self.assertNotIn("Largest error", self.text)
        failing = {name for name, status in self.statuses().items() if status == "Fail"}
        self.assertEqual(set(self.results()["findings"][0]["cases"]), failing)

    def test_shards_have_the_findings_of_the_whole(self):
        whole = self.find("density-4-percent-high", "--filter", "eq.*")
        cases = sorted(self.results()["findings"][0]["cases"])
        for shard in (1, 2):
            self.fogcheck("run", *PROXY, "--filter", "eq.*", "--shard", f"{shard}/2", "--out", shard, env=self.env, code=1)
        self.fogcheck("report", "1", "2", code=1)
        self.assertEqual([(one["what"], one["when"], sorted(one["cases"])) for one in self.results()["findings"]], [(*whole[0], cases)])

    def test_a_reproducer_finds_what_its_library_depends_on(self):
        self.write("lib/part.c", "int part(void) { return 0; }")
        self.write("layer.c", "int part(void); void glFogf(unsigned name, float value) { part(); }")
        self.call("cc", "-shared", "-fPIC", "lib/part.c", "-o", "lib/libpart.so")
        self.call("cc", "-shared", "-fPIC", "layer.c", "-o", "layer.so", "-Llib", "-Wl,--no-as-needed", "-lpart", "-lEGL")
        self.fogcheck("run", "--library", "layer.so", "--filter", "eq.wall.linear", env={"LD_LIBRARY_PATH": "lib"}, code=1)
        self.call("cc", self.out / "findings/01.c", "-o", "repro")
        self.assertIn("<-- WRONG", self.call("sh", "-c", 'cd / && "$0"', self.dir / "repro", code=1))
        shutil.rmtree(self.dir / "lib")
        self.assertIn("cannot load", self.call("./repro", code=2))
