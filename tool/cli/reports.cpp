#include "tool/cli/reports.h"

#include <array>

#include "core/error.h"
#include "tool/protocol/json.h"
#include "tool/report/formats.h"
#include "tool/report/tables.h"

namespace infercheck::cli {
namespace {

struct FileFormat {
  const char* option;
  const char* help;
  std::string (*render)(const report::Report&);
};

constexpr std::array kFormats = std::to_array<FileFormat>({
    {"--json", "Write a JSON report", [](const report::Report& all) { return protocol::to_json(all.run); }},
    {"--junit", "Write JUnit XML, for a CI server's test view", report::render_junit},
    {"--sarif", "Write SARIF 2.1.0, for code scanning", report::render_sarif},
    {"--markdown", "Write a job summary in Markdown", report::render_markdown},
    {"--html", "Write one self-contained page", report::render_html},
});

}  // namespace

void ReportFiles::declare_files(CommandLine& line) {
  files_.resize(kFormats.size());
  for (std::size_t index = 0; index < kFormats.size(); ++index)
    line.path(kFormats[index].option, "FILE", kFormats[index].help, files_[index]);
}

void ReportFiles::declare(CommandLine& line) {
  declare_files(line);
  line.flag("--conformance", "Print each model's constraints, with their counts and verdicts", conformance_);
}

void ReportFiles::prepare(const std::vector<fs::path>& others) {
  if (!destinations_) destinations_.emplace(files_, others);
}

void ReportFiles::write(const RunResult& run, const report::TerminalStyle& style, Severity fail_on,
                        std::vector<std::string>& errors, const std::string& json) {
  report::Report all{run, style, fail_on};
  all.style.colour = false;
  prepare();
  destinations_->write(
      [&](std::size_t index) { return index == 0 && !json.empty() ? json : kFormats[index].render(all); },
      errors);
}

std::string ReportFiles::conformance(const RunResult& run) const {
  return conformance_ ? report::render_conformance(run) : "";
}

}  // namespace infercheck::cli
