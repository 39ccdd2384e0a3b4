#include "runner/cli/installation.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

fs::path beside_program(const char* relative) {
  return (fs::canonical("/proc/self/exe").parent_path() / relative).lexically_normal();
}

}  // namespace

fs::path gl_worker_path() { return beside_program(FOGCHECK_WORKER_DIR) / "fogcheck-gl-worker"; }

fs::path suite_path() { return beside_program(FOGCHECK_DATA_DIR) / "suite"; }

fs::path known_faults_path() { return beside_program(FOGCHECK_DATA_DIR) / "known"; }

}  // namespace fogcheck
