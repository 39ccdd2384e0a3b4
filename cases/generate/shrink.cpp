#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/generate/random_scene.hpp"
#include "cases/scene/company.hpp"

namespace fogcheck {
namespace {

class Shrinker {
 public:
  Shrinker(Json scene, const std::function<bool(const Json&)>& still_fails)
      : scene_(std::move(scene)), still_fails_(still_fails) {}

  Json run() {
    for (int round = 0; round < 4; ++round) {
      const auto before = scene_;
      remove_parts(scene_);
      round_numbers(scene_);
      if (scene_ == before) break;
    }
    return scene_;
  }

 private:
  /// Keeps the change to a part of the scene if the scene still fails.
  bool attempt(Json& part, Json changed) {
    std::swap(part, changed);
    if (still_fails_(scene_)) return true;
    std::swap(part, changed);
    return false;
  }

  void remove_parts(Json& value) {
    if (!value.is_structured() || (value.is_array() && !value.empty() && value[0].is_number())) return;
    for (auto i = static_cast<std::ptrdiff_t>(value.size()) - 1; i >= 0; --i) {
      if (value.is_object() &&
          lists_word("name rule size background color positions", std::next(value.begin(), i).key()))
        continue;
      auto smaller = value;
      smaller.erase(std::next(smaller.begin(), i));
      attempt(value, std::move(smaller));
    }
    for (auto& part : value) remove_parts(part);
  }

  void round_numbers(Json& value) {
    if (value.is_structured())
      for (auto& part : value) round_numbers(part);
    if (!value.is_number_float()) return;
    const double exact = value;
    if (exact == std::stod(fmt::format("{:.4g}", exact))) return;
    for (int digits = 0; digits <= 7; ++digits)
      if (attempt(value,
                  json_number(digits == 0 ? std::round(exact) : std::stod(fmt::format("{:.{}g}", exact, digits)))))
        return;
  }

  Json scene_;
  const std::function<bool(const Json&)>& still_fails_;
};

}  // namespace

Json shrink(Json scene, const std::function<bool(const Json&)>& still_fails) {
  return Shrinker(std::move(scene), still_fails).run();
}

}  // namespace fogcheck
