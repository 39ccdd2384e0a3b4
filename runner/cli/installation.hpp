// Where an installation keeps its parts. They are found from the program, so the whole can be moved.
#pragma once

#include <filesystem>

namespace fogcheck {

std::filesystem::path gl_worker_path();
std::filesystem::path suite_path();
std::filesystem::path known_faults_path();

}  // namespace fogcheck
