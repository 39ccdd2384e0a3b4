// Geometry by each route, bitmaps and pixel rectangles.
#include <cstring>

#include "runner/workers/gl/planner.hpp"

namespace fogcheck {
namespace {

/// Fills the gaps of arrays, so that a wrong stride or first element shows.
constexpr double decoy = 999;

/// A texture coordinate is the position times this.
constexpr double texture_scale = 0.07;

}  // namespace

void Planner::operator()(const Draw& draw) {
  if (draw.colors.size() == 1) set_color(draw.colors[0]);
  if (!draw.coords_per_vertex && !draw.fog_coords.empty()) set_coord(draw.fog_coords[0], draw.via);
  if (draw.route == Route::Rect)
    call("glRectf", draw.positions[0][0], draw.positions[0][1], draw.positions[2][0], draw.positions[2][1]);
  else if (draw.route == Route::Evaluator)
    draw_patch(draw);
  else if (!draw.uses_arrays() && !on_es())
    draw_immediately(draw);
  else
    draw_arrays(draw);
}

void Planner::draw_immediately(const Draw& draw) {
  const bool adjacency = draw.route == Route::Adjacency;
  call("glBegin", takes_patches_ ? NAMED(GL_PATCHES)
                  : adjacency    ? NAMED(GL_TRIANGLES_ADJACENCY)
                                 : named(tokens::primitives(), draw.primitive));
  for (std::size_t i = 0; i < draw.positions.size(); ++i) {
    if (draw.colors.size() > 1) set_color(draw.colors[i]);
    if (draw.coords_per_vertex) set_coord(draw.fog_coords[i], draw.via);
    const auto& [x, y, z, w] = draw.positions[i];
    if (sends_texture_coordinates_) call("glTexCoord3f", x * texture_scale, y * texture_scale, z * texture_scale);
    if (w == 1 && z == 0)
      call("glVertex2f", x, y);
    else if (w == 1)
      call("glVertex3f", x, y, z);
    else
      call("glVertex4f", x, y, z, w);
    if (adjacency) call("glVertex3f", decoy, decoy, decoy);
  }
  call("glEnd");
}

void Planner::draw_patch(const Draw& draw) {
  std::vector<double> points;
  for (const auto& position : draw.positions) points.insert(points.end(), position.begin(), position.end());
  call("glMap2f", NAMED(GL_MAP2_VERTEX_4), 0, 1, 8, 2, 0, 1, 4, 2, data("points", Type::Float, points));
  call("glMapGrid2f", 1, 0, 1, 1, 0, 1);
  call("glEnable", NAMED(GL_MAP2_VERTEX_4));
  call("glEvalMesh2", NAMED(GL_FILL), 0, 1, 0, 1);
  call("glDisable", NAMED(GL_MAP2_VERTEX_4));
}

void Planner::fill_buffer(const Named& target, int id, Address content) {
  uses_buffers_ = true;
  call_from(15, "ARB", "glBindBuffer", target, id);
  call_from(15, "ARB", "glBufferData", target, plan_.buffers[content.buffer].bytes.size(), content,
            NAMED(GL_STATIC_DRAW));
}

Arg Planner::array_data(Address content) {
  if (!scene_.has(Company::VertexArrayObject)) return content;
  fill_buffer(NAMED(GL_ARRAY_BUFFER), ++buffers_, {content.buffer});
  return offset(content.offset);
}

/// Element 0 of each array is a decoy, and `order` gives the vertices of the elements after it.
void Planner::point_arrays(const Draw& draw, const std::vector<std::size_t>& order) {
  std::vector<double> positions(4, decoy);
  for (const auto i : order) positions.insert(positions.end(), draw.positions[i].begin(), draw.positions[i].end());
  const auto position_data = data("positions", Type::Float, positions);
  call("glVertexPointer", 4, NAMED(GL_FLOAT), 0, array_data(position_data));
  call("glEnableClientState", NAMED(GL_VERTEX_ARRAY));
  if (!draw.coords_per_vertex) {
    if (driver_.has("fog_coord")) call("glDisableClientState", NAMED(GL_FOG_COORD_ARRAY));
    return;
  }
  uses_array_ = true;
  touched_.insert(Param::Coord);
  const bool half = draw.array_type == gl::type_half, interleaved = draw.layout == Layout::Interleaved;
  const auto type = half ? Type::Ushort : draw.array_type == gl::type_double ? Type::Double : Type::Float;
  const auto size = Buffer::element_size(type);
  const auto stride = std::max(static_cast<std::size_t>(coord_stride(draw)), size);
  constexpr std::size_t position_bytes = 4 * sizeof(GLfloat);
  const std::size_t start = interleaved ? position_bytes : 0;
  std::vector<double> values((order.size() + 1) * stride / size, half ? to_half(decoy) : decoy);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const double coord = draw.fog_coords[order[i]];
    values[((i + 1) * stride + start) / size] = half ? to_half(coord) : coord;
  }
  const auto records = data("coords", type, values);
  auto& bytes = plan_.buffers[records.buffer].bytes;
  for (std::size_t i = 0; i <= order.size() && interleaved; ++i)
    std::memcpy(&bytes[i * stride], &plan_.buffers[position_data.buffer].bytes[i * position_bytes], position_bytes);
  const auto at = [&](std::size_t byte) {
    return draw.buffer ? Arg(offset(byte)) : array_data({records.buffer, byte});
  };
  if (draw.buffer) fill_buffer(NAMED(GL_ARRAY_BUFFER), 1, records);
  if (interleaved) call("glVertexPointer", 4, NAMED(GL_FLOAT), stride, at(0));
  call("glFogCoordPointer", named(tokens::array_types, draw.array_type), coord_stride(draw), at(start)).suffix =
      coord_suffix();
  if (draw.buffer) call_from(15, "ARB", "glBindBuffer", NAMED(GL_ARRAY_BUFFER), 0);
  call("glEnableClientState", NAMED(GL_FOG_COORD_ARRAY));
}

void Planner::draw_arrays(const Draw& draw) {
  const auto count = draw.positions.size();
  const bool indexed = info(draw.route).input == RouteInfo::Input::IndexedArrays;
  // Indexed routes store the vertices backwards, so that ignoring the indices shows.
  std::vector<std::size_t> order(count);
  std::vector<double> indices(count);
  for (std::size_t i = 0; i < count; ++i) {
    order[i] = indexed ? count - 1 - i : i;
    indices[i] = static_cast<double>(order[i] + 1);
  }
  point_arrays(draw, order);
  if (draw.route == Route::InterleavedArrays) {
    std::vector<double> records(8, 0);
    for (const auto& [x, y, z, w] : draw.positions) records.insert(records.end(), {0, 0, 0, 1, x, y, z, w});
    call("glInterleavedArrays", NAMED(GL_T4F_V4F), 0, array_data(data("records", Type::Float, records)));
    call("glDisableClientState", NAMED(GL_TEXTURE_COORD_ARRAY));
  }
  if (sends_texture_coordinates_) {
    std::vector<double> coordinates(3, 0);
    for (const auto i : order)
      for (const double value : std::span(draw.positions[i]).first(3)) coordinates.push_back(value * texture_scale);
    call("glTexCoordPointer", 3, NAMED(GL_FLOAT), 0, array_data(data("coordinates", Type::Float, coordinates)));
    call("glEnableClientState", NAMED(GL_TEXTURE_COORD_ARRAY));
  }
  std::optional<Named> color_array;
  if (draw.colors.size() > 1) {
    std::vector<double> colors(4, 0);
    for (const auto i : order) colors.insert(colors.end(), draw.colors[i].begin(), draw.colors[i].end());
    color_array = point_colors(colors);
    call("glEnableClientState", *color_array);
  }
  // An array keeps the buffer that was bound with its pointer, whatever is bound at the draw.
  const bool other_buffer = draw.buffer && draw.layout == Layout::Sparse;
  if (other_buffer) {
    const std::vector<double> decoys((count + 1) * static_cast<std::size_t>(coord_stride(draw)) / sizeof(GLfloat),
                                     decoy);
    fill_buffer(NAMED(GL_ARRAY_BUFFER), 4, data("decoys", Type::Float, decoys));
  }
  issue_arrays(draw, indices);
  if (other_buffer) call_from(15, "ARB", "glBindBuffer", NAMED(GL_ARRAY_BUFFER), 0);
  call("glDisableClientState", NAMED(GL_VERTEX_ARRAY));
  if (color_array) call("glDisableClientState", *color_array);
  if (sends_texture_coordinates_) call("glDisableClientState", NAMED(GL_TEXTURE_COORD_ARRAY));
}

void Planner::issue_arrays(const Draw& draw, const std::vector<double>& indices) {
  const auto primitive = named(tokens::primitives(), draw.primitive);
  const auto count = indices.size();
  // Between them, the routes use each size of index.
  const auto elements = [&](Type least, std::span<const double> values) {
    const auto type = count >= 0xFFFF ? Type::Uint : least == Type::Ubyte && count >= 0xFF ? Type::Ushort : least;
    return std::pair(type == Type::Uint     ? NAMED(GL_UNSIGNED_INT)
                     : type == Type::Ushort ? NAMED(GL_UNSIGNED_SHORT)
                                            : NAMED(GL_UNSIGNED_BYTE),
                     data("elements", type, values));
  };
  switch (draw.route) {
    case Route::DrawElements: {
      const auto [type, address] = elements(Type::Ushort, indices);
      call("glDrawElements", primitive, count, type, address);
      break;
    }
    case Route::DrawRangeElements: {
      const auto [type, address] = elements(Type::Ubyte, indices);
      call("glDrawRangeElements", primitive, 1, count, count, type, address);
      break;
    }
    case Route::BaseVertex: {
      auto lowered = indices;
      for (auto& index : lowered) --index;
      const auto [type, address] = elements(Type::Ushort, lowered);
      call("glDrawElementsBaseVertex", primitive, count, type, address, 1);
      break;
    }
    case Route::MultiDrawElements: {
      const auto [type, address] = elements(Type::Uint, indices);
      fill_buffer(NAMED(GL_ELEMENT_ARRAY_BUFFER), 3, address);
      const auto counts = data("counts", Type::Int, std::array{static_cast<double>(count)});
      call("glMultiDrawElements", primitive, counts, type, room("offsets", Type::Pointer, 1), 1);
      call_from(15, "ARB", "glBindBuffer", NAMED(GL_ELEMENT_ARRAY_BUFFER), 0);
      break;
    }
    case Route::MultiDrawArrays: {
      const auto firsts = data("firsts", Type::Int, std::array{1.0});
      call("glMultiDrawArrays", primitive, firsts, data("counts", Type::Int, std::array{static_cast<double>(count)}),
           1);
      break;
    }
    case Route::Instanced: call("glDrawArraysInstanced", primitive, 1, count, 1); break;
    case Route::ArrayElement:
      call("glBegin", primitive);
      for (const double index : indices) call("glArrayElement", index);
      call("glEnd");
      break;
    default: call("glDrawArrays", primitive, 1, count);
  }
}

void Planner::operator()(const RasterPos& raster) {
  uses_raster_ = true;
  set_color(raster.color);
  const auto& [x, y, z, w] = raster.position;
  if (raster.window && z == 0)
    call_from(14, "ARB", "glWindowPos2f", x, y);
  else if (raster.window)
    call_from(14, "ARB", "glWindowPos3f", x, y, z);
  else
    call("glRasterPos4f", x, y, z, w);
}

void Planner::operator()(const PixelRect& rect) {
  const auto width = static_cast<std::size_t>(rect.width), height = static_cast<std::size_t>(rect.height);
  if (rect.kind == PixelRect::Kind::Bitmap) {
    // Rows are padded to four bytes.
    call("glBitmap", width, height, 0, 0, 0, 0,
         data("bitmap", Type::Ubyte, std::vector<double>((width + 31) / 32 * 4 * height, 255)));
  } else if (rect.kind == PixelRect::Kind::DrawPixels) {
    std::vector<double> pixels(4 * width * height);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = rect.color[i % 4];
    call("glDrawPixels", width, height, NAMED(GL_RGBA), NAMED(GL_FLOAT), data("pixels", Type::Float, pixels));
  } else {
    call("glCopyPixels", rect.from_x, rect.from_y, width, height, NAMED(GL_COLOR));
  }
}

}  // namespace fogcheck
