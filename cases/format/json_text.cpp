#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "cases/format/json.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

/// Walks the text without building it: enforces the limits, and finds the line of a place.
class Scanner final : public nlohmann::json_sax<Json> {
 public:
  Scanner(std::string_view text, std::size_t most_values, std::string_view wanted)
      : text_(text), stream_(std::string(text)), most_values_(most_values), wanted_(wanted) {}

  Located scan() {
    Json::sax_parse(stream_, this, Json::input_format_t::json, true, true);
    return {line_at(found_offset_), matched_};
  }

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return open(false); }
  bool start_array(std::size_t) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    auto& level = levels_.back();
    if (!level.keys.insert(name).second) fail(fmt::format("the key \"{:.60}\" is given twice. Keep one.", name));
    if (level.keys.size() > limits::keys_per_object)
      fail(fmt::format("an object has more keys than the limit of {}.", limits::keys_per_object));
    if (level.on_path) enter((levels_.size() > 1 ? "." : "") + name);
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    const std::string what = error.what();
    if (what.find("UTF-8") != std::string::npos) fail("the file is not UTF-8. Save it as UTF-8.");
    if (const auto end = offset(); end > 0 && end <= text_.size() && static_cast<unsigned char>(text_[end - 1]) >= 0xC0)
      fail("not valid JSON: a curly quote, a no-break space or the like stands here. Use plain quotes and spaces.");
    const auto reason = what.find(" - ");
    const auto message = what.substr(reason == std::string::npos ? what.find(']') + 2 : reason + 3, 200);

    fail(fmt::format("not valid JSON: {}.", message));
  }

 private:
  struct Level {
    bool array = false;
    bool on_path = false;
    std::size_t prefix = 0;  ///< How much of the wanted place leads here.
    std::size_t count = 0;
    std::set<std::string> keys = {};
  };

  std::size_t offset() { return static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)); }

  [[nodiscard]] std::size_t line_at(std::size_t end) const {
    // The parser has read one character past a number.
    return 1 + static_cast<std::size_t>(std::ranges::count(text_.substr(0, end > 0 ? end - 1 : 0), '\n'));
  }

  [[noreturn]] void fail(const std::string& message) {
    throw InputError(fmt::format("line {}: {}", line_at(offset()), message));
  }

  void enter(const std::string& part) {
    const auto rest = wanted_.substr(levels_.back().prefix);
    entered_ =
        rest.starts_with(part) && (rest.size() == part.size() || rest[part.size()] == '.' || rest[part.size()] == '[');
    if (!entered_) return;
    matched_ = levels_.back().prefix + part.size();
    found_offset_ = offset();
  }

  bool value() {
    if (++values_ > most_values_) fail(fmt::format("the file holds more values than the limit of {}.", most_values_));
    if (!levels_.empty() && levels_.back().array && levels_.back().on_path)
      enter(fmt::format("[{}]", levels_.back().count++));
    return true;
  }

  bool open(bool array) {
    value();
    if (levels_.size() >= limits::nesting)
      fail(fmt::format("nesting is deeper than the limit of {}.", limits::nesting));
    const bool on_path = levels_.empty() ? !wanted_.empty() : levels_.back().on_path && entered_;
    levels_.push_back({array, on_path, matched_});
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  std::size_t most_values_;
  std::string_view wanted_;
  std::vector<Level> levels_;
  std::size_t values_ = 0;
  std::size_t matched_ = 0;
  std::size_t found_offset_ = 0;
  bool entered_ = false;
};

/// A blank takes the place of each, so that nothing moves.
std::string without_trailing_commas(std::string_view given) {
  std::string text(given);
  auto last = std::string::npos, before_last = last;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '/' && (text[i + 1] == '/' || text[i + 1] == '*')) {
      i = std::min(text[i + 1] == '/' ? text.find('\n', i) : std::min(text.find("*/", i + 2), text.size()) + 1,
                   text.size());
      continue;
    }
    if (c == ' ' || c == '\n' || c == '\r' || c == '\t') continue;
    if ((c == ']' || c == '}') && before_last != std::string::npos && text[last] == ',' && text[before_last] != '[' &&
        text[before_last] != '{')
      text[last] = ' ';
    before_last = std::exchange(last, i);
    if (c == '"')
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
  }
  return text;
}

/// The value on one line, cut off soon after `room` characters.
void write_flat(const Json& value, std::size_t room, std::string& out) {
  if (!value.is_structured()) {
    out += dump(value);
    return;
  }
  out += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end() && out.size() <= room; ++item) {
    if (item != value.begin()) out += ", ";
    if (value.is_object()) out += dump(item.key()) + ": ";
    write_flat(*item, room, out);
  }
  out += value.is_array() ? ']' : '}';
}

void write_pretty(const Json& value, std::size_t indent, std::string& out) {
  constexpr std::size_t width = 100;
  const bool plain_list = value.is_array() && std::none_of(value.begin(), value.end(),
                                                           [](const Json& item) { return item.is_structured(); });
  std::string flat;
  write_flat(value, plain_list ? std::string::npos : width, flat);
  if (plain_list || !value.is_structured() || flat.size() + indent <= width) {
    out += flat;
    return;
  }
  out += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    out += item == value.begin() ? "\n" : ",\n";
    out.append(indent + 2, ' ');
    if (value.is_object()) out += dump(item.key()) + ": ";
    write_pretty(*item, indent + 2, out);
  }
  out += '\n' + std::string(indent, ' ') + (value.is_array() ? ']' : '}');
}

}  // namespace

Json parse_json(std::string_view text, std::size_t most_values) {
  // The parser takes a zero byte for the end of the text, and UTF-16 is full of them.
  if (text.find('\0') != std::string_view::npos)
    throw InputError("the file is not UTF-8: it holds zero bytes, as UTF-16 does. Save it as UTF-8.");
  const auto strict = without_trailing_commas(text);
  Scanner(strict, most_values, {}).scan();
  return Json::parse(strict, nullptr, true, true);
}

Located locate(std::string_view text, std::string_view place) {
  return Scanner(without_trailing_commas(text), limits::values_per_file, place).scan();
}

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string pretty(const Json& value) {
  std::string out;
  write_pretty(value, 0, out);
  return out + '\n';
}

Json json_number(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  if (value == std::floor(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
  return value;
}

}  // namespace fogcheck
