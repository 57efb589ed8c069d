#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/cli/console.h"
#include "tool/cli/last_run.h"
#include "tool/cli/shared_options.h"
#include "tool/report/layout.h"
#include "tool/report/terminal.h"
#include "tool/workspace/saving.h"

namespace infercheck::cli {
namespace {

const Finding& find_by_id(const RunResult& run, const std::string& prefix) {
  std::vector<const Finding*> matches;
  std::string listing;
  const auto consider = [&](const Finding& finding) {
    if (!equal_ignoring_case(finding.id.substr(0, prefix.size()), prefix)) return;
    constexpr std::size_t kMostListed = 10;
    if (matches.size() < kMostListed) listing += fmt::format(" {} ({})", finding.id, finding.op);
    matches.push_back(&finding);
  };
  for (const Finding& finding : run.findings) {
    consider(finding);
    std::ranges::for_each(finding.parts, consider);
  }
  if (matches.empty() || prefix.empty()) {
    throw Error(fmt::format("no finding has the id {} in the last {}, which had {}", cite(prefix),
                            run.command, report::counted(run.findings.size(), "finding")));
  }
  if (matches.size() > 1 && matches[0]->id.size() > prefix.size())
    throw Error(fmt::format("{} begins {} ids:{}", cite(prefix), matches.size(), listing));
  return *matches[0];
}

/// A command about findings of the last run. It does nothing unless every id is right.
class FindingCommand : public Command {
 public:
  void declare(CommandLine& line) override {
    line.texts("ID", "", "Findings' ids, or their first digits", ids_);
    line.require("ID");
    line.path("--report", "FILE", "Read this --json report instead of the last run", report_);
    declare_cache(line, cache_dir_);
  }

 protected:
  std::vector<const Finding*> load_findings() {
    last_ = report_.empty() ? find_last_run(cache_dir_) : LastRun{read_report(report_)};
    std::vector<const Finding*> findings;
    findings.reserve(ids_.size());
    for (const std::string& id : ids_) findings.push_back(&find_by_id(last_.run, id));
    return findings;
  }

  LastRun last_;

 private:
  std::vector<std::string> ids_;
  fs::path report_;
  fs::path cache_dir_;
};

void require_test(const Finding& finding) {
  if (!finding.test.empty()) return;
  throw Error(finding.id + (finding.witness.empty() ? " has no case to make a test of"
                                                    : " has no GoogleTest case, since ExecuteTestCase cannot "
                                                      "show this fault; `save` without --gtest keeps it"));
}

std::string render_excerpt(const Finding& finding) {
  std::string text;
  std::string_view rest = finding.excerpt;
  for (int number = finding.excerpt_line; !rest.empty(); ++number) {
    std::string line(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    std::ranges::replace(line, '\t', ' ');
    text += fmt::format("  {} {:>6} |{}{}\n", number == finding.line ? '>' : ' ', number,
                        line.empty() ? "" : " ", escape_controls(line));
  }
  return text.empty() ? "" : "\n" + text;
}

std::string render_background(const RunResult& run, const Finding& finding) {
  // By Trust.
  constexpr std::array kTrust{"implausible: only odd cases were seen to fail, which may not be valid",
                              "plausible: the static case is ordinary, but nothing vouches that it is valid",
                              "derived: the static case is a valid call of the tree's, with other sizes",
                              "trusted: a model, a case file or a test says that the static case is valid"};
  std::vector<report::Row> rows{
      {"law", fmt::format("{}: {}", name_of(finding.cause.law), info(finding.cause.law).statement)}};
  if (const std::string detail = detail_of(finding.cause); !detail.empty()) rows.push_back({"cause", detail});
  if (!finding.actual.empty()) rows.push_back({"trust", kTrust[static_cast<std::size_t>(finding.trust)]});
  if (!finding.function.empty()) rows.push_back({"function", finding.function});
  rows.push_back({"source", report::path_from_caller(run, finding.source)});
  for (const OperatorSummary& op : run.operators) {
    if (op.op == finding.op && op.source == finding.source && !op.signature.empty())
      rows.push_back({"declared", op.signature});
  }
  return "\n" + report::render_table(rows, "ll");
}

class Explain : public FindingCommand {
  void declare(CommandLine& line) override {
    FindingCommand::declare(line);
    line.flag("--gtest", "Print a GoogleTest case instead", as_test_);
  }

  int run() override {
    const std::vector<const Finding*> findings = load_findings();
    report::TerminalStyle style = terminal_style({});
    style.replay_options = last_.replay_options;
    std::string text;
    for (const Finding* finding : findings) {
      if (as_test_) require_test(*finding);
      if (!text.empty()) text += "\n";
      text += as_test_ ? finding->test
                       : report::render_finding(last_.run, *finding, style) +
                             render_background(last_.run, *finding) + render_excerpt(*finding);
      for (const Finding& part : as_test_ ? std::span<const Finding>() : finding->parts) {
        Finding brief = part;
        if (brief.fix == finding->fix) brief.fix.clear();
        text += "\n" + report::render_finding(last_.run, brief, style);
      }
    }
    print(text);
    return kPassed;
  }

  bool as_test_ = false;
};

class Save : public FindingCommand {
  void declare(CommandLine& line) override {
    FindingCommand::declare(line);
    line.flag("--gtest", "Add a GoogleTest case to the operator's test file instead", as_test_);
  }

  int run() override {
    const std::vector<const Finding*> findings = load_findings();
    for (const Finding* finding : findings) {
      if (as_test_) require_test(*finding);
      if (finding->witness.empty()) throw Error(finding->id + " has no case to save");
      if (finding->cause.aspect == Aspect::failed_test)
        throw Error(finding->id + " is a failing test, which keeps its case already");
      if (finding->cause.law == Law::unchanged && finding->if_intended.empty())
        throw Error(finding->id + " is a crash or is already intended, so no case can ask for it");
    }
    for (const Finding* finding : findings) {
      const SavedCase saved = (as_test_ ? save_test : save_witness)(last_.run.root, *finding);
      print(escape_controls(fmt::format("{}:{}: {} {}", fs::proximate(saved.file).string(), saved.line,
                                        saved.is_new ? "saved" : "already holds", finding->witness)) +
            "\n");
    }
    return kPassed;
  }

  bool as_test_ = false;
};

const CommandEntry<Explain> kExplain({80, "explain", "Show findings of the last run in full",
                                      "explain 3f9a\nexplain 3f9a --gtest"});
const CommandEntry<Save> kSave({90, "save", "Append findings' witnesses to their operators' .cases files",
                                "save 3f9a 07c2\nsave 3f9a --gtest"});

}  // namespace
}  // namespace infercheck::cli
