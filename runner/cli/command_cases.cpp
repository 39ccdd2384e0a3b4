// list, validate, schema and reference: the commands that need no driver.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/format/forms.hpp"
#include "cases/format/scene_json.hpp"
#include "reference/include/fogcheck/fogcheck.hpp"
#include "reference/judge/judge.hpp"
#include "reports/formats/formats.hpp"
#include "reports/formats/png.hpp"
#include "runner/cli/output_folder.hpp"
#include "runner/cli/selection.hpp"
#include "runner/execute/process.hpp"

namespace fogcheck {

int list_command(const Options& options) {
  const Selection selection(options);
  for (const auto* one : selection.cases()) std::puts(one->name.c_str());
  return exit_holds;
}

int validate_command(const Options& options) {
  const Selection selection(options);
  std::size_t pixels = 0, skipped = 0;
  for (const auto* one : selection.cases()) {
    const bool is_skipped = reason_to_skip(*one, options.look).has_value();
    skipped += is_skipped;
    // The built-in suite's are GL's.
    if (!options.look || (!is_skipped && !options.paths.empty())) pixels += one->expect.size();
  }
  fmt::print("{} and {} agree with {}.\n", counted(selection.cases().size() - skipped, "case"),
             counted(pixels, "expected pixel"),
             options.look ? "the look " + printable(options.look->name) : "the reference");
  if (skipped > 0) fmt::print("Under it {} would be skipped.\n", counted(skipped, "case"));
  return exit_holds;
}

int schema_command(const Options& /*options*/) {
  fmt::print("{}", pretty(case_schema()));
  return exit_holds;
}

int reference_command(const Options& options) {
  const Selection selection(options);
  OutputFolder folder(options.out);
  for (const auto& file : selection.files()) folder.add_input(file);
  folder.prepare();
  catch_interrupts();
  std::size_t written = 0;
  for (const auto* one : selection.cases()) {
    if (one->scene.capture || reason_to_skip(*one, options.look)) continue;
    ++written;
    Json scene = {{"format", 1}, {"name", one->name}};
    if (!one->rule.empty()) scene["rule"] = one->rule;
    if (!one->description.empty()) scene["description"] = one->description;
    if (one->means_undefined) scene["undefined"] = true;
    scene.update(write_resolved(one->scene));
    folder.stage(one->name + ".json", pretty(scene));
    // What company draws is not modelled.
    if (one->scene.company.empty())
      folder.stage(one->name + ".png", encode_nominal_png(nominal_image(*one, options.model, options.look)));
  }
  if (written == 0) throw InputError("there is nothing to draw: each case is a capture, or is skipped under the look.");
  folder.commit();
  fmt::print("Wrote NAME.json and NAME.png for {} to {}\n", counted(written, "case"), printable(options.out));
  return exit_holds;
}

}  // namespace fogcheck
