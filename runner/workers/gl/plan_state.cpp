// Setting, querying, pushing and popping state.
#include <cmath>

#include "runner/workers/gl/planner.hpp"

namespace fogcheck {
namespace {

using Type = Buffer::Type;

std::string suffix_of(Via via) { return std::string(find_token(tokens::vias, static_cast<int>(via))->name); }

}  // namespace

/// The parts of the other stages that a case has no words for.
void Planner::prepare_stages() {
  const auto uses = [&](Param param) { return touched_.contains(param); };
  if (uses(Param::Blend)) assign({Param::BlendFunc, info(Param::BlendFunc).initial}, Via::Usual);
  if (uses(Param::AlphaTest)) assign({Param::AlphaRef, {}}, Via::Usual);
  if (uses(Param::PolygonOffset)) call("glPolygonOffset", 4, 100000);
  if (uses(Param::Texture)) {
    call("glTexParameterf", NAMED(GL_TEXTURE_2D), NAMED(GL_TEXTURE_MIN_FILTER), NAMED(GL_NEAREST));
    call("glTexParameterf", NAMED(GL_TEXTURE_2D), NAMED(GL_TEXTURE_MAG_FILTER), NAMED(GL_NEAREST));
    assign({Param::Texel, info(Param::Texel).initial}, Via::Usual);
  }
  if (uses(Param::Lighting)) {
    call("glEnable", NAMED(GL_LIGHT0));
    call("glMaterialfv", NAMED(GL_FRONT_AND_BACK), NAMED(GL_AMBIENT), room("black", Type::Float, 4));
    assign({Param::Emission, info(Param::Emission).initial}, Via::Usual);
  }
}

void Planner::operator()(const Set& set) {
  for (const auto& assignment : set.assignments) assign(assignment, set.via);
}

void Planner::assign(const Assignment& assignment, Via via) {
  const auto& row = info(assignment.param);
  const bool on = assignment.value[0] != 0;
  switch (row.setter) {
    case Setter::Fog: return assign_fog(assignment, via);
    case Setter::FogCoord: return set_coord(assignment.value[0], via);
    case Setter::Enable: call(on ? "glEnable" : "glDisable", named(row)); return;
    case Setter::ClientState: call(on ? "glEnableClientState" : "glDisableClientState", named(row)); return;
    default: return assign_other(assignment);
  }
}

void Planner::assign_fog(const Assignment& assignment, Via via) {
  const auto& row = info(assignment.param);
  const bool is_enum = row.kind == ValueKind::Choice;
  if (via == Via::Usual) via = row.kind == ValueKind::Color ? Via::Fv : is_enum && !on_es() ? Via::I : Via::F;
  auto value = assignment.value;
  // Fixed point is 16.16, but an enum is passed as it is.
  if ((via == Via::X || via == Via::Xv) && !is_enum)
    for (auto& number : value) number = std::round(number * 65536);
  const auto function = "glFog" + suffix_of(via);
  if (function.ends_with('v'))
    call(function, named(row),
         data("params", via == Via::Fv ? Type::Float : Type::Int, std::span(value).first(row.size())));
  else if (is_enum && value[0] == std::floor(value[0]))
    call(function, named(row), named(*row.choices, static_cast<int>(value[0])));
  else
    call(function, named(row), value[0]);
}

void Planner::set_coord(double coord, Via via) {
  if (via == Via::Usual) via = Via::F;
  const bool half = via == Via::H || via == Via::Hv;
  const std::array value = {half ? to_half(coord) : coord};
  const auto function = "glFogCoord" + suffix_of(via);
  const auto type = half ? Type::Ushort : via == Via::Dv ? Type::Double : Type::Float;
  auto& made = function.ends_with('v') ? call(function, data("coord", type, value)) : call(function, value[0]);
  if (half)
    made.function += "NV";
  else
    made.suffix = coord_suffix();
  touched_.insert(Param::Coord);
}

void Planner::assign_other(const Assignment& assignment) {
  const auto& [param, v] = assignment;
  const auto& row = info(param);
  const auto choice = row.choices ? named(*row.choices, static_cast<int>(v[0])) : Named{};
  const auto material = [&](const Named& which, const Vec4& color) {
    call("glMaterialfv", NAMED(GL_FRONT_AND_BACK), which, data("material", Type::Float, color));
  };
  switch (param) {
    case Param::Hint: call("glHint", named(row), choice); break;
    case Param::FlatShading: call("glShadeModel", v[0] != 0 ? NAMED(GL_FLAT) : NAMED(GL_SMOOTH)); break;
    case Param::DepthWrite: call("glDepthMask", v[0]); break;
    case Param::AlphaWrite: call("glColorMask", 1, 1, 1, v[0]); break;
    case Param::DepthRange: call(on_es() ? "glDepthRangef" : "glDepthRange", v[0], v[1]); break;
    case Param::BlendFunc: call("glBlendFunc", NAMED(GL_SRC_ALPHA), choice); break;
    case Param::AlphaRef: call("glAlphaFunc", NAMED(GL_GREATER), v[0]); break;
    case Param::ClampFragment:
    case Param::ClampVertex: call_from(30, "ARB", "glClampColor", named(row), choice); break;
    case Param::PointSize: call("glPointSize", v[0]); break;
    case Param::LineWidth: call("glLineWidth", v[0]); break;
    case Param::PolygonMode: call("glPolygonMode", NAMED(GL_FRONT_AND_BACK), choice); break;
    case Param::Neutral:
      switch_neutral(neutral_, false);
      switch_neutral(neutral_ = static_cast<Neutral>(choice.value), true);
      break;
    case Param::Texel:
      call("glTexImage2D", NAMED(GL_TEXTURE_2D), 0, on_es() ? NAMED(GL_RGBA) : NAMED(GL_RGBA8), 1, 1, 0, NAMED(GL_RGBA),
           NAMED(GL_UNSIGNED_BYTE),
           data("texel", Type::Ubyte,
                Vec4{std::round(v[0] * 255), std::round(v[1] * 255), std::round(v[2] * 255), std::round(v[3] * 255)}));
      break;
    case Param::TextureEnv: call("glTexEnvf", NAMED(GL_TEXTURE_ENV), NAMED(GL_TEXTURE_ENV_MODE), choice); break;
    case Param::Emission:
      material(NAMED(GL_EMISSION), v);
      material(NAMED(GL_DIFFUSE), {0, 0, 0, v[3]});
      break;
    case Param::Specular: material(NAMED(GL_SPECULAR), v); break;
    case Param::SeparateSpecular:
      call("glLightModeli", NAMED(GL_LIGHT_MODEL_COLOR_CONTROL),
           v[0] != 0 ? NAMED(GL_SEPARATE_SPECULAR_COLOR) : NAMED(GL_SINGLE_COLOR));
      break;
    case Param::SecondaryColor: call_from(14, "EXT", "glSecondaryColor3f", v[0], v[1], v[2]); break;
    case Param::Attribute5: call("glVertexAttrib1f", 5, v[0]); break;
    default: break;
  }
}

void Planner::operator()(const Query& query) {
  const auto& row = info(query.param);
  if (query.type == QueryType::IsEnabled) {
    answer_ = room("answer", Type::Ubyte, 1).buffer;
    call("glIsEnabled", named(row)).result = answer_;
    return;
  }
  constexpr std::pair<const char*, Type> getters[] = {{"glGetFloatv", Type::Float},
                                                      {"glGetDoublev", Type::Double},
                                                      {"glGetIntegerv", Type::Int},
                                                      {"glGetBooleanv", Type::Ubyte},
                                                      {"glGetFixedv", Type::Int}};
  const auto [function, type] = query.param == Param::ArrayPointer ? std::pair("glGetPointerv", Type::Pointer)
                                                                   : getters[static_cast<int>(query.type)];
  const auto answer = data("answer", type, std::vector<double>(type == Type::Pointer ? 1 : 4, unanswered));
  call(function, named(row), answer);
  answer_ = answer.buffer;
}

void Planner::operator()(const Push& push) {
  Named mask{push.groups, {}};
  for (const auto* token : groups_in(push)) mask.name += (mask.name.empty() ? "" : " | ") + std::string(token->gl_name);
  if (mask.name.empty()) mask.name = "0";
  call(push.client ? "glPushClientAttrib" : "glPushAttrib", mask);
}

void Planner::operator()(const Pop& pop) { call(pop.client ? "glPopClientAttrib" : "glPopAttrib"); }

void Planner::operator()(const CoordPointer& pointer) {
  uses_array_ = true;
  auto memory = room("coords", Type::Float, 260);
  if (pointer.buffer) fill_buffer(NAMED(GL_ARRAY_BUFFER), 2, memory);
  memory.offset = static_cast<std::size_t>(pointer.offset);
  call("glFogCoordPointer", named(tokens::array_types, pointer.type), pointer.stride,
       pointer.buffer ? Arg(offset(memory.offset)) : Arg(memory))
      .suffix = coord_suffix();
  if (pointer.buffer) call_from(15, "ARB", "glBindBuffer", NAMED(GL_ARRAY_BUFFER), 0);
}

}  // namespace fogcheck
