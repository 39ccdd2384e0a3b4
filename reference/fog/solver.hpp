// The plain path: what one pixel may hold under a hypothesis, in intervals. Every short cut is held against this.
#pragma once

#include <memory>
#include <unordered_map>

#include "reference/fog/allowed.hpp"
#include "reference/fog/stages.hpp"
#include "reference/work.hpp"

namespace fogcheck {

struct PixelFacts {
  Allowed allowed;
  // Of the last layer.
  Fragment top;
  ColorRange unfogged;
  ColorRange unstored;       ///< After every stage, and before it became codes.
  bool is_left_out = false;  ///< By a mask, or as sky. It counts as undefined too.
};

/// What became of one layer, if it is there.
struct LayerFacts {
  Tristate passes = Tristate::Yes;
  Fragment fragment;
  ColorRange unfogged;
};

/// It keeps what it has worked out, so each thread needs its own.
class Solver {
 public:
  explicit Solver(const Fragments& fragments, Deadline deadline = no_deadline);

  /// The laws must outlive the solver.
  void assume(const Hypothesis& hypothesis);

  /// `each`, if given, gets an entry for each layer.
  void solve(Pixel pixel, std::span<const Layer> layers, PixelFacts& facts, std::vector<LayerFacts>* each = nullptr);

  /// Whether all pixels with these layers are allowed the same.
  bool is_uniform(std::span<const Layer> layers);

  /// Not for a clear. It lasts until the next call of any of these.
  const Surface& surface(const Layer& layer);

  [[nodiscard]] const Law& law(const Layer& layer) const {
    return *hypothesis_[static_cast<std::size_t>(fragments_.group(layer))];
  }

 private:
  struct Known {
    Surface surface;
    std::unique_ptr<Known> next;  ///< The same primitive under another law.
  };

  Tristate write(Pixel pixel, std::span<const Layer> layers, std::size_t index, const StageInputs& inputs,
                 PixelFacts& facts);
  void sample(Pixel pixel, const Layer& layer, bool is_mixture, Fragment& fragment);
  void fit_to_control(Pixel pixel, std::span<const Layer> layers, PixelFacts& facts);
  static void add_mixtures(PixelFacts& facts, double margin);
  ColorRange copied_color(Pixel pixel, const Layer& layer);
  ColorRange source_color(Pixel source, const Layer& layer);

  const Fragments& fragments_;
  Deadline deadline_;
  Hypothesis hypothesis_;
  std::vector<std::unique_ptr<Known>> surfaces_;
  std::size_t surface_bytes_ = 0;
  std::unordered_map<std::uint64_t, ColorRange> source_colors_;  ///< Without these each copy would multiply the work.
  int copy_depth_ = 0;
  std::size_t layers_solved_ = 0;
  Allowed after_;
  ColorBuffer::Stored stored_;
};

}  // namespace fogcheck
