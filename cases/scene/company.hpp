// Fog's company: features of GL that do real work beside it, and that the reference does not model. A scene with any is
// judged against its control. company_table.inc has the rows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cases/scene/tokens.hpp"

namespace fogcheck {

enum class Company : std::uint8_t {
#define COMPANY(id, ...) id,
#define OPERATION(...)
#include "cases/scene/company_table.inc"
};

/// Something done between two steps that must change neither fog's state nor the picture.
enum class Operation : std::uint8_t {
#define COMPANY(...)
#define OPERATION(id, ...) id,
#include "cases/scene/company_table.inc"  // NOLINT(readability-duplicate-include)
};

/// What a driver must be, to have something.
struct Availability {
  int version = 0;                  ///< Of desktop GL, as ten times major plus minor; 0 stands for OpenGL ES 1.1 too.
  std::string_view extension = {};  ///< Needed as well.
};

/// How something changes which pixels a primitive covers, beyond leaving some out.
enum class Spread : std::uint8_t {
  None,
  Smooth,         ///< It reaches up to a pixel further.
  Samples,        ///< Pixels at its edges are mixtures.
  SomeSamples,    ///< Any pixel is a mixture with the background.
  InsetViewport,  ///< See inset_viewport().
  UpsideDown
};

struct CompanyInfo {
  Company company;
  std::string_view name;
  std::string_view family;  ///< Its members exclude each other.
  Availability needs = {};
  std::string_view excludes = {};  ///< Names of conditions or families, with spaces between.
  Spread spread = Spread::None;
  /// Of the combinations. A new row takes the next, so that the cases of earlier ones stay as they are.
  int edition = 1;

  [[nodiscard]] bool has_samples() const { return spread == Spread::Samples || spread == Spread::SomeSamples; }
};

struct OperationInfo {
  Operation operation;
  std::string_view name;
  Availability needs = {};
};

std::span<const CompanyInfo> all_company();
std::span<const OperationInfo> all_operations();
const CompanyInfo& info(Company company);
const OperationInfo& info(Operation operation);

/// The feature by which a worker offers a row is its name after this.
inline constexpr std::string_view company_prefix = "with_";
std::string_view feature_of(Company company);
std::string_view feature_of(Operation operation);

bool lists_word(std::string_view words, std::string_view word);
bool go_together(const CompanyInfo& a, const CompanyInfo& b);

/// x, y, width and height.
inline std::array<int, 4> inset_viewport(int width, int height) {
  return {width / 8, height / 16, width - width / 4, height - height / 4};
}

namespace tokens {
Tokens company();
Tokens operations();
}  // namespace tokens

}  // namespace fogcheck
