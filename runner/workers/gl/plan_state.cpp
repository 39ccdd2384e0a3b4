// Setting, querying, pushing and popping state.
#include <cmath>

#include "runner/workers/gl/planner.hpp"

namespace fogcheck {
namespace {

using Number = ViaInfo::Number;

Vec4 as_bytes(Vec4 color) {
  for (auto& channel : color) channel = std::round(channel * 255);
  return color;
}

Type buffer_type(Number number) {
  switch (number) {
    case Number::Float: return Type::Float;
    case Number::Double: return Type::Double;
    case Number::Half: return Type::Ushort;
    case Number::Integer:
    case Number::Fixed: break;
  }
  return Type::Int;
}

std::pair<const char*, Type> getter(const Query& query) {
  if (query.param == Param::ArrayPointer) return {"glGetPointerv", Type::Pointer};
  switch (query.type) {
    case QueryType::Float: return {"glGetFloatv", Type::Float};
    case QueryType::Double: return {"glGetDoublev", Type::Double};
    case QueryType::Integer: return {"glGetIntegerv", Type::Int};
    case QueryType::Fixed: return {"glGetFixedv", Type::Int};
    case QueryType::Boolean:
    case QueryType::IsEnabled: break;
  }
  return {"glGetBooleanv", Type::Ubyte};
}

}  // namespace

void Planner::prepare_stages() {
#define STATE(...)
#define BEFORE_USE(id, ...)           \
  if (touched_.contains(Param::id)) { \
    __VA_ARGS__;                      \
  }
#include "cases/scene/state_table.inc"
}

void Planner::restore(Param param) { assign({param, info(param).initial}, Via::Usual); }

void Planner::set_material(const Named& which, const Vec4& color) {
  call("glMaterialfv", NAMED(GL_FRONT_AND_BACK), which, data("material", Type::Float, color));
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
    case Setter::Own:
    case Setter::None: return assign_other(assignment);
  }
}

void Planner::assign_fog(const Assignment& assignment, Via via) {
  const auto& row = info(assignment.param);
  const bool is_enum = row.kind == ValueKind::Choice;
  if (via == Via::Usual) via = row.kind == ValueKind::Rgba ? Via::Fv : is_enum && !on_es() ? Via::I : Via::F;
  auto value = assignment.value;
  // Fixed point is 16.16, but an enum is passed as it is.
  if (info(via).number == Number::Fixed && !is_enum)
    for (auto& number : value) number = std::round(number * 65536);
  const std::string function(info(via).fog_function);
  if (info(via).by_pointer)
    call(function, named(row), data("params", buffer_type(info(via).number), std::span(value).first(row.size())));
  else if (is_enum && value[0] == std::floor(value[0]))
    call(function, named(row), named(row.choices, static_cast<int>(value[0])));
  else
    call(function, named(row), value[0]);
}

void Planner::set_coord(double coord, Via via) {
  const auto& form = info(via);
  const bool half = form.number == Number::Half;
  const std::array value = {half ? to_half(coord) : coord};
  const std::string function(form.coord_function);
  auto& made =
      form.by_pointer ? call(function, data("coord", buffer_type(form.number), value)) : call(function, value[0]);
  if (!half) made.suffix = coord_suffix();
  touched_.insert(Param::Coord);
}

void Planner::assign_other(const Assignment& assignment) {
  const auto& v = assignment.value;
  const bool on = v[0] != 0;
  const auto& row = info(assignment.param);
  const auto choice = row.kind == ValueKind::Choice ? named(row.choices, static_cast<int>(v[0])) : Named{};
  switch (row.param) {  // NOLINTBEGIN(bugprone-branch-clone, readability-duplicate-include)
#define STATE(id, members, ...) \
  case Param::id: __VA_ARGS__; break;
#define BEFORE_USE(...)
#include "cases/scene/state_table.inc"
  }  // NOLINTEND(bugprone-branch-clone, readability-duplicate-include)
}

void Planner::operator()(const Query& query) {
  const auto& row = info(query.param);
  if (query.type == QueryType::IsEnabled) {
    answer_ = room("answer", Type::Ubyte, 1).buffer;
    call("glIsEnabled", named(row)).result = answer_;
    return;
  }
  const auto [function, type] = getter(query);
  const auto answer = data("answer", type, std::vector<double>(type == Type::Pointer ? 1 : 4, unanswered));
  call(function, named(row), answer);
  answer_ = answer.buffer;
  plan_.buffers[answer.buffer].is_answer = true;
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
