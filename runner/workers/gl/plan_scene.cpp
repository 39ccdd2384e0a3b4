// Setting a scene up and undoing it, and the steps that hold other steps.
#include <cmath>
#include <cstring>
#include <numeric>

#include "cases/scene/limits.hpp"
#include "runner/workers/gl/planner.hpp"

namespace fogcheck {

CallPlan plan_calls(const Scene& scene, const Driver& driver) { return Planner(scene, driver).plan(); }

CallPlan Planner::plan() {
  for_each_step(scene_.steps, [&](const Step& step) {
    if (const auto* set = std::get_if<Set>(&step.action))
      for (const auto& assignment : set->assignments) touched_.insert(assignment.param);
  });
  calls_ = &plan_.setup;
  set_up();
  for (const auto& step : scene_.steps) {
    auto& planned = plan_.steps.emplace_back();
    calls_ = &planned.calls;
    std::visit(*this, step.action);
    planned.answer = std::exchange(answer_, std::nullopt);
    if (const auto* query = std::get_if<Query>(&step.action)) planned.answer_size = info(query->param).size();
    planned.error = room("error", Type::Uint, 1).buffer;
    call("glGetError").result = planned.error;
    // GL may keep one flag for each kind of error.
    if (step.stated_error != gl::no_error) call("glGetError");
  }
  calls_ = &plan_.before_reading;
  if (touched_.contains(Param::Srgb)) call("glDisable", NAMED(GL_FRAMEBUFFER_SRGB));
  resolve_samples();
  call("glFinish");
  calls_ = &plan_.reset;
  reset();
  plan_.spoils_context |= scene_.new_context;
  return std::move(plan_);
}

void Planner::set_up() {
  plan_.bits = info(scene_.target).bits.value_or(scene_.has_own_framebuffer() ? ChannelBits{8, 8, 8, 8} : driver_.bits);
  const int deepest = std::ranges::max(plan_.bits);
  plan_.sample = deepest <= 8 ? Image::Sample::U8 : deepest <= 16 ? Image::Sample::U16 : Image::Sample::F32;
  plan_.read_type = deepest <= 8 ? NAMED(GL_UNSIGNED_BYTE) : deepest <= 16 ? NAMED(GL_UNSIGNED_SHORT) : NAMED(GL_FLOAT);
  // A GL that cannot dither may refuse this, which is nothing to the case.
  call("glDisable", NAMED(GL_DITHER));
  call("glGetError");
  if (scene_.has_own_framebuffer()) make_framebuffer();
  call("glViewport", 0, 0, scene_.width, scene_.height);
  prepare_stages();
  (*this)(Clear{scene_.background});
  set_up_company();
}

void Planner::reset() {
  drop_programs();
  for (const auto param : touched_) {
    const auto& row = info(param);
    if (param == Param::NoSuchParam || !(row.feature.empty() || driver_.has(row.feature))) continue;
    assign({param, param == Param::Distance ? Vec4{1.0 * driver_.initial_distance} : row.initial}, Via::Usual);
  }
  if (touched_.contains(Param::Attribute5) && driver_.has("fog_coord")) set_coord(0, Via::Usual);
  if (uses_array_) {
    call("glDisableClientState", NAMED(GL_FOG_COORD_ARRAY));
    call("glFogCoordPointer", NAMED(GL_FLOAT), 0, offset(0)).suffix = coord_suffix();
  }
  std::vector<double> buffers(static_cast<std::size_t>(buffers_));
  std::iota(buffers.begin(), buffers.end(), 1);
  if (uses_buffers_) call_from(15, "ARB", "glDeleteBuffers", buffers_, data("buffers", Type::Uint, buffers));
  if (uses_lists_) call("glDeleteLists", 1, limits::display_lists);
  (*this)(LoadMatrix{true});
  (*this)(LoadMatrix{false});
  if (uses_raster_) (*this)(driver_.has("window_pos") ? RasterPos{{0, 0, 0, 1}, true} : RasterPos{{-1, -1, 0, 1}});
}

void Planner::operator()(const LoadMatrix& load) {
  call("glMatrixMode", load.projection ? NAMED(GL_PROJECTION) : NAMED(GL_MODELVIEW));
  call("glLoadMatrixf", data("matrix", Type::Float, load.matrix));
}

void Planner::operator()(const Clear& clear) {
  set_clear_color(clear.color);
  call("glClear", NAMED(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT));
}

void Planner::operator()(const List& list) {
  uses_lists_ = true;
  const auto first_buffer = plan_.buffers.size();
  call("glNewList", list.id, list.execute ? NAMED(GL_COMPILE_AND_EXECUTE) : NAMED(GL_COMPILE));
  for (const auto& step : list.steps) std::visit(*this, step.action);
  call("glEndList");
  // A list must hold copies, so the originals are wiped.
  for (auto i = first_buffer; i < plan_.buffers.size(); ++i)
    call("memset", Address{i}, 0, plan_.buffers[i].bytes.size());
}

void Planner::operator()(const CallList& list) {
  if (list.from_array)
    call("glCallLists", 1, NAMED(GL_UNSIGNED_BYTE), data("lists", Type::Ubyte, std::array{1.0 * list.id}));
  else
    call("glCallList", list.id);
}

void Planner::operator()(const InsideBegin& inside) {
  call("glBegin", NAMED(GL_TRIANGLES));
  for (const auto& step : inside.steps) std::visit(*this, step.action);
  call("glEnd");
  answer_.reset();
  plan_.spoils_context = true;
}

Address Planner::data(const char* name, Type type, std::span<const double> values) {
  auto& buffer = plan_.buffers.emplace_back(Buffer{name + std::to_string(plan_.buffers.size()), type, {}});
  buffer.bytes.resize(values.size() * Buffer::element_size(type));
  const auto fill = [&](auto element) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      element = static_cast<decltype(element)>(values[i]);
      std::memcpy(&buffer.bytes[i * sizeof element], &element, sizeof element);
    }
  };
  switch (type) {
    case Type::Float: fill(GLfloat{}); break;
    case Type::Double: fill(GLdouble{}); break;
    case Type::Int: fill(GLint{}); break;
    case Type::Uint: fill(GLuint{}); break;
    case Type::Ushort: fill(GLushort{}); break;
    case Type::Pointer: fill(std::uintptr_t{}); break;
    case Type::Ubyte:
    case Type::Text: fill(GLubyte{}); break;
  }
  return {plan_.buffers.size() - 1};
}

Address Planner::text(const char* name, const std::string& value) {
  return data(name, Type::Text, std::vector<double>(value.c_str(), value.c_str() + value.size() + 1));
}

}  // namespace fogcheck
