#include "reference/fog/solver.hpp"

namespace fogcheck {
namespace {

// What one solver may keep: about 16 MB of each.
constexpr std::size_t most_surface_bytes = 16U << 20, most_source_colors = 160'000;
constexpr std::size_t layers_between_stops = 1024;

/// With a control, every layer bears this mark, so that an option tells whether anything was drawn.
constexpr std::uint64_t any_layer = std::uint64_t{1} << (mark_count - 1);

Tristate alpha_test(const StageInputs& inputs) {
  const double reference = inputs.state.params.number(Param::AlphaRef);
  const auto alpha = inputs.fragment.color[3];
  if (inputs.buffer.exact) return alpha.lo > reference ? Tristate::Yes : Tristate::No;
  const double step = code_step(inputs.buffer.bits[3] > 0 ? inputs.buffer.bits[3] : 8);
  return is_less(quantised(reference, step), quantised(alpha, step));
}

/// The marks of the other edges or corners of a layer's unfilled polygon, below it.
std::uint64_t siblings_below(const Fragments& fragments, std::span<const Layer> layers, std::size_t index) {
  const auto outline = fragments.primitive(layers[index]).outline;
  std::uint64_t marks = 0;
  while (outline != no_primitive && index-- > 0 && fragments.primitive(layers[index]).outline == outline)
    marks |= layers[index].mark == no_mark ? ~std::uint64_t{} : layers[index].bit();
  return marks;
}

}  // namespace

Solver::Solver(const Fragments& fragments, Deadline deadline)
    : fragments_(fragments), deadline_(deadline), surfaces_(fragments.geometry().primitives.size()) {}

void Solver::assume(const Hypothesis& hypothesis) {
  hypothesis_ = hypothesis;
  if (!source_colors_.empty()) source_colors_ = {};
}

const Surface& Solver::surface(const Layer& layer) {
  const auto& own = law(layer);
  auto& first = surfaces_[layer.primitive];
  for (const auto* known = first.get(); known; known = known->next.get())
    if (&known->surface.law() == &own) return known->surface;
  if (surface_bytes_ > most_surface_bytes) {
    for (auto& known : surfaces_) known.reset();
    surface_bytes_ = 0;
  }
  const bool flat = fragments_.batch(layer).state.params.on(Param::FlatShading);
  first.reset(new Known{Surface(fragments_.geometry(), fragments_.primitive(layer), own, flat), std::move(first)});
  surface_bytes_ += first->surface.bytes();
  return first->surface;
}

bool Solver::is_uniform(std::span<const Layer> layers) {
  return !fragments_.aids().mask && std::all_of(layers.rbegin(), layers.rend(), [&](const Layer& layer) {
    return fragments_.conduct(layer).short_cuts.hiding &&
           (fragments_.group(layer) == no_group ||
            (layer.passes_depth != Tristate::Maybe && !fragments_.copied(layer) && surface(layer).is_uniform()));
  });
}

ColorRange Solver::source_color(Pixel source, const Layer& layer) {
  const auto key = std::uint64_t{layer.primitive} << 32 | static_cast<std::uint64_t>(source.y << 16 | source.x);
  if (const auto known = source_colors_.find(key); known != source_colors_.end()) return known->second;
  PixelFacts facts;
  solve(source, fragments_.copied(layer)->run_at(source.x, source.y).layers, facts);
  auto all = *facts.allowed.begin();
  for (const auto& option : facts.allowed) all.widen(option);
  if (fragments_.buffer().bits[3] == 0) all.color[3] = 1;
  return source_colors_[key] = all.color;
}

ColorRange Solver::copied_color(Pixel pixel, const Layer& layer) {
  const auto& primitive = fragments_.primitive(layer);
  const auto& rect = std::get<RasterImage>(fragments_.batch(layer).shape).rect;
  const auto sources = [](double offset, double stray, int size) {
    const auto index = [&](double at) { return static_cast<int>(std::clamp(at, 0.0, size - 1.0)); };
    return Span{index(offset - stray), index(offset + stray) + 1};
  };
  const auto columns = sources(pixel.x + 0.5 - primitive.origin.x, primitive.stray.x, rect.width);
  const auto rows = sources(pixel.y + 0.5 - primitive.origin.y, primitive.stray.y, rect.height);
  if (copy_depth_++ == 0 && source_colors_.size() > most_source_colors) source_colors_.clear();
  ColorRange color;
  color.fill(Interval::empty());
  for (int row = rows.begin; row < rows.end; ++row) {
    for (int column = columns.begin; column < columns.end; ++column) {
      const auto source = source_color({rect.from_x + column, rect.from_y + row}, layer);
      for (std::size_t i = 0; i < 4; ++i) color[i] = hull(color[i], source[i]);
    }
  }
  --copy_depth_;
  return color;
}

/// Each option that the pixel had gives those with the layer absent, failing its tests, and written.
Tristate Solver::write(Pixel pixel, std::span<const Layer> layers, std::size_t index, const StageInputs& inputs,
                       PixelFacts& facts) {
  const auto& layer = layers[index];
  const auto& conduct = fragments_.conduct(layer);
  const auto& buffer = inputs.buffer;
  const auto bit = layer.bit() | (fragments_.control() ? any_layer : 0);
  const auto siblings = buffer.exact ? 0 : siblings_below(fragments_, layers, index);
  const auto alpha = conduct.may_discard ? alpha_test(inputs) : Tristate::Yes;
  const auto depth = fragments_.primitive(layer).depth.at(centre_of(pixel.x, pixel.y));
  const auto add_written = [&](Allowed& allowed, Allowed::Option option) {
    facts.unstored = facts.top.color;
    run_stages(inputs.law.after_tests, inputs, option.color, facts.unstored);
    buffer.store(buffer, facts.unstored, stored_);
    if (!conduct.opaque && !inputs.state.params.on(Param::AlphaWrite)) stored_.ranges[0][3] = option.color[3];
    if (conduct.writes_depth) option.depth = depth;
    for (std::size_t i = 0; i < stored_.count; ++i) {
      option.color = stored_.ranges[i];
      allowed.add(option);
    }
  };

  // The commonest layer under a heap of edges keeps every option as it is, and adds one.
  const bool only_adds = layer.presence == Presence::Possible && conduct.opaque && siblings == 0 &&
                         both(alpha, layer.passes_depth) == Tristate::Yes;
  if (only_adds) {
    auto any = *facts.allowed.begin();
    for (const auto& old : facts.allowed) any.widen(old);
    add_written(facts.allowed, {any.color, any.depth, any.may_have | bit, any.may_lack & ~bit});
    return Tristate::Yes;
  }

  std::optional<Tristate> passes;
  std::optional<Allowed::Option> overwritten;  // What an opaque fragment gives does not depend on the colour below.
  after_.clear();
  for (const auto& old : facts.allowed) {
    if (layer.presence != Presence::Certain && (!layer.ends_sheet || (old.may_have & bit))) after_.add(old);
    if (layer.excludes_others && !(old.may_lack & bit)) continue;
    const auto result =
        both(alpha, layer.passes_depth == Tristate::Maybe ? is_less(depth, old.depth) : layer.passes_depth);
    passes = passes.value_or(result) == result ? result : Tristate::Maybe;
    const Allowed::Option there{old.color, old.depth, old.may_have | bit, old.may_lack & ~bit};
    // GL gives the edges of an unfilled polygon no order, so an earlier one may be on top.
    if (result != Tristate::Yes || (old.may_have & siblings) || siblings == ~std::uint64_t{}) after_.add(there);
    if (result == Tristate::No) continue;
    if (!conduct.opaque)
      add_written(after_, there);
    else if (overwritten)
      overwritten->widen(there);
    else
      overwritten = there;
  }
  facts.allowed.assign(after_);
  if (overwritten) add_written(facts.allowed, *overwritten);
  return passes.value_or(Tristate::No);
}

void Solver::sample(Pixel pixel, const Layer& layer, bool is_mixture, Fragment& fragment) {
  if (const auto& depth = fragments_.aids().depth)
    return depth->sample(pixel, law(layer), fragments_.batch(layer).state, fragments_.options().antialiased, fragment);
  surface(layer).sample(centre_of(pixel.x, pixel.y), layer.presence == Presence::Certain && !is_mixture, fragment);
  if (fragments_.copied(layer)) fragment.color = copied_color(pixel, layer);
}

/// Channel by channel, as samples may be averaged in linear light.
void Solver::add_mixtures(PixelFacts& facts, double margin) {
  auto mixture = *facts.allowed.begin();
  for (const auto& option : facts.allowed) mixture.widen(option);
  for (std::size_t i = 0; i < 3; ++i) mixture.color[i] = mixture.color[i].widened(margin);
  facts.allowed.add(mixture);
}

void Solver::solve(Pixel pixel, std::span<const Layer> layers, PixelFacts& facts, std::vector<LayerFacts>* each) {
  const auto& buffer = fragments_.buffer();
  if (each) each->assign(layers.size(), {});
  const auto leave_open = [&] {
    const auto anything = buffer.exact ? Interval(0) : Interval::everything();
    facts.allowed.reset({{anything, anything, anything, anything}, {0, 1}, ~std::uint64_t{}});
  };
  facts.is_left_out = copy_depth_ == 0 && fragments_.aids().leave_out(pixel);
  if (facts.is_left_out) {
    facts.top = {};
    facts.top.undefined = true;
    return leave_open();
  }
  const bool is_mixture = fragments_.options().antialiased && std::ranges::any_of(layers, [](const Layer& layer) {
                            return layer.presence != Presence::Certain || layer.passes_depth == Tristate::Maybe;
                          });
  auto factors = Interval::empty();
  // The first layer is a clear, or covers all that was there.
  facts.allowed.reset({});
  for (std::size_t index = 0; index < layers.size(); ++index) {
    if (++layers_solved_ % layers_between_stops == 0) stop_if_due(deadline_);
    const auto& layer = layers[index];
    const auto& material = fragments_.material(layer);
    if (fragments_.group(layer) == no_group) {
      facts.top = {};
      facts.allowed.reset({material.cleared.ranges[0]});
      if (material.cleared.count > 1) facts.allowed.add({material.cleared.ranges[1]});
      continue;
    }
    sample(pixel, layer, is_mixture, facts.top);
    factors = hull(factors, facts.top.factor);
    const StageInputs inputs{law(layer), fragments_.batch(layer).state, material, buffer, facts.top, facts.unfogged};
    std::span stages = inputs.law.before_tests;
    if (const auto* control = inputs.law.fogs_control ? fragments_.aids().clear_control.get() : fragments_.control()) {
      // It shows the top layer only, and a lower one shows through a blend.
      const auto is_opaque = [&](const Layer& later) { return fragments_.conduct(later).opaque; };
      facts.top.color =
          std::ranges::all_of(layers.subspan(index + 1), is_opaque) ? control->unfogged(pixel) : Control::any_color();
      // Each sample has a factor of its own, so what the control has averaged may not cancel.
      if (fragments_.aids().depth && !facts.top.distance.is_bounded())
        facts.top.color = control->unfogged_around(pixel);
      stages = {std::ranges::find(stages, Stage::Fog), stages.end()};
    }
    run_stages(stages, inputs, facts.allowed.begin()->color, facts.top.color);
    facts.top.undefined |= !std::ranges::all_of(facts.top.color, &Interval::is_bounded);
    auto passes = Tristate::Maybe;
    if (facts.top.undefined)
      leave_open();
    else
      passes = write(pixel, layers, index, inputs, facts);
    if (each) (*each)[index] = {passes, facts.top, facts.unfogged};
  }
  if (fragments_.control()) fit_to_control(pixel, layers, facts);
  // A control shows only the mean of its samples' colours, and each may be as far from that as 1.
  if (is_mixture) add_mixtures(facts, fragments_.control() && layers.size() > 2 ? factors.width() / 2 : 0);
}

void Solver::fit_to_control(Pixel pixel, std::span<const Layer> layers, PixelFacts& facts) {
  const auto& control = *fragments_.control();
  const auto& top = layers.back();
  const bool is_reached = fragments_.group(top) != no_group, is_partial = control.may_be_partial(pixel);
  const bool is_plain = fragments_.conduct(top).opaque && !fragments_.material(top).encodes;
  if (is_reached ? is_partial && !is_plain : control.place(pixel) != Control::Place::Empty) {
    const auto anything = Interval::everything();
    return facts.allowed.reset({{anything, anything, anything, anything}});
  }
  const Interval uncovered(0, is_reached && law(top).bounds_coverage ? 1 - control.least_coverage(pixel) : 1);
  after_.clear();
  for (auto option : facts.allowed) {
    if (control.place(pixel) == Control::Place::Inside && !(option.may_have & any_layer)) continue;
    if (option.may_lack & any_layer) option.color[3] = hull(option.color[3], control.background_alpha(pixel));
    for (std::size_t i = 0; i < 4 && is_reached && control.has_samples(); ++i) {
      // Samples that nothing covers are not fogged, although the control has them in its average.
      if (is_partial && i < 3 && law(top).has(Stage::Fog))
        option.color[i] = option.color[i] +
                          uncovered * (Interval(1) - facts.top.factor) * (control.background()[i] - law(top).color[i]);
      // The average is rounded once more.
      option.color[i] = option.color[i].widened(std::max(code_step(fragments_.buffer().bits[i]), op_error));
    }
    after_.add(option);
  }
  if (after_.size() > 0) facts.allowed.assign(after_);
}

}  // namespace fogcheck
