// What to draw: plain data, with every shorthand of the case format resolved.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "cases/scene/company.hpp"
#include "cases/scene/routes.hpp"

namespace fogcheck {

/// RGBA. On a colour-index target the first number is the index and the rest are 0.
using Color = Vec4;

/// Column-major, as in GL.
using Matrix = std::array<double, 16>;
inline constexpr Matrix identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

enum class QueryType : std::uint8_t { Float, Double, Integer, Boolean, Fixed, IsEnabled };

/// A feature of GL that is switched on and set so as to change no pixel. Drivers often take another path for it.

enum class Neutral : std::uint8_t {
  None,
  Scissor,
  Stencil,
  ClipPlane,
  Normalize,
  LogicOp,
  TwoSided,
  SecondTexture,
  TextureMatrix,
  Clockwise,
  SpotLight,
  ColorMaterial,
  Stipple,
  TexGen,
  CubeMap,
  PointSprite
};
enum class Layout : std::uint8_t { Packed, Strided, Interleaved, Sparse };

enum class Language : std::uint8_t { Glsl, Arb };

// The reference runs no shader text, so a case picks from these; docs/cases.md says what each computes.
enum class VertexStage : std::uint8_t {
  Fixed,
  HalfDepth,
  HalfCoord,
  Unwritten,
  ShowColor,
  ShowParams,
  ShowCoord,
  Aliased
};
enum class FragmentStage : std::uint8_t { Fixed, Pass, Brighten, ShowColor, ShowParams, ShowCoord, AllTemporaries };

/// How a GLSL vertex stage's outputs reach the rasteriser. None of these changes them.
enum class Passage : std::uint8_t { Direct, Geometry, Tessellation, Pipeline };

struct Assignment {
  Param param = Param::Enabled;
  Vec4 value = {};
};

struct Set {
  std::vector<Assignment> assignments;
  Via via = Via::Usual;
};

struct LoadMatrix {
  bool projection = false;
  Matrix matrix = identity;
};

struct Draw {
  int primitive = gl::triangles;
  std::vector<Vec4> positions;
  std::vector<Color> colors = {{1, 1, 1, 1}};  ///< One for the whole draw, or one per vertex.
  std::vector<double> fog_coords;              ///< None (the current one is used), one, or one per vertex.
  bool coords_per_vertex = false;
  Via via = Via::Usual;
  Route route = Route::Usual;
  int array_type = gl::type_float;
  Layout layout = Layout::Packed;
  bool buffer = false;

  [[nodiscard]] bool uses_arrays() const { return info(route).input != RouteInfo::Input::Immediate; }
  [[nodiscard]] Shape shape() const { return primitive_info(primitive).shape; }
  [[nodiscard]] const Color& color(std::size_t vertex) const { return colors[colors.size() == 1 ? 0 : vertex]; }
};

struct Clear {
  Color color = {};
};

struct Push {
  int groups = 0;
  bool client = false;
};

struct Pop {
  bool client = false;
};

struct Step;

struct List {
  int id = 1;
  bool execute = false;
  std::vector<Step> steps;
};

struct CallList {
  int id = 1;
  bool from_array = false;  ///< By glCallLists.
};

/// Steps between a Begin and an End that hold no vertices.
struct InsideBegin {
  std::vector<Step> steps;
};

struct Query {
  Param param = Param::Enabled;
  QueryType type = QueryType::Float;
  std::vector<double> stated;  ///< The answer that the case's author worked out, if any.
};

struct RasterPos {
  Vec4 position = {0, 0, 0, 1};
  bool window = false;
  Color color = {1, 1, 1, 1};
};

struct PixelRect {
  enum class Kind : std::uint8_t { Bitmap, DrawPixels, CopyPixels };
  Kind kind = Kind::Bitmap;
  int width = 1;
  int height = 1;
  Color color = {1, 1, 1, 1};  ///< DrawPixels only.
  int from_x = 0;              ///< CopyPixels only.
  int from_y = 0;
};

/// FogCoordPointer on its own, for its state and errors.
struct CoordPointer {
  int type = gl::type_float;
  int stride = 0;
  int offset = 0;
  bool buffer = false;
};

struct UseProgram {
  Language language = Language::Glsl;
  VertexStage vertex = VertexStage::Fixed;
  FragmentStage fragment = FragmentStage::Fixed;
  std::vector<int> fog_options;
  Passage through = Passage::Direct;
  bool by_component = false;  ///< Fog's inputs are read one number at a time.

  bool operator==(const UseProgram&) const = default;

  [[nodiscard]] bool must_fail_to_load() const;
  /// Otherwise it is only loaded, and fixed function draws.
  [[nodiscard]] bool is_enabled() const { return !must_fail_to_load() && fragment != FragmentStage::AllTemporaries; }
};

struct Perform {
  Operation operation = Operation::Flush;
};

struct Step {
  std::variant<Set, LoadMatrix, Draw, Clear, Push, Pop, List, CallList, InsideBegin, Query, RasterPos, PixelRect,
               CoordPointer, UseProgram, Perform>
      action;
  std::string place = {};  ///< Where the case's JSON has it, for messages.
  int stated_error = gl::no_error;
};

using Features = std::set<std::string, std::less<>>;

/// What a capture's depth buffer holds.
enum class DepthKind : std::uint8_t { Window, Reversed, Eye, Linear };

struct Scene {
  int width = 64;
  int height = 64;
  Target target = Target::Rgba;
  Color background = {};
  std::optional<int> fog_type;  ///< 0 to 2 for table fog, 4 to 6 for range fog.
  bool new_context = false;
  Features stated_needs;
  std::vector<Company> company;  ///< In the order of its table.
  std::vector<Step> steps;
  std::optional<DepthKind> capture;  ///< A frame of a real scene, in the state that the steps leave.

  [[nodiscard]] bool has_range_fog() const { return fog_type.value_or(0) >= 4; }
  [[nodiscard]] bool has(Company one) const;
  [[nodiscard]] bool spreads(Spread spread) const;
  [[nodiscard]] bool has_samples() const;
  [[nodiscard]] bool has_own_framebuffer() const;
};

template <class... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <class... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

/// Calls `visit` on each step, those inside lists and Begin/End included.
template <class Steps, class Visit>
void for_each_step(Steps& steps, const Visit& visit) {
  for (auto& step : steps) {
    visit(step);
    if (auto* list = std::get_if<List>(&step.action)) for_each_step(list->steps, visit);
    if (auto* inside = std::get_if<InsideBegin>(&step.action)) for_each_step(inside->steps, visit);
  }
}

std::vector<const Token*> groups_in(const Push& push);
std::size_t count_vertices(const std::vector<Step>& steps);

/// The vertices of each point, line or polygon of a draw. The one that gives a flat colour comes last.
std::vector<std::vector<std::size_t>> assemble(int primitive, std::size_t vertex_count);

/// Bytes between fog coordinates in a draw's array, as given to FogCoordPointer.
int coord_stride(const Draw& draw);

/// Half floats, so that the reference sees the very number that the driver is given.
std::uint16_t to_half(double value);
double from_half(std::uint16_t bits);

/// A scene that needs only triangles under one state, which any renderer can draw.
struct Picture {
  Matrix projection = identity;
  Matrix modelview = identity;
  ParamValues fog;
  std::vector<Draw> draws;  ///< Separate triangles, with a colour and a fog coordinate for each vertex.
  bool depth_test = false;
};
enum class Pictures : std::uint8_t { Plain, WithDepthTest };
std::optional<Picture> as_picture(const Scene& scene, Pictures kinds = Pictures::Plain);
bool is_picture(const Scene& scene, Pictures kinds = Pictures::Plain);

/// Whether it checks something that pixels cannot show.
bool has_queries_or_errors(const Scene& scene);

}  // namespace fogcheck
