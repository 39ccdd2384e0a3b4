// The library's front door; docs/renderers.md shows it in use. It needs no GL.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cases/scene/case.hpp"
#include "cases/scene/driver.hpp"
#include "cases/scene/input_error.hpp"
#include "reference/judge/verdict.hpp"

namespace fogcheck {

/// Loads and validates case files and folders. Throws InputError that lists every mistake.
std::vector<Case> load(const std::vector<std::filesystem::path>& paths);

/// The same for the JSON of one case.
Case parse_case(std::string_view json);

/// Those that as_picture() can give as plain triangles.
std::vector<Case> only_pictures(std::vector<Case> cases, Pictures kinds = Pictures::Plain);

/// A look from its file, or one that is shipped, such as "three.js". Throws InputError.
std::shared_ptr<const Look> load_look(const std::string& file_or_name);

/// The same for the JSON of a look.
std::shared_ptr<const Look> parse_look(std::string_view json);

/// Those that can be judged under the look.
std::vector<Case> only_under(const std::shared_ptr<const Look>& look, std::vector<Case> cases);

enum class Rows : std::uint8_t { BottomUp, TopDown };

/// Copies tightly packed RGBA bytes. Throws InputError if there are not 4 * width * height.
Image rgba8_image(int width, int height, std::span<const std::uint8_t> bytes, Rows rows);

/// Judges an image from no particular driver, at its own depth. Throws InputError if its bytes are not those of its
/// size.
Verdict judge_image(const Case& the_case, const Image& image, const JudgeOptions& options = {});

/// The picture that a model gives with no error at all. With no model, it is the case's first legal one.
Image nominal_image(const Case& the_case, const std::string& model = {}, const std::shared_ptr<const Look>& look = {});

/// The ranges, in 0..1, that an 8-bit pixel may hold under a model: one, or more on an edge.
/// With no model, it is the case's first legal one.
std::vector<ColorRange> allowed_pixel(const Case& the_case, int x, int y, const std::string& model = {});

struct Explanation {
  Grade grade = Grade::Pass;
  std::string text;  ///< The cause if one is known, the worst pixel and the rule; or the models that fit.
};
Explanation explain(const Case& the_case, const Image& image, const JudgeOptions& options = {});

/// As in a case's "fog".
struct Fog {
  std::string mode = "exp";
  double density = 1;
  double start = 0;
  double end = 1;
};

/// From a distance to the factor: 1 is clear.
using FogFunction = std::function<double(double)>;
Explanation explain(const Fog& fog, const FogFunction& function, const JudgeOptions& options = {});

}  // namespace fogcheck
