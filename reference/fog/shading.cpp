#include "reference/fog/shading.hpp"

#include "reference/fog/framebuffer.hpp"
#include "reference/raster/vertex.hpp"

namespace fogcheck {
namespace {

Interval blend_in_linear_light(Interval factor, Interval fragment, Interval fog) {
  const auto through = [](double (*rising)(double), Interval a) {
    return Interval(rising(clamp(a).lo), rising(clamp(a).hi));
  };
  return through(srgb_encode, blend(factor, through(srgb_decode, fragment), through(srgb_decode, fog)));
}

}  // namespace

Shading::Shading(const Batch& batch, const Model& model, Target target, const ChannelBits& bits)
    : curve(model.obeys_fixed_state ? fog_curve(batch.state.params) : batch.state.curve()),
      batch_(&batch),
      target_(target) {
  const auto& params = batch.state.params;
  const auto& program = batch.state.program;
  const bool has_option = !program.fog_options.empty();
  fogged = has_option
               ? !model.obeys_fixed_state || params.on(Param::Enabled)
               : params.on(Param::Enabled) && (program.fragment == FragmentStage::Fixed || batch.mistakes.over_shader);
  per_vertex_factor = fogged && model.evaluation == Evaluation::Vertex;
  clamped_ = clamps(params, Param::ClampFragment, target);
  defined_ = curve.is_defined() && (target == Target::Index ? fits_float(params.number(Param::Index))
                                                            : std::ranges::all_of(params[Param::Color], fits_float));
  for (std::size_t i = 0; i < 4; ++i) {
    fog_color[i] = params[Param::Color][i];
    if (clamped_ && !batch.mistakes.unclamped_color) fog_color[i] = clamp(fog_color[i]);
  }
  // The whole part is masked to the buffer's bits.
  const double indices = std::ldexp(1.0, bits[0]);
  fog_index_ = params.number(Param::Index) - std::floor(params.number(Param::Index) / indices) * indices;
  if (params.on(Param::Texture) && target != Target::Index) {
    // The texture asks for 8 bits, and a driver may keep only as many as the colour buffer has.
    texel_.emplace();
    for (std::size_t i = 0; i < 4; ++i)
      (*texel_)[i] = quantised(quantised(params[Param::Texel][i], code_step(8)), bits[i] < 8 ? code_step(bits[i]) : 0);
  }
  const auto* image = std::get_if<RasterImage>(&batch.shape);
  const bool sums = params.on(Param::ColorSum) || params.on(Param::Lighting);
  if (sums && target != Target::Index && !batch.mistakes.no_sum)
    secondary_ = secondary_color(image ? image->raster->state : batch.state, target, bits);
  plain = target == Target::Rgba && !texel_ && !secondary_ && program.fragment == FragmentStage::Fixed &&
          !batch.mistakes.any && (defined_ || !fogged) && !params.on(Param::Blend) && !params.on(Param::AlphaTest) &&
          !params.on(Param::DepthTest) && params.on(Param::AlphaWrite);
}

Interval Shading::factor_at(Interval distance, bool clamped) const {
  if (!defined_) return Interval::everything();
  const auto& mistakes = batch_->mistakes;
  if (mistakes.clear_up_to) distance = clamp(distance - *mistakes.clear_up_to, {0, infinity});
  auto factor = curve.allowed(mistakes.on_distance ? mistakes.on_distance(distance) : distance);
  if (mistakes.factor_gain != 1) factor = factor * mistakes.factor_gain;
  if (clamped) factor = clamp(factor, mistakes.factor_bounds);
  if (mistakes.on_factor) factor = mistakes.on_factor(factor);
  if (mistakes.factor_levels > 0) factor = quantised(factor, 1.0 / mistakes.factor_levels);
  return factor;
}

ColorRange Shading::program_output(const Fragment& fragment) const {
  const auto& in = fragment.color;
  if (batch_->mistakes.option_blends_input) return in;
  switch (batch_->state.program.fragment) {
    case FragmentStage::Brighten: return {rounded(in[0] * 2, 1), rounded(in[1] * 2, 1), rounded(in[2] * 2, 1), in[3]};
    case FragmentStage::ShowColor: return fog_color;
    case FragmentStage::ShowParams: return shown_params(batch_->state.params);
    case FragmentStage::ShowCoord: return {rounded(fragment.distance * shown_distance_scale, 2), 0.4, 0.6, 1};
    default: return in;
  }
}

void Shading::clamp_if_asked(ColorRange& color) const {
  if (!clamped_ || target_ == Target::Index) return;
  for (auto& channel : color)
    if (channel.is_bounded()) channel = clamp(channel);
}

void Shading::apply_texture(ColorRange& color) const {
  if (!texel_) return;
  const bool replace = batch_->state.params.choice(Param::TextureEnv) == gl::replace;
  for (std::size_t i = 0; i < 4; ++i) color[i] = rounded(replace ? (*texel_)[i] : color[i] * (*texel_)[i], 2);
}

void Shading::apply_sum(ColorRange& color) const {
  for (std::size_t i = 0; i < 3 && secondary_; ++i) color[i] = rounded(color[i] + (*secondary_)[i], 1);
  if (!batch_->mistakes.unclamped_sum && !batch_->mistakes.unclamped_vertex) clamp_if_asked(color);
}

void Shading::apply_fog(ColorRange& color, Interval factor) const {
  if (target_ == Target::Index) {
    color[0] = color[0] + rounded((Interval(1) - factor) * fog_index_, 2);
    return;
  }
  const auto& mistakes = batch_->mistakes;
  for (std::size_t i = 0; i < 3; ++i)
    color[i] = mistakes.additive       ? color[i] + blend(factor, 0, fog_color[i])
               : mistakes.linear_light ? blend_in_linear_light(factor, color[i], fog_color[i])
                                       : blend(factor, color[i], fog_color[i]);
  switch (mistakes.alpha) {
    case Mistakes::Alpha::Right: break;
    case Mistakes::Alpha::Fogged: color[3] = blend(factor, color[3], fog_color[3]); break;
    case Mistakes::Alpha::Factor: color[3] = factor; break;
    case Mistakes::Alpha::Scaled: color[3] = color[3] * factor; break;
    case Mistakes::Alpha::Opaque: color[3] = 1; break;
  }
  clamp_if_asked(color);
}

void Shading::shade(Fragment& fragment) const {
  using enum Mistakes::Order;
  auto& color = fragment.color;
  if (fogged) {
    fragment.factor =
        per_vertex_factor ? clamp(fragment.factor, batch_->mistakes.factor_bounds) : factor_at(fragment.distance, true);
    fragment.undefined |= !defined_;
  }
  const auto fog_if = [&](Mistakes::Order now) {
    if (!fogged || batch_->mistakes.order != now) return;
    fragment.unfogged = color;
    apply_fog(color, fragment.factor);
  };
  if (batch_->state.program.fragment == FragmentStage::Fixed) {
    fog_if(BeforeTexture);
    apply_texture(color);
    fog_if(BeforeSum);
    apply_sum(color);
  } else {
    color = program_output(fragment);
    if (!batch_->mistakes.unclamped_sum) clamp_if_asked(color);
  }
  fog_if(Right);
  fragment.undefined |= !std::ranges::all_of(color, &Interval::is_bounded);
}

}  // namespace fogcheck
