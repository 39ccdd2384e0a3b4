// Defaults, variables and sweeps: from one written entry to the cases that it stands for.
#pragma once

#include <cstddef>
#include <functional>

#include "cases/format/json.hpp"

namespace fogcheck {

/// A limit that ends the reading of the whole file.
class FileLimitError : public InputError {
  using InputError::InputError;
};

class Expander {
 public:
  /// `file` is the object that holds "define" and "defaults", if the file has them.
  explicit Expander(const Json& file) : file_(file) {}

  /// How many cases the entry gives, without making them.
  [[nodiscard]] std::size_t count(const Json& entry) const;
  void expand(const Json& entry, const std::function<void(const Json&)>& take);

 private:
  const Json& file_;
  std::size_t values_made_ = 0;
};

}  // namespace fogcheck
