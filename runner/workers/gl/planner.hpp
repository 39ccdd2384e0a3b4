// Builds a CallPlan. Its parts are the plan_*.cpp files.
#pragma once

#include <GL/gl.h>
#include <GL/glext.h>

#include <algorithm>
#include <span>
#include <utility>

#include "runner/workers/gl/calls.hpp"

#define NAMED(constant) (::fogcheck::Named{constant, #constant})

namespace fogcheck {

class Planner {
 public:
  Planner(const Scene& scene, const Driver& driver) : scene_(scene), driver_(driver) {}
  CallPlan plan();

  void operator()(const Set& set);
  void operator()(const LoadMatrix& load);
  void operator()(const Draw& draw);
  void operator()(const Clear& clear);
  void operator()(const Push& push);
  void operator()(const Pop& pop);
  void operator()(const List& list);
  void operator()(const CallList& list);
  void operator()(const InsideBegin& inside);
  void operator()(const Query& query);
  void operator()(const RasterPos& raster);
  void operator()(const PixelRect& rect);
  void operator()(const CoordPointer& pointer);
  void operator()(const UseProgram& program);
  void operator()(const Perform& step);

 private:
  class CompanyPlanner;

  template <class... Args>
  Call& call(std::string function, const Args&... args) {
    return calls_->emplace_back(Call{std::move(function), {to_arg(args)...}});
  }
  /// For a function that came from an extension and is core from `version`.
  template <class... Args>
  void call_from(int version, const char* suffix, std::string function, const Args&... args) {
    call(std::move(function), args...).suffix = driver_.version < version ? suffix : "";
  }
  template <class T>
  static Arg to_arg(const T& value) {
    if constexpr (std::is_arithmetic_v<T>)
      return static_cast<double>(value);
    else
      return value;
  }

  Address data(const char* name, Buffer::Type type, std::span<const double> values);
  Address text(const char* name, const std::string& value);
  Address room(const char* name, Buffer::Type type, std::size_t count) {
    return data(name, type, std::vector<double>(count));
  }
  static Named named(Tokens choices, int value) { return {value, gl_spelling(choices, value)}; }
  static Named named(const ParamInfo& row) { return {row.gl_value, std::string(row.gl_name)}; }
  static Named offset(std::size_t bytes) {
    return {static_cast<std::int64_t>(bytes), "(void *)" + std::to_string(bytes)};
  }
  /// Programs still call the EXT names on drivers that have the core ones.
  [[nodiscard]] const char* coord_suffix() const {
    return driver_.version < 14 || scene_.stated_needs.contains("ext_fog_coord") ? "EXT" : "";
  }
  [[nodiscard]] bool on_es() const { return driver_.api == Api::Es1; }

  void set_up();
  void set_up_company();
  Content make_object(const char* make, const char* destroy);
  void attach_renderbuffer(const Named& point, const Named& format, int samples);
  void make_framebuffer();
  void resolve_samples();
  void reset();
  void prepare_stages();
  void restore(Param param);
  void set_material(const Named& which, const Vec4& color);
  void assign(const Assignment& assignment, Via via);
  void assign_fog(const Assignment& assignment, Via via);
  void assign_other(const Assignment& assignment);
  void switch_neutral(Neutral feature, bool on);
  void switch_second_texture(Neutral kind, bool on);
  void set_color(const Color& color);
  void set_clear_color(const Color& color);
  /// Returns the array to enable.
  Named point_colors(std::span<const double> colors);
  void set_coord(double coord, Via via);
  void draw_immediately(const Draw& draw);
  void draw_patch(const Draw& draw);
  void draw_arrays(const Draw& draw);
  void issue_arrays(const Draw& draw, const std::vector<double>& indices);
  /// Leaves the buffer object bound.
  void fill_buffer(const Named& target, int id, Address content);
  /// What to give a pointer call for this data. A vertex array object takes none from the client's memory.
  Arg array_data(Address content);
  void point_arrays(const Draw& draw, const std::vector<std::size_t>& order);
  void use_glsl(const UseProgram& program);
  void use_arb(const UseProgram& program);
  void drop_programs();

  const Scene& scene_;
  const Driver& driver_;
  CallPlan plan_;
  std::vector<Call>* calls_ = nullptr;
  std::optional<std::size_t> answer_;
  std::set<Param> touched_;
  std::vector<std::pair<Named, int>> arb_programs_;
  std::optional<Content> glsl_program_, pipeline_;
  bool takes_patches_ = false;
  std::optional<Content> resolved_;  ///< The framebuffer that gets the samples' average.
  bool sends_texture_coordinates_ = false;
  Neutral neutral_ = Neutral::None;
  int buffers_ = 4;  ///< The last buffer object's name.
  bool uses_array_ = false;
  bool uses_buffers_ = false;
  bool uses_raster_ = false;
  bool uses_lists_ = false;
};

}  // namespace fogcheck
