#include "runner/execute/image_folder.hpp"

#include <fmt/ranges.h>

#include <future>

#include "reports/formats/depth_file.hpp"
#include "reports/formats/png.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

struct Files {
  fs::path frame, control, mask;
  std::vector<fs::path> depths = {};  ///< Those that are there.
};

Files files_of(const Case& the_case, const fs::path& folder) {
  const auto name = the_case.name + ".png";
  Files files{folder / name, folder / "control" / name, folder / "mask" / name};
  for (const auto* extension : depth_extensions)
    if (auto path = folder / "depth" / (the_case.name + extension); the_case.scene.capture && fs::exists(path))
      files.depths.push_back(std::move(path));
  return files;
}

std::string what_is_absent(const Case& the_case, const Files& files) {
  const auto& scene = the_case.scene;
  if (!fs::exists(files.frame))
    return files.frame.string() + (is_picture(scene) || scene.capture ? "" : " (--pictures leaves this case out)");
  if ((scene.capture || !scene.company.empty()) && !fs::exists(files.control))
    return files.control.string() + ", the same picture with fog off";
  if (scene.capture && files.depths.empty())
    return (files.frame.parent_path() / "depth" / the_case.name).string() + ".pfm, .exr or .png, its depth buffer";
  return {};
}

/// Its mistakes name the file.
template <class Read>
auto reading(const fs::path& path, const Read& read) try {
  return read(path);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

DepthImage read_depth_of(const Scene& scene, const std::vector<fs::path>& paths) {
  if (paths.size() > 1)
    throw InputError(fmt::format("there are both {} and {}. Keep one.", paths[0].string(), paths[1].string()));
  if (scene.capture == DepthKind::Eye && paths[0].extension() == ".png")
    throw InputError(
        paths[0].string() +
        R"(: a PNG holds 0 to 1, and so no eye depth. If 0 is the near plane and 1 the far one, give the capture "depth": "linear".)");
  return reading(paths[0], read_depth);
}

CaseResult judge_files(const Case& the_case, const Driver& driver, const Files& files, const Options& options,
                       Depth depth) {
  const bool is_capture = the_case.scene.capture.has_value();
  // Decoding takes longer than judging, so a capture's files are read side by side.
  auto control = std::async(is_capture ? std::launch::async : std::launch::deferred, [&] {
    return fs::exists(files.control) ? std::optional(Observation{reading(files.control, read_png)}) : std::nullopt;
  });
  const Observation frame{reading(files.frame, read_png)};
  if (is_nominal_png(files.frame, frame.image))
    return bare_result(
        the_case, Status::Missing,
        files.frame.string() +
            " was written by `fogcheck reference`, and not by a renderer. Save yours in a folder of its own");
  const auto depth_image = is_capture ? std::optional(read_depth_of(the_case.scene, files.depths)) : std::nullopt;
  const auto mask = fs::exists(files.mask) ? std::optional(reading(files.mask, read_png)) : std::nullopt;
  auto judging = judging_of(options);
  judging.depth = depth_image ? &*depth_image : nullptr;
  judging.mask = mask ? &*mask : nullptr;
  return evaluate(the_case, driver, frame, [&](const Scene&) { return control.get(); }, judging, options.strict, depth);
}

}  // namespace

CaseResult check_image(const Case& the_case, const Driver& driver, const Options& options, Depth depth) try {
  const auto& scene = the_case.scene;
  if (has_queries_or_errors(scene))
    return skipped(the_case, SkippedBy::Other, "an image cannot show queries and errors");
  if (!info(scene.target).holds_unit_colors)
    return skipped(the_case, SkippedBy::Other, "a PNG cannot hold floats or colour indices");
  const auto files = files_of(the_case, options.images);
  if (!scene.company.empty() && options.paths.empty() && !fs::exists(files.frame) && !fs::exists(files.control))
    return skipped(the_case, SkippedBy::Other, "needs features of GL, and a control");
  if (const auto absent = what_is_absent(the_case, files); !absent.empty())
    return bare_result(the_case, Status::Missing, "there is no " + absent);
  return judge_files(the_case, driver, files, options, depth);
} catch (const TooLittleToJudge& refusal) {
  return bare_result(the_case, std::nullopt, refusal.what());
} catch (const InputError& error) {
  auto result = bare_result(the_case, Status::Fail, error.what());
  result.outside_fog = "its images cannot be used";
  result.evidence = observed("unreadable", result.message, Cause::Breadth::Plain, Blame::Other);
  result.evidence.causes.front().general = "an image cannot be used";
  return result;
}

}  // namespace fogcheck
