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
     [](const Image& image, Pixel p) { return each_of_rgb(image, p, [](double v, double) { return srgb_decode(v); }); },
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

}  // namespace

void try_image_mistakes(Detective& detective) {
  const auto& image = detective.observation.image;
  const auto& reference = detective.reference;
  if (reference.trace().target != Target::Rgba) return;
  if (std::ranges::all_of(image.bytes, [](std::uint8_t byte) { return byte == 0; }))
    detective.causes.push_back(
        {"blank", "nothing was drawn, not even the background", {}, {}, Cause::Breadth::Symptom});
  // Screenshots are often saved opaque, on top of whatever else is wrong with them.
  const bool opaque = is_opaque(image);
  if (opaque && detective.explain(reference.legal(), Detective::without_alpha(image))) {
    detective.causes.push_back(
        {"saved-opaque",
         "only alpha is wrong: it is 1 throughout. With no alpha of your own, save as RGB, or declare 0 alpha bits"});
    return;
  }
  const auto offer = [&](const char* id, const std::string& sentence, const Observed& observed, const auto& explains) {
    if (explains(observed))
      detective.causes.push_back({id, sentence});
    else if (opaque && explains(Detective::without_alpha(observed)))
      detective.causes.push_back({id, sentence + ", and alpha is 1 throughout"});
  };
  for (const auto& mistake : mistakes)
    offer(mistake.id, mistake.sentence, {image.bits, [&](Pixel pixel) { return mistake.undo(image, pixel); }},
          [&](const Observed& observed) {
            return detective.explain(reference.legal(), observed, mistake.slack).has_value();
          });

  const auto is_translucent = [](const Corner& corner) { return corner.unclamped_color[3] < 1; };
  const auto blends = [](const Group& group) { return group.state.params.on(Param::Blend); };
  const auto& geometry = reference.fragments().geometry();
  if (std::ranges::none_of(geometry.corners, is_translucent) || std::ranges::all_of(geometry.groups, blends)) return;
  auto blending = reference.trace();
  for (auto& batch : blending.batches) batch.state.params.set(Param::Blend, 1);
  offer("blended", "alpha blending was left on", image, [&](const Observed& observed) {
    return detective.would_be_right(blending, reference.fragments().options(), observed);
  });
}

}  // namespace fogcheck
