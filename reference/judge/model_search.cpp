#include "reference/judge/model_search.hpp"

#include <cstring>

#include "reference/judge/fast_accept.hpp"

namespace fogcheck {

double expectation_excess(Canvas& canvas, const ExpectedPixel& expected, const Choice& choice) {
  auto bits = canvas.bits();
  auto color = expected.color;
  if (canvas.trace().target == Target::Index) color[0] *= code_step(bits[0]);
  if (!expected.has_alpha) bits[3] = 0;
  const auto facts = canvas.pixel(expected.x, expected.y, canvas.run_at(expected.x, expected.y).layer, choice);
  return facts.allowed.miss(color, bits).excess - std::max(code_step(bits[0]), code_step(8)) - code_fuzz;
}

ModelSearch::ModelSearch(Canvas& canvas, const Image* image, const Vec4& slack, std::vector<ExpectedPixel> expect)
    : canvas_(canvas), image_(image), slack_(slack), own_(canvas.groups().size()), shared_(canvas.groups().size()) {
  if (image)
    for (const auto& run : canvas.runs()) bin_of(run.layer).runs.push_back(run);
  for (auto& expected : expect)
    bin_of(canvas.run_at(expected.x, expected.y).layer).expect.push_back(std::move(expected));
}

ModelSearch::Pixels& ModelSearch::bin_of(int layer) {
  const auto& found = canvas_.layer(layer);
  if (found.last_group < 0) return background_;
  return (found.first_group == found.last_group ? own_ : shared_)[static_cast<std::size_t>(found.last_group)];
}

bool ModelSearch::admits(const Allowed& allowed, int x, int y) const {
  const auto color = image_->at(x, y);
  return std::ranges::any_of(allowed, [&](const Allowed::Option& option) {
    for (std::size_t i = 0; i < 4; ++i)
      if (image_->bits[i] > 0 && option.color[i].excess(color[i]) > slack_[i] + code_fuzz) return false;
    return true;
  });
}

bool ModelSearch::fits(const Run& run, const Choice& choice, const PixelFacts* uniform) {
  if (uniform) {
    const auto size = image_->pixel_bytes();
    const auto* bytes = &image_->bytes[image_->offset(run.x.begin, run.y)];
    const auto rest = size * static_cast<std::size_t>(run.x.end - run.x.begin - 1);
    const int end = std::memcmp(bytes, bytes + size, rest) == 0 ? run.x.begin + 1 : run.x.end;
    for (int x = run.x.begin; x < end; ++x)
      if (!admits(uniform->allowed, x, run.y)) return false;
    return true;
  }
  const bool screened = fast_accept(canvas_, run, choice, *image_, accepted_);
  for (int x = run.x.begin; x < run.x.end; ++x) {
    if (screened && accepted_[static_cast<std::size_t>(x - run.x.begin)]) continue;
    if (!admits(canvas_.pixel(x, run.y, run.layer, choice).allowed, x, run.y)) return false;
  }
  return true;
}

bool ModelSearch::fits(const Pixels& pixels, const Choice& choice) {
  UniformPixels uniform(canvas_, choice);
  // A wrong model is usually wrong over an area, so a few pixels from all over refute it before the rest are tried.
  constexpr std::size_t probes = 16;
  const auto& runs = pixels.runs;
  for (std::size_t i = 0; i < probes && runs.size() > probes; ++i) {
    const auto& run = runs[(2 * i + 1) * runs.size() / (2 * probes)];
    const int middle = (run.x.begin + run.x.end) / 2;
    if (!fits(Run{run.y, {middle, middle + 1}, run.layer}, choice, uniform.find(run))) return false;
  }
  return std::ranges::all_of(pixels.expect,
                             [&](const ExpectedPixel& e) { return expectation_excess(canvas_, e, choice) <= 0; }) &&
         std::ranges::all_of(runs, [&](const Run& run) { return fits(run, choice, uniform.find(run)); });
}

bool ModelSearch::fits_alone(std::size_t group, Choice& choice) {
  const auto [entry, is_new] = known_.try_emplace({group, choice[group]});
  if (is_new) entry->second = fits(own_[group], choice);
  return entry->second;
}

bool ModelSearch::extend(Choice& choice, std::size_t group, bool with_warnings, int& budget) {
  if (group == choice.size()) return true;
  const auto& models = canvas_.groups()[group].models;
  for (choice[group] = 0; choice[group] < models.size() && budget > 0; ++choice[group]) {
    if (!with_warnings && !models[choice[group]].warning.empty()) break;
    if (!fits_alone(group, choice)) continue;
    --budget;
    if (fits(shared_[group], choice) && extend(choice, group + 1, with_warnings, budget)) return true;
  }
  choice[group] = 0;
  return false;
}

bool ModelSearch::fits_shared(const Choice& choice) {
  return std::ranges::all_of(shared_, [&](const Pixels& pixels) { return fits(pixels, choice); });
}

bool ModelSearch::take_first_fit(Choice& choice, std::size_t group, std::string_view name, bool with_warnings) {
  const auto& models = canvas_.groups()[group].models;
  for (choice[group] = 0; choice[group] < models.size(); ++choice[group]) {
    const auto& model = models[choice[group]];
    if ((with_warnings || model.warning.empty()) && (name.empty() || model.name() == name) && fits_alone(group, choice))
      return true;
  }
  choice[group] = 0;
  return false;
}

std::optional<Choice> ModelSearch::find(bool with_warnings) {
  const auto& groups = canvas_.groups();
  Choice choice(groups.size());
  if (!fits(background_, choice)) return std::nullopt;
  // A group that no model explains on its own ends the search before any combination is tried.
  for (std::size_t group = 0; group < groups.size(); ++group)
    if (!take_first_fit(choice, group, {}, with_warnings)) return std::nullopt;
  if (fits_shared(choice)) return choice;
  // Where draws overlap, one model for all is by far the likeliest; mixtures grow exponentially, and get a budget.
  for (const auto name : model_names()) {
    for (std::size_t group = 0; group < groups.size(); ++group)
      if (!take_first_fit(choice, group, name, with_warnings)) take_first_fit(choice, group, {}, with_warnings);
    if (fits_shared(choice)) return choice;
  }
  int budget = 4096;
  return extend(choice, 0, with_warnings, budget) ? std::optional(choice) : std::nullopt;
}

bool ModelSearch::fits_as(std::string_view name, const Choice& found) {
  auto choice = found;
  for (std::size_t group = 0; group < choice.size(); ++group) {
    const auto& members = canvas_.groups()[group];
    if (is_fogged(canvas_.trace().batches[members.batch]) && members.models[found[group]].name() != name &&
        !take_first_fit(choice, group, name, true))
      return false;
  }
  return choice == found || fits_shared(choice);
}

}  // namespace fogcheck
