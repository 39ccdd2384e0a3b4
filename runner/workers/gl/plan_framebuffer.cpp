// A framebuffer of the scene's own, where its target or its company asks for one.
#include "runner/workers/gl/planner.hpp"

namespace fogcheck {

Content Planner::make_object(const char* make, const char* destroy) {
  const auto name = room("name", Type::Uint, 1);
  call(make, 1, name);
  plan_.reset.push_back({destroy, {1.0, name}});
  return {name.buffer};
}

void Planner::attach_renderbuffer(const Named& point, const Named& format, int samples) {
  const auto storage = make_object("glGenRenderbuffers", "glDeleteRenderbuffers");
  call("glBindRenderbuffer", NAMED(GL_RENDERBUFFER), storage);
  if (samples > 0)
    call("glRenderbufferStorageMultisample", NAMED(GL_RENDERBUFFER), samples, format, scene_.width, scene_.height);
  else
    call("glRenderbufferStorage", NAMED(GL_RENDERBUFFER), format, scene_.width, scene_.height);
  call("glFramebufferRenderbuffer", NAMED(GL_FRAMEBUFFER), point, NAMED(GL_RENDERBUFFER), storage);
}

void Planner::make_framebuffer() {
  const auto format = scene_.target == Target::Float  ? NAMED(GL_RGBA32F)
                      : scene_.target == Target::Srgb ? NAMED(GL_SRGB8_ALPHA8)
                                                      : NAMED(GL_RGBA8);
  const auto color = NAMED(GL_COLOR_ATTACHMENT0);
  const auto bind_new = [&] {
    const auto framebuffer = make_object("glGenFramebuffers", "glDeleteFramebuffers");
    call("glBindFramebuffer", NAMED(GL_FRAMEBUFFER), framebuffer);
    return framebuffer;
  };
  const int samples = scene_.has_samples() ? samples_per_pixel : 0;
  if (samples > 0) {
    resolved_ = bind_new();
    attach_renderbuffer(color, format, 0);
  }
  bind_new();
  attach_renderbuffer(NAMED(GL_DEPTH_STENCIL_ATTACHMENT), NAMED(GL_DEPTH24_STENCIL8), samples);
  if (scene_.has(Company::RenderTexture)) {
    const auto texture = make_object("glGenTextures", "glDeleteTextures");
    call("glBindTexture", NAMED(GL_TEXTURE_2D), texture);
    call("glTexImage2D", NAMED(GL_TEXTURE_2D), 0, format, scene_.width, scene_.height, 0, NAMED(GL_RGBA),
         NAMED(GL_UNSIGNED_BYTE), offset(0));
    call("glFramebufferTexture2D", NAMED(GL_FRAMEBUFFER), color, NAMED(GL_TEXTURE_2D), texture, 0);
    call("glBindTexture", NAMED(GL_TEXTURE_2D), 0);
  } else {
    attach_renderbuffer(color, format, samples);
  }
  if (!scene_.has(Company::TwoDrawBuffers)) return;
  // The second is the one that is read.
  attach_renderbuffer(NAMED(GL_COLOR_ATTACHMENT1), format, 0);
  call("glDrawBuffers", 2,
       data("buffers", Type::Uint, std::array<double, 2>{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}));
  call("glReadBuffer", NAMED(GL_COLOR_ATTACHMENT1));
}

void Planner::resolve_samples() {
  if (!resolved_) return;
  call("glDisable", NAMED(GL_SCISSOR_TEST));
  call("glBindFramebuffer", NAMED(GL_DRAW_FRAMEBUFFER), *resolved_);
  call("glBlitFramebuffer", 0, 0, scene_.width, scene_.height, 0, 0, scene_.width, scene_.height,
       NAMED(GL_COLOR_BUFFER_BIT), NAMED(GL_NEAREST));
  call("glBindFramebuffer", NAMED(GL_FRAMEBUFFER), *resolved_);
}

}  // namespace fogcheck
