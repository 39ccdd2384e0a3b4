// A named fault turns a group's legal laws into wrong ones.
#pragma once

#include "reference/diagnose/cause.hpp"
#include "reference/fog/law.hpp"
#include "reference/judge/measure.hpp"

namespace fogcheck {

using Bend = std::function<void(const Group&, Law&)>;

using Recolor = std::function<double(const Color& set, std::size_t channel)>;

struct Fault {
  std::string id;
  std::string_view rule;  ///< The one that it breaks first of all, where that is plain.
  /// Makes the state what the driver took it to be, and returns the sentence; empty if it could not touch this group.
  std::function<std::string(Group&)> misread;
  /// Then changes each law that would be legal in that state.
  Bend bend = {};
  Cause::Breadth breadth = Cause::Breadth::Specific;
  // As in Cause.
  std::string general = {};
  std::string_view kin = {};
  std::size_t variant = 0;
  std::optional<double> fitted = {};
  int fitted_numbers = 1;         ///< Where it is fitted: how many `fitted` stands for.
  Recolor recolor = {};           ///< For a wrong fog colour.
  bool is_rough = false;          ///< It leaves out how a driver clips, and so fails to predict some pictures.
  bool is_loose = false;          ///< It allows the right picture and many wrong ones.
  bool acts_first = false;        ///< It comes before the faults that were known when it was found.
  Facts blind_to = {};            ///< A right picture with one of these does not refute it.
  std::vector<Fault> parts = {};  ///< Where it is two mistakes, neither of which shows alone.
};

const std::vector<Fault>& named_faults();
inline constexpr const char* applied_when_off_id = "applied-when-off";

/// Mistakes in the curve, each with the parameter that best fits the measured factors.
std::vector<Fault> fit_curve(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis);

Fault recolored(const char* id, std::string sentence, Recolor recolor, std::optional<double> fitted = {});

/// For a mistake that any fogged draw could show.
std::string sentence_with_fog(const Fault& fault);

/// Mistakes in the fog colour, from the colour that the pixels tend to. The law is what the `known` ones make of `set`.
std::vector<Fault> fit_color(const std::vector<FactorSample>& samples, const Law& law, const Color& set,
                             const std::vector<Recolor>& known);

/// The same, from the direction alone in which fog has moved the pixels, for a driver whose factor is wrong too.
std::vector<Fault> fit_color_alone(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis);

/// Wide laws that say only which way a picture is wrong, the narrowest first.
const std::vector<Fault>& descriptions();

/// A `misread` that changes nothing.
std::function<std::string(Group&)> wherever_fogged(std::string sentence);

/// A `bend` that passes each factor through `change`.
Bend after_factor(std::function<Interval(Interval)> change);

/// A `bend` that passes each distance through `change`.
Bend before_factor(std::function<Interval(const FogCurve&, Interval)> change);

/// Those to try for a fitted parameter, round ones first. None if it is as good as 1.
std::vector<double> values_near(double fitted);

/// With as many digits as a measurement of it can bear.
std::string ratio_text(double ratio);

}  // namespace fogcheck
