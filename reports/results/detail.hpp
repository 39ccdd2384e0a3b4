// The pictures and the plot on a case's page in the report. reports/html/planes.js reads what this writes.
#pragma once

#include "cases/format/json.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {

/// For each pixel: the allowed range, the driver's value, the distance and the factor.
Json image_detail(const Reference& reference, const Image& image, const Judgement& verdict, int longest_side);

/// The factors that the driver used, and the band that the equation allows. Null if the case shows none.
Json plot_detail(const Reference& reference, const Image& image, const Judgement& verdict);

}  // namespace fogcheck
