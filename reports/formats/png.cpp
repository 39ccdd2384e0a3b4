#include "reports/formats/png.hpp"

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <bit>
#include <cstdio>
#include <fstream>
#include <memory>

#include "cases/format/json.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

/// libpng's simplified reader would apply gamma, so the full one is used.
struct PngReader {
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp why) {
        const bool ended = std::string_view(why) == "Read Error";
        throw InputError(fmt::format("not a readable PNG: {}.", ended ? "the file is empty or cut short" : why));
      },
      [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);

  PngReader() = default;
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

constexpr std::string_view nominal_mark = "Written by fogcheck reference", checksum_words = ", with CRC ";

std::string comment_for(const Image& image) {
  return fmt::format("{}{}{:08x}", nominal_mark, checksum_words, crc32_z(0, image.bytes.data(), image.bytes.size()));
}

std::vector<png_bytep> top_down_rows(Image& image) {
  std::vector<png_bytep> rows;
  for (int y = image.height - 1; y >= 0; --y) rows.push_back(&image.bytes[image.offset(0, y)]);
  return rows;
}

}  // namespace

Image read_png(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw InputError("the file cannot be read.");
  const PngReader reader;
  auto* png = reader.png;
  png_init_io(png, file.get());
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(png, reader.info);
  const auto width = png_get_image_width(png, reader.info), height = png_get_image_height(png, reader.info);
  if (std::max(width, height) > limits::picture_side)
    throw InputError(
        fmt::format("the image is {}x{}, past the limit of {} pixels a side.", width, height, limits::picture_side));
  const int depth = png_get_bit_depth(png, reader.info) == 16 ? 16 : 8;
  const bool has_alpha =
      (png_get_color_type(png, reader.info) & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, reader.info, PNG_INFO_tRNS);
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_filler(png, 0xFFFF, PNG_FILLER_AFTER);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, reader.info);
  Image image{static_cast<int>(width),
              static_cast<int>(height),
              depth == 16 ? Image::Sample::U16 : Image::Sample::U8,
              {depth, depth, depth, has_alpha ? depth : 0}};
  image.bytes.resize(image.byte_count());
  png_read_image(png, top_down_rows(image).data());
  // An 8-bit picture saved with 16 has each code's byte twice, and holds no more than it did.
  bool widened = depth == 16;
  for (std::size_t i = 0; i < image.bytes.size() && widened; i += 2) widened = image.bytes[i] == image.bytes[i + 1];
  if (widened) image.bits = {8, 8, 8, has_alpha ? 8 : 0};
  return image;
}

bool is_nominal_png(const std::filesystem::path& path, const Image& image) {
  std::string head(256, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  // Editors keep a comment, and 0.1.0 wrote it with no checksum.
  const auto at = head.find(nominal_mark);
  return at != std::string::npos &&
         (head.find(checksum_words, at) == std::string::npos || head.find(comment_for(image)) != std::string::npos);
}

std::string encode_nominal_png(const Image& image) {
  Image bytes{image.width, image.height};
  bytes.bytes.resize(bytes.byte_count());
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) bytes.set(x, y, image.at(x, y));
  std::string out, key = "Comment", text = comment_for(bytes);
  auto* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  auto* info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + size);
  };
  png_set_write_fn(png, &out, append, [](png_structp) {});
  png_set_IHDR(png, info, image.width, image.height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  const png_text chunk{PNG_TEXT_COMPRESSION_NONE, key.data(), text.data()};
  png_set_text(png, info, &chunk, 1);
  auto rows = top_down_rows(bytes);
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return out;
}

}  // namespace fogcheck
