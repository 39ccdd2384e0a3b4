#include "reference/diagnose/cause.hpp"

#include "reference/diagnose/fault.hpp"

namespace fogcheck {
namespace {

/// One number cannot stand for several, and two unlike colours may share it.
bool recolor_alike(const Fault& a, const Fault& b) {
  constexpr Color sample = {0.2, 0.4, 0.6, 0.5};
  constexpr double alike = 0.05;
  return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](std::size_t i) {
    return std::abs(a.recolor(sample, i) - b.recolor(sample, i)) <= alike;
  });
}

}  // namespace

int Cause::fitted_numbers() const { return !fitted ? 0 : fault ? fault->fitted_numbers : 1; }

bool Diagnosis::is_bare() const { return std::ranges::count(causes, Cause::Breadth::Symptom, &Cause::breadth) > 0; }

bool same_cause(const Cause& a, const Cause& b) {
  // The values are ratios, so 1.02 and 1.04 are far apart: two may differ by a share of their distance from 1.
  constexpr double most_relative = 0.025, noise = 0.004, share_of_error = 0.15;
  const double value = a.fitted.value_or(0);
  if (a.fitted_numbers() > 1 && b.fitted_numbers() > 1 && !recolor_alike(*a.fault, *b.fault)) return false;
  return a.id == b.id &&
         std::abs(value - b.fitted.value_or(0)) <=
             std::min(most_relative * std::max(std::abs(value), 1.0), noise + share_of_error * std::abs(value - 1));
}

Diagnosis observed(std::string id, std::string sentence, Cause::Breadth breadth, Blame blame) {
  return {
      {{.id = std::move(id), .sentence = std::move(sentence), .breadth = breadth, .blame = blame}}, {}, {picture_part}};
}

}  // namespace fogcheck
