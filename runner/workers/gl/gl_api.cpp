#include "runner/workers/gl/gl_api.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#define GL_CALL(function) (reinterpret_cast<decltype(function)*>(address(#function)))

namespace fogcheck {
namespace {

struct Invocation {
  const Call& call;
  std::vector<Buffer>& buffers;
  void* text = nullptr;

  template <class T>
  T argument(std::size_t index) {
    const auto& arg = call.args.at(index);
    if constexpr (std::is_pointer_v<T>) {
      if (const auto* address = std::get_if<Address>(&arg))
        return reinterpret_cast<T>(buffers[address->buffer].bytes.data() + address->offset);
      if (const auto* list = std::get_if<TextList>(&arg)) {
        text = buffers[list->buffer].bytes.data();
        return reinterpret_cast<T>(&text);
      }
      return std::bit_cast<T>(static_cast<std::intptr_t>(std::get<Named>(arg).value));
    } else {
      if (const auto* named = std::get_if<Named>(&arg)) return static_cast<T>(named->value);
      if (const auto* content = std::get_if<Content>(&arg)) return static_cast<T>(buffers[content->buffer].number(0));
      return static_cast<T>(std::get<double>(arg));
    }
  }

  template <class Result, class... Params>
  void invoke(Result (*function)(Params...)) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      if constexpr (std::is_void_v<Result>) {
        function(argument<Params>(index)...);
      } else {
        const Result result = function(argument<Params>(index)...);
        if (call.result) std::memcpy(buffers[*call.result].bytes.data(), &result, sizeof result);
      }
    }(std::index_sequence_for<Params...>());
  }
};

template <class Function>
void invoke(void* address, Invocation& invocation) {
  invocation.invoke(reinterpret_cast<Function*>(address));
}

void wipe(void* memory, int value, std::size_t size) { std::memset(memory, value, size); }

// OpenGL ES's functions have the types of their OES forms.
[[maybe_unused]] decltype(glFogxOES)* glFogx;
[[maybe_unused]] decltype(glFogxvOES)* glFogxv;
[[maybe_unused]] decltype(glGetFixedvOES)* glGetFixedv;
[[maybe_unused]] decltype(glClipPlanefOES)* glClipPlanef;

/// What a bare GL may lack without any case needing to be skipped.
void* stand_in_for(std::string_view function) {
  if (function == "glGetError") return reinterpret_cast<void*>(+[]() -> GLenum { return GL_NO_ERROR; });
  if (function == "glFinish") return reinterpret_cast<void*>(+[] {});
  return nullptr;
}

/// The build lists every function that the tables and the planner name.
const std::unordered_map<std::string_view, void (*)(void*, Invocation&)>& invokers() {
  static const std::unordered_map<std::string_view, void (*)(void*, Invocation&)> table = {
#define ENTRY(function) {#function, invoke<std::remove_pointer_t<decltype(function)>>},
#include "entry_points.inc"
      {"memset", invoke<decltype(wipe)>}};
  return table;
}

/// A feature comes with a GL version (0 for none), or with any one of some extensions.
struct Offer {
  const char* feature;
  int version;
  std::array<const char*, 2> extensions = {};
};

constexpr Offer offers[] = {{"desktop_gl", 10},
                            {"separate_specular", 12, {"GL_EXT_separate_specular_color"}},
                            {"fog_coord", 14, {"GL_EXT_fog_coord"}},
                            {"ext_fog_coord", 0, {"GL_EXT_fog_coord"}},
                            {"secondary_color", 14, {"GL_EXT_secondary_color"}},
                            {"multitexture", 13},
                            {"window_pos", 14, {"GL_ARB_window_pos"}},
                            {"buffer_objects", 15, {"GL_ARB_vertex_buffer_object"}},
                            {"glsl", 20},
                            {"half_float_array", 30, {"GL_ARB_half_float_vertex", "GL_NV_half_float"}},
                            {"clamp_control", 30, {"GL_ARB_color_buffer_float"}},
                            {"float_target", 30},
                            {"srgb_target", 30},
                            {"fog_distance", 0, {"GL_NV_fog_distance"}},
                            {"nv_half_float", 0, {"GL_NV_half_float"}},
                            {"arb_vertex_program", 0, {"GL_ARB_vertex_program"}},
                            {"arb_fragment_program", 0, {"GL_ARB_fragment_program"}},
                            {"gl14", 14},
                            {"gl21", 21},
                            {"gl32", 32},
                            {"gl43", 43},
                            {"gl44", 44}};

int version_in(const std::string& text) {
  const auto dot = text.find('.');
  if (dot == 0 || dot == std::string::npos || dot + 1 == text.size() || !std::isdigit(text[dot - 1]) ||
      !std::isdigit(text[dot + 1]))
    throw std::runtime_error("the driver gives \"" + text +
                             "\" as its GL version, so its context does not work. Check --library.");
  return 10 * (text[dot - 1] - '0') + text[dot + 1] - '0';
}

}  // namespace

void* GlApi::address(const std::string& function) {
  auto& found = addresses_[function];
  if (!found) found = function == "memset" ? reinterpret_cast<void*>(wipe) : platform_.find(function.c_str());
  if (!found && Platform::is_bare()) found = stand_in_for(function);
  if (!found)
    throw std::runtime_error("the driver has no " + function + ", although its version or extensions promise it.");
  return found;
}

std::string GlApi::first_lacking(const std::vector<Call>& calls, int version) {
  // A loader gives an address for any name, so GL 1.0 is told from 1.1 by what that added: arrays and texture objects.
  constexpr std::string_view new_in_1_1[] = {"Pointer", "Client", "Array", "Elements", "Tex", "PolygonOffset"};
  for (const auto& call : calls) {
    const auto name = call.function + call.suffix;
    const bool is_too_new =
        version < 11 &&
        std::ranges::any_of(new_in_1_1, [&](auto word) { return name.find(word) != std::string::npos; });
    if (name == switch_context ? !platform_.has_spare_context()
                               : name != "memset" && !stand_in_for(name) && (is_too_new || !has(name)))
      return name == switch_context ? "second context" : name;
  }
  return {};
}

bool GlApi::owns_pixels(int width, int height) {
  Image image{width, height};
  image.bytes.resize(image.byte_count());
  return std::ranges::all_of(std::array{1.0F, 0.0F}, [&](float level) {
    GL_CALL(glClearColor)(level, level, level, level);
    GL_CALL(glClear)(GL_COLOR_BUFFER_BIT);
    std::ranges::fill(image.bytes, 128);
    read_pixels(image, GL_UNSIGNED_BYTE);
    for (std::size_t green = 1; green < image.bytes.size(); green += 4)
      if (image.bytes[green] != (level > 0 ? 255 : 0)) return false;
    return true;
  });
}

void GlApi::run(const std::vector<Call>& calls, std::vector<Buffer>& buffers) {
  // Looking a function up may itself call GL, which must not happen between Begin and End.
  for (const auto& call : calls)
    if (call.function != switch_context) address(call.function + call.suffix);
  for (const auto& call : calls) {
    if (call.function == switch_context) {
      platform_.use_spare_context(std::get<double>(call.args.at(0)) != 0);
      continue;
    }

    Invocation invocation{call, buffers};
    invokers().at(call.function)(address(call.function + call.suffix), invocation);
  }
}

std::string GlApi::first_to_raise(const std::vector<Call>& calls, std::vector<Buffer>& buffers) {
  std::string culprit;
  for (auto first = calls.begin(); first != calls.end();) {
    // No error can be asked for between Begin and End.
    const auto last =
        first->function == "glBegin" ? std::ranges::find(first, calls.end(), "glEnd", &Call::function) : first;
    run({first, last + 1}, buffers);
    if (GL_CALL(glGetError)() != GL_NO_ERROR && culprit.empty())
      culprit = last == first ? first->function + first->suffix : "a call inside Begin/End";
    first = last + 1;
  }
  return culprit;
}

int GlApi::integer(unsigned name) {
  // Room for a range, of which the upper end is wanted.
  std::array<GLint, 2> values = {0, -1};
  if (!Platform::is_bare() || has("glGetIntegerv")) GL_CALL(glGetIntegerv)(name, values.data());
  return std::max(values[1] < 0 ? values[0] : values[1], 0);
}

std::string GlApi::text(unsigned name) {
  const auto* value = !Platform::is_bare() || has("glGetString") ? GL_CALL(glGetString)(name) : nullptr;
  return value ? reinterpret_cast<const char*>(value) : "";
}

void GlApi::read_pixels(Image& image, unsigned type) {
  GL_CALL(glReadPixels)(0, 0, image.width, image.height, GL_RGBA, type, image.bytes.data());
}

void GlApi::clear_errors() {
  for (int flags = 0; flags < 16 && GL_CALL(glGetError)() != GL_NO_ERROR;) ++flags;
}

Driver GlApi::describe(bool es1) {
  Driver driver;
  driver.api = es1 ? Api::Es1 : Api::Gl;
  driver.vendor = text(GL_VENDOR);
  driver.renderer = text(GL_RENDERER);
  driver.version_text = text(GL_VERSION);
  driver.version =
      Platform::is_bare() && driver.version_text.find('.') == std::string::npos ? 11 : version_in(driver.version_text);
  if (driver.renderer.empty()) driver.renderer = "a GL with no name";
  driver.platform = platform_.name();
  driver.library = Platform::library_path();
  driver.bits = {integer(GL_RED_BITS), integer(GL_GREEN_BITS), integer(GL_BLUE_BITS), integer(GL_ALPHA_BITS)};
  if (Platform::is_bare() && driver.bits[0] == 0) driver.bits = {8, 8, 8, 8};
  if (driver.bits[0] == 0 || driver.bits[1] == 0 || driver.bits[2] == 0)
    throw std::runtime_error(
        "the driver reports a colour buffer with no bits. It may offer a core profile only, which has no fog.");
  driver.subpixel_bits = integer(GL_SUBPIXEL_BITS);
  const bool has_aliased_range = es1 || driver.version >= 12;
  driver.max_point_size = std::max(1, integer(has_aliased_range ? GL_ALIASED_POINT_SIZE_RANGE : GL_POINT_SIZE_RANGE));
  driver.max_line_width = std::max(1, integer(has_aliased_range ? GL_ALIASED_LINE_WIDTH_RANGE : GL_LINE_WIDTH_RANGE));

  const auto extensions = ' ' + text(GL_EXTENSIONS) + ' ';
  const auto listed = [&](const char* name) {
    return name && extensions.find(' ' + std::string(name) + ' ') != std::string::npos;
  };
  for (const auto& offer : offers)
    if (!es1 && ((offer.version > 0 && driver.version >= offer.version) || listed(offer.extensions[0]) ||
                 listed(offer.extensions[1])))
      driver.features.insert(offer.feature);
  const auto offer_row = [&](Availability needs, std::string_view feature) {
    if ((es1 ? 0 : driver.version) >= needs.version &&
        (needs.extension.empty() || listed(std::string(needs.extension).c_str())))
      driver.features.emplace(feature);
  };
  const bool has_stencil = integer(GL_STENCIL_BITS) > 0;
  const bool has_samples = !es1 && driver.version >= 30 && integer(GL_MAX_SAMPLES) >= samples_per_pixel;
  for (const auto& row : all_company()) {
    if ((has_stencil || row.family != "stencil") && (has_samples || !row.has_samples()))
      offer_row(row.needs, feature_of(row.company));
  }
  for (const auto& row : all_operations()) offer_row(row.needs, feature_of(row.operation));
  driver.features.insert("steps");
  if (es1) driver.features.insert({"es1", "multitexture"});
  driver.depth_bits = std::min(integer(GL_DEPTH_BITS), 64);
  if (driver.depth_bits >= 16) driver.features.insert("depth_buffer");
  if (!driver.has("clamp_control")) driver.features.insert("clamp_on_set");
  if (driver.has("fog_distance")) driver.initial_distance = integer(GL_FOG_DISTANCE_MODE_NV);
  if (driver.has("gl44")) driver.max_stride = integer(GL_MAX_VERTEX_ATTRIB_STRIDE);
  if (driver.has("arb_fragment_program"))
    GL_CALL(glGetProgramivARB)(GL_FRAGMENT_PROGRAM_ARB, GL_MAX_PROGRAM_TEMPORARIES_ARB, &driver.max_temporaries);
  return driver;
}

}  // namespace fogcheck
