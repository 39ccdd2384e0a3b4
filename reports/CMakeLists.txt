find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)

add_library(fogcheck_reports STATIC results/baseline.cpp results/baseline_file.cpp results/known.cpp results/manner.cpp
  results/detail.cpp results/findings.cpp results/fingerprint.cpp formats/depth_file.cpp formats/html.cpp formats/junit.cpp
  results/merge.cpp formats/png.cpp results/results_json.cpp results/summary.cpp results/verdict.cpp formats/text_formats.cpp)
fogcheck_target(fogcheck_reports)
fogcheck_embed(fogcheck_reports report_html html/report.html)
fogcheck_embed(fogcheck_reports report_css html/report.css)
fogcheck_embed(fogcheck_reports report_js html/dom.js html/planes.js html/viewer.js html/plot.js html/case.js
  html/finding.js html/rules.js html/overview.js html/list.js html/compare.js html/main.js)
target_link_libraries(fogcheck_reports PUBLIC fogcheck_reference fmt::fmt PNG::PNG ZLIB::ZLIB PkgConfig::re2
  PRIVATE pugixml::pugixml OpenEXR::OpenEXR)
