#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cases/format/load.hpp"
#include "cases/format/read_look.hpp"
#include "cases/scene/limits.hpp"
#include "cases/scene/rules.hpp"
#include "reference/findings/findings.hpp"
#include "reference/include/fogcheck/fogcheck.hpp"
#include "reference/judge/blame.hpp"

namespace fogcheck {
namespace {

std::vector<Case> validated(LoadedCases loaded) {
  for (const auto& one : loaded.cases) std::ranges::move(validate(one), std::back_inserter(loaded.errors));
  if (!loaded.errors.empty()) throw InputError(fmt::format("{}", fmt::join(loaded.errors, "\n")));
  return std::move(loaded.cases);
}

std::shared_ptr<const Look> look_from(std::string_view text, const std::string& source, const std::string& name) try {
  auto look = std::make_shared<Look>(read_look(parse_json(text, limits::values_per_file)));
  check_look(*look);
  if (look->name.empty()) look->name = name;
  return look;
} catch (const InputError& error) {
  throw InputError(error.place.empty() ? fmt::format("{}: {}", source, error.what())
                                       : fmt::format("{}:{}: {}: {}", source, locate(text, error.place).line,
                                                     error.place, error.what()));
}

Ruling rule_on(const Case& the_case, const Image& image, const JudgeOptions& options) {
  return rule_on(the_case, image_driver(the_case.scene), {image}, options, [&](const Scene&) {
    return options.control ? std::optional(Observation{*options.control}) : std::nullopt;
  });
}

}  // namespace

std::vector<Case> load(const std::vector<std::filesystem::path>& paths) { return validated(load_cases(paths)); }

Case parse_case(std::string_view json) {
  auto cases = validated(parse_cases(json, "JSON"));
  if (cases.size() != 1) throw InputError(fmt::format("expected one case, but the JSON gives {}.", cases.size()));
  return std::move(cases.front());
}

std::vector<Case> only_pictures(std::vector<Case> cases, Pictures kinds) {
  std::erase_if(cases, [&](const Case& one) { return !is_picture(one.scene, kinds); });
  return cases;
}

std::shared_ptr<const Look> load_look(const std::string& file_or_name) {
  const auto& shipped = shipped_looks();
  std::vector<std::string_view> names;
  for (const auto& [name, json] : shipped.items()) {
    names.emplace_back(name);
    if (folded(name) != folded(file_or_name)) continue;
    return look_from(dump(json), name, name);
  }
  if (!std::filesystem::exists(file_or_name))
    throw InputError(fmt::format("{}: there is no such file, and no shipped look has this name. {}", file_or_name,
                                 suggestion(file_or_name, names)));
  std::string text;
  try {
    text = read_file(file_or_name, limits::look_file_bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_or_name, error.what()));
  }
  return look_from(text, file_or_name, std::filesystem::path(file_or_name).filename());
}

std::shared_ptr<const Look> parse_look(std::string_view json) { return look_from(json, "JSON", "unnamed"); }

std::vector<Case> only_under(const std::shared_ptr<const Look>& look, std::vector<Case> cases) {
  std::erase_if(cases, [&](const Case& one) { return reason_to_skip(one, look).has_value(); });
  return cases;
}

Image rgba8_image(int width, int height, std::span<const std::uint8_t> bytes, Rows rows) {
  Image image{width, height};
  if (width < 1 || height < 1 || bytes.size() != image.byte_count())
    throw InputError(fmt::format("{} bytes are not an RGBA image of {}x{}.", bytes.size(), width, height));
  image.bytes.assign(bytes.begin(), bytes.end());
  if (rows == Rows::TopDown) image.flip_rows();
  return image;
}

Verdict judge_image(const Case& the_case, const Image& image, const JudgeOptions& options) {
  return static_cast<Verdict>(rule_on(the_case, image, options).judgement);
}

std::vector<ColorRange> allowed_pixel(const Case& the_case, int x, int y, const std::string& model) {
  if (x < 0 || y < 0 || x >= the_case.scene.width || y >= the_case.scene.height)
    throw InputError(fmt::format("pixel ({}, {}) is outside the picture.", x, y));
  if (the_case.scene.capture) throw InputError("a capture has no geometry to draw.");
  const auto driver = image_driver(the_case.scene);
  const Reference reference(the_case, driver, driver.bits, {0, model});
  Solver solver(reference.fragments());
  solver.assume(reference.legal().hypothesis(reference.legal().nominal()));
  PixelFacts facts;
  solver.solve({x, y}, reference.fragments().coverage().run_at(x, y).layers, facts);
  std::vector<ColorRange> ranges;
  for (const auto& option : facts.allowed) ranges.push_back(option.color);
  return ranges;
}

Explanation explain(const Case& the_case, const Image& image, const JudgeOptions& options) {
  const auto ruling = rule_on(the_case, image, options);
  const auto& verdict = ruling.judgement;
  if (verdict.grade == Grade::Pass)
    return {verdict.grade,
            fmt::format("which fits {}", verdict.models.empty() ? (options.look ? "the look" : "the case")
                                                                : fmt::format("{}", fmt::join(verdict.models, ", ")))};
  if (verdict.grade == Grade::Warn) return {verdict.grade, "with a warning: " + verdict.message};
  if (!verdict.outside_fog.empty())
    return {verdict.grade, fmt::format("which is wrong with fog off too: {}", verdict.outside_fog)};
  const auto driver = image_driver(the_case.scene);
  const auto trial = std::make_shared<Trial>(the_case, driver, ruling, Observation{image}, options,
                                             diagnose(*ruling.reference, {image}, verdict));
  const auto bug = find_bugs({trial}).at(0);
  const auto chance = possible_causes({&trial->diagnosis});
  auto text = fmt::format("which is wrong\n    cause: {}\n    pixels: {}",
                          bug.cause.breadth != Cause::Breadth::Description || trial->diagnosis.is_bare()
                              ? bug.what
                              : "none is known; " + bug.what + (chance.empty() ? "" : "; " + chance),
                          verdict.message);
  if (const auto rule = std::ranges::find(rules(), the_case.rule, &Rule::id); rule != rules().end() && !options.look)
    text += fmt::format("\n    rule {}: {}", rule->id, rule->wording);
  return {verdict.grade, text};
}

}  // namespace fogcheck
