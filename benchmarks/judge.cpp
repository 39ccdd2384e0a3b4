// Judging a passing 1920x1080 perspective EXP image, beside llvmpipe drawing and reading it. Both on one thread.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sched.h>
#include <fogcheck/fogcheck.hpp>

#include <cstdlib>

#include "benchmarks/ratios.hpp"

namespace {

using namespace fogcheck;

constexpr int width = 1920, height = 1080;

/// A wall that recedes from 8 to 40 and fills the picture.
constexpr auto* scene_json = R"({
  "name": "full-hd", "size": [1920, 1080], "projection": {"frustum": [-1, 1, -1, 1, 1, 200]},
  "fog": {"mode": "exp", "density": 0.05, "color": [0.2, 0.4, 0.6, 0.4]},
  "geometry": [{"primitive": "triangle_strip", "color": [0.8, 0.6, 0.2, 0.8],
                "positions": [[-8, -8, -8], [40, -40, -40], [-8, 8, -8], [40, 40, -40]]}]})";

void use_one_core() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

void start_llvmpipe() {
  setenv("LP_NUM_THREADS", "0", 1);
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  auto* display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_ALPHA_SIZE, 8,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  eglChooseConfig(display, wanted, &config, 1, &count);
  auto* surface = eglCreatePbufferSurface(display, config, size);
  if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr)))
    throw std::runtime_error("EGL gives no context");
}

void draw_and_read(const Picture& picture, Image& image) {
  const auto& color = picture.fog[Param::Color];
  glClear(GL_COLOR_BUFFER_BIT);
  glMatrixMode(GL_PROJECTION);
  glLoadMatrixd(picture.projection.data());
  glEnable(GL_FOG);
  glFogf(GL_FOG_DENSITY, static_cast<float>(picture.fog.number(Param::Density)));
  glFogfv(GL_FOG_COLOR, std::vector<float>(color.begin(), color.end()).data());
  glColor4dv(picture.draws[0].colors[0].data());
  glBegin(GL_TRIANGLES);
  for (const auto& position : picture.draws[0].positions) glVertex4dv(position.data());
  glEnd();
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
}

}  // namespace

int main(int argc, char** argv) {
  use_one_core();
  start_llvmpipe();
  const auto the_case = parse_case(scene_json);
  const auto picture = as_picture(the_case.scene).value();
  Image image{width, height};
  image.bytes.resize(image.byte_count());
  draw_and_read(picture, image);
  // With no driver to say which distance it uses, all six models are tried: the most work that a pass can take.
  if (const auto verdict = judge_image(the_case, image); verdict.grade != Grade::Pass)
    throw std::runtime_error(verdict.message);

  benchmark::Initialize(&argc, argv);
  benchmark::RegisterBenchmark("draw_and_read", [&](benchmark::State& state) {
    while (state.KeepRunning()) draw_and_read(picture, image);
  })->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("judge", [&](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(judge_image(the_case, image));
  })->Unit(benchmark::kMillisecond);
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
