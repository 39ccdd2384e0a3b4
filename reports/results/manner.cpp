#include "reports/results/manner.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

namespace fogcheck {
namespace {

/// A picture and its control may each move by a code, and the figures are rounded.
constexpr double same_within = 2.5;
/// Two drivers with one bug may evaluate fog in different legal ways. Noise that its control shares is further off.
constexpr int same_cause_within = 16;
constexpr int blocks = 3;

std::string slug(std::string_view text, char gap) {
  constexpr std::size_t longest = 80;
  std::string word;
  for (const char c : text.substr(0, longest)) {
    if (std::isalnum(static_cast<unsigned char>(c)) || std::string_view("._+-").find(c) != std::string_view::npos)
      word += c;
    else if (!word.empty() && word.back() != gap)
      word += gap;
  }
  if (word.ends_with(gap)) word.pop_back();
  return word;
}

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

bool is_same_answer(const std::string& then, const std::string& now) {
  std::istringstream first(then), second(now);
  while (first || second) {
    std::string a, b;
    std::getline(first, a, '/');
    std::getline(second, b, '/');
    const auto x = number_in(a), y = number_in(b);
    if (a != b && !(x && y && std::abs(*x - *y) <= code_step(8) * std::max(1.0, std::abs(*x)))) return false;
  }
  return true;
}

std::vector<int> block_means(const Image& image) {
  constexpr int most_samples = 256;
  const int across = sampling_stride(image.width, most_samples), up = sampling_stride(image.height, most_samples);
  std::vector<double> sums(std::size_t{4} * blocks * blocks), counts(sums.size());
  for (int y = 0; y < image.height; y += up) {
    for (int x = 0; x < image.width; x += across) {
      const auto color = image.at(x, y);
      const auto first = 4 * static_cast<std::size_t>(y * blocks / image.height * blocks + x * blocks / image.width);
      for (std::size_t i = 0; i < 4; ++i) {
        sums[first + i] += image.bits[i] > 0 && color[i] > 0 ? std::min(color[i], 1.0) : 0;
        ++counts[first + i];
      }
    }
  }
  std::vector<int> means(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i)
    means[i] = static_cast<int>(std::lround(255 * sums[i] / std::max(counts[i], 1.0)));
  return means;
}

/// 0.1.0 had a cause for each thing that a mistake could hit, where there are conditions now.
std::string migrated(const std::string& id) {
  constexpr std::pair<std::string_view, const char*> renamed[] = {{"not-applied-to-", "not-applied"},
                                                                  {"inverted-off", "not-applied"},
                                                                  {"ignored-", "ignored"},
                                                                  {"not-restored-", "not-restored"}};
  for (const auto& [start, now] : renamed)
    if (id.starts_with(start)) return now;
  return id;
}

/// It kept wrong answers as "step 1 gave 2; step 3 gave 4".
Manner from_first_release(const CaseResult& result) {
  Manner manner;
  for (const auto& cause : result.diagnosis ? std::vector{*result.diagnosis} : result.evidence.causes)
    manner.causes.push_back({.id = slug(migrated(cause.id), '-'), .fitted = cause.fitted});
  std::istringstream parts(result.signature);
  for (std::string part; std::getline(parts >> std::ws, part, ';');) {
    std::istringstream words(part);
    std::string step, gave, answer;
    if (std::size_t index = 0; words >> step >> index >> gave && step == "step" && std::getline(words, answer))
      manner.answers[index] = slug(answer, '/');
  }
  if (!result.worst && !manner.answers.empty()) manner.causes.clear();
  return manner;
}

}  // namespace

std::string Manner::text() const {
  std::string words;
  for (const auto& [step, answer] : answers) words += fmt::format(" step{}={}", step, answer);
  for (const auto& cause : causes)
    words += " cause=" + cause.id + (cause.fitted ? fmt::format("@{:.5g}", *cause.fitted) : "");
  if (worst) words += fmt::format(" worst={:.0f} means=", *worst);
  for (const int mean : means) words += fmt::format("{:02x}", mean);
  return words.substr(words.empty() ? 0 : 1);
}

Manner parse_manner(std::string_view text) {
  Manner manner;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    const auto key = word.substr(0, word.find('=')), value = word.substr(std::min(key.size() + 1, word.size()));
    const double step = key.starts_with("step") ? number_in(key.substr(4)).value_or(-1) : -1;
    if (const auto id = value.substr(0, value.find('@')); key == "cause") {
      manner.causes.push_back({.id = id, .fitted = number_in(value.substr(std::min(id.size() + 1, value.size())))});
    } else if (key == "worst" && number_in(value)) {
      manner.worst = number_in(value);
    } else if (key == "means" && value.find_first_not_of("0123456789abcdef") == std::string::npos) {
      for (std::size_t i = 0; i < value.size(); i += 2)
        manner.means.push_back(std::stoi(value.substr(i, 2), nullptr, 16));
    } else if (step >= 0 && step < 1e9) {
      manner.answers[static_cast<std::size_t>(step)] = value;
    } else {
      throw InputError(fmt::format(
          "\"{:.60}\" does not tell how a case fails. Take the line as fogcheck wrote it, or remove it.", word));
    }
  }
  return manner;
}

Manner measure_manner(const Reference& reference, const Image& image, const Judgement& judgement,
                      const Diagnosis& diagnosis) {
  constexpr double largest = 1e4;
  Manner manner;
  for (const auto& check : judgement.checks)
    if (check.grade == Grade::Fail) manner.answers[check.step] = slug(check.actual, '/');
  if (judgement.image_grade != Grade::Fail && !manner.answers.empty()) return manner;
  for (const auto& cause : diagnosis.causes)
    if (cause.explains.contains(picture_part) && (cause.predict || cause.breadth == Cause::Breadth::Plain))
      manner.causes.push_back({.id = slug(cause.id, '-'), .fitted = cause.fitted});
  if (image.width != reference.trace().width || image.height != reference.trace().height) return manner;
  // Which law is closest may turn on one code.
  const auto nominal = reference.legal().nominal();
  const auto worst = judgement.choice == nominal
                         ? judgement.misses.worst
                         : compare(reference.comparison(image), reference.legal().hypothesis(nominal)).worst;
  manner.worst = worst ? std::min(255 * worst->excess, largest) : 0;
  manner.means = block_means(image);
  return manner;
}

std::optional<Manner> manner_of(const CaseResult& result) {
  auto manner = result.manner.empty() ? from_first_release(result) : parse_manner(result.manner);
  if (result.worst) manner.closest_worst = result.worst->allowed.excess(result.worst->value);
  return manner.text().empty() && !manner.closest_worst ? std::nullopt : std::optional(manner);
}

Manner brief_manner_of(const CaseResult& result) {
  auto manner = manner_of(result).value_or(Manner());
  const auto claimed =
      std::ranges::find(manner.causes, slug(result.diagnosis ? result.diagnosis->id : "", '-'), &Cause::id);
  if (!manner.causes.empty()) manner.causes = {claimed == manner.causes.end() ? manner.causes.front() : *claimed};
  return manner;
}

bool is_alike(const Manner& then, const Manner& now) {
  const auto is_near = [](double a, double b) { return a == b || std::abs(a - b) <= same_within; };
  if (!std::ranges::equal(then.answers, now.answers, [](const auto& a, const auto& b) {
        return a.first == b.first && is_same_answer(a.second, b.second);
      }))
    return false;
  if (std::ranges::find_first_of(then.causes, now.causes, same_cause) != then.causes.end())
    return then.means.empty() || now.means.empty() ||
           std::ranges::equal(then.means, now.means, [](int a, int b) { return std::abs(a - b) <= same_cause_within; });
  if (then.worst && now.worst)
    return is_near(*then.worst, *now.worst) && std::ranges::equal(then.means, now.means, is_near);
  if (then.closest_worst && now.closest_worst) return is_near(*then.closest_worst, *now.closest_worst);
  const auto has_picture = [](const Manner& one) { return !one.causes.empty() || one.worst || one.closest_worst; };
  return !has_picture(then) && !has_picture(now);
}

bool fails_differently(const CaseResult& then, const CaseResult& now) {
  if (then.outcome != now.outcome) return true;
  if (then.outcome != Status::Fail) return false;
  const auto first = manner_of(then), second = manner_of(now);
  return first && second && !is_alike(*first, *second);
}

}  // namespace fogcheck
