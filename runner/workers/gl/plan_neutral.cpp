// Features that are switched on and set so as to change no pixel.
#include "runner/workers/gl/planner.hpp"

namespace fogcheck {

void Planner::switch_neutral(Neutral feature, bool on) {
  const auto enable = [&](const Named& name) { call(on ? "glEnable" : "glDisable", name); };
  // Where nothing else is set, GL's initial values are neutral.
  switch (feature) {
    case Neutral::None: return;
    case Neutral::Scissor: call("glScissor", 0, 0, scene_.width, scene_.height); return enable(NAMED(GL_SCISSOR_TEST));
    case Neutral::Stencil: return enable(NAMED(GL_STENCIL_TEST));
    case Neutral::ClipPlane: {
      // ES promises one plane, and GL six.
      const auto plane = on_es() ? NAMED(GL_CLIP_PLANE0) : NAMED(GL_CLIP_PLANE5);
      const auto everywhere = data("plane", on_es() ? Type::Float : Type::Double, Vec4{0, 0, 0, 1});
      for (const auto& name : {NAMED(GL_CLIP_PLANE0), plane}) {
        if (on) call(on_es() ? "glClipPlanef" : "glClipPlane", name, everywhere);
        enable(name);
      }
      return;
    }
    case Neutral::Normalize: return enable(NAMED(GL_NORMALIZE));
    case Neutral::LogicOp: return enable(NAMED(GL_COLOR_LOGIC_OP));
    case Neutral::TwoSided: call("glLightModelf", NAMED(GL_LIGHT_MODEL_TWO_SIDE), on); return;
    case Neutral::SecondTexture:
    case Neutral::CubeMap: return switch_second_texture(feature, on);
    case Neutral::Clockwise:
      // The same faces are culled under other names.
      call("glFrontFace", on ? NAMED(GL_CW) : NAMED(GL_CCW));
      call("glCullFace", on ? NAMED(GL_FRONT) : NAMED(GL_BACK));
      return;
    case Neutral::SpotLight:
      // Every light but the first is black.
      call("glLightf", NAMED(GL_LIGHT1), NAMED(GL_SPOT_CUTOFF), on ? 60 : 180);
      return enable(NAMED(GL_LIGHT1));
    case Neutral::PointSprite: return enable(NAMED(GL_POINT_SPRITE));
    case Neutral::TextureMatrix: {
      // A texture has one texel, wherever it is sampled. The matrix mode is left as it is here.
      auto matrix = identity;
      matrix[10] = on ? 3 : 1;
      matrix[14] = on ? -7 : 0;
      call("glMatrixMode", NAMED(GL_TEXTURE));
      call("glLoadMatrixf", data("matrix", Type::Float, matrix));
      return;
    }
    case Neutral::ColorMaterial:
      // The colour goes to the ambient material, for which there is no light.
      call("glLightModelfv", NAMED(GL_LIGHT_MODEL_AMBIENT), room("black", Type::Float, 4));
      call("glColorMaterial", NAMED(GL_FRONT_AND_BACK), NAMED(GL_AMBIENT));
      return enable(NAMED(GL_COLOR_MATERIAL));
    case Neutral::Stipple: enable(NAMED(GL_LINE_STIPPLE)); return enable(NAMED(GL_POLYGON_STIPPLE));
    case Neutral::TexGen: enable(NAMED(GL_TEXTURE_GEN_S)); return enable(NAMED(GL_TEXTURE_GEN_T));
  }
}

/// One white texel that modulates.
void Planner::switch_second_texture(Neutral kind, bool on) {
  const bool cube = kind == Neutral::CubeMap;
  const auto target = cube ? NAMED(GL_TEXTURE_CUBE_MAP) : NAMED(GL_TEXTURE_2D);
  call("glActiveTexture", NAMED(GL_TEXTURE1));
  if (on) {
    call("glBindTexture", target, 1);
    call("glTexParameterf", target, NAMED(GL_TEXTURE_MIN_FILTER), NAMED(GL_NEAREST));
    const auto white = data("white", Type::Ubyte, Vec4{255, 255, 255, 255});
    for (int face = 0; face < (cube ? 6 : 1); ++face) {
      const Named side{GL_TEXTURE_CUBE_MAP_POSITIVE_X + face,
                       "GL_TEXTURE_CUBE_MAP_POSITIVE_X + " + std::to_string(face)};
      call("glTexImage2D", cube ? side : target, 0, NAMED(GL_RGBA), 1, 1, 0, NAMED(GL_RGBA), NAMED(GL_UNSIGNED_BYTE),
           white);
    }
  } else {
    call("glDeleteTextures", 1, data("textures", Type::Uint, std::array{1.0}));
  }
  // A cube map needs a direction.
  if (cube) call("glMultiTexCoord4f", NAMED(GL_TEXTURE1), 0, 0, on, 1);
  call(on ? "glEnable" : "glDisable", target);
  call("glActiveTexture", NAMED(GL_TEXTURE0));
}

}  // namespace fogcheck
