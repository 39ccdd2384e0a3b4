#include "reference/fog/fragments.hpp"

#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

Trace with_stages_of(const ColorBuffer& buffer, Trace trace) {
  for (auto& batch : trace.batches) buffer.bypass(batch.state.params);
  return trace;
}

Material material_of(const Batch& batch, const ColorBuffer& buffer, const ColorFormat& format) {
  const auto& params = batch.state.params;
  Material material{.texel_replaces = params.choice(Param::TextureEnv) == gl::replace,
                    .blend_adds = params.choice(Param::BlendFunc) == gl::one,
                    .encodes = encodes(params, buffer.target)};
  for (std::size_t i = 0; i < 4; ++i) {
    // The texture asks for 8 bits, and a driver may keep only as many as the colour buffer has.
    const double texel = params[Param::Texel][i];
    material.texel[i] =
        buffer.exact ? std::round(texel * 255) / 255
                     : quantised(quantised(texel, code_step(8)), buffer.bits[i] < 8 ? code_step(buffer.bits[i]) : 0);
  }
  const auto* image = std::get_if<RasterImage>(&batch.shape);
  material.secondary = secondary_color(image ? image->raster->state : batch.state, format);
  if (const auto* clear = std::get_if<Clear>(&batch.shape)) {
    ColorRange color;
    for (std::size_t i = 0; i < 4; ++i) {
      const double given = clear->color[i];
      // Whether a float target clamps the colour of a clear depends on the version.
      color[i] = !fits_float(given)               ? Interval::everything()
                 : buffer.target == Target::Float ? hull(given, clamp(given))
                                                  : given;
      if (material.encodes && i < 3) color[i] = encode(Light::Srgb, color[i]);
    }
    buffer.store(buffer, color, material.cleared);
  }
  return material;
}

}  // namespace

void GroupRange::include(int group) {
  if (group == no_group) return;
  first = first == no_group ? group : std::min(first, group);
  last = std::max(last, group);
}

Fragments::Fragments(Trace trace, const RasterOptions& options, Aids aids)
    : options_(options),
      aids_(std::move(aids)),
      buffer_(color_buffer(options.format.target, options.format.bits, options.exact)),
      trace_(with_stages_of(buffer_, std::move(trace))),
      geometry_(trace_, options_),
      conduct_(conduct_of(trace_, options.short_cuts)),
      coverage_(geometry_, conduct_, static_cast<PrimitiveId>(geometry_.primitives.size()), {0, trace_.height},
                budget_) {
  for (const auto& batch : trace_.batches) materials_.push_back(material_of(batch, buffer_, options.vertex_format()));
  for (PrimitiveId id = 0; id < geometry_.primitives.size(); ++id) {
    const auto* image = std::get_if<RasterImage>(&trace_.batches[geometry_.primitives[id].batch].shape);
    if (!image || image->rect.kind != PixelRect::Kind::CopyPixels || geometry_.primitives[id].undefined) continue;
    copied_.try_emplace(id, geometry_, conduct_, id, Span{image->rect.from_y, image->rect.from_y + image->rect.height},
                        budget_);
  }
}

const Coverage* Fragments::copied(const Layer& layer) const {
  const auto found = copied_.find(layer.primitive);
  return found == copied_.end() ? nullptr : &found->second;
}

GroupRange Fragments::groups_at(Pixel pixel) const {
  GroupRange range;
  for (const auto& layer : coverage_.run_at(pixel.x, pixel.y).layers) {
    range.include(group(layer));
    if (copied(layer)) return {0, static_cast<int>(geometry_.groups.size()) - 1};
  }
  return range;
}

RasterOptions raster_options(const Scene& scene, const Driver& driver, const ChannelBits& bits) {
  // The depth_buffer feature promises 16 bits, and a worker's own framebuffer has 24.
  constexpr int promised = 16, of_own_framebuffer = 24;
  const bool own_framebuffer = scene.has_own_framebuffer();
  return {
      .format = {scene.target, bits},
      .subpixel_bits = driver.subpixel_bits,
      .depth_bits = own_framebuffer && driver.depth_bits ? of_own_framebuffer : driver.depth_bits.value_or(promised)};
}

}  // namespace fogcheck
