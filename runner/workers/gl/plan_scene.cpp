// Setting a scene up and undoing it, and the steps that hold other steps.
#include <cmath>
#include <cstring>

#include "cases/scene/limits.hpp"
#include "runner/workers/gl/planner.hpp"

namespace fogcheck {

using Type = Buffer::Type;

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
  call("glFinish");
  calls_ = &plan_.reset;
  reset();
  plan_.spoils_context |= scene_.new_context;
  return std::move(plan_);
}

void Planner::set_up() {
  plan_.bits = info(scene_.target).bits.value_or(driver_.bits);
  const int deepest = std::ranges::max(plan_.bits);
  plan_.sample = deepest <= 8 ? Image::Sample::U8 : deepest <= 16 ? Image::Sample::U16 : Image::Sample::F32;
  plan_.read_type = deepest <= 8 ? NAMED(GL_UNSIGNED_BYTE) : deepest <= 16 ? NAMED(GL_UNSIGNED_SHORT) : NAMED(GL_FLOAT);
  if (scene_.target == Target::Float || scene_.target == Target::Srgb) make_framebuffer();
  call("glViewport", 0, 0, scene_.width, scene_.height);
  call("glDisable", NAMED(GL_DITHER));
  prepare_stages();
  (*this)(Clear{scene_.background});
}

void Planner::make_framebuffer() {
  const auto framebuffer = room("framebuffer", Type::Uint, 1);
  call("glGenFramebuffers", 1, framebuffer);
  call("glBindFramebuffer", NAMED(GL_FRAMEBUFFER), Content{framebuffer.buffer});
  const std::pair<Named, Named> attachments[] = {
      {scene_.target == Target::Float ? NAMED(GL_RGBA32F) : NAMED(GL_SRGB8_ALPHA8), NAMED(GL_COLOR_ATTACHMENT0)},
      {NAMED(GL_DEPTH_COMPONENT24), NAMED(GL_DEPTH_ATTACHMENT)}};
  for (const auto& [format, point] : attachments) {
    const auto storage = room("renderbuffer", Type::Uint, 1);
    call("glGenRenderbuffers", 1, storage);
    call("glBindRenderbuffer", NAMED(GL_RENDERBUFFER), Content{storage.buffer});
    call("glRenderbufferStorage", NAMED(GL_RENDERBUFFER), format, scene_.width, scene_.height);
    call("glFramebufferRenderbuffer", NAMED(GL_FRAMEBUFFER), point, NAMED(GL_RENDERBUFFER), Content{storage.buffer});
    plan_.reset.push_back({"glDeleteRenderbuffers", {1.0, storage}});
  }
  plan_.reset.push_back({"glDeleteFramebuffers", {1.0, framebuffer}});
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
  if (uses_buffers_) call_from(15, "ARB", "glDeleteBuffers", 4, data("buffers", Type::Uint, Vec4{1, 2, 3, 4}));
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
