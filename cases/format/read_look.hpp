// Looks and their formulas, from text. All of these throw InputError.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cases/format/json.hpp"
#include "cases/scene/look.hpp"

namespace fogcheck {

/// It may read the inputs up to `last`. A mistake is shown under its place in the text.
Formula parse_formula(std::string_view text, Formula::Input last);

Look read_look(const Json& json);

/// An object of the shipped looks, by name.
const Json& shipped_looks();

}  // namespace fogcheck
