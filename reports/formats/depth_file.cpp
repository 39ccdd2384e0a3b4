#include "reports/formats/depth_file.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <fstream>

#include "cases/scene/input_error.hpp"
#include "cases/scene/limits.hpp"
#include "reports/formats/png.hpp"

namespace fogcheck {
namespace {

DepthImage sized(long width, long height) {
  if (std::min(width, height) < 1 || std::max(width, height) > limits::picture_side)
    throw InputError(
        fmt::format("the image is {}x{}, and the limit is {} pixels a side.", width, height, limits::picture_side));
  return {static_cast<int>(width), static_cast<int>(height),
          std::vector<float>(static_cast<std::size_t>(width * height))};
}

/// A header of text, and then floats from the bottom row up. Of three channels, the first is taken.
DepthImage read_pfm(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string kind;
  long width = 0, height = 0;
  double scale = 0;
  file.width(3);
  if (!(file >> kind >> width >> height >> scale) || (kind != "Pf" && kind != "PF") || scale == 0)
    throw InputError(R"(not a readable PFM: it must start with "Pf", the width, the height and the scale.)");
  if (file.get() == '\r' && file.peek() == '\n') file.get();
  auto depth = sized(width, height);
  const std::size_t channels = kind == "PF" ? 3 : 1, columns = static_cast<std::size_t>(width);
  const bool is_foreign = (scale < 0) != (std::endian::native == std::endian::little);
  std::vector<std::uint32_t> row(channels * columns);
  for (std::size_t first = 0; first < depth.values.size(); first += columns) {
    if (!file.read(reinterpret_cast<char*>(row.data()), static_cast<std::streamsize>(row.size() * sizeof(float))))
      throw InputError("not a readable PFM: the file is cut short.");
    for (std::size_t x = 0; x < columns; ++x)
      depth.values[first + x] =
          std::bit_cast<float>(is_foreign ? __builtin_bswap32(row[x * channels]) : row[x * channels]);
  }
  return depth;
}

/// RenderDoc saves depth as red; most others name it Z, or have one channel only.
std::string depth_channel(const Imf::ChannelList& channels) {
  std::vector<std::string> names;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
  for (const auto* name : {"Z", "D", "R", "Y"})
    if (channels.findChannel(name)) return name;
  if (names.size() != 1)
    throw InputError(fmt::format("none of its channels, {:.200}, is named Z, D, R or Y.",
                                 fmt::format("{}", fmt::join(names, ", "))));
  return names.front();
}

DepthImage read_exr(const std::filesystem::path& path) try {
  Imf::Header::setMaxImageSize(limits::picture_side, limits::picture_side);
  Imf::Header::setMaxTileSize(limits::picture_side, limits::picture_side);
  Imf::InputFile file(path.c_str());
  const auto window = file.header().dataWindow();
  auto depth = sized(1L + window.max.x - window.min.x, 1L + window.max.y - window.min.y);
  Imf::FrameBuffer buffer;
  buffer.insert(depth_channel(file.header().channels()), Imf::Slice::Make(Imf::FLOAT, depth.values.data(), window));
  file.setFrameBuffer(buffer);
  file.readPixels(window.min.y, window.max.y);
  depth.flip_rows();
  return depth;
} catch (const Iex::BaseExc& error) {
  throw InputError(fmt::format("not a readable EXR: {}", error.what()));
}

DepthImage read_depth_png(const std::filesystem::path& path) {
  const auto image = read_png(path);
  if (image.sample != Image::Sample::U16)
    throw InputError("8 bits are too few for depth. Save it as a PFM, an EXR or a 16-bit PNG.");
  auto depth = sized(image.width, image.height);
  for (std::size_t i = 0; i < depth.values.size(); ++i) {
    std::uint16_t red = 0;
    std::memcpy(&red, &image.bytes[i * image.pixel_bytes()], sizeof red);
    depth.values[i] = static_cast<float>(red) / 65535;
  }
  return depth;
}

}  // namespace

DepthImage read_depth(const std::filesystem::path& path) {
  return path.extension() == ".pfm"   ? read_pfm(path)
         : path.extension() == ".exr" ? read_exr(path)
                                      : read_depth_png(path);
}

}  // namespace fogcheck
