#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace fogcheck {

/// fogcheck cannot do the job with what it was given.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message, std::string where = {})
      : std::runtime_error(message), place(std::move(where)) {}
  std::string place;  ///< Such as "geometry[0].color"; empty when the message says it all.
};

/// All was read, and it shows too little for a verdict.
class TooLittleToJudge : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace fogcheck
