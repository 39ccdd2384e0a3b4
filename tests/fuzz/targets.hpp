// What the fuzzers run, and the unit tests replay. Refusing input is fine; any other exception or a crash is a bug.
#pragma once

#include <string_view>

#include "reference/diagnose/diagnose.hpp"
#include "reference/include/fogcheck/fogcheck.hpp"
#include "reference/judge/judge.hpp"
#include "reports/formats/formats.hpp"
#include "reports/results/baseline.hpp"
#include "runner/execute/protocol.hpp"
#include "runner/workers/gl/calls.hpp"

namespace fogcheck::fuzz {

inline void cases(std::string_view text) {
  for (const auto& one : parse_cases(text, "fuzz.json").cases) {
    if (one.scene.width * one.scene.height > 64 * 64 || count_vertices(one.scene.steps) > 200 || !validate(one).empty())
      continue;
    const auto driver = ideal_driver(one.scene);
    write_request(one.name, adapt_scene(one.scene, driver), driver);
    plan_calls(one.scene, driver);
    judge_image(one, nominal_image(one));
    return;
  }
}

inline void baseline(std::string_view text) try {
  Results none;
  apply_baseline(read_baseline(text), none, {.has_vanished = [](const std::string&) { return true; }});
} catch (const InputError&) {
  return;
}

inline void results(std::string_view text) try {
  const auto runs = merge_shards({read_results_json(text)});
  html_report(runs);
  junit_xml(runs);
  markdown_summary(runs[0]);
  terminal_summary(runs[0], summarise(runs[0]));
} catch (const InputError&) {
  return;
}

/// A hello line, a reply line and the pixels.
inline void protocol(std::string_view text) try {
  static const auto scene =
      parse_cases(R"({"name": "a", "size": [2, 2], "fog": {}, "geometry": [{"rect": [-1, -1, 1, 1], "z": -0.5}]})", "")
          .cases.at(0);
  const auto line = [&] {
    const auto taken = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
  };
  const auto driver = parse_hello(line());
  auto observation = parse_reply(line(), scene.name, scene.scene, driver);
  auto& image = observation.image;
  std::copy_n(text.begin(), std::min(text.size(), image.bytes.size()), image.bytes.begin());
  if (!observation.skip_reason.empty()) return;
  Reference reference(scene, driver, image.bits, {0, observation.model});
  const auto verdict = reference.judge(image, observation.readings);
  if (verdict.grade == Grade::Fail) diagnose(reference, observation, verdict);
} catch (const InputError&) {
  return;
} catch (const WorkerRefusal&) {
  return;
}

/// The text is both a look and a formula.
inline void look(std::string_view text) {
  static const auto scene = parse_case(
      R"({"name": "a", "size": [8, 8], "fog": {}, "geometry": [{"rect": [-1, -1, 1, 1], "z": [0.1, -0.9]}]})");
  for (const auto& json : {std::string(text), R"({"factor": {"exp": ")" + std::string(text) + R"("}})"}) {
    try {
      const auto own = parse_look(json);
      judge_image(scene, nominal_image(scene, {}, own), {.look = own});
    } catch (const InputError&) {
      continue;
    }
  }
}

struct Target {
  const char* name;
  void (*run)(std::string_view);
};
inline constexpr Target targets[] = {
    {"cases", cases}, {"baseline", baseline}, {"results", results}, {"protocol", protocol}, {"look", look}};

}  // namespace fogcheck::fuzz
