// Names what has become of a value that a query gives back changed. To add a change, add a row to changes_of_number().
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "reference/diagnose/detective.hpp"

namespace fogcheck {
namespace {

struct ValueChange {
  std::string id;
  std::string words;  ///< They follow "reads back".
  std::function<Vec4(Vec4)> apply;
  std::optional<double> fitted = {};
};

ValueChange of_each(std::string id, std::string words, const std::function<double(double)>& change,
                    std::optional<double> fitted = {}) {
  const auto apply = [change](Vec4 value) {
    std::ranges::transform(value, value.begin(), change);
    return value;
  };
  return {std::move(id), std::move(words), apply, fitted};
}

ValueChange scaled(double ratio) {
  return of_each(
      "scaled", fmt::format("as {:.4g} times what was set", ratio), [=](double v) { return v * ratio; }, ratio);
}

/// A number is fitted only to an answer that has not been rounded.
std::vector<ValueChange> changes_of_number(double held, std::optional<double> exact) {
  std::vector<ValueChange> all = {
      of_each("negated", "negated", std::negate()),
      of_each("absolute", "as its absolute value", [](double v) { return std::abs(v); }),
      of_each("raised", "as no less than 0", [](double v) { return std::max(v, 0.0); }),
      of_each("squared", "squared", [](double v) { return v * v; }),
      of_each("inverted", "as its reciprocal", [](double v) { return v == 0 ? v : 1 / v; })};
  // Too many mistakes leave a 0.
  if (std::abs(held) >= 1) {
    all.push_back(of_each("truncated", "without its fraction", [](double v) { return std::trunc(v); }));
    all.push_back(of_each("rounded", "rounded to a whole number", [](double v) { return std::round(v); }));
  }
  if (!exact) return all;
  const double got = *exact, shift = got - held;
  if (got != 0 && held != 0) all.push_back(scaled(got / held));
  all.push_back(of_each(
      "shifted", fmt::format("as {:+.4g} from what was set", shift), [=](double v) { return v + shift; }, shift));
  all.push_back(
      of_each("capped", fmt::format("as no more than {:.4g}", got), [=](double v) { return std::min(v, got); }, got));
  all.push_back(of_each("fixed", fmt::format("as {:.4g}, whatever was set", got), [=](double) { return got; }, got));
  return all;
}

/// Each channel is taken from a channel, its own if that fits, or is 0 or 1.
std::optional<ValueChange> change_of_channels(const Vec4& held, std::span<const double> got) {
  constexpr std::string_view names = "rgba01";
  const auto sources_of = [](const Vec4& v) { return std::array{v[0], v[1], v[2], v[3], 0.0, 1.0}; };
  const auto sources = sources_of(held);
  std::array<std::size_t, 4> order{};
  std::string spelling;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto fits = [&](double source) { return std::abs(source - got[i]) <= op_error; };
    order[i] = fits(sources[i]) ? i : static_cast<std::size_t>(std::ranges::find_if(sources, fits) - sources.begin());
    if (order[i] == sources.size()) return std::nullopt;
    spelling += names[order[i]];
  }
  return ValueChange{spelling, fmt::format("as ({})", fmt::join(spelling, ", ")), [=](Vec4 value) {
                       std::ranges::transform(order, value.begin(),
                                              [from = sources_of(value)](std::size_t i) { return from[i]; });
                       return value;
                     }};
}

std::vector<ValueChange> changes_of_color(const Vec4& held, std::span<const double> got) {
  std::vector<ValueChange> all = {{"premultiplied", "multiplied by its alpha",
                                   [](Vec4 v) { return Vec4{v[0] * v[3], v[1] * v[3], v[2] * v[3], v[3]}; }}};
  if (auto change = change_of_channels(held, got)) all.push_back(*std::move(change));
  const auto brightest = static_cast<std::size_t>(std::max_element(held.begin(), held.begin() + 3) - held.begin());
  if (held[brightest] == 0 || got[brightest] == 0) return all;
  const auto whole = all.emplace_back(scaled(got[brightest] / held[brightest]));
  all.push_back({"rgb-scaled", whole.words + ", but for alpha",
                 [whole](const Vec4& value) {
                   auto changed = whole.apply(value);
                   changed[3] = value[3];
                   return changed;
                 },
                 whole.fitted});
  return all;
}

ValueChange change_of_choice(const ParamInfo& row, double held, double got) {
  const auto words = [&](double value) {
    return row.kind == ValueKind::Choice ? gl_spelling(row.choices, static_cast<int>(value))
           : value != 0                  ? "on"
                                         : "off";
  };
  return of_each(
      fmt::format("{}-as-{}", words(held), words(got)),
      fmt::format("as {} where it was set {}{}", words(got), row.kind == ValueKind::Choice ? "to " : "", words(held)),
      [=](double v) { return v == held ? got : v; });
}

std::vector<ValueChange> changes_for(const Query& query, const Vec4& held, std::span<const double> got) {
  const auto& row = info(query.param);
  const bool is_exact = query.type == QueryType::Float || query.type == QueryType::Double || row.is_client_state();
  if (row.kind == ValueKind::Number) return changes_of_number(held[0], is_exact ? std::optional(got[0]) : std::nullopt);
  if (row.kind == ValueKind::Rgba) return is_exact ? changes_of_color(held, got) : std::vector<ValueChange>();
  const bool is_a_choice = row.kind == ValueKind::Switch ? got[0] == 0 || got[0] == 1
                                                         : std::ranges::count(row.choices, got[0], &Token::value) > 0;
  if (!is_a_choice) return {};
  return {change_of_choice(row, held[0], got[0])};
}

/// A colour may be clamped before the change, after it, or not at all.
std::vector<ColorRange> answers_under(const ValueChange& change, const Query& query, const Vec4& held) {
  constexpr double error_of_a_fit = 1e-4;
  std::vector<Vec4> values = {held};
  if (query.param == Param::Color)
    std::ranges::transform(held, values.emplace_back().begin(), [](double v) { return std::clamp(v, 0.0, 1.0); });
  std::vector<ColorRange> answers;
  ParamValues params;
  for (const auto& value : values) {
    params[query.param] = change.apply(value);
    for (const auto target : {Target::Rgba, Target::Float})
      std::ranges::copy(allowed_answers(query, params, {}, target), std::back_inserter(answers));
  }
  for (auto& range : std::views::join(answers))
    if (change.fitted && range.is_bounded()) range = range.widened(error_of_a_fit * range.magnitude());
  return answers;
}

Predict if_changed(const ValueChange& change, Param param) {
  return [change, param](Detective& detective, const Chosen& chosen) -> std::optional<Parts> {
    const auto& scene = detective.reference.the_case().scene;
    Trace changed{.expectations = detective.reference.trace().expectations};
    for (const auto step : chosen) {
      const auto* query = std::get_if<Query>(&scene.steps[step].action);
      auto& expected = changed.expectations[step];
      if (!query || query->param != param) continue;
      // A change that is made as a value is set spares the initial one, and one that is made in the query does not.
      if (expected.held != info(param).initial) expected.answers.clear();
      std::ranges::copy(answers_under(change, *query, expected.held), std::back_inserter(expected.answers));
    }
    auto parts = broken_steps(check_steps(scene, changed, detective.observation.readings));
    if (detective.wrong.contains(picture_part)) parts.insert(picture_part);
    return parts;
  };
}

}  // namespace

void try_changed_values(Detective& detective, const Parts& queries) {
  constexpr std::size_t most_steps = 8;
  for (const auto step : queries | std::views::take(most_steps)) {
    const auto& query = std::get<Query>(detective.reference.the_case().scene.steps[step].action);
    const auto& row = info(query.param);
    const auto& held = detective.reference.trace().expectations[step].held;
    const auto& got = detective.observation.readings[step].values;
    const auto is_known = [](double value) { return fits_float(value) && value != unanswered; };
    if ((!row.is_settable() && !row.is_client_state()) || got.size() != row.size() ||
        !std::ranges::all_of(got, is_known) || !std::ranges::all_of(held, fits_float))
      continue;
    for (const auto& change : changes_for(query, held, got)) {
      detective.offer({.id = "read-back-" + change.id,
                       .sentence = fmt::format("{} reads back {}", param_words(row.param), change.words),
                       .fitted = change.fitted,
                       .general = "a value reads back " + change.words,
                       .kin = row.name,
                       .variant = static_cast<std::size_t>(row.param),
                       .kind = Event::Kind::Step,
                       .needs = is_query() | fact(param_words(row.param)),
                       .predict = if_changed(change, row.param)},
                      {step});
    }
  }
}

}  // namespace fogcheck
