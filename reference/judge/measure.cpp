#include "reference/judge/measure.hpp"

#include <map>

namespace fogcheck {
namespace {

bool is_direct(const Canvas& canvas, int layer) {
  const auto& batch = canvas.batch_of(layer);
  const auto& params = batch.state.params;
  return canvas.layer(layer).certain && is_fogged(batch) && !params.on(Param::Blend) && !params.on(Param::Srgb) &&
         !params.on(Param::DepthTest) && !params.on(Param::AlphaTest) && canvas.trace().target != Target::Index;
}

double range_in_codes(const ColorRange& color, const ChannelBits& bits) {
  double widest = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    if (bits[i] == float_bits)
      widest = std::max(widest, color[i].width() * 255);
    else if (bits[i] > 0)
      widest = std::max(widest, std::round(color[i].width() / code_step(bits[i])) + 1);
  }
  return widest;
}

}  // namespace

int sampling_stride(int width, int height, int side) { return (std::max(width, height) + side - 1) / side; }

Tightness measure(Canvas& canvas, const Choice& choice, const Image* image, int side) {
  const auto& trace = canvas.trace();
  const int row_stride = sampling_stride(1, trace.height, side), stride = sampling_stride(trace.width, 1, 256);
  Tightness result;
  std::map<double, int> drawn_ranges;
  int edges = 0, drawn = 0;
  UniformPixels uniform(canvas, choice);
  for (const auto& run : canvas.runs()) {
    const int length = run.x.end - run.x.begin;
    if (canvas.is_edge(run.layer)) {
      edges += length;
      continue;
    }
    const bool direct = image && is_direct(canvas, run.layer);
    const auto tally = [&](const PixelFacts& facts, int x, int weight) {
      if (facts.allowed.is_edge() || facts.top.undefined) return;
      const double range = range_in_codes(facts.allowed.begin()->color, canvas.bits());
      result.widest_range = std::max(result.widest_range, range);
      if (canvas.group_of(run.layer) < 0) return;
      drawn += weight;
      drawn_ranges[range] += weight;
      if (!direct || range > 3) return;
      const auto color = image->at(x, run.y);
      for (std::size_t i = 0; i < 3; ++i)
        result.largest_error =
            std::max(result.largest_error.value_or(0), 255 * std::abs(color[i] - facts.top.color[i].mid()));
    };
    if (const auto* same = uniform.find(run)) {
      tally(*same, run.x.begin, length);
    } else if (run.y % row_stride == 0) {
      for (int x = run.x.begin; x < run.x.end; x += stride)
        tally(canvas.pixel(x, run.y, run.layer, choice), x, stride * row_stride);
    }
  }
  result.edge_share = 1.0 * edges / (trace.width * trace.height);
  int below = 0;
  for (const auto& [range, count] : drawn_ranges) {
    if (2 * below < drawn) result.typical_range = range;
    below += count;
  }
  return result;
}

std::vector<FactorSample> sample_factors(Canvas& canvas, const Choice& choice, const Image& image, int most) {
  std::vector<Run> runs;
  long pixels = 0;
  for (const auto& run : canvas.runs()) {
    if (!is_direct(canvas, run.layer)) continue;
    runs.push_back(run);
    pixels += run.x.end - run.x.begin;
  }
  // An odd stride does not fall in step with rows, which mostly have an even length.
  const int stride = static_cast<int>(pixels / most) | 1;
  std::vector<FactorSample> samples;
  int skip = 0;
  for (const auto& run : runs) {
    int x = run.x.begin + skip;
    for (; x < run.x.end; x += stride) {
      const auto top = canvas.pixel(x, run.y, run.layer, choice).top;
      const auto& shading = canvas.prepare(run.layer, choice).shading;
      const auto contrast = [&](std::size_t i) { return top.unfogged[i].mid() - shading.fog_color[i].mid(); };
      const auto channel = std::max<std::size_t>(
          {0, 1, 2}, [&](auto a, auto b) { return std::abs(contrast(a)) < std::abs(contrast(b)); });
      if (top.undefined || !shading.fogged || std::abs(contrast(channel)) < 0.1) continue;
      const double factor = (image.at(x, run.y)[channel] - shading.fog_color[channel].mid()) / contrast(channel);
      if (std::isfinite(factor))
        samples.push_back({&canvas.batch_of(run.layer), x, run.y, top.distance.mid(), factor,
                           std::max(code_step(image.bits[channel]), op_error) / std::abs(contrast(channel)),
                           top.factor});
    }
    skip = x - run.x.end;
  }
  return samples;
}

}  // namespace fogcheck
