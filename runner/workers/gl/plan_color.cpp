// The calls that take a colour, which are others in colour-index mode.
#include "runner/workers/gl/planner.hpp"

namespace fogcheck {

void Planner::set_color(const Color& color) {
  if (scene_.target == Target::Index)
    call("glIndexf", color[0]);
  else
    call("glColor4f", color[0], color[1], color[2], color[3]);
}

void Planner::set_clear_color(const Color& color) {
  if (scene_.target == Target::Index)
    call("glClearIndex", color[0]);
  else
    call("glClearColor", color[0], color[1], color[2], color[3]);
}

Named Planner::point_colors(std::span<const double> colors) {
  if (scene_.target == Target::Index) {
    call("glIndexPointer", NAMED(GL_FLOAT), 4 * sizeof(GLfloat), data("indices", Buffer::Type::Float, colors));
    return NAMED(GL_INDEX_ARRAY);
  }
  call("glColorPointer", 4, NAMED(GL_FLOAT), 0, array_data(data("colors", Buffer::Type::Float, colors)));
  return NAMED(GL_COLOR_ARRAY);
}

}  // namespace fogcheck
