// Only fogs that engines have on purpose are tried, so that a wrong density is never written out as a look.
#include "reference/findings/recognise.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/format/read_look.hpp"
#include "reference/judge/capture.hpp"
#include "reference/judge/search.hpp"

namespace fogcheck {
namespace {

// Of those that fit as well the first is taken, so the tightest and the plainest come first.
struct Measure {
  const char* distance;
  const char* evaluation = nullptr;
};
constexpr const char *planar = "abs(z)", *radial = "sqrt(x^2 + y^2 + z^2)", *cylinder = "max(sqrt(x^2 + z^2), abs(y))";
constexpr Measure measures[] = {{planar},
                                {radial},
                                {"-z"},
                                {"(clip_z + clip_w) / 2"},
                                {"clip_w"},
                                {"clip_z"},
                                {cylinder},
                                {"sqrt(x^2 + z^2)"},
                                {planar, "vertex-distance"},
                                {radial, "vertex-distance"},
                                {cylinder, "vertex-distance"},
                                {planar, "vertex"},
                                {radial, "vertex"},
                                {"-z", "vertex"}};

/// A mode that is drawn with no fog is one that the renderer does not have.
constexpr std::string_view no_fog = "1";

struct Curves {
  const char* mode;
  std::array<std::string_view, 5> factors;
};
constexpr Curves curves[] = {
    {"linear",
     {"(end - c) / (end - start)", "1 - smoothstep(start, end, c)", "clamp((end - c) / (end - start), 0, 1)^2.2",
      "clamp((end - c) / (end - start), 0, 1)^2", no_fog}},
    {"exp2", {"exp(-(density * c)^2)", "exp(-(density * c)^2)^2.2", no_fog}},
    {"exp", {"exp(-density * c)", "exp(-density * c)^2.2", "exp(-(density * c)^2)", no_fog}}};

struct Mixing {
  const char* blend = nullptr;
  const char* fog_color = nullptr;
};
constexpr Mixing mixings[] = {{}, {"linear-light"}, {"gamma-2.2"}, {nullptr, "linear-light"}, {nullptr, "gamma-2.2"}};

/// An engine has quirks beside its fog, such as colours that it does not clamp.
constexpr std::size_t one_in_unexplained = 4;
constexpr std::size_t most_pictures_per_mode = 400;

/// One picture, ready to be held against many looks.
struct Exhibit {
  const Trial* trial;
  std::array<std::unique_ptr<const Reference>, 2> references = {};  ///< With sharp edges, and with antialiased ones.
  std::vector<Witness> witnesses = {};

  bool fits(const std::shared_ptr<const Look>& look) {
    const auto& image = trial->observation()->image;
    auto& own = references[look->antialiased];
    if (!own)
      own = std::make_unique<Reference>(trial->the_case, trial->driver, image.bits,
                                        JudgeOptions{.look = std::make_shared<Look>(Look{.antialiased = true})},
                                        references[0]->fragments().aids());
    const auto& fragments = own->fragments();
    const auto laws = legal_laws(fragments.geometry().groups, own->driver(), {.look = look}, fragments.buffer());
    const bool is_capture = fragments.aids().depth != nullptr;
    if (!Search(own->comparison(image, is_capture ? fragments.buffer().imprecision : 0), laws, &witnesses).find_any())
      return false;
    if (!is_capture) return true;
    const Reference strict(trial->the_case, trial->driver, image.bits, {.look = look}, fragments.aids());
    const auto judgement = strict.judge(image);
    return judgement.grade != Grade::Fail && !why_capture_is_blind(strict, judgement.choice);
  }
};

struct Score {
  std::size_t misses = 0;
  std::set<std::string> mended = {};
};

class Recogniser {
 public:
  explicit Recogniser(const std::vector<std::shared_ptr<Trial>>& trials) {
    for (const bool failing : {true, false})
      for (const auto& trial : trials)
        if (trial->observation() && trial->is_picture_wrong() == failing && !trial->the_case.scene.fog_type)
          admit(*trial);
  }

  std::optional<RecognisedLook> run() {
    std::optional<RecognisedLook> best;
    auto allowed = failures_ / one_in_unexplained;
    for (std::size_t i = 0; i < 2 * std::size(mixings) * std::size(measures) && failures_ > 0; ++i) {
      const auto& [distance, evaluation] = measures[i % std::size(measures)];
      const auto& [blend, fog_color] = mixings[i / std::size(measures) % std::size(mixings)];
      Json look = {{"distance", distance}, {"factor", nullptr}};
      for (const auto& [key, value] : {std::pair("evaluation", evaluation), {"blend", blend}, {"fog_color", fog_color}})
        if (value) look[key] = value;
      if (i >= std::size(mixings) * std::size(measures)) look["antialiased"] = true;
      const auto score = choose_factors(look, allowed);
      if (!score || score->mended.empty()) continue;
      best = {dump(named(look)), failures_, score->mended};
      if (score->misses == 0) break;
      allowed = score->misses - 1;
    }
    return best;
  }

 private:
  /// Only a picture whose distance is left to the renderer, and whose fog is defined, can tell.
  void admit(const Trial& trial) {
    auto reference = trial.ruling().reference;
    const auto& groups = reference->fragments().geometry().groups;
    const auto is_outside = [](const Cause& cause) {
      return cause.blame == Blame::Other && cause.breadth == Cause::Breadth::Plain && cause.id != "antialiased";
    };
    if (groups.size() != 1 || !groups[0].state.shows_fog() || !groups[0].state.curve().is_defined() ||
        has_given_distance(groups[0]) || groups[0].state.params.choice(Param::Distance) != any_distance ||
        std::ranges::any_of(trial.diagnosis.causes, is_outside))
      return;
    auto& own = by_mode_[find_token(tokens::modes, groups[0].state.curve().mode())->name];
    if (own.size() == most_pictures_per_mode) return;
    failures_ += trial.is_picture_wrong();
    auto witnesses = first_witnesses(reference->fragments());
    own.push_back({&trial, {std::move(reference)}, std::move(witnesses)});
  }

  /// None if more than `allowed` pictures would not fit.
  std::optional<Score> score_of(const Json& json, std::vector<Exhibit>& exhibits, std::size_t allowed) {
    const auto look = std::make_shared<Look>(read_look(json));
    Score score;
    for (auto& exhibit : exhibits) {
      const bool fits = exhibit.fits(look);
      if (fits && exhibit.trial->is_picture_wrong()) score.mended.insert(exhibit.trial->the_case.name);
      if (score.misses += !fits; score.misses > allowed) return std::nullopt;
    }
    return score;
  }

  std::optional<Score> choose_factors(Json& look, std::size_t allowed) {
    Score total;
    auto chosen = Json::object();
    for (const auto& [mode, factors] : curves) {
      auto& exhibits = by_mode_[mode];
      if (exhibits.empty()) continue;
      std::optional<Score> best;
      for (const auto factor : factors) {
        if (factor.empty() || (best && best->misses == 0)) break;
        look["factor"] = {{mode, factor}};
        const auto score =
            score_of(look, exhibits, best ? best->misses - 1 : std::min(allowed - total.misses, exhibits.size() / 2));
        if (!score) continue;
        best = factor == no_fog ? Score{score->misses} : score;
        chosen[mode] = factor;
      }
      if (!best) return std::nullopt;
      total.misses += best->misses;
      total.mended.merge(best->mended);
      if (chosen[mode] == std::string(no_fog)) chosen.erase(mode);
    }
    look["factor"] = std::move(chosen);
    return total;
  }

  /// A shipped look lends its name to one that says the same of the modes that were seen.
  static Json named(const Json& look) {
    Json whole = {{"name", "recognised"}};
    const auto unordered = nlohmann::json(look);
    for (const auto& [name, shipped] : shipped_looks().items()) {
      auto same = nlohmann::json(shipped);
      same.merge_patch(unordered);
      same.erase("antialiased");
      const bool has_all_keys = shipped.size() == look.size() - look.count("antialiased");
      if (has_all_keys && same == nlohmann::json(shipped)) whole["name"] = "like " + name;
    }
    whole.update(look);
    return whole;
  }

  std::map<std::string_view, std::vector<Exhibit>> by_mode_;
  std::size_t failures_ = 0;
};

}  // namespace

std::optional<RecognisedLook> recognise_look(const std::vector<std::shared_ptr<Trial>>& trials) {
  // A GL driver has no fog but GL's.
  const auto may_have_look = [](const auto& trial) {
    return trial->is_picture_wrong() && trial->driver.api == Api::Other;
  };
  if (std::ranges::none_of(trials, may_have_look)) return std::nullopt;
  return Recogniser(trials).run();
}

}  // namespace fogcheck
