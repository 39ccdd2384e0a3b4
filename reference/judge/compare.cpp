#include "reference/judge/compare.hpp"

#include <cstring>
#include <mutex>

#include "reference/fog/lanes.hpp"
#include "reference/raster/figures.hpp"

namespace fogcheck {
namespace {

Miss miss_of(const Inspection& seen, const Fit& fit) {
  return {seen.pixel, fit.channel, fit.excess, seen.color, fit.option->color};
}

/// Finds a band's wrong pixels. The vector test clears most, and the inspector decides the rest.
class BandScanner {
 public:
  BandScanner(const Comparison& comparison, const Hypothesis& hypothesis)
      : inspector_(comparison, hypothesis), comparison_(comparison) {
    const auto* image = comparison.observed.image;
    if (image && LaneTest::reads(*image))
      lanes_.emplace(comparison.fragments, inspector_.solver(), *image, comparison.observed.bits, comparison.slack);
  }

  /// `is_wanted` is asked again after each miss.
  template <class IsWanted, class OnMiss>
  void scan(const Band& band, const IsWanted& is_wanted, const OnMiss& on_miss) {
    stop_if_due(comparison_.deadline);
    const auto inspect = [&](const Run& run, int x) {
      const auto seen = inspector_.at(run, x);
      if (seen.fit.is_bad()) on_miss(seen);
      return !seen.fit.is_bad();
    };
    for (std::size_t index = 0; index < band.size();) {
      const auto run = band[index];
      if (!is_wanted(run) || (is_flat(run) && inspect_flat(run))) {
        ++index;
      } else if (lanes_ && lanes_->list_layers(run, likely_)) {
        const auto end = end_of_alike(band, index);
        for (const int x : lanes_->doubted(likely_, run.y, {run.x.begin, band[end - 1].x.end})) {
          while (band[index].x.end <= x) ++index;
          if (is_wanted(band[index])) inspect(band[index], x);
        }
        index = end;
      } else {
        for (int x = run.x.begin; x < run.x.end && (inspect(run, x) || is_wanted(run));) ++x;
        ++index;
      }
    }
  }

 private:
  /// One colour throughout, where all pixels are allowed the same.
  bool is_flat(const Run& run) {
    const auto* image = comparison_.observed.image;
    if (!image || !inspector_.is_uniform(run)) return false;
    const auto size = image->pixel_bytes();
    const auto* bytes = &image->bytes[image->offset(run.x.begin, run.y)];
    return std::memcmp(bytes, bytes + size, size * static_cast<std::size_t>(run.x.size() - 1)) == 0;
  }

  bool inspect_flat(const Run& run) { return !inspector_.at(run, run.x.begin).fit.is_bad(); }

  /// A seam goes with the face beside it, so that the vectors stay long.
  std::size_t end_of_alike(const Band& band, std::size_t index) {
    const int y = band[index].y;
    do ++index;
    while (index < band.size() && band[index].y == y && lanes_->list_layers(band[index], next_) && next_ == likely_);
    return index;
  }

  Inspector inspector_;
  const Comparison& comparison_;
  std::optional<LaneTest> lanes_;
  std::vector<Layer> likely_, next_;
};

/// Counts the fragments of lines and points, by what each pixel's colour says of them.
class FigureCounter {
 public:
  FigureCounter(const Comparison& comparison, Inspector& inspector) : comparison_(comparison), inspector_(inspector) {}

  std::vector<Misplaced> count(std::size_t figure, bool all) {
    constexpr std::size_t most_remembered = 1U << 16;
    if (seen_.size() > most_remembered) seen_.clear();
    const auto& geometry = comparison_.fragments.geometry();
    return count_fragments(
        geometry, geometry.figures[figure], [&](PrimitiveId id, int x, int y) { return evidence(id, {x, y}); }, all);
  }

  /// Against the nearest option that has the fragment, or lacks it, as the count demands.
  Miss miss(const Misplaced& wrong) {
    const auto seen = inspector_.at({wrong.x, wrong.y});
    const auto* layer = find_layer(seen.run, wrong.primitive);
    Allowed due;
    for (const auto& option : seen.facts.allowed)
      if (layer && ((wrong.is_due ? option.may_have : option.may_lack) & layer->bit())) due.add(option);
    return miss_of(
        seen, due.size() == 0 ? seen.fit : best_fit(due, seen.color, comparison_.observed.bits, comparison_.slack));
  }

 private:
  struct Marks {
    std::uint64_t may_have = 0, may_lack = 0;
  };

  static const Layer* find_layer(const Run& run, PrimitiveId id) {
    const auto layer = std::ranges::lower_bound(run.layers, id, {}, &Layer::primitive);
    return layer == run.layers.end() || layer->primitive != id ? nullptr : &*layer;
  }

  Evidence evidence(PrimitiveId id, Pixel pixel) {
    const auto run = comparison_.fragments.coverage().run_at(pixel.x, pixel.y);
    const auto* layer = find_layer(run, id);
    if (!layer || layer->mark == no_mark) return {};
    if (layer->presence == Presence::Certain) return {.may_be_absent = false};
    const auto [entry, is_new] = seen_.try_emplace(pixel.y << 16 | pixel.x);
    auto& marks = entry->second;
    if (is_new) {
      const auto seen = inspector_.at(run, pixel.x);
      for (const auto& option : seen.facts.allowed)
        if (!fit_of(option, seen.color, comparison_.observed.bits, comparison_.slack).is_bad())
          marks = {marks.may_have | option.may_have, marks.may_lack | option.may_lack};
      // A pixel that fits nothing is a miss already.
      if (seen.fit.is_bad()) marks = {~std::uint64_t{}, ~std::uint64_t{}};
    }
    return {(marks.may_have & layer->bit()) != 0, (marks.may_lack & layer->bit()) != 0};
  }

  const Comparison& comparison_;
  Inspector& inspector_;
  std::unordered_map<int, Marks> seen_;
};

int threads_of(const Comparison& comparison) {
  return threads_for(comparison.fragments.trace().width, comparison.fragments.trace().height);
}

template <class Scan>
void for_each_band(const Comparison& comparison, const Hypothesis& hypothesis, const Scan& scan) {
  const auto& bands = comparison.fragments.coverage().bands();
  const int threads = threads_of(comparison);
  std::vector<std::unique_ptr<BandScanner>> scanners(static_cast<std::size_t>(threads));
  in_parallel(bands.size(), threads, [&](std::size_t index, std::size_t thread) {
    if (!scanners[thread]) scanners[thread] = std::make_unique<BandScanner>(comparison, hypothesis);
    scan(*scanners[thread], bands[index], index);
  });
}

/// Neighbouring figures share pixels, so each thread takes a stretch of them.
template <class Count>
void for_each_figure(const Comparison& comparison, const Hypothesis& hypothesis, const Count& count) {
  const auto figures = comparison.fragments.geometry().figures.size();
  const auto parts = std::min(figures, static_cast<std::size_t>(threads_of(comparison)));
  in_parallel(parts, threads_of(comparison), [&](std::size_t part, std::size_t) {
    Inspector inspector(comparison, hypothesis);
    FigureCounter counter(comparison, inspector);
    for (auto figure = part * figures / parts; figure < (part + 1) * figures / parts; ++figure) count(counter, figure);
  });
}

void keep_example(std::vector<Miss>& examples, const Miss& miss) {
  if (examples.size() == convincing_symptoms) return;
  const int own = color_class(miss.color);
  if (std::ranges::none_of(examples, [&](const Miss& other) { return color_class(other.color) == own; }))
    examples.push_back(miss);
}

/// Of equals, the first stays.
void keep_worst(std::optional<Miss>& worst, const Miss& miss) {
  constexpr double same_excess = 1e-9;
  if (!worst || miss.excess > worst->excess + same_excess) worst = miss;
}

}  // namespace

int color_class(const Color& color) {
  int hash = 0;
  for (const double channel : color)
    hash = hash * 64 + static_cast<int>((channel > 0 ? std::min(channel, 1.0) : 0) * 63);
  return hash;
}

void Misses::add(const Miss& miss) {
  ++count;
  keep_worst(worst, miss);
  keep_example(examples, miss);
}

void Misses::add(const Misses& later) {
  count += later.count;
  if (later.worst) keep_worst(worst, *later.worst);
  for (const auto& miss : later.examples) keep_example(examples, miss);
}

Misses compare(const Comparison& comparison, const Hypothesis& hypothesis) {
  std::vector<Misses> of_band(comparison.fragments.coverage().bands().size());
  for_each_band(comparison, hypothesis, [&](BandScanner& scanner, const Band& band, std::size_t index) {
    Misses own;
    scanner.scan(
        band, [](const Run&) { return true; }, [&](const Inspection& seen) { own.add(miss_of(seen, seen.fit)); });
    of_band[index] = std::move(own);
  });
  Misses misses;
  for (const auto& some : of_band) misses.add(some);

  // The count stays exact up to this many, which is as far as anyone looks.
  constexpr std::size_t most_miscounted = 1U << 18;
  std::mutex mutex;
  for_each_figure(comparison, hypothesis, [&](FigureCounter& counter, std::size_t figure) {
    for (const auto& wrong : counter.count(figure, true)) {
      const auto miss = counter.miss(wrong);
      const std::scoped_lock lock(mutex);
      const auto [entry, is_new] = misses.miscounted.emplace(miss.pixel, miss);
      if (miss.excess > entry->second.excess) entry->second = miss;
      if (misses.miscounted.size() > most_miscounted) misses.miscounted.erase(std::prev(misses.miscounted.end()));
    }
  });
  for (const auto& [pixel, miss] : misses.miscounted) misses.add(miss);
  return misses;
}

std::vector<Witness> refute(const Comparison& comparison, const Hypothesis& hypothesis) {
  const auto& fragments = comparison.fragments;
  std::vector<Witness> witnesses;
  std::mutex mutex;
  // By group, with the background first.
  std::vector<std::atomic<bool>> is_refuted(hypothesis.size() + 1);
  const auto refuted = [&](int group) -> auto& { return is_refuted[static_cast<std::size_t>(group - no_group)]; };
  const auto add = [&](int group, Witness witness) {
    const std::scoped_lock lock(mutex);
    if (!refuted(group).exchange(true)) witnesses.push_back(witness);
  };
  for_each_band(comparison, hypothesis, [&](BandScanner& scanner, const Band& band, std::size_t index) {
    if (index % comparison.band_stride != 0) return;
    scanner.scan(
        band, [&](const Run& run) { return !refuted(no_group) && !refuted(fragments.group(run.layers.back())); },
        [&](const Inspection& seen) { add(fragments.group(seen.run.layers.back()), seen.pixel); });
  });
  if (!witnesses.empty()) return witnesses;
  for_each_figure(comparison, hypothesis, [&](FigureCounter& counter, std::size_t figure) {
    const int group = fragments.geometry().group_of(first_primitive(fragments.geometry().figures[figure]));
    if (!refuted(group) && !counter.count(figure, false).empty()) add(group, FigureIndex{figure});
  });
  return witnesses;
}

bool is_refuted_by(const Comparison& comparison, Inspector& inspector, const Witness& witness) {
  if (const auto* pixel = std::get_if<Pixel>(&witness)) return inspector.at(*pixel).fit.is_bad();
  return !FigureCounter(comparison, inspector).count(std::get<FigureIndex>(witness).index, false).empty();
}

}  // namespace fogcheck
