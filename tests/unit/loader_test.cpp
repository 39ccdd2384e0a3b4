#include <nlohmann/json.hpp>

#include "cases/format/scene_json.hpp"
#include "cases/generate/control.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr auto* wall = R"("geometry": [{"rect": [-1, -1, 1, 1], "z": 0}])";

std::string complaint_about(const std::string& text) {
  auto loaded = parse_cases(text, "f.json");
  for (const auto& one : loaded.cases) std::ranges::move(validate(one), std::back_inserter(loaded.errors));
  std::string all;
  for (const auto& error : loaded.errors) all += error + '\n';
  return all;
}

std::string with_wall(const std::string& members) { return R"({"name": "a", )" + members + ", " + wall + "}"; }

TEST(Loader, NamesFileLineCasePlaceMistakeAndRemedy) {
  EXPECT_EQ(complaint_about("{\"cases\": [\n" + with_wall(R"("size": [8, 8])") +
                            ",\n{\"name\": \"b\",\n\"fog\": {\"densty\": 1}, " + wall + "}]}"),
            "f.json:4: case \"b\": cases[1].fog.densty: unknown key \"densty\". Did you mean \"density\"?\n");
}

TEST(Loader, PointsAtTheDefaultThatIsWrong) {
  EXPECT_THAT(complaint_about("{\"defaults\": {\n\"fog\": {\"mode\": \"lin\"}},\n\"cases\": [" +
                              with_wall(R"("size": [8, 8])") + "]}"),
              AllOf(HasSubstr("f.json:2:"), HasSubstr(R"(expected one of linear, exp, exp2, but found "lin")")));
}

TEST(Loader, RefusesWhatIsWrongByName) {
  const std::pair<const char*, const char*> mistakes[] = {
      {R"("fog": {"type": 3})", "expected fog type 0, 1 or 2"},
      {R"("fog": {"type": 0, "mode": "exp"})", "a type fixes the mode"},
      {R"("fog": {"density": -1})", "fog: GL refuses a negative density with GL_INVALID_VALUE"},
      {R"("fog": {"end": 1, "GL_FOG_END": 2})", "sets end a second time"},
      {R"("format": 2)", "this is format 2, and this fogcheck reads format 1"},
      {R"("size": [8, 8], "size": [9, 9])", R"(the key "size" is given twice)"},
      {R"("size": [64.5, 64])", "expected a whole number from 1 to 4096"},
      {R"("rule": "EQ-LINAER")", R"(Did you mean "EQ-LINEAR"?)"},
      {R"("background": [0, 51, 0])", "divide 0..255 values by 255"},
      {R"("expect": [{"pixel": [1, 1], "color": [255, 255, 255]}])", "divide 0..255 values by 255"},
      {R"("expect": [{"pixel": [64, 0], "color": [1, 1, 1]}])", "pixel [64, 0] is outside the picture"},
      {R"("expect": [{"pixel": [9, 30], "color": [0.5, 1, 1]}])",
       "no legal model gives this colour at pixel [9, 30]: plane/fragment gives [0.998"},
      {R"("fog": {"type": 0}, "expect": [{"pixel": [9, 30], "color": [1, 1, 1], "model": "radial/vertex"}])",
       "rules out radial/vertex"},
      {R"("projection": {"ortho": [1, 1, -1, 1, 0, 1]})", "must differ"},
      {R"("modelview": {"rotate": [30, 0, 0, 0]})", "An axis needs a length"},
      {R"("steps": [{"pop": true}])", "steps[0]: this pop has no push"},
      {R"("steps": [{"push": "fog"}])", "a push has no pop"},
      {R"("steps": [{"call_list": 2}])", "no list has the id 2"},
      {R"("steps": [{"list": [{"call_list": 1}]}, {"call_list": 1}])", "a list calls itself"},
      {R"("steps": [{"query": "density", "is": 2}])", "the case says 2, but the reference gives 1"},
      {R"("steps": [{"set": {"end": 2}, "error": "invalid_value"}])",
       "the case says GL_INVALID_VALUE, but the reference gives no error"},
      {R"("steps": [{"drow": {}}])", R"(Did you mean "draw"?)"},
      {R"("fog": {"end": "$far"})", R"(unknown variable "$far")"},
      {"\"description\": \"caf\xE9\"", "the file is not UTF-8"},
      {R"("size": [8, 8,,])", "not valid JSON"}};
  for (const auto& [members, expected] : mistakes)
    EXPECT_THAT(complaint_about(with_wall(members)), HasSubstr(expected)) << members;
  EXPECT_THAT(complaint_about(R"({"name": "a b", "steps": []})"), HasSubstr("letters, digits"));
  EXPECT_THAT(complaint_about(R"({"name": "a", "geometry": [{"positions": [[0, 0], [1, 1]]}]})"),
              HasSubstr("at least 3 vertices"));
  EXPECT_THAT(complaint_about(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-16"));
}

TEST(Loader, RefusesExpectedPixelsThatNoOneModelGives) {
  EXPECT_THAT(
      complaint_about(
          R"({"name": "a", "projection": {"frustum": [-1, 1, -1, 1, 1, 99]}, "fog": {"mode": "linear", "end": 40},
      "geometry": [{"rect": [-15, -15, 15, 15], "z": -20}],
      "expect": [{"pixel": [31, 33], "color": [0.5, 0.5, 0.5]}, {"pixel": [30, 33], "color": [0.271, 0.271, 0.271]}]})"),
      HasSubstr("no one legal model gives all of these colours"));
}

TEST(Loader, RefusesInputPastItsLimits) {
  EXPECT_THAT(complaint_about(std::string(100000, '[')), HasSubstr("nesting is deeper than the limit of 32"));
  EXPECT_THAT(complaint_about(with_wall(R"("size": [100000, 100000])")), HasSubstr("from 1 to 4096"));
  std::string axes;
  for (const char axis : std::string("abcdefghijklmnopqrstuvwxyz"))
    axes += (axes.empty() ? "\"" : ", \"") + std::string(1, axis) + "\": [1, 2, 3, 4, 5, 6, 7, 8, 9]";
  EXPECT_THAT(complaint_about(with_wall("\"sweep\": {" + axes + "}")), HasSubstr("more cases than the limit of 50000"));
  Json bomb = {{"define", {{"v0", 1}}}, {"cases", {{{"name", "a"}, {"steps", "$v12"}}}}};
  for (int i = 1; i <= 12; ++i) bomb["define"]["v" + std::to_string(i)] = std::vector(10, "$v" + std::to_string(i - 1));
  EXPECT_THAT(complaint_about(bomb.dump()), HasSubstr("more values than the limit"));
  EXPECT_THAT(complaint_about(R"({"define": {"a": "$a.b"}, "cases": [{"name": "a", "steps": "$a"}]})"),
              HasSubstr("refer to itself"));
  EXPECT_THAT(
      complaint_about(
          R"({"name": "a", "geometry": [{"rect": [0, 0, 1, 1], "z": 0, "grid": 128}, {"rect": [0, 0, 1, 1], "z": 0, "grid": 128}]})"),
      HasSubstr("more vertices than the limit"));
}

TEST(Loader, ReadsAFileAsPeopleSaveItLikeACleanOne) {
  const auto clean = make_case(
      R"("size": [64, 32], "fog": {"mode": "exp2", "source": "coord", "color": [0.2, 0.4, 0.6, 1], "distance": "plane_signed"},
      "geometry": [{"primitive": "triangles", "positions": [[0, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1]]}])");
  const auto saved = parse_case(
      "\xEF\xBB\xBF// mine\r\n{\"name\": \"test\", /* wide */ \"size\": [64.0, 3.2e1],\r\n"
      R"("fog": {"GL_FOG_MODE": "gl_Exp2", "GL_FOG_COORDINATE_SOURCE_EXT": "GL_FOG_COORDINATE", "color": [0.2, 0.4, 0.6], "distance": "GL_EYE_PLANE"},
      "geometry": [{"primitive": "GL_TRIANGLES", "positions": [[0, 0], [1, 0, 0], [0, 1]]}]})");
  EXPECT_EQ(write_steps(saved.scene), write_steps(clean.scene));
}

TEST(Loader, SweepsNameAndFillEachCase) {
  const auto loaded = parse_cases(
      R"({"define": {"near": {"z": -0.25}}, "defaults": {"fog": {"mode": "linear", "end": 4}, "size": [8, 8]},
      "cases": [{"name": "s", "description": "${at} to ${end} for $5", "size": null, "sweep": {"at": {"n": "$near", "f": {"z": -0.75}}, "end": [2, 3]},
                 "fog": {"end": "$end"}, "geometry": [{"rect": [0, 0, 1, 1], "z": "$at.z"}]}]})",
      "f");
  ASSERT_THAT(loaded.errors, ElementsAre());
  EXPECT_THAT(loaded.cases, ElementsAre(Field(&Case::name, "s.n.2"), Field(&Case::name, "s.n.3"),
                                        Field(&Case::name, "s.f.2"), Field(&Case::name, "s.f.3")));
  const auto& second = loaded.cases[1];
  const auto picture = as_picture(second.scene).value_or(Picture{});
  EXPECT_EQ(second.description, "n to 3 for $5");
  EXPECT_EQ(second.scene.width, 64);
  EXPECT_EQ(picture.fog.choice(Param::Mode), gl::linear);
  EXPECT_EQ(picture.fog.number(Param::End), 3);
  EXPECT_EQ(picture.draws.at(0).positions[0][2], -0.25);
}

TEST(Loader, WorksOutWhatACaseNeeds) {
  EXPECT_THAT(needs_of(make_case(std::string(R"("fog": {"source": "depth", "index": 0}, )") + wall).scene),
              ElementsAre());
  EXPECT_THAT(needs_of(make_case(R"("steps": [{"list": [{"set": {"distance": "radial"}}]}])").scene),
              ElementsAre("desktop_gl", "fog_distance", "steps"));
  EXPECT_THAT(needs_of(make_case(R"("steps": [{"set": {"end": 2}, "via": "x"}])").scene), ElementsAre("es1", "steps"));
}

TEST(Loader, ReadsBackEverySceneThatItWrites) {
  for (const auto& one : built_in_cases()) {
    for (const auto write : {write_steps, write_resolved}) {
      const auto written = write(one.scene);
      EXPECT_EQ(nlohmann::json(write(read_scene(Node(written), {}))), nlohmann::json(written)) << one.name;
    }
  }
}

TEST(Loader, ReadsTheControlOfEveryCase) {
  for (const auto& one : built_in_cases()) {
    if (!one.conditions.empty()) continue;
    const auto written = write_steps(control_of(one.scene));
    EXPECT_NO_THROW(read_scene(Node(written), {})) << one.name;
  }
}

}  // namespace
}  // namespace fogcheck::test
