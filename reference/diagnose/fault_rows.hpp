// What the tables of named faults are written with.
#pragma once

#include "reference/diagnose/fault.hpp"
#include "reference/fog/legal.hpp"

namespace fogcheck::fault_rows {

using Text = std::string;
using GroupTest = std::function<bool(const Group&)>;
using Misread = std::function<void(ParamValues&)>;

/// A row's id, its rule and its sentence.
struct Name {
  Text id;
  std::string_view rule;
  Text sentence;
};

inline bool always(const Group& /*group*/) { return true; }
inline bool is_measured(const Group& group) { return !group.raster && !has_given_distance(group); }
inline bool is_image(const Group& group) { return group.raster != nullptr; }
inline GroupTest is_on(Param param) {
  return [=](const Group& g) { return g.state.params.on(param); };
}

/// A mistake in the fogged groups that meet a condition.
inline Fault in_state(Name name, GroupTest when, std::function<void(State&)> change,
                      Cause::Breadth breadth = Cause::Breadth::Specific) {
  return {name.id,
          name.rule,
          [sentence = std::move(name.sentence), when = std::move(when), change = std::move(change)](Group& group) {
            if (!group.state.shows_fog() || !when(group)) return Text();
            change(group.state);
            return sentence;
          },
          {},
          breadth};
}

inline Fault in_params(Name name, GroupTest when, Misread change) {
  return in_state(std::move(name), std::move(when), [change = std::move(change)](State& s) { change(s.params); });
}

inline Fault in_law(Name name, GroupTest when, Bend bend, Cause::Breadth breadth = Cause::Breadth::Specific) {
  auto fault = in_state(std::move(name), std::move(when), [](State&) {}, breadth);
  fault.bend = std::move(bend);
  return fault;
}

inline Misread set(Param param, double value) {
  return [=](ParamValues& params) { params.set(param, value); };
}

std::vector<Fault> distance_faults();
std::vector<Fault> color_faults();

}  // namespace fogcheck::fault_rows
