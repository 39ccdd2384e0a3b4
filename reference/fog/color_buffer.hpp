// What kind of numbers a picture holds, and how a colour becomes them.
#pragma once

#include <array>
#include <string_view>

#include "reference/state/trace.hpp"

namespace fogcheck {

struct Law;

struct ColorBuffer {
  /// The ranges that a colour may be stored as. There are two where it may wrap round.
  struct Stored {
    std::array<ColorRange, 2> ranges;
    std::size_t count = 1;
  };

  Target target = Target::Rgba;
  ChannelBits bits = {};
  bool exact = false;              ///< Round to the nearest code and settle every doubt: for the nominal image.
  double unit = 1;                 ///< What a case's 1 comes to in an image.
  double imprecision = 1.0 / 255;  ///< How far outside its range a pixel may be and still earn a Warn.
  std::array<std::string_view, 4> channel_names = {"red", "green", "blue", "alpha"};

  void (*store)(const ColorBuffer&, const ColorRange&, Stored&) = nullptr;
  /// Gives a law its fog colour, and the way to mix it in.
  void (*tint)(const ColorBuffer&, const ParamValues&, Law&) = nullptr;
  /// Switches off the stages that this kind of buffer has no use for.
  void (*bypass)(ParamValues&) = [](ParamValues&) {};
};

ColorBuffer color_buffer(Target target, const ChannelBits& bits, bool exact = false);

/// Turns a buffer into one of colour indices.
void hold_indices(ColorBuffer& buffer);

/// The factor by which a channel's value becomes the code that people see.
inline double code_scale(int bits) { return code_step(bits) == 0 ? 1 : (1 << bits) - 1; }

}  // namespace fogcheck
