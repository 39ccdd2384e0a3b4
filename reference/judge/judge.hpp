// The verdict on what a renderer did with a case.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cases/format/load.hpp"
#include "reference/raster/canvas.hpp"

namespace fogcheck {

enum class Grade : std::uint8_t { Pass, Warn, Fail };

struct JudgeOptions {
  double tolerance = 0;  ///< Extra codes, on top of the case's own.
  std::string model;     ///< Hold the renderer to this model.
};

/// A pixel outside its range. Values are codes, or plain numbers for a float image.
struct BadPixel {
  int x = 0;
  int y = 0;
  std::size_t channel = 0;
  double value = 0;
  Interval allowed;
};

/// One step's error or answer, held against the specification.
struct StepCheck {
  std::size_t step = 0;
  Grade grade = Grade::Pass;
  std::string expected;
  std::string actual;
  std::string complaint;  ///< Empty when it passes.
};

struct Verdict {
  Grade grade = Grade::Pass;
  Grade image_grade = Grade::Pass;
  std::string message;              ///< Why it is not a Pass.
  std::string warning;              ///< The kind of a Warn, in words that do not vary with the case.
  std::vector<std::string> models;  ///< Those that explain the image.
  std::vector<std::string> notes;
  std::size_t bad_pixels = 0;
  std::optional<BadPixel> worst;
  std::vector<StepCheck> checks;
  Choice choice;  ///< The models that fit, or else came closest.
};

/// What is allowed for one case on one driver.
class Reference {
 public:
  /// The case must outlive the reference. Throws InputError for steps that make no sense.
  Reference(const Case& the_case, Driver driver, const ChannelBits& bits, JudgeOptions options = {});

  Verdict judge(const Image& image, const std::vector<Reading>& readings = {});

  /// Whether the image would be allowed had the driver run this changed trace.
  [[nodiscard]] bool explained_by(const Trace& changed, const Image& image, double extra_slack = 0);

  [[nodiscard]] const Case& the_case() const { return case_; }
  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] const Trace& trace() const { return *trace_; }
  [[nodiscard]] const ModelDemand& demand() const { return demand_; }
  Canvas& canvas() { return canvas_; }

  /// The tolerance, as a distance in each channel.
  [[nodiscard]] Vec4 slack(double extra = 0) const;

 private:
  void judge_image(const Image& image, Verdict& verdict);

  const Case& case_;
  Driver driver_;
  double tolerance_;
  ModelDemand demand_;
  std::unique_ptr<Trace> trace_;
  Canvas canvas_;
};

/// What an image from no particular driver is held to: GL 2.1's models and 4 subpixel bits.
Driver image_driver(const Scene& scene);

/// Judges such an image at its own depth.
Verdict judge_image(const Case& the_case, const Image& image, const JudgeOptions& options = {});

/// The picture that the case's first legal model gives with no error at all.
Image nominal_image(const Case& the_case, const std::string& model = {});

std::vector<StepCheck> check_steps(const Scene& scene, const Trace& trace, const std::vector<Reading>& readings);

/// Holds the case's stated pixels, answers and errors against the reference; one message for each that is wrong.
std::vector<std::string> validate(const Case& the_case);

/// The factor by which a channel's value becomes the code that people see.
double code_scale(int bits);

}  // namespace fogcheck
