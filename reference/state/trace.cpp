#include "reference/state/trace.hpp"

#include <fmt/format.h>

#include <map>

#include "cases/scene/input_error.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

constexpr double indeterminate = std::numeric_limits<double>::quiet_NaN();

/// Client state is changed at once, even while a list is being compiled; the rest waits for the list to be called.
enum class Side : std::uint8_t { Both, Client, Server };

class Machine {
 public:
  Machine(const Scene& scene, const Driver& driver) : driver_(driver) {
    trace_ = {scene.width, scene.height, scene.target, {}, {}};
    if (driver.has("fog_distance")) params().set(Param::Distance, driver.initial_distance);
    (*this)(Clear{scene.background});
  }

  Trace run(const Scene& scene) {
    for (const auto& step : scene.steps) {
      expected_ = {};
      execute(step);
      if (expected_.errors.empty()) expected_.errors = {gl::no_error};
      expected_.undefined |= trace_.undefined;
      trace_.expectations.push_back(expected_);
    }
    if (!stacks_[0].empty() || !stacks_[1].empty()) throw InputError("a push has no pop. Pop what you push.", "steps");
    if (scene.capture) trace_.batches.push_back({Captured{}, state_, "capture", scene.steps.size() - 1});
    return std::move(trace_);
  }

  void operator()(const Set& set) {
    for (const auto& assignment : set.assignments) {
      const auto& row = info(assignment.param);
      if (row.param == Param::Neutral && (!stacks_[0].empty() || side_ != Side::Both))
        refuse("neutral cannot be changed in a list, or between a push and its pop.");
      if (!acts(row.is_client_state())) continue;
      if (row.setter == Setter::FogCoord || !refused_inside_begin(row.is_client_state())) assign(assignment, set.via);
    }
  }

  void operator()(const LoadMatrix& load) {
    if (acts(false)) (load.projection ? state_.projection : state_.modelview) = load.matrix;
  }

  void operator()(const Clear& clear) {
    if (!acts(false)) return;
    if (!params().on(Param::DepthWrite) || !params().on(Param::AlphaWrite))
      refuse("a clear needs depth_write and alpha_write on.");
    trace_.batches.push_back({clear, state_, {}, trace_.expectations.size()});
  }

  void operator()(const Draw& given) {
    const bool by_arrays = given.uses_arrays();
    const bool array_on = by_arrays && given.coords_per_vertex && given.route != Route::InterleavedArrays;
    if (by_arrays && acts(true)) {
      params().set(Param::Array, array_on);
      if (given.coords_per_vertex)
        point_array(given.array_type, coord_stride(given), given.buffer ? 1 : 0, indeterminate);
    }
    if (!acts(false)) return;
    vertices_ += given.positions.size();
    if (vertices_ > limits::vertices_per_case)
      refuse(fmt::format("more vertices are drawn than the limit of {}.", limits::vertices_per_case));
    auto draw = given;
    if (draw.coords_per_vertex && by_arrays && !array_on) {
      draw.fog_coords.clear();
      draw.coords_per_vertex = false;
    }
    if (draw.array_type == gl::type_half || info(draw.via).number == ViaInfo::Number::Half)
      for (auto& coord : draw.fog_coords) coord = from_half(to_half(coord));
    if (draw.fog_coords.empty())
      draw.fog_coords = {current_coord()};
    else if (!array_on || draw.route == Route::ArrayElement)
      set_coord(draw.fog_coords.back());
    else if (driver_.version < 43 || side_ == Side::Server)
      set_coord(indeterminate);
    check_neutral();
    if (const auto through = state_.program.through;
        (through == Passage::Geometry || through == Passage::Tessellation) &&
        (draw.primitive != gl::triangles || draw.route != Route::Usual || side_ != Side::Both))
      refuse("a geometry or tessellation stage takes triangles by the usual route, outside any list.");
    if (draw.shape() == Shape::Face && params().choice(Param::PolygonMode) != gl::fill && params().on(Param::Blend))
      refuse("an unfilled polygon cannot be blended, as GL gives its edges no order.");
    trace_.batches.push_back({std::move(draw), state_, step_->place, trace_.expectations.size()});
  }

  void operator()(const Push& push) {
    if (!acts(push.client) || refused_inside_begin(push.client)) return;
    auto& stack = stacks_[push.client];
    if (stack.size() == limits::attribute_stack)
      refuse(fmt::format("GL promises only {} pushes.", limits::attribute_stack));
    stack.push_back({push.groups, params(), raster_});
  }

  void operator()(const Pop& pop) {
    if (!acts(pop.client)) return;
    auto& stack = stacks_[pop.client];
    if (stack.empty()) refuse("this pop has no push before it.");
    const auto& saved = stack.back();
    for (const auto& row : all_params())
      if (pop.client ? row.is_client_state() && (saved.groups & gl::client_vertex_array_bit)
                     : saved.groups & row.groups)
        params()[row.param] = saved.params[row.param];
    if (!pop.client && (saved.groups & gl::current_bit)) raster_ = saved.raster;
    stack.pop_back();
  }

  void operator()(const List& list) {
    for (const auto& step : list.steps)
      if (const auto* draw = std::get_if<Draw>(&step.action); draw && draw->route == Route::Instanced)
        refuse("GL takes no instanced draw into a list.");
    if (!list.execute) note_errors_of_compiling(list);
    run_nested(list.steps, list.execute ? Side::Both : Side::Client);
    lists_[list.id] = &list;
  }

  void operator()(const CallList& call) {
    if (!acts(false)) return;
    const auto list = lists_.find(call.id);
    if (list == lists_.end()) refuse(fmt::format("no list has the id {} yet.", call.id));
    if (++depth_ > limits::nesting) refuse("a list calls itself.");
    run_nested(list->second->steps, Side::Server);
    --depth_;
  }

  void operator()(const InsideBegin& inside) {
    inside_begin_ = true;
    run_nested(inside.steps, Side::Both);
    inside_begin_ = false;
  }

  void operator()(const Query& query) {
    if (refused_inside_begin(query.param == Param::ArrayPointer)) return;
    auto visible = params();
    visible.set(Param::Coord, current_coord());
    expected_.answers = allowed_answers(query, visible, *raster_, trace_.target);
    expected_.answer_size = info(query.param).size();
    expected_.held = visible[query.param];
    expected_.undefined =
        expected_.answers.front().front().width() == infinity && expected_.answers.front().front().lo < 0;
  }

  void operator()(const RasterPos& position) {
    if (!acts(false) || refused_inside_begin(false)) return;
    check_neutral();
    Raster raster{position, state_};
    raster.state.params.set(Param::Coord, current_coord());
    raster_ = std::make_shared<Raster>(raster);
  }

  void operator()(const PixelRect& rect) {
    if (!acts(false)) return;
    if (rect.kind == PixelRect::Kind::CopyPixels && ++copies_ > limits::copies_per_case)
      refuse(fmt::format("there are more copy_pixels than the limit of {}.", limits::copies_per_case));
    check_neutral();
    trace_.batches.push_back({RasterImage{rect, raster_}, state_, step_->place, trace_.expectations.size()});
  }

  void operator()(const CoordPointer& pointer) {
    if (!acts(true) || refused_inside_begin(true)) return;
    const bool bad_type = !find_token(tokens::array_types, pointer.type);
    const bool bad_stride = pointer.stride < 0 || (driver_.version >= 44 && pointer.stride > driver_.max_stride);
    if (bad_type) raise(gl::invalid_enum);
    if (bad_stride) raise(gl::invalid_value);
    if (!bad_type && !bad_stride)
      point_array(pointer.type, pointer.stride, pointer.buffer ? 2 : 0, pointer.buffer ? pointer.offset : infinity);
  }

  void operator()(const Perform& /*step*/) {}

  void operator()(const UseProgram& program) {
    if (!stacks_[0].empty()) refuse("a program cannot be changed between a push and its pop.");
    state_.program = program.is_enabled() ? program : UseProgram{};
    if (program.must_fail_to_load()) raise(gl::invalid_operation);
    // At the limit, a program may be past a native one (ARB_fragment_program section 3.11.2).
    else if (program.fragment == FragmentStage::AllTemporaries)
      expected_.errors = {gl::no_error, gl::invalid_operation};
  }

 private:
  struct Saved {
    int groups;
    ParamValues params;
    std::shared_ptr<const Raster> raster;
  };

  ParamValues& params() { return state_.params; }
  [[nodiscard]] bool acts(bool client) const { return side_ == Side::Both || client == (side_ == Side::Client); }
  void raise(int error) { expected_.errors.push_back(error); }
  [[noreturn]] void refuse(const std::string& message) const { throw InputError(message, step_->place); }

  void execute(const Step& step) {
    step_ = &step;
    if (++executed_ > 2 * limits::steps_per_case)
      refuse(fmt::format("more steps are run than the limit of {}.", limits::steps_per_case));
    std::visit(*this, step.action);
  }

  void run_nested(const std::vector<Step>& steps, Side side) {
    const auto outer = std::exchange(side_, side);
    for (const auto& step : steps) execute(step);
    side_ = outer;
  }

  /// A bad call "should" stay quiet while it is only compiled (GL 2.1 appendix B).
  void note_errors_of_compiling(const List& list) {
    for (const auto& step : list.steps)
      if (const auto* set = std::get_if<Set>(&step.action))
        for (const auto& assignment : set->assignments)
          if (const int error = error_of(assignment, set->via)) expected_.warned_errors.push_back(error);
  }

  /// The reference ignores a neutral feature, so it must not meet anything that would let it show.
  void check_neutral() const {
    const auto& set = state_.params;
    const auto neutral = static_cast<Neutral>(set.choice(Param::Neutral));
    if (neutral == Neutral::ClipPlane && state_.program.vertex != VertexStage::Fixed)
      refuse("clip_plane is not neutral with a vertex program, which writes no clip vertex.");
    if (neutral == Neutral::LogicOp && (set.on(Param::Blend) || set.on(Param::Srgb)))
      refuse("logic_op is not neutral with blend or srgb, which it switches off.");
    const bool bends_normals = neutral == Neutral::TwoSided || neutral == Neutral::Normalize;
    if (bends_normals && set[Param::Specular] != info(Param::Specular).initial)
      refuse("two_sided and normalize are not neutral with a specular colour, as they change the normal.");
  }

  bool refused_inside_begin(bool client) {
    if (!inside_begin_) return false;
    raise(gl::invalid_operation);
    trace_.undefined |= client;
    return true;
  }

  [[nodiscard]] int error_of(const Assignment& assignment, Via via) const {
    const auto& [param, value] = assignment;
    const auto& row = info(param);
    const bool absent = driver_.api == Api::Es1 && (param == Param::Index || param == Param::Source);
    if (param == Param::NoSuchParam || absent || is_scalar_color(param, via)) return gl::invalid_enum;
    if (row.kind == ValueKind::Choice && !find_token(row.choices, static_cast<int>(std::lround(value[0]))))
      return gl::invalid_enum;
    return param == Param::Density && value[0] < 0 ? gl::invalid_value : gl::no_error;
  }

  static bool is_scalar_color(Param param, Via via) {
    return param == Param::Color && via != Via::Usual && !info(via).by_pointer;
  }

  /// Before GL 3.0 the fog colour is clamped as it is set. Clamping it where it is used and queried comes to the same.
  void assign(const Assignment& assignment, Via via) {
    auto [param, value] = assignment;
    if (is_scalar_color(param, via)) {
      expected_.warned_errors.push_back(gl::no_error);
      params()[param].fill(indeterminate);
    }
    if (const int error = error_of(assignment, via)) return raise(error);
    expected_.undefined |= !std::ranges::all_of(value, fits_float);
    for (auto& number : value) {
      if (info(param).kind == ValueKind::Choice)
        number = std::round(number);
      else if (info(param).setter == Setter::Fog && info(via).number == ViaInfo::Number::Fixed)
        number = std::round(number * 65536) / 65536;
      if (param == Param::Color && via == Via::Iv) number = std::max(number / 2147483647, -1.0);
    }
    if (param == Param::Coord)
      return set_coord(info(via).number == ViaInfo::Number::Half ? from_half(to_half(value[0])) : value[0]);
    coord_aliased_ |= param == Param::Attribute5;
    params()[param] = value;
  }

  void set_coord(double value) {
    params().set(Param::Coord, value);
    coord_aliased_ = false;
  }

  /// ARB_vertex_program lets generic attribute 5 share the fog coordinate's storage, and GLSL does not.
  double current_coord() {
    const bool glsl = state_.program.language == Language::Glsl && state_.program.vertex != VertexStage::Fixed;
    return coord_aliased_ && !glsl ? indeterminate : params().number(Param::Coord);
  }

  /// A pointer of infinity is some address in client memory.
  void point_array(int type, int stride, int buffer, double pointer) {
    params().set(Param::ArrayType, type);
    params().set(Param::ArrayStride, stride);
    params().set(Param::ArrayBuffer, buffer);
    params().set(Param::ArrayPointer, pointer);
  }

  const Driver& driver_;
  Trace trace_;
  State state_;
  Expectation expected_;
  std::shared_ptr<const Raster> raster_ = std::make_shared<Raster>();
  std::array<std::vector<Saved>, 2> stacks_;
  std::map<int, const List*> lists_;
  const Step* step_ = nullptr;
  Side side_ = Side::Both;
  bool inside_begin_ = false;
  bool coord_aliased_ = false;
  std::size_t executed_ = 0;
  std::size_t depth_ = 0;
  std::size_t vertices_ = 0;
  std::size_t copies_ = 0;
};

/// Of what company does, only where it puts things is modelled.
void follow_company(const Scene& scene, State& state) {
  state.models_culling = false;
  const auto move = [&](std::size_t axis, double scale, double offset) {
    for (auto i = axis; i < state.projection.size(); i += 4)
      state.projection[i] = scale * state.projection[i] + offset * state.projection[i - axis + 3];
  };
  if (scene.spreads(Spread::UpsideDown)) move(1, -1, 0);
  if (!scene.spreads(Spread::InsetViewport)) return;
  const auto [x, y, width, height] = inset_viewport(scene.width, scene.height);
  move(0, 1.0 * width / scene.width, (2.0 * x + width) / scene.width - 1);
  move(1, 1.0 * height / scene.height, (2.0 * y + height) / scene.height - 1);
}

}  // namespace

FogCurve State::curve() const {
  auto asked = fog_curve(params);
  if (!program.fog_options.empty()) asked.equation = equation_of(program.fog_options.front());
  return asked;
}

bool State::shows_fog() const {
  if (!program.fog_options.empty() || program.fragment == FragmentStage::ShowCoord) return true;
  return params.on(Param::Enabled) && program.fragment == FragmentStage::Fixed;
}

bool State::has_given_distance() const {
  return program.vertex != VertexStage::Fixed || params.choice(Param::Source) == gl::fog_coord;
}

bool encodes(const ParamValues& params, Target target) { return target == Target::Srgb && params.on(Param::Srgb); }

bool clamps(const ParamValues& params, Param control, Target target) {
  return params.choice(control) == gl::fixed_only ? target != Target::Float : params.on(control);
}

Trace trace_scene(const Scene& scene, const Driver& driver) {
  auto trace = Machine(scene, driver).run(scene);
  if (!scene.company.empty())
    for (auto& batch : trace.batches) follow_company(scene, batch.state);
  return trace;
}

}  // namespace fogcheck
