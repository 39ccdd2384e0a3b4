// The verdict on what a renderer did with a case.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cases/scene/image.hpp"
#include "reference/math/interval.hpp"

namespace fogcheck {

enum class Grade : std::uint8_t { Pass, Warn, Fail };

struct Look;

struct JudgeOptions {
  double tolerance = 0;                   ///< Extra codes, on top of the case's own.
  std::string model = {};                 ///< Hold the renderer to this model.
  std::shared_ptr<const Look> look = {};  ///< Hold it to this fog, and not to GL's.
  const Image* control = nullptr;         ///< For the library: the same picture with fog off.
  const DepthImage* depth = nullptr;      ///< A capture's.
  const Image* mask = nullptr;            ///< Its black pixels are not judged.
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
  std::string subject;    ///< What went wrong, with no values: the same for the same mistake in any case.
};

struct Verdict {
  Grade grade = Grade::Pass;
  Grade image_grade = Grade::Pass;
  std::string message;              ///< Why it is not a Pass.
  std::string warning;              ///< The kind of a Warn, in words that do not vary with the case.
  std::vector<std::string> models;  ///< Those that explain the image.
  std::vector<std::string> notes;
  std::string outside_fog;   ///< What is wrong with fog off too, if fog is not to blame.
  std::string undefined_as;  ///< What was drawn where the specification defines nothing.
  double masked_share = 0;   ///< Of the pixels.
  std::size_t bad_pixels = 0;
  std::optional<BadPixel> worst;
  std::vector<StepCheck> checks;
};

}  // namespace fogcheck
