// The calls of cases/scene/company_table.inc, and the helpers that its rows use.
#include <algorithm>
#include <tuple>

#include "runner/workers/gl/planner.hpp"

#define GL(name) (::fogcheck::Named{GL_##name, "GL_" #name})

namespace fogcheck {

class Planner::CompanyPlanner {
 public:
  explicit CompanyPlanner(Planner& planner)
      : planner_(planner), width(planner.scene_.width), height(planner.scene_.height) {}

  // NOLINTBEGIN(bugprone-branch-clone, readability-duplicate-include, readability-function-size)
  void set_up(Company company) {
    switch (company) {
#define COMPANY(id, members, ...) \
  case Company::id: __VA_ARGS__; break;
#define OPERATION(...)
#include "cases/scene/company_table.inc"
    }
  }

  void perform(Operation operation) {
    switch (operation) {
#define COMPANY(...)
#define OPERATION(id, members, ...) \
  case Operation::id: __VA_ARGS__; break;
#include "cases/scene/company_table.inc"
    }
  }
  // NOLINTEND(bugprone-branch-clone, readability-duplicate-include, readability-function-size)

 private:
  static constexpr int texture_side = 8;

  template <class... Args>
  Call& call(const char* function, const Args&... args) {
    return planner_.call(function, args...);
  }
  /// The last call to be undone is undone first.
  template <class... Args>
  void undo(const char* function, const Args&... args) {
    planner_.plan_.reset.insert(planner_.plan_.reset.begin(), Call{function, {to_arg(args)...}});
  }
  /// For what would change the reading of the picture too.
  template <class... Args>
  void before_reading(const char* function, const Args&... args) {
    planner_.plan_.before_reading.push_back({function, {to_arg(args)...}});
  }

  Address floats(const std::vector<double>& values) { return planner_.data("values", Type::Float, values); }
  Address filled(std::size_t count, double byte) {
    return planner_.data("bytes", Type::Ubyte, std::vector(count, byte));
  }

  void enable(const Named& name) {
    call("glEnable", name);
    undo("glDisable", name);
  }

  template <class Use>
  void object(const char* make, const char* destroy, const Use& use) {
    const auto name = planner_.room("name", Type::Uint, 1);
    call(make, 1, name);
    undo(destroy, 1, name);
    use(Content{name.buffer});
  }

  void clip_plane(const Named& plane, const Vec4& equation) {
    call(planner_.on_es() ? "glClipPlanef" : "glClipPlane", plane,
         planner_.data("plane", planner_.on_es() ? Type::Float : Type::Double, equation));
    enable(plane);
  }

  /// A band across the picture fails it, if it has one sample a pixel.
  void test_stencil() {
    call("glClear", GL(STENCIL_BUFFER_BIT));
    // Now and then llvmpipe's scissored clear reaches only the first sample, and a picture then differs from its
    // control.
    if (!planner_.scene_.has_samples()) {
      call("glEnable", GL(SCISSOR_TEST));
      call("glScissor", width / 2, 0, width / 8, height);
      call("glClearStencil", 1);
      call("glClear", GL(STENCIL_BUFFER_BIT));
      call("glClearStencil", 0);
      call("glDisable", GL(SCISSOR_TEST));
    }
    enable(GL(STENCIL_TEST));
    call("glStencilFunc", GL(EQUAL), 0, 0xFF);
    undo("glStencilFunc", GL(ALWAYS), 0, 0xFF);
    undo("glStencilOp", GL(KEEP), GL(KEEP), GL(KEEP));
  }

  void material(const Named& which, const std::vector<double>& value, const std::vector<double>& initial) {
    call("glMaterialfv", GL(FRONT_AND_BACK), which, floats(value));
    undo("glMaterialfv", GL(FRONT_AND_BACK), which, floats(initial));
  }

  void light(const Named& which, const std::vector<double>& position) {
    if (!std::exchange(is_lit_, true)) {
      enable(GL(LIGHTING));
      material(GL(AMBIENT), {0.2, 0.2, 0.2, 1}, {0.2, 0.2, 0.2, 1});
      material(GL(DIFFUSE), {0.6, 0.5, 0.1, 0.8}, {0.8, 0.8, 0.8, 1});
      material(GL(SPECULAR), {0.1, 0.1, 0.05, 1}, {0, 0, 0, 1});
      material(GL(EMISSION), {0.2, 0.05, 0, 1}, {0, 0, 0, 1});
      material(GL(SHININESS), {3}, {0});
    }
    enable(which);
    call("glLightfv", which, GL(POSITION), floats(position));
    undo("glLightfv", which, GL(POSITION), floats({0, 0, 1, 0}));
    // A position goes through the modelview matrix, which is still the scene's own by then.
    undo("glLoadIdentity");
    undo("glMatrixMode", GL(MODELVIEW));
    if (which.value == GL_LIGHT0) return;
    call("glLightfv", which, GL(DIFFUSE), floats({0.1, 0.2, 0.3, 1}));
    undo("glLightfv", which, GL(DIFFUSE), floats({0, 0, 0, 1}));
  }

  void lit() {
    if (!is_lit_) light(GL(LIGHT0), {0, 0, 1, 0});
  }

  void track_color() {
    if (!planner_.on_es()) call("glColorMaterial", GL(FRONT_AND_BACK), GL(AMBIENT_AND_DIFFUSE));
    enable(GL(COLOR_MATERIAL));
  }

  void set_light(const Named& which, const Named& name, double value, double initial) {
    call("glLightf", which, name, value);
    undo("glLightf", which, name, initial);
  }

  template <class Value>
  void light_model(const Named& name, const Value& value, const Value& initial) {
    call("glLightModelf", name, value);
    undo("glLightModelf", name, initial);
  }

  /// Bright and mostly opaque, so that little of the draw is lost; one texel in eight fails the alpha test.
  Address pattern(std::size_t channels) {
    std::vector<double> bytes(channels * texture_side * texture_side * 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const auto texel = i / channels, channel = i % channels;
      const bool is_alpha = channels % 2 == 0 && channel + 1 == channels;
      bytes[i] = is_alpha       ? (texel % texture_side == 3 ? 40 : 235)
                 : channel == 2 ? 30.0 + (texel * 29 % 70)
                                : 150.0 + ((texel * 37 + channel * 53) % 105);
    }
    return planner_.data("pattern", Type::Ubyte, bytes);
  }

  void define(const Named& target, const Named& internal, const Named& given, int level = 0) {
    const std::size_t channels = given.value == GL_RGBA              ? 4
                                 : given.value == GL_RGB             ? 3
                                 : given.value == GL_LUMINANCE_ALPHA ? 2
                                                                     : 1;
    const auto texels = pattern(channels);
    const auto bytes = GL(UNSIGNED_BYTE);
    const int side = texture_side >> level;
    if (target.value == GL_TEXTURE_1D)
      call("glTexImage1D", target, level, internal, side, 0, given, bytes, texels);
    else if (target.value == GL_TEXTURE_3D)
      call("glTexImage3D", target, level, internal, side, side, level == 0 ? 2 : 1, 0, given, bytes, texels);
    else if (target.value != GL_TEXTURE_CUBE_MAP)
      call("glTexImage2D", target, level, internal, side, side, 0, given, bytes, texels);
    for (int face = 0; face < 6 && target.value == GL_TEXTURE_CUBE_MAP; ++face)
      call("glTexImage2D",
           Named{GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, "GL_TEXTURE_CUBE_MAP_POSITIVE_X + " + std::to_string(face)},
           level, internal, side, side, 0, given, bytes, texels);
  }

  void bind_patterned(const Named& target) {
    object("glGenTextures", "glDeleteTextures", [&](const Content& name) { call("glBindTexture", target, name); });
    call("glTexParameterf", target, GL(TEXTURE_MIN_FILTER), GL(LINEAR));
    define(target, GL(RGBA), GL(RGBA));
    enable(target);
  }

  /// The first unit's target.
  Named texture(const Named& target = GL(TEXTURE_2D)) {
    if (!target_) bind_patterned(target_.emplace(target));
    // For what has no vertices to give coordinates.
    if (!planner_.sends_texture_coordinates_ && !planner_.on_es()) {
      call("glTexCoord3f", 0.1, 0.6, 0.3);
      undo("glTexCoord3f", 0, 0, 0);
    }
    planner_.sends_texture_coordinates_ = true;
    return target_.value_or(target);
  }

  void format(const Named& internal, const Named& given) {
    format_ = {internal, given};
    define(texture(), internal, given);
  }

  template <class Value>
  void parameter(const Named& name, const Value& value) {
    const auto target = texture();
    call("glTexParameterf", target, name, value);
  }

  void mipmaps() {
    for (int level = 1; texture_side >> level > 0; ++level) define(texture(), format_.first, format_.second, level);
    parameter(GL(TEXTURE_MIN_FILTER), GL(LINEAR_MIPMAP_LINEAR));
  }

  void use_sampler() {
    texture();
    object("glGenSamplers", "glDeleteSamplers", [&](const Content& name) {
      call("glSamplerParameteri", name, GL(TEXTURE_MIN_FILTER), GL(NEAREST));
      call("glBindSampler", 0, name);
    });
  }

  template <class Value>
  void env(const Named& name, const Value& value, const Value& initial) {
    texture();
    call("glTexEnvf", GL(TEXTURE_ENV), name, value);
    undo("glTexEnvf", GL(TEXTURE_ENV), name, initial);
  }

  void env_mode(const Named& mode) {
    env(GL(TEXTURE_ENV_MODE), mode, GL(MODULATE));
    call("glTexEnvfv", GL(TEXTURE_ENV), GL(TEXTURE_ENV_COLOR), floats({0.9, 0.8, 0.1, 0.6}));
    undo("glTexEnvfv", GL(TEXTURE_ENV), GL(TEXTURE_ENV_COLOR), floats({0, 0, 0, 0}));
  }

  void combine(const Named& function) {
    env_mode(GL(COMBINE));
    env(GL(COMBINE_RGB), function, GL(MODULATE));
  }

  void texture_matrix() {
    call("glMatrixMode", GL(TEXTURE));
    call("glLoadMatrixf", floats({0.8, 0.6, 0, 0.1, -0.6, 0.8, 0, 0, 0, 0, 1, 0, 0.3, 0, 0, 1}));
    undo("glLoadIdentity");
    undo("glMatrixMode", GL(TEXTURE));
  }

  void generate(const Named& mode) {
    texture();
    for (const auto& [coordinate, name] : {std::pair(GL(S), GL(TEXTURE_GEN_S)), std::pair(GL(T), GL(TEXTURE_GEN_T))}) {
      call("glTexGeni", coordinate, GL(TEXTURE_GEN_MODE), mode);
      undo("glTexGeni", coordinate, GL(TEXTURE_GEN_MODE), GL(EYE_LINEAR));
      enable(name);
    }
  }

  void texture_unit(const Named& unit) {
    call("glActiveTexture", unit);
    undo("glActiveTexture", GL(TEXTURE0));
    bind_patterned(GL(TEXTURE_2D));
    undo("glActiveTexture", unit);
    call("glActiveTexture", GL(TEXTURE0));
  }

  /// It squares the colour. Fog follows it, as it does the texture stages that it replaces.
  void ati_fragment_shader() {
    const auto none = GL(NONE), color = GL(PRIMARY_COLOR);
    call("glBindFragmentShaderATI", 1);
    call("glBeginFragmentShaderATI");
    call("glColorFragmentOp2ATI", GL(MUL_ATI), GL(REG_0_ATI), none, none, color, none, none, color, none, none);
    call("glAlphaFragmentOp1ATI", GL(MOV_ATI), GL(REG_0_ATI), none, color, none, none);
    call("glEndFragmentShaderATI");
    undo("glDeleteFragmentShaderATI", 1);
    enable(GL(FRAGMENT_SHADER_ATI));
  }

  /// On the condition that a query which counted nothing did so.
  void render_conditionally() {
    object("glGenQueries", "glDeleteQueries", [&](const Content& name) {
      call("glBeginQuery", GL(SAMPLES_PASSED), name);
      call("glEndQuery", GL(SAMPLES_PASSED));
      call("glBeginConditionalRender", name, GL(QUERY_WAIT_INVERTED));
    });
    before_reading("glEndConditionalRender");
  }

  template <class Use>
  void with_spare_texture(const Use& use) {
    object("glGenTextures", "glDeleteTextures",
           [&](const Content& name) { call("glBindTexture", GL(TEXTURE_2D), name); });
    use();
    call("glBindTexture", GL(TEXTURE_2D), 0);
  }

  void draw_unseen(const Named& render_mode) {
    call("glRenderMode", render_mode);
    call("glRectf", -1, -1, 1, 1);
    call("glRenderMode", GL(RENDER));
  }

  /// Draws into a framebuffer of its own, or copies the picture there.
  void visit_framebuffer(bool blit) {
    const auto binding = planner_.room("binding", Type::Int, 1);
    call("glGetIntegerv", GL(DRAW_FRAMEBUFFER_BINDING), binding);
    object("glGenFramebuffers", "glDeleteFramebuffers",
           [&](const Content& name) { call("glBindFramebuffer", GL(DRAW_FRAMEBUFFER), name); });
    object("glGenRenderbuffers", "glDeleteRenderbuffers", [&](const Content& name) {
      call("glBindRenderbuffer", GL(RENDERBUFFER), name);
      call("glRenderbufferStorage", GL(RENDERBUFFER), blit ? GL(RGBA8) : GL(RGBA16F), 4, 4);
      call("glFramebufferRenderbuffer", GL(DRAW_FRAMEBUFFER), GL(COLOR_ATTACHMENT0), GL(RENDERBUFFER), name);
    });
    if (blit)
      call("glBlitFramebuffer", 0, 0, width, height, 0, 0, 4, 4, GL(COLOR_BUFFER_BIT), GL(NEAREST));
    else
      call("glRectf", -1, -1, 1, 1);
    call("glBindFramebuffer", GL(DRAW_FRAMEBUFFER), Content{binding.buffer});
  }

  /// Another context is given other fog, which must stay there.
  void visit_context() {
    call(switch_context, 1);
    call("glEnable", GL(FOG));
    call("glFogf", GL(FOG_MODE), GL(EXP2));
    call("glFogf", GL(FOG_DENSITY), 7);
    call("glFogf", GL(FOG_END), 3);
    call("glFogfv", GL(FOG_COLOR), floats({1, 0, 1, 1}));
    call(switch_context, 0);
  }

  Planner& planner_;
  int width, height;
  bool is_lit_ = false;
  std::optional<Named> target_;
  std::pair<Named, Named> format_ = {GL(RGBA), GL(RGBA)};
};

void Planner::set_up_company() {
  // A scene and its control start alike, whatever was drawn before.
  if (!scene_.company.empty()) set_color({1, 1, 1, 1});
  CompanyPlanner company(*this);
  // A row that uses a texture brings a 2D one if there is none yet.
  auto rows = scene_.company;
  std::ranges::stable_partition(rows, [](Company one) { return info(one).family == "texture"; });
  for (const auto one : rows) company.set_up(one);
}

void Planner::operator()(const Perform& step) { CompanyPlanner(*this).perform(step.operation); }

}  // namespace fogcheck
