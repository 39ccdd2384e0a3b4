// Why an image or an answer is wrong.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reference/judge/judge.hpp"

namespace fogcheck {

/// A mistake that explains everything that the driver did in a case.
struct Cause {
  /// How readily the mistake fits an image that has another cause.
  enum class Breadth : std::uint8_t {
    Specific,
    Curve,    ///< Over a short stretch, many curves look alike.
    Symptom,  ///< Such as "fog was not applied": true of the image, but many mistakes lead to it.
    Absence,  ///< "Fog was not applied", and to what.
  };

  std::string id;                                     ///< The same for the same mistake in any case.
  std::string sentence;                               ///< With this case's numbers.
  std::optional<double> fitted = {};                  ///< The parameter, if it was fitted to this very image.
  std::vector<std::pair<double, double>> curve = {};  ///< Distance and factor, if the mistake changes the curve.
  Breadth breadth = Breadth::Specific;
};

struct Diagnosis {
  std::vector<Cause> causes;  ///< All that fit, simplest first. One flat colour can fit several by chance.
  /// Up to four distinct wrong colours, each hashed with the right one: the more, the less a fit can be chance.
  std::vector<int> symptoms;

  [[nodiscard]] bool has(const Cause& cause) const;
  /// An image with no fog, full fog or nothing in it shows little of why.
  [[nodiscard]] bool is_bare() const;
  /// The cause that this case bears out on its own, if any.
  [[nodiscard]] const Cause* sole_cause() const;
};

/// For a message, after "no cause is known": those that fit, perhaps by chance. Empty if there are none.
std::string possible_causes(const std::vector<Cause>& causes);

/// For a verdict of Fail.
Diagnosis diagnose(Reference& reference, const Observation& observation, const Verdict& verdict);

/// How many distinct symptoms rule out chance.
inline constexpr std::size_t convincing_symptoms = 4;

/// A named mistake, as a change to one batch.
struct Fault {
  std::string id;
  /// Makes the change and returns its sentence; empty if the mistake could not touch this batch.
  std::function<std::string(Batch&)> apply;
  Cause::Breadth breadth = Cause::Breadth::Specific;
};

const std::vector<Fault>& named_faults();

/// The rule that a cause breaks first of all, where that is plain; otherwise empty.
std::string_view rule_broken_by(std::string_view cause_id);

struct FactorSample;
struct FittedFault {
  Fault fault;
  double value;
};
/// Mistakes in the curve's parameters, fitted to measured factors.
std::vector<FittedFault> fit_faults(const std::vector<FactorSample>& samples);

}  // namespace fogcheck
