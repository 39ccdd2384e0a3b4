// A case and what a renderer did with it, kept so that any idea can be held against it later.
#pragma once

#include "reference/diagnose/diagnose.hpp"
#include "reference/judge/blame.hpp"

namespace fogcheck {

class Trial {
 public:
  enum class Bearing : std::uint8_t {
    Refutes,
    Silent,
    HalfSupports,  ///< It is one of the half causes.
    Supports
  };

  /// For a case that gave nothing to judge. The case and the driver must outlive the trial.
  Trial(const Case& the_case, const Driver& driver, Diagnosis diagnosis);
  /// All trials together keep only so many pixels. One that keeps none still has its diagnosis.
  Trial(const Case& the_case, const Driver& driver, const Ruling& ruling, const Observation& observation,
        JudgeOptions options, Diagnosis diagnosis);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  const Case& the_case;
  std::shared_ptr<const Case> own_case;  ///< Keeps `the_case` alive, where it is not one of the run's.
  const Driver& driver;
  Diagnosis diagnosis;  ///< It has no parts if nothing is wrong.

  /// These two are worked out when first asked for, so only one thread at a time may use a trial.
  [[nodiscard]] const Trace& trace() const;
  [[nodiscard]] const std::vector<Event>& events() const;

  [[nodiscard]] const std::optional<Observation>& observation() const { return observation_; }
  [[nodiscard]] bool is_picture_wrong() const { return judgement_.image_grade == Grade::Fail; }
  /// Needs the observation.
  [[nodiscard]] Ruling ruling() const;

  /// What it says of a cause at the chosen events, for a driver that has the `given` faults.
  [[nodiscard]] Bearing bearing_on(const Cause& cause, const Chosen& chosen, const std::vector<Applied>& given) const;

  /// Calls `use` with a detective, if the pixels were kept and the time does not run out.
  void investigate(const std::vector<Applied>& given, const std::function<void(Detective&)>& use) const;

 private:
  [[nodiscard]] Bearing bearing_on_observed(const Cause& cause, const Chosen& chosen,
                                            const std::vector<Applied>& given) const;

  std::optional<Observation> observation_;
  Aids aids_;
  JudgeOptions options_;
  Judgement judgement_;
  bool was_judged_ = false;
  std::size_t kept_bytes_ = 0;
  mutable std::optional<Trace> trace_;
  mutable std::vector<Event> events_;
};

}  // namespace fogcheck
