// From a case and what a renderer did with it to the verdict.
#pragma once

#include "cases/scene/case.hpp"
#include "reference/fog/legal.hpp"
#include "reference/judge/compare.hpp"
#include "reference/judge/verdict.hpp"

namespace fogcheck {

/// A verdict, and what led to it.
struct Judgement : Verdict {
  Choice choice;  ///< The laws that fit, or else came closest.
  Misses misses;
  std::vector<Witness> witnesses;
};

/// What is allowed for one case on one driver.
class Reference {
 public:
  /// The case must outlive the reference. Throws InputError for a scene that cannot be judged, or that the look says
  /// nothing of.
  Reference(const Case& the_case, Driver driver, const ChannelBits& bits, const JudgeOptions& options = {},
            const Aids& aids = {});

  /// Throws InputError for an image whose bytes are not those of its size.
  [[nodiscard]] Judgement judge(const Image& image, const std::vector<Reading>& readings = {}) const;

  [[nodiscard]] const Case& the_case() const { return case_; }
  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] const ModelDemand& demand() const { return demand_; }
  [[nodiscard]] const Fragments& fragments() const { return fragments_; }
  [[nodiscard]] const Trace& trace() const { return fragments_.trace(); }

  /// What each channel is granted beside any tolerance.
  [[nodiscard]] double own_slack() const { return slack_; }
  [[nodiscard]] const Candidates& legal() const { return legal_; }

  /// With the case's and the run's tolerance, and `extra` more in each channel.
  [[nodiscard]] Comparison comparison(Observed observed, double extra = 0) const;

 private:
  void judge_pixels(const Image& image, Judgement& judgement) const;

  const Case& case_;
  Driver driver_;
  double tolerance_;  ///< In codes.
  double slack_ = 0;
  ModelDemand demand_;

  Fragments fragments_;
  Candidates legal_;
};

/// What an image from no particular driver is held to: GL 2.1's models, 4 subpixel bits and 24 of depth.
Driver image_driver(const Scene& scene);

/// Null for an empty name. Throws InputError for an unknown one.
const ModelName* required_model(const std::string& name);

/// The scene with no error at all.
Fragments exact_fragments(const Scene& scene);

std::vector<StepCheck> check_steps(const Scene& scene, const Trace& trace, const std::vector<Reading>& readings);

/// Holds the case's stated pixels, answers and errors against the reference, and refuses a case that could not be
/// judged rightly. One message for each thing that is wrong. A case that the look says nothing of is held to GL.
std::vector<std::string> validate(const Case& the_case, const std::shared_ptr<const Look>& look = {});

/// Why a sound case cannot be judged under the look, if it cannot.
std::optional<std::string> reason_to_skip(const Case& the_case, const std::shared_ptr<const Look>& look);

}  // namespace fogcheck
