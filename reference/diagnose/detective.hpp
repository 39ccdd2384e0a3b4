// Tests ideas about what a driver did with one case. Each throws OutOfTime once the time is up.
#pragma once

#include "reference/diagnose/fault.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {

/// A wrong law, and the draws that follow it.
struct Applied {
  const Fault* fault = nullptr;
  Chosen batches;
};

class Detective {
 public:
  /// The driver is taken to have the `given` faults, so that a second one beside them can be seen.
  Detective(const Reference& reference, const Observation& observation, const Judgement& judgement,
            std::vector<Applied> given, Deadline deadline);

  const Reference& reference;
  const Observation& observation;
  const Judgement& judgement;
  Parts wrong;  ///< What the given faults leave unexplained.
  std::vector<Cause> causes, half_causes;

  [[nodiscard]] bool knows(const std::string& id) const { return std::ranges::count(causes, id, &Cause::id) > 0; }
  [[nodiscard]] const Candidates& given_laws() const { return given_.empty() ? reference.legal() : given_laws_; }

  /// The given mistakes in the fog colour.
  [[nodiscard]] std::vector<Recolor> given_recolors() const;

  /// The batches that draw, and the one of them that is most wrong.
  [[nodiscard]] Chosen all_draws() const;
  [[nodiscard]] Chosen worst_draw() const;

  /// Of those that are wrong, the parts that are no longer; none if another would be.
  [[nodiscard]] Parts explained_by(const std::optional<Parts>& misfits) const;

  /// Each keeps the cause if it explains something.
  bool offer(Cause cause, const Chosen& chosen);
  bool offer(const Fault& fault, const Chosen& batches);

  [[nodiscard]] Cause cause_of(const Fault& fault, const Chosen& batches) const;

  /// Whether the fault would change what is due at any pixel that is known to be wrong.
  [[nodiscard]] bool acts_where_wrong(const Fault& fault, const Chosen& batches) const;

  // What a Predict is made of.
  std::optional<Parts> misfits(const Fault& fault, const Chosen& batches);
  /// Had the driver run this trace, which is rasterised anew.
  Parts misfits(Trace trace, const RasterOptions& options, const Observed& observed);
  Parts misfits(Trace trace) { return misfits(std::move(trace), reference.fragments().options(), observation.image); }
  /// Under one of these laws for each group.
  Parts misfits(const Candidates& laws, const Observed& observed, double extra_slack = 0);

  /// The picture, with its alpha left out of the comparison.
  [[nodiscard]] static Observed without_alpha(const Observed& observed);

 private:
  [[nodiscard]] Candidates laws_under(const Fragments& fragments, const Applied& extra) const;
  std::optional<Choice> search(const Fragments& fragments, const Candidates& laws, const Observed& observed,
                               double extra_slack, std::vector<Witness>& witnesses) const;
  [[nodiscard]] std::vector<std::pair<double, double>> curve_of(const Hypothesis& hypothesis) const;

  std::vector<Applied> given_;
  Candidates given_laws_;
  Deadline deadline_;
  std::vector<Witness> witnesses_;
  Choice last_choice_;
};

Parts broken_steps(const std::vector<StepCheck>& checks);

/// The fault's sentence for the first of these batches that it could touch; empty if there is none.
std::string sentence_of(const Fault& fault, const Trace& trace, const Chosen& batches);

/// Of these faults, those that would touch a draw: some do so only once another has switched fog on or changed its
/// mode.
std::set<const Fault*> acting_faults(const std::vector<Applied>& faults, const Trace& trace);

/// Mistakes in handling state: a call that had no effect or set something else, a change that came too late, a pop that
/// did too little.
void try_lost_state(Detective& detective, const std::vector<Event>& events);

/// What has become of the values that these queries give back changed. It says nothing of the picture.
void try_changed_values(Detective& detective, const Parts& queries);

/// What each wrong error and answer shows as a fact. Returns the steps that do not just follow from an earlier one.
Parts tell_answers(Detective& detective);

void try_antialiasing(Detective& detective);

/// A control or a depth buffer that is the frame's, and is upside down or of another kind. Returns whether it is.
bool try_capture_mistakes(Detective& detective);

/// Whether the control is of another frame, as no fog could have made the one from the other.
void try_other_frame(Detective& detective);

/// Mistakes in saving an image, and not in fog.
void try_image_mistakes(Detective& detective);

}  // namespace fogcheck
