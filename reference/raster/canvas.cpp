#include "reference/raster/canvas.hpp"

namespace fogcheck {
namespace {

/// Points, lines, polygons and images take different paths through a driver.
int shape_class(const Batch& batch) {
  if (const auto* image = std::get_if<RasterImage>(&batch.shape)) return has_explicit_distance(*image->raster) ? 3 : 4;
  const int primitive = std::get<Draw>(batch.shape).primitive;
  return primitive == gl::points ? 0 : primitive < gl::triangles ? 1 : 2;
}

/// Current values and arrays are input, and not state that could pick another approximation.
bool same_state(const Batch& a, const Batch& b) {
  const auto same = [&](const ParamInfo& row) {
    return row.groups == gl::current_bit || row.is_client_state() ||
           a.state.params[row.param] == b.state.params[row.param];
  };
  const auto &p = a.state.program, &q = b.state.program;
  return shape_class(a) == shape_class(b) && a.state.modelview == b.state.modelview &&
         a.state.projection == b.state.projection && p.vertex == q.vertex && p.fragment == q.fragment &&
         p.language == q.language && p.fog_options == q.fog_options && std::ranges::all_of(all_params(), same);
}

const PixelRect* copy_in(const Batch& batch) {
  const auto* image = std::get_if<RasterImage>(&batch.shape);
  return image && image->rect.kind == PixelRect::Kind::CopyPixels ? &image->rect : nullptr;
}

void include_groups(Canvas::Layer& layer, int first, int last) {
  if (last < 0) return;
  layer.first_group = layer.first_group < 0 ? first : std::min(layer.first_group, first);
  layer.last_group = std::max(layer.last_group, last);
}

}  // namespace

Canvas::Canvas(const Trace& trace, const Driver& driver, const ChannelBits& bits, const ModelDemand& demand)
    : trace_(trace),
      viewport_{trace.width, trace.height, std::ldexp(1.0, -std::clamp(driver.subpixel_bits, 4, 24)),
                demand.nominal_only},
      framebuffer_{trace.target, bits, demand.nominal_only},
      tests_depth_(
          std::ranges::any_of(trace.batches, [](const Batch& b) { return b.state.params.on(Param::DepthTest); })),
      batches_(trace.batches.size()),
      owners_(static_cast<std::size_t>(trace.width) * static_cast<std::size_t>(trace.height)) {
  for (std::size_t index = 0; index < trace.batches.size(); ++index) {
    const auto& batch = trace.batches[index];
    auto primitives = assemble_primitives(batch, viewport_, trace.target, bits);
    if (!std::holds_alternative<Clear>(batch.shape)) join_group(index, primitives);
    if (const auto* rect = copy_in(batch)) remember_source(index, *rect);
    for (auto& primitive : primitives) {
      primitive.batch = index;
      primitives_.push_back(std::move(primitive));
      paint(primitives_.size() - 1);
    }
  }
  surfaces_.resize(primitives_.size());
  for (auto& group : groups_) group.models = legal_models(trace.batches[group.batch], group.traits, driver, demand);
  for (int y = 0; y < trace.height; ++y) {
    const int* row = &owner(0, y);
    for (int x = 0; x < trace.width; x = runs_.back().x.end) {
      const auto* end = std::find_if(row + x, row + trace.width, [&](int layer) { return layer != row[x]; });
      runs_.push_back({y, {x, static_cast<int>(end - row)}, row[x]});
    }
  }
  owners_ = std::vector<int>();
}

void Canvas::join_group(std::size_t batch, const std::vector<Primitive>& primitives) {
  auto group = std::ranges::find_if(
      groups_, [&](const Group& g) { return same_state(trace_.batches[g.batch], trace_.batches[batch]); });
  if (group == groups_.end()) group = groups_.insert(group, {batch, {}, {}});
  batches_[batch].group = static_cast<int>(group - groups_.begin());
  auto& traits = group->traits;
  for (const auto& primitive : primitives) {
    traits.clipped |= primitive.clipped;
    const auto& first = primitive.vertices.front();
    for (const auto& vertex : primitive.vertices) {
      traits.perspective |= vertex.w() != first.w();
      traits.eye_w_not_one |= vertex.centre[Vertex::eye + 3] != 1;
      for (auto i = Vertex::color; i < Vertex::coord; ++i) traits.colors_vary |= vertex.centre[i] != first.centre[i];
    }
  }
}

void Canvas::remember_source(std::size_t batch, const PixelRect& rect) {
  for (int y = 0; y < rect.height; ++y)
    for (int x = 0; x < rect.width; ++x) batches_[batch].copied.push_back(owner(rect.from_x + x, rect.from_y + y));
}

int Canvas::add_layer(std::size_t primitive, bool certain, int below) {
  const auto& batch = batches_[primitives_[primitive].batch];
  Layer added{primitive, certain, below, batch.group, batch.group};
  if (below >= 0) include_groups(added, layer(below).first_group, layer(below).last_group);
  if (!batch.copied.empty()) include_groups(added, 0, static_cast<int>(groups_.size()) - 1);
  layers_.push_back(added);
  return static_cast<int>(layers_.size()) - 1;
}

void Canvas::paint(std::size_t index) {
  const auto& primitive = primitives_[index];
  const auto& batch = trace_.batches[primitive.batch];
  const auto& params = batch.state.params;
  const bool hides =
      std::holds_alternative<Clear>(batch.shape) ||
      !(tests_depth_ || params.on(Param::Blend) || params.on(Param::AlphaTest) || !params.on(Param::AlphaWrite));
  const int alone = hides ? add_layer(index, true, -1) : -1;
  // Pixels that had the same layer get the same new one.
  std::array<std::pair<int, int>, 2> last = {{{-1, -1}, {-1, -1}}};
  const auto stack = [&](int y, int begin, int end, bool certain) {
    auto& [old_layer, new_layer] = last[certain];
    for (int x = begin; x < end; ++x) {
      if (owner(x, y) != old_layer) new_layer = add_layer(index, certain, old_layer = owner(x, y));
      owner(x, y) = new_layer;
    }
  };
  const auto rows = primitive.possible.rows(trace_.height);
  for (int y = rows.begin; y < rows.end; ++y) {
    const auto outer = primitive.possible.columns(y, trace_.width);
    auto inner = primitive.certain.columns(y, trace_.width);
    if (inner.begin >= inner.end) inner = {outer.end, outer.end};
    stack(y, outer.begin, inner.begin, false);
    if (hides && inner.begin < inner.end)
      std::fill_n(&owner(inner.begin, y), inner.end - inner.begin, alone);
    else
      stack(y, inner.begin, inner.end, true);
    stack(y, inner.end, outer.end, false);
  }
}

const Batch& Canvas::batch_of(int index) const { return trace_.batches[primitives_[layer(index).primitive].batch]; }

int Canvas::group_of(int index) const { return batches_[primitives_[layer(index).primitive].batch].group; }

Run Canvas::run_at(int x, int y) const {
  const auto run =
      std::ranges::partition_point(runs_, [&](const Run& r) { return r.y < y || (r.y == y && r.x.end <= x); });
  return {y, {x, x + 1}, run->layer};
}

bool Canvas::is_edge(int index) const {
  while (index >= 0 && layer(index).certain) index = layer(index).below;
  return index >= 0;
}

const PixelFacts* UniformPixels::find(const Run& run) {
  const auto [entry, is_new] = by_layer_.try_emplace(run.layer);
  if (is_new && canvas_.is_uniform(run.layer, choice_))
    entry->second = std::make_unique<PixelFacts>(canvas_.pixel(run.x.begin, run.y, run.layer, choice_));
  return entry->second.get();
}

Canvas::Shaded Canvas::prepare(int index, const Choice& choice) {
  const auto& primitive = primitives_[layer(index).primitive];
  auto& batch = batches_[primitive.batch];
  auto& prepared = surfaces_[layer(index).primitive];
  const auto group = static_cast<std::size_t>(batch.group);
  const auto& model = groups_[group].models[choice[group]];
  if (!batch.shading || batch.model != choice[group])
    batch.shading = std::make_unique<Shading>(batch_of(index), model, trace_.target, bits());
  if (!prepared.surface || prepared.model != choice[group])
    prepared.surface = std::make_unique<Surface>(primitive, batch_of(index), model, *batch.shading, viewport_);
  batch.model = prepared.model = choice[group];
  return {*prepared.surface, *batch.shading};
}

bool Canvas::is_uniform(int index, const Choice& choice) {
  for (; index >= 0; index = layer(index).below) {
    if (group_of(index) < 0) continue;
    const auto& batch = batch_of(index);
    if (copy_in(batch) || batch.state.params.on(Param::DepthTest) || !prepare(index, choice).surface.is_uniform())
      return false;
  }
  return true;
}

ColorRange Canvas::copied_color(int x, int y, const Primitive& primitive, const Choice& choice) {
  const auto& rect = *copy_in(trace_.batches[primitive.batch]);
  const auto sources = [](double offset, double stray, int size) {
    const auto index = [&](double at) { return static_cast<int>(std::clamp(std::floor(at), 0.0, size - 1.0)); };
    return Span{index(offset - stray), index(offset + stray) + 1};
  };
  const auto columns = sources(x + 0.5 - primitive.origin.x, primitive.stray.x, rect.width);
  const auto rows = sources(y + 0.5 - primitive.origin.y, primitive.stray.y, rect.height);
  ColorRange color;
  color.fill(Interval::empty());
  for (int row = rows.begin; row < rows.end; ++row) {
    for (int column = columns.begin; column < columns.end; ++column) {
      const int at = row * rect.width + column;
      const auto source = pixel(rect.from_x + column, rect.from_y + row,
                                batches_[primitive.batch].copied[static_cast<std::size_t>(at)], choice);
      for (const auto& option : source.allowed)
        for (std::size_t i = 0; i < 4; ++i) color[i] = hull(color[i], bits()[i] > 0 ? option.color[i] : 1);
    }
  }
  return color;
}

PixelFacts Canvas::pixel(int x, int y, int top, const Choice& choice) {
  if (cancel_requested.load(std::memory_order_relaxed)) throw Cancelled();
  PixelFacts facts;
  const auto apply = [&](int index) {
    const auto& batch = batch_of(index);
    if (group_of(index) < 0) {
      facts.allowed = framebuffer_.cleared(batch);
      return;
    }
    const auto& primitive = primitives_[layer(index).primitive];
    const auto copied =
        copy_in(batch) && !primitive.undefined ? std::optional(copied_color(x, y, primitive, choice)) : std::nullopt;
    const auto [surface, shading] = prepare(index, choice);
    facts.top = surface.sample(x, y, layer(index).certain, batch.state.params.on(Param::DepthTest));
    if (copied) facts.top.color = *copied;
    shading.shade(facts.top);
    if (layer(index).below < 0) facts.allowed.add({});
    facts.allowed = framebuffer_.write(facts.allowed, facts.top, layer(index).certain, batch, shading);
  };
  std::vector<int> under;
  for (int index = layer(top).below; index >= 0; index = layer(index).below) under.push_back(index);
  std::for_each(under.rbegin(), under.rend(), apply);
  apply(top);
  return facts;
}

}  // namespace fogcheck
