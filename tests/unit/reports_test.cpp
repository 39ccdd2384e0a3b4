#include <nlohmann/json.hpp>

#include "cases/scene/limits.hpp"
#include "reports/formats/formats.hpp"
#include "reports/results/baseline.hpp"
#include "runner/execute/protocol.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

using enum Status;
using testing::HasSubstr;
using testing::ThrowsMessage;

CaseResult result(const std::string& name, Status outcome, std::vector<Cause> causes = {}) {
  CaseResult made;
  made.name = name;
  made.status = *(made.outcome = outcome);
  for (const auto& cause : causes) made.manner += " cause=" + cause.id;
  made.evidence = {std::move(causes)};
  return made;
}

Status status_under(const std::string& baseline, const CaseResult& one) {
  Results results;
  results.cases = {one};
  apply_baseline(read_baseline(baseline), results);
  return results.cases.at(0).status;
}

TEST(Baseline, HidesNothingNew) {
  const std::tuple<const char*, Status, Status> rows[] = {{"a,Fail", Fail, ExpectedFail},
                                                          {"a,Crash", Crash, ExpectedFail},
                                                          {"a,Fail", Crash, Crash},
                                                          {"a,Crash", Timeout, Timeout},
                                                          {"a,Fail", Flake, Flake},
                                                          {"a,Flake", Crash, KnownFlake},
                                                          {"a,Flake", Pass, Pass},
                                                          {"a,Fail", Pass, UnexpectedImprovement},
                                                          {"a,Fail", Warn, UnexpectedImprovement},
                                                          {"a,Fail", Skip, Missing},
                                                          {"a,Pass,0.1", Skip, Missing},
                                                          {"a,Pass,0.1", Fail, Fail},
                                                          {"a,Skip,0", Skip, Skip},
                                                          {"a,Skip,0", Pass, Pass},
                                                          {"a,ExpectedFail,0", Fail, ExpectedFail},
                                                          {"a,ExpectedFail,0", Crash, Crash},
                                                          {"b,Fail", Fail, Fail}};
  for (const auto& [baseline, outcome, status] : rows)
    EXPECT_EQ(status_under(baseline, result("a", outcome)), status) << baseline << " and " << status_name(outcome);
}

TEST(Baseline, FromJsonNoticesAnotherDiagnosis) {
  Results before;
  before.cases = {result("a", Fail, {{"not-applied", "fog was not applied"}})};
  const auto baseline = write_results_json(before);
  EXPECT_EQ(status_under(baseline, before.cases[0]), ExpectedFail);
  EXPECT_EQ(status_under(baseline, result("a", Fail, {{"alpha-fogged", "alpha was fogged"}})), Fail);
  auto unexplained = result("a", Fail);
  unexplained.manner = "worst=3 means=00";
  EXPECT_EQ(status_under(baseline, unexplained), Fail);
  before.cases = {result("a", Fail, {{"not-applied-to-points", "as 0.1.0 had it"}})};
  before.cases[0].manner.clear();
  EXPECT_EQ(status_under(write_results_json(before), result("a", Fail, {{"not-applied", ""}})), ExpectedFail);
}

TEST(Baseline, SurvivesWindowsAndSpreadsheets) {
  for (const auto* text : {"# the reason\na,Fail\n", "\xEF\xBB\xBF# the reason\r\na,Fail\r\n\r\n",
                           "sep=;\r\nName;Status\r\n;\r\n# the reason;\r\na;FAIL;0,5\r\n",
                           "\"# the reason\",\"\"\r\"a\",\"Fail\"", "# the\n# reason\n a \t fail  # why\na,Fail\n"}) {
    const auto baseline = read_baseline(text);
    ASSERT_EQ(baseline.entries.size(), 1) << text;
    EXPECT_EQ(baseline.entries.find("a")->second.status, Fail);
    EXPECT_EQ(baseline.entries.find("a")->second.reason, "the reason");
  }
}

TEST(Baseline, ReadsDeqpRunnersOwnFiles) {
  const auto baseline = read_baseline(
      "Test,Result,Duration\nspec@!opengl 1.0@gl-1.0-fog;x#2,Fail\nshaders@glsl-fog: "
      "*,Crash,0.1\ndEQP-GLES2.info.version,Fail\n"
      "a,KnownFlake\nb,UnexpectedPass\nc,UnexpectedImprovement(Fail),1\nd,UnexpectedImprovement(Pass)\n");
  EXPECT_EQ(baseline.foreign_entries, 3);
  std::vector<Status> statuses;
  statuses.reserve(baseline.entries.size());
  for (const auto& [name, entry] : baseline.entries) statuses.push_back(entry.status);
  EXPECT_THAT(statuses, testing::ElementsAre(Flake, Pass, Fail, Pass));
}

TEST(Baseline, OfTheFirstReleaseStillKnowsWrongAnswers) {
  Results before;
  before.cases = {result("a", Fail)};
  before.cases[0].signature = "step 1 gave GL_EXP; step 3 gave (1, 0.5)";
  auto now = result("a", Fail);
  for (const auto& [manner, status] : {std::pair("step1=GL_EXP step3=1/0.501", ExpectedFail),
                                       {"step1=GL_EXP step3=1/0.6", Fail},
                                       {"step1=GL_EXP", Fail}}) {
    now.manner = manner;
    EXPECT_EQ(status_under(write_results_json(before), now), status) << manner;
  }
}

TEST(Json, MayHaveTrailingCommas) {
  EXPECT_EQ(dump(parse_json(R"({"a,]": [1, "\\",/* ] */], // ,
    })",
                            100)),
            R"({"a,]":[1,"\\"]})");
}

TEST(Baseline, RefusesWhatIsAmbiguous) {
  const std::pair<std::string, const char*> rows[] = {
      {"a,Fail\nb,Broken", "line 2"}, {"a,Fail\na,Crash", "both Fail and Crash"}, {"eq.*,Fail", "no patterns"},
      {"a\n", "name,Status"},         {std::string("a\0,\0", 4), "UTF-16"},       {"{}", "not a results.json"}};
  for (const auto& row : rows)
    EXPECT_THAT([&] { read_baseline(row.first); }, ThrowsMessage<InputError>(HasSubstr(row.second)));
}

TEST(Findings, AreToldInOneSentenceAndJoinAcrossShards) {
  const Finding dark{.what = "the fog colour acts as 0.7 times what was set",
                     .when = {"lighting", "EXP", "in a display list"},
                     .cases = {"a"},
                     .id = "color-scaled",
                     .fitted = 0.7};
  EXPECT_EQ(dark.headline(), "The fog colour acts as 0.7 times what was set, with lighting and EXP, in a display list");
  EXPECT_EQ((Finding{"glGetBooleanv wrote nothing", {"through glGetBooleanv"}}.headline()),
            "glGetBooleanv wrote nothing");
  auto same = dark, darker = dark, elsewhere = dark;
  same.cases = {"b"};
  darker.fitted = 0.5;
  elsewhere.when = {"lighting"};
  std::vector<Finding> all;
  for (const auto& one : {dark, same, darker, elsewhere}) add_finding(all, one);
  ASSERT_EQ(all.size(), 3);
  EXPECT_THAT(all[0].cases, testing::ElementsAre("a", "b"));
}

TEST(Results, OfFormat1StillOpenWhole) {
  const auto text = read_file(FOGCHECK_SOURCE_DIR "/tests/data/format-1/results.json", limits::results_file_bytes);
  auto again = nlohmann::json::parse(write_results_json(read_results_json(text)));
  EXPECT_THAT(again["findings"].dump(), HasSubstr("state.group.source"));
  again.erase("findings");
  EXPECT_EQ(again, nlohmann::json::parse(text));
  EXPECT_EQ(read_baseline(text).entries.size(),
            read_baseline(read_file(FOGCHECK_SOURCE_DIR "/tests/data/format-1/results.csv", 1U << 20)).entries.size());
  EXPECT_THAT([] { read_results_json(R"({"format": 2, "driver": {}})"); },
              ThrowsMessage<InputError>(HasSubstr("Upgrade fogcheck")));
}

TEST(Text, StaysText) {
  EXPECT_EQ(printable("a\x1b[0m\n\xff\xC2\x9B\xEF\xBF\xBF\xC3\xA9"),
            "a\\x1b[0m\\x0a\xEF\xBF\xBD\\u009b\\uffff\xC3\xA9");
  EXPECT_EQ(shell_quoted("it's $(x)"), R"('it'\''s $(x)')");
  Results results;
  results.driver.renderer = "</script><b>|[x](y)";
  results.cases = {result("a", Pass)};
  EXPECT_THAT(html_report({results}), testing::Not(HasSubstr("</script><b>")));
  EXPECT_THAT(markdown_summary(results), HasSubstr(R"(\</script\>\<b\>\|\[x\](y))"));
}

TEST(Protocol, NamesEachMistake) {
  const auto hello = [](const char* line) { return [=] { parse_hello(line); }; };
  const auto reply = [](const char* line) { return [=] { parse_reply(line, "a", Scene{}, Driver{}); }; };
  const auto says = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
  EXPECT_THAT(hello("Welcome to the board"), says("but got \"Welcome to the board\""));
  EXPECT_THAT(hello(R"({"protocol": 2, "renderer": "r"})"), says("protocol version 1"));
  EXPECT_THAT(hello(R"({"protocol": 1})"), says("\"renderer\" is required"));
  EXPECT_THAT(hello(R"({"protocol": 1, "renderer": "r", "features": ["fog_coords"]})"),
              says("Did you mean \"fog_coord\"?"));
  EXPECT_THAT(hello(R"({"protocol": 1, "renderer": "r", "feature": []})"), says("Did you mean \"features\"?"));
  EXPECT_THAT(reply(R"({"name": "b", "size": [64, 64]})"), says("the name of the scene just sent"));
  EXPECT_THAT(reply(R"({"name": "a", "size": [100000, 100000]})"), says("the scene's size, [64, 64]"));
  EXPECT_THAT(reply(R"({"name": "a", "size": [64, 64], "sample": "f32"})"), says("do not fit"));
  EXPECT_THAT(reply(R"({"name": "a", "size": [64, 64], "bits": [1, 0, 0, 0]})"), says("at least 4"));
  EXPECT_THAT(reply(R"({"name": "a", "size": [64, 64], "pixels": 1})"), says("unknown key \"pixels\""));
}

TEST(Fuzzing, ItsKeptInputsAreTakenOrRefusedCleanly) {
  int inputs = 0;
  for (const auto& target : fuzz::targets) {
    for (const auto& file :
         std::filesystem::directory_iterator(std::string(FOGCHECK_SOURCE_DIR "/tests/fuzz/corpus/") + target.name)) {
      EXPECT_NO_THROW(target.run(read_file(file, 1U << 20))) << file;
      ++inputs;
    }
  }
  EXPECT_GE(inputs, 4);
}

}  // namespace
}  // namespace fogcheck::test
