#include "reference/judge/search.hpp"

namespace fogcheck {
namespace {

/// Where draws in different states overlap, mixtures of laws grow exponentially. This many are tried.
constexpr int most_mixtures = 4096;
/// Each comparison of the whole picture refutes a law of each wrong group, and no group has this many.
constexpr int most_comparisons = 128;

}  // namespace

bool is_met(const Fragments& fragments, Solver& solver, const ExpectedPixel& expected) {
  auto bits = fragments.buffer().bits;
  auto color = expected.color;
  color[0] *= fragments.buffer().unit;
  if (!expected.has_alpha) bits[3] = 0;
  PixelFacts facts;
  solver.solve({expected.x, expected.y}, fragments.coverage().run_at(expected.x, expected.y).layers, facts);
  const double granted = std::max(code_step(bits[0]), code_step(8));
  return !best_fit(facts.allowed, color, bits, {granted, granted, granted, granted}).is_bad();
}

std::vector<Witness> first_witnesses(const Fragments& fragments) {
  constexpr int side = 4;
  const auto& trace = fragments.trace();
  std::vector<Witness> witnesses;
  for (int i = 0; i < side * side; ++i) {
    // No two share a row or a column.
    const int across = i % side * side + i / side;
    const Pixel pixel{(2 * across + 1) * trace.width / (2 * side * side),
                      (2 * i + 1) * trace.height / (2 * side * side)};
    if (fragments.groups_at(pixel).last != no_group) witnesses.emplace_back(pixel);
  }
  return witnesses;
}

Search::Search(Comparison comparison, const Candidates& candidates, std::vector<Witness>* witnesses,
               std::vector<ExpectedPixel> expect, Mixtures mixtures)
    : comparison_(std::move(comparison)),
      candidates_(candidates),
      witnesses_(witnesses),
      expect_(std::move(expect)),
      mixtures_(mixtures),
      inspector_(comparison_),
      own_(candidates.laws.size()),
      shared_(candidates.laws.size()),
      viable_(candidates.laws.size()) {
  for (const auto& laws : candidates.laws) records_.emplace_back(laws.size());
  for (const auto& expected : expect_) add(&expected);
  if (witnesses)
    for (const auto& witness : *witnesses) add(witness);
}

void Search::add(const Constraint& constraint) {
  const auto& fragments = comparison_.fragments;
  // Any draw may cross a figure.
  GroupRange groups{0, static_cast<int>(own_.size()) - 1};
  if (const auto* expected = std::get_if<const ExpectedPixel*>(&constraint))
    groups = fragments.groups_at({(*expected)->x, (*expected)->y});
  else if (const auto* pixel = std::get_if<Pixel>(&std::get<Witness>(constraint)))
    groups = fragments.groups_at(*pixel);
  auto& bins = groups.first == groups.last ? own_ : shared_;
  (groups.last == no_group ? background_ : bins[static_cast<std::size_t>(groups.last)]).push_back(constraint);
}

bool Search::meets(std::span<const Constraint> constraints, const Choice& choice) {
  if (constraints.empty()) return true;
  inspector_.assume(candidates_.hypothesis(choice));
  // The newest are the likeliest to refute.
  return std::all_of(constraints.rbegin(), constraints.rend(), [&](const Constraint& constraint) {
    const auto* witness = std::get_if<Witness>(&constraint);
    return witness ? !is_refuted_by(comparison_, inspector_, *witness)
                   : is_met(comparison_.fragments, inspector_.solver(), *std::get<const ExpectedPixel*>(constraint));
  });
}

bool Search::meets_own(std::size_t group, std::size_t law, Choice& choice) {
  auto& record = records_[group][law];
  choice[group] = law;
  record.is_refuted = record.is_refuted || !meets(std::span(own_[group]).subspan(record.met), choice);
  record.met = own_[group].size();
  return !record.is_refuted;
}

bool Search::meets_shared(const Choice& choice) {
  return std::all_of(shared_.rbegin(), shared_.rend(),
                     [&](const auto& constraints) { return meets(constraints, choice); });
}

bool Search::extend(Choice& choice, std::size_t group, int& budget) {
  if (group == choice.size()) return true;
  for (const auto law : viable_[group]) {
    if (budget-- <= 0) break;
    choice[group] = law;
    if (meets(shared_[group], choice) && extend(choice, group + 1, budget)) return true;
  }
  return false;
}

std::optional<Choice> Search::propose(const Filter& admits, int& budget) {
  const auto& laws = candidates_.laws;
  auto choice = candidates_.nominal();
  if (!meets(background_, choice)) return std::nullopt;
  const bool overlap = std::ranges::any_of(shared_, [](const auto& constraints) { return !constraints.empty(); });
  std::vector<Model> models;
  for (std::size_t group = 0; group < laws.size(); ++group) {
    auto& viable = viable_[group];
    viable.clear();
    for (std::size_t law = 0; law < laws[group].size() && (overlap || viable.empty()); ++law) {
      if (!admits(laws[group][law]) || !meets_own(group, law, choice)) continue;
      viable.push_back(law);
      if (std::ranges::count(models, laws[group][law].model) == 0) models.push_back(laws[group][law].model);
    }
    if (viable.empty()) return std::nullopt;
    choice[group] = viable.front();
  }
  if (meets_shared(choice)) return choice;

  // One model for all is by far the likeliest.
  for (const auto& model : models) {
    for (std::size_t group = 0; group < laws.size(); ++group)
      choice[group] = std::ranges::max(viable_[group], {}, [&](std::size_t law) {
        return std::pair(laws[group][law].model == model, &laws[group][law].model.name() == &model.name());
      });
    if (meets_shared(choice)) return choice;
  }
  return extend(choice, 0, budget) ? std::optional(choice) : std::nullopt;
}

std::optional<Choice> Search::find(const Filter& admits) {
  int budget = mixtures_ == Mixtures::Some ? most_mixtures : 0;
  for (int round = 0; round < most_comparisons; ++round) {
    auto choice = propose(admits, budget);
    if (!choice || !witnesses_ || borne_out_.contains(*choice)) return choice;
    const auto found = refute(comparison_, candidates_.hypothesis(*choice));
    if (found.empty()) return *borne_out_.insert(*choice).first;
    for (const auto& witness : found) {
      add(witness);
      witnesses_->push_back(witness);
    }
  }
  return std::nullopt;
}

std::optional<Choice> Search::find_any() {
  return find([](const Law&) { return true; });
}

std::optional<Choice> Search::find_best() {
  const auto passes = [](const Law& law) { return law.model.warning.empty(); };
  auto choice = find(passes);
  const auto all_pass = [&](const auto& laws) { return std::ranges::all_of(laws, passes); };
  return choice || std::ranges::all_of(candidates_.laws, all_pass) ? choice : find_any();
}

}  // namespace fogcheck
