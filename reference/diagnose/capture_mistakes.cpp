// Mistakes in taking a capture, and not in fog.
#include <fmt/format.h>

#include "cases/scene/input_error.hpp"
#include "reference/diagnose/detective.hpp"
#include "reference/judge/capture.hpp"
#include "reference/judge/search.hpp"

namespace fogcheck {
namespace {

void blame_capture(Detective& detective, const char* id, std::string sentence) {
  detective.causes.push_back(
      {.id = id, .sentence = std::move(sentence), .breadth = Cause::Breadth::Plain, .blame = Blame::Other});
}

/// Whether the frame is right with these, and not for want of anything to judge. Its edges are given every latitude.
bool is_right_with(const Reference& given, const Image& frame, const Aids& aids) {
  auto look = std::make_shared<Look>(given.demand().look ? *given.demand().look : Look());
  look->antialiased = true;
  const Reference reference(given.the_case(), given.driver(), frame.bits, {.look = look}, aids);
  auto witnesses = first_witnesses(reference.fragments());
  const auto choice = Search(reference.comparison(frame, code_step(8)), reference.legal(), &witnesses).find_any();
  if (!choice) return false;
  // Depth that makes no surface is all edges, and so allows anything.
  constexpr int samples = 200, least_telling = 4;
  return std::ranges::count_if(
             sample_factors(reference.comparison(frame), reference.legal().hypothesis(*choice), samples),
             [](const FactorSample& s) {
               return s.allowed.width() < 0.1 && s.allowed.hi < 0.95 && s.allowed.lo > 0.05;
             }) >= least_telling;
}

bool try_other_depth(Detective& detective, DepthKind kind, bool flipped) try {
  const auto& reference = detective.reference;
  const auto& scene = reference.the_case().scene;
  auto aids = reference.fragments().aids();
  auto given = aids.depth->given();
  if (flipped) given.flip_rows();
  aids.depth = std::make_shared<DepthView>(std::move(given), kind, projection_of(scene));
  if (!is_right_with(reference, detective.observation.image, aids)) return false;
  const auto name = [](DepthKind one) { return find_token(tokens::depth_kinds, static_cast<int>(one))->name; };
  const auto other =
      fmt::format(R"(of another convention: "{}", where the case says "{}")", name(kind), name(*scene.capture));
  blame_capture(detective, kind == scene.capture ? "depth-upside-down" : "depth-convention",
                "the depth is " + (kind == scene.capture ? "upside down"
                                   : flipped             ? "upside down, and " + other
                                                         : other));
  return true;
} catch (const InputError&) {
  // The values cannot be of that kind.
  return false;
}

}  // namespace

bool try_capture_mistakes(Detective& detective) {
  const auto& reference = detective.reference;
  const auto& frame = detective.observation.image;
  auto aids = reference.fragments().aids();
  if (!aids.depth || is_right_with(reference, frame, aids)) return false;
  for (const bool flipped : {false, true})
    for (const auto& kind : tokens::depth_kinds)
      if (const auto own = static_cast<DepthKind>(kind.value);
          (flipped || own != reference.the_case().scene.capture) && try_other_depth(detective, own, flipped))
        return true;
  const auto& control = reference.fragments().control()->image();
  auto flipped = control;
  flipped.flip_rows();
  const auto with_control = [&](Image other, const Image& judged, const char* id, const char* sentence) {
    aids.control = std::make_shared<Control>(std::move(other));
    const bool is_it = is_right_with(reference, judged, aids);
    if (is_it) blame_capture(detective, id, sentence);
    return is_it;
  };
  return with_control(std::move(flipped), frame, "control-upside-down", "the control is upside down") ||
         with_control(frame, control, "control-swapped", "the frame and its control are swapped");
}

/// Over one surface, any fog only scales a step from a pixel to the next. So a step that the one picture has and the
/// other lacks or reverses is no fog's doing.
void try_other_frame(Detective& detective) {
  constexpr double clear_step = 10.0 / 255, least_kept = 0.25, least_factor = 0.3, least_share = 0.25;
  constexpr int least_steps = 8, rows = 256;
  const auto& reference = detective.reference;
  const auto& fragments = reference.fragments();
  const auto& depth = fragments.aids().depth;
  if (!depth) return;
  const auto &frame = detective.observation.image, &control = fragments.control()->image();
  const auto comparison = reference.comparison(frame);
  Inspector inspector(comparison, reference.legal().hypothesis(detective.judgement.choice));
  const auto from_fog = [&](const Image& image, Pixel pixel) {
    const auto& fog = fragments.geometry().groups.front().state.params[Param::Color];
    const auto own = image.at(pixel.x, pixel.y);
    return std::max({std::abs(own[0] - fog[0]), std::abs(own[1] - fog[1]), std::abs(own[2] - fog[2])});
  };
  int steps = 0, unmatched = 0;
  const auto look_at = [&](Pixel pixel, Pixel next) {
    const auto step_in = [&](const Image& image, std::size_t i) {
      return image.at(next.x, next.y)[i] - image.at(pixel.x, pixel.y)[i];
    };
    const auto channel = std::ranges::max({0U, 1U, 2U}, {}, [&](std::size_t i) {
      return std::max(std::abs(step_in(frame, i)), std::abs(step_in(control, i)));
    });
    const double fogged = step_in(frame, channel), unfogged = step_in(control, channel);
    if (std::max(std::abs(fogged), std::abs(unfogged)) < clear_step || fragments.aids().leave_out(next) ||
        depth->is_edge(pixel))
      return;
    const auto beside = inspector.at(next);
    const bool is_next_bad = beside.fit.is_bad();
    const double next_factor = beside.facts.top.factor.lo;
    const auto seen = inspector.at(pixel);
    // The fog may be thicker than is due, and where it changes fast it makes steps of its own.
    const double factor =
        std::min(seen.facts.top.factor.lo, from_fog(frame, pixel) / std::max(from_fog(control, pixel), clear_step));
    if (seen.facts.is_left_out || factor < least_factor || !(is_next_bad || seen.fit.is_bad()) ||
        std::abs(next_factor - seen.facts.top.factor.lo) > clear_step / 2)
      return;
    ++steps;
    const double kept = fogged / unfogged;
    unmatched += !(kept > least_kept * factor && kept < 2);
  };
  const int stride = sampling_stride(frame.height, rows);
  for (int y = 0; y + 1 < frame.height; y += stride) {
    for (int x = 0; x + 1 < frame.width; ++x) {
      look_at({x, y}, {x + 1, y});
      look_at({x, y}, {x, y + 1});
    }
  }
  if (unmatched >= least_steps && unmatched >= least_share * steps)
    blame_capture(detective, "other-frame",
                  "the control is from another frame: it and the frame show different things. If only a caption or "
                  "something that moves differs, mask that");
}

}  // namespace fogcheck
