// What could be behind a wrong picture or a wrong answer.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/diagnose/events.hpp"

namespace fogcheck {

class Detective;
struct Fault;

/// What a case is judged by: the indices of its steps, and its picture.
using Parts = std::set<std::size_t>;
inline constexpr std::size_t picture_part = ~std::size_t{};

/// The parts of a case that would be wrong even for a driver that made a mistake at the chosen events. None if the
/// mistake could change nothing there.
using Predict = std::function<std::optional<Parts>(Detective&, const Chosen&)>;

enum class Blame : std::uint8_t { Fog, Other };

/// A mistake that explains some of what the driver got wrong in a case, and contradicts nothing that it got right.
struct Cause {
  /// How readily it fits a failure that has another cause.
  enum class Breadth : std::uint8_t {
    Specific,
    Curve,        ///< Over a short stretch, many curves look alike.
    Symptom,      ///< Such as "fog was not applied": true of the image, but many mistakes lead to it.
    Description,  ///< Such as "fog is too thick": it tells what is wrong, and predicts nothing.
    Plain         ///< The same, and it has nothing to do with what the scene holds.
  };

  std::string id;                                     ///< The same for the same mistake in any case.
  std::string sentence;                               ///< With this case's numbers.
  std::optional<double> fitted = {};                  ///< The parameter, if it was fitted to this very image.
  std::vector<std::pair<double, double>> curve = {};  ///< Distance and factor, if the mistake changes the curve.
  Breadth breadth = Breadth::Specific;

  // These are not stored with the results.
  std::string general = {};    ///< The sentence for cases whose own differ. Empty if theirs cannot.
  std::string_view rule = {};  ///< The one that it breaks first of all, where that is plain.
  std::string_view kin = {};   ///< Causes of one kin under the same conditions are one bug.
  std::size_t variant = 0;     ///< Tells apart the forms of one mistake.
  Blame blame = Blame::Fog;
  bool is_fatal = false;  ///< The driver gave no answer, so any case that it did answer speaks against this.
  bool is_slow = false;   ///< It costs a whole time-out to see.
  Event::Kind kind = Event::Kind::Case;
  Chosen at = {0};   ///< The events at which it was made.
  Facts needs = {};  ///< An event that lacks these could not show it.
  Parts explains = {picture_part};
  Predict predict = {};                     ///< None for what is only observed.
  std::shared_ptr<const Fault> fault = {};  ///< For a wrong law.

  [[nodiscard]] int fitted_numbers() const;
  /// It says what has become of a value between its call and a query. Its variant is the parameter.
  [[nodiscard]] bool is_changed_value() const { return id.starts_with("read-back-"); }
  [[nodiscard]] bool only_describes() const { return breadth >= Breadth::Description; }
  [[nodiscard]] bool describes_a_draw() const { return breadth == Breadth::Description && kind == Event::Kind::Draw; }
};

bool same_cause(const Cause& a, const Cause& b);

struct Diagnosis {
  std::vector<Cause> causes;  ///< All that fit, simplest first. One flat colour can fit several by chance.
  /// Up to four distinct wrong colours, each hashed with the right one: the more, the less a fit can be chance.
  std::vector<int> symptoms;
  Parts parts = {};  ///< Those that need a cause of their own, and do not just follow from an earlier one.
  bool ran_out_of_time = false;
  /// Mistakes that leave the picture to a second one: a wrong fog colour beside a wrong factor, or fog in the control.
  std::vector<Cause> half_causes = {};

  /// An image with no fog, full fog or nothing in it shows little of why.
  [[nodiscard]] bool is_bare() const;
};

/// For a failure of the case as a whole, such as a crash.
Diagnosis observed(std::string id, std::string sentence, Cause::Breadth breadth, Blame blame = Blame::Fog);

}  // namespace fogcheck
