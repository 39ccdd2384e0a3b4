// Why an image or an answer is wrong, and when a cause may be claimed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

inline constexpr std::string_view alpha_only_cause = "alpha-only";

bool same_cause(const Cause& a, const Cause& b);

struct Diagnosis {
  std::vector<Cause> causes;  ///< All that fit, simplest first. One flat colour can fit several by chance.
  /// Up to four distinct wrong colours, each hashed with the right one: the more, the less a fit can be chance.
  std::vector<int> symptoms;
  bool ran_out_of_time = false;

  [[nodiscard]] bool has(const Cause& cause) const;
  /// An image with no fog, full fog or nothing in it shows little of why.
  [[nodiscard]] bool is_bare() const;
};

/// For each of a run's failures, the one of its causes that the run as a whole bears out; null if none is.
std::vector<const Cause*> claim_causes(std::span<const Diagnosis* const> failures);

/// For a message, after "no cause is known": those that fit, perhaps by chance. Empty if there are none.
std::string possible_causes(const std::vector<Cause>& causes);

/// The rule that a cause breaks first of all, where that is plain; otherwise empty.
std::string_view rule_broken_by(std::string_view cause_id);

}  // namespace fogcheck
