// Tells when a renderer that fails follows some other fog steadily, and so could be held to that.
#pragma once

#include "reference/findings/trial.hpp"

namespace fogcheck {

struct RecognisedLook {
  std::string json;
  std::size_t failures = 0;      ///< Of the pictures that were held against it.
  std::set<std::string> mended;  ///< Those of them that it explains.
};

std::optional<RecognisedLook> recognise_look(const std::vector<std::shared_ptr<Trial>>& trials);

}  // namespace fogcheck
