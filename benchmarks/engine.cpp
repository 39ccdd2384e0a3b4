// Judging 1920x1080 through the library under a look and as a capture, as multiples of a plain wall.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fogcheck/fogcheck.hpp>

#include "benchmarks/ratios.hpp"

namespace {

using namespace fogcheck;

constexpr int width = 1920, height = 1080;
constexpr auto* view = R"("name": "wall", "size": [1920, 1080], "projection": {"frustum": [-1, 1, -1, 1, 1, 200]})";
constexpr auto* fog = R"("fog": {"mode": "linear", "start": 5, "end": 50, "color": [0.2, 0.4, 0.6]})";
constexpr auto* wall = R"("geometry": [{"primitive": "triangle_strip", "color": [0.8, 0.6, 0.2],
                                        "positions": [[-8, -8, -8], [40, -40, -40], [-8, 8, -8], [40, 40, -40]]}])";

DepthImage depth_of_wall() {
  DepthImage depth{width, height};
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      depth.values.push_back(
          static_cast<float>((1 - std::lerp(1.0 / 8, 1.0 / 40, (x + 0.5) / width)) / (1 - 1.0 / 200)));
  return depth;
}

void add(const char* name, const Case& the_case, const Image& image, const JudgeOptions& options) {
  if (const auto verdict = judge_image(the_case, image, options); verdict.grade != Grade::Pass)
    throw std::runtime_error(verdict.message);
  benchmark::RegisterBenchmark(name,
                               [=](benchmark::State& state) {
                                 while (state.KeepRunning())
                                   benchmark::DoNotOptimize(judge_image(the_case, image, options));
                               })
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

}  // namespace

int main(int argc, char** argv) {
  const auto modelled = parse_case(fmt::format("{{{}, {}, {}}}", view, fog, wall));
  const auto captured = parse_case(fmt::format(R"({{{}, {}, "capture": {{"depth": "window"}}}})", view, fog));
  const auto control = nominal_image(parse_case(fmt::format("{{{}, {}}}", view, wall)));
  const auto depth = depth_of_wall();
  benchmark::Initialize(&argc, argv);
  add("wall", modelled, nominal_image(modelled), {});
  add("capture", captured, nominal_image(modelled), {.control = &control, .depth = &depth});
  for (const auto* name : {"three.js", "babylon.js-pbr"}) {
    const auto look = load_look(name);
    const auto image = nominal_image(modelled, {}, look);
    add(name, modelled, image, {.look = look});
    add(fmt::format("capture, {}", name).c_str(), captured, image,
        {.look = look, .control = &control, .depth = &depth});
  }
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
