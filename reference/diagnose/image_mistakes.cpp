#include "reference/diagnose/detective.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

/// Undoing a mistake magnifies a value's rounding: near white, half a code of sRGB is more than one linear code.
constexpr double magnified_rounding = 1.5 / 255;

struct ImageMistake {
  const char* id;
  const char* sentence;
  Color (*undo)(const Image&, Pixel);
  double slack = 0;
};

template <class Change>
Color each_of_rgb(const Image& image, Pixel pixel, const Change& change) {
  const auto c = image.at(pixel.x, pixel.y);
  return {change(c[0], c[3]), change(c[1], c[3]), change(c[2], c[3]), c[3]};
}

const ImageMistake mistakes[] = {
    {"bgr", "red and blue are swapped",
     [](const Image& image, Pixel p) {
       const auto c = image.at(p.x, p.y);
       return Color{c[2], c[1], c[0], c[3]};
     }},
    {"premultiplied", "the colours are premultiplied by alpha",
     [](const Image& image, Pixel p) {
       return each_of_rgb(image, p, [](double v, double a) { return a > 0 ? std::min(v / a, 1.0) : v; });
     },
     magnified_rounding},
    {"srgb-encoded", "the values are sRGB-encoded, where linear ones are due",
     [](const Image& image, Pixel p) {
       return each_of_rgb(image, p, [](double v, double) { return decode(Light::Srgb, v); });
     },
     magnified_rounding},
    {"gamma-encoded", "the values are encoded with a gamma of 2.2, where linear ones are due",
     [](const Image& image, Pixel p) {
       return each_of_rgb(image, p, [](double v, double) { return std::pow(v, 2.2); });
     },
     magnified_rounding},
    {"mirrored", "the picture is mirrored left to right",
     [](const Image& image, Pixel p) { return image.at(image.width - 1 - p.x, p.y); }},
    {"upside-down", "the picture is upside down",
     [](const Image& image, Pixel p) { return image.at(p.x, image.height - 1 - p.y); }}};

bool is_opaque(const Image& image) {
  if (image.bits[3] == 0 || image.sample == Image::Sample::F32) return false;
  // The last byte of a pixel is alpha's highest.
  for (auto at = image.pixel_bytes() - 1; at < image.bytes.size(); at += image.pixel_bytes())
    if (image.bytes[at] != 0xFF) return false;
  return true;
}

bool is_black(const Image& image) {
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x)
      if (const auto c = image.at(x, y); c[0] != 0 || c[1] != 0 || c[2] != 0) return false;
  return true;
}

/// Whether it is right once edges may hold mixtures, and has such mixtures.
bool is_antialiased(Detective& detective) {
  const auto& fragments = detective.reference.fragments();
  const auto& image = detective.observation.image;
  const auto& misses = detective.judgement.misses;
  // A small error at the far edge of a ramp lies between its neighbours too.
  constexpr double least_excess = 0.02;
  // An outline is all edge, so nothing of it would be left to be right.
  const auto is_face = [](const Group& group) {
    return group.shape == Shape::Face && group.state.params.choice(Param::PolygonMode) == gl::fill;
  };
  if (!misses.worst || misses.worst->excess < least_excess || fragments.options().antialiased ||
      fragments.options().only_reach || !std::ranges::all_of(fragments.geometry().groups, is_face))
    return false;
  auto options = fragments.options();
  options.antialiased = true;
  if (detective.misfits(fragments.trace(), options, image).contains(picture_part)) return false;
  if (fragments.aids().depth) return true;
  // A mixture is like neither side, as a pixel that is only out of place would be.
  const auto comparison = detective.reference.comparison(image);
  Inspector inspector(comparison, detective.reference.legal().hypothesis(detective.judgement.choice));
  const auto [x, y] = misses.worst->pixel;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.height - 1); ++row)
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.width - 1); ++column)
      if (const auto seen = inspector.at({column, row}); !seen.fit.is_bad() && seen.color == misses.worst->color)
        return false;
  return true;
}

/// Screenshots are often saved opaque, on top of whatever else is wrong with them.
void offer(Detective& detective, const char* id, const std::string& sentence,
           const std::function<Parts(Detective&, bool without_alpha)>& misfits) {
  for (const bool without_alpha : {false, true}) {
    const Cause cause{.id = id,
                      .sentence = sentence + (without_alpha ? ", and alpha is 1 throughout" : ""),
                      .general = sentence,
                      .blame = Blame::Other,
                      .predict = [misfits](Detective& other, const Chosen&) {
                        return misfits(other, is_opaque(other.observation.image));
                      }};
    if (without_alpha && !is_opaque(detective.observation.image)) return;
    if (misfits(detective, without_alpha).contains(picture_part)) continue;
    detective.causes.push_back(cause);
    return;
  }
}

Observed shown(const Observed& observed, bool without_alpha) {
  return without_alpha ? Detective::without_alpha(observed) : observed;
}

void try_saving_mistakes(Detective& detective) {
  const auto& image = detective.observation.image;
  if (is_opaque(image) && !detective.misfits(detective.given_laws(), shown(image, true)).contains(picture_part)) {
    detective.causes.push_back(
        {.id = "saved-opaque",
         .sentence =
             "only alpha is wrong: it is 1 throughout. With no alpha of your own, save as RGB, or declare 0 alpha bits",
         .blame = Blame::Other,
         .predict = [](Detective& other, const Chosen&) {
           auto parts = other.misfits(other.given_laws(), shown(other.observation.image, true));
           if (!is_opaque(other.observation.image)) parts.insert(picture_part);
           return parts;
         }});
    return;
  }
  // An error so small that the slack alone forgives it says nothing for a mistake that needs that slack.
  const bool is_near = !detective.misfits(detective.given_laws(), shown(image, is_opaque(image)), magnified_rounding)
                            .contains(picture_part);
  for (const auto& mistake : mistakes)
    if (mistake.slack == 0 || !is_near)
      offer(detective, mistake.id, mistake.sentence, [&mistake](Detective& other, bool without_alpha) {
        const auto& own = other.observation.image;
        const Observed undone{own.bits, [&](Pixel pixel) { return mistake.undo(own, pixel); }};
        return other.misfits(other.given_laws(), shown(undone, without_alpha), mistake.slack);
      });

  const auto is_translucent = [](const Corner& corner) { return corner.unclamped_color[3] < 1; };
  const auto blends = [](const Group& group) { return group.state.params.on(Param::Blend); };
  const auto& geometry = detective.reference.fragments().geometry();
  if (std::ranges::none_of(geometry.corners, is_translucent) || std::ranges::all_of(geometry.groups, blends)) return;
  offer(detective, "blended", "alpha blending was left on", [](Detective& other, bool without_alpha) {
    auto blending = other.reference.trace();
    for (auto& batch : blending.batches) batch.state.params.set(Param::Blend, 1);
    return other.misfits(std::move(blending), other.reference.fragments().options(),
                         shown(other.observation.image, without_alpha));
  });
}

}  // namespace

void try_antialiasing(Detective& detective) {
  if (detective.reference.trace().target == Target::Rgba && is_antialiased(detective))
    detective.causes.push_back({.id = "antialiased",
                                .sentence = "edges are antialiased, and the rest is right",
                                .breadth = Cause::Breadth::Plain,
                                .blame = Blame::Other});
}

void try_image_mistakes(Detective& detective) {
  if (detective.reference.trace().target != Target::Rgba) return;

  // A driver's pixels are read by fogcheck's own worker, so no mistake can come from saving them.
  if (detective.reference.driver().api != Api::Other) return;
  if (is_black(detective.observation.image))
    detective.causes.push_back(
        {.id = "blank",
         .sentence = "the picture is all black, as when it is read before it is drawn, or after its buffer is swapped",
         .breadth = Cause::Breadth::Plain,
         .blame = Blame::Other});
  else
    try_saving_mistakes(detective);
}

}  // namespace fogcheck
