#include <fmt/core.h>

#include <algorithm>

#include "core/text/escape.h"
#include "core/text/print.h"
#include "core/text/spelling.h"
#include "tool/cli/answers.h"
#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/report/layout.h"
#include "tool/system/files.h"
#include "tool/tables/case_row.h"

namespace infercheck::cli {
namespace {

struct Arguments {
  WorkspaceOptions workspace;
  bool reference = false;
  std::vector<std::string> case_texts;
  std::vector<fs::path> files;
  unsigned jobs = 0;
  Severity fail_on = Severity::error;

  /// Our models need no operator, and so no tree.
  bool needs_tree() const { return !reference || !workspace.search.paths.empty(); }
  protocol::Task task(protocol::Task usual) const { return reference ? protocol::Task::consult : usual; }
};

/// One process answers them all, in order.
Answers answer_texts(const Arguments& arguments) {
  if (arguments.case_texts.size() > Answers::kMostKept)
    throw Error(fmt::format("infer takes up to {} cases; put more in a file for replay", Answers::kMostKept));
  if (!arguments.needs_tree()) {
    Answers answers;
    Models models;
    for (const std::string& text : arguments.case_texts) models.ask({"", 0, text}, answers);
    return answers;
  }
  WorkspaceOptions options = arguments.workspace;
  options.tiling |= std::ranges::any_of(arguments.case_texts, asks_for_tiling);
  Workspace workspace(options);
  StoredCases cases;
  for (const std::string& text : arguments.case_texts) cases.add_line(workspace, {}, {"", 0, text});
  if (cases.by_operator.size() > 1) {
    std::string sources;
    for (const auto& [op, lines] : cases.by_operator) {
      if (op->name != cases.by_operator.begin()->first->name)
        throw Error("the cases must be of one operator");
      sources += (sources.empty() ? "" : ", ") + workspace.relative(op->source);
    }
    throw Error("several operators have that name; choose one with --src: " + sources);
  }
  return ask_operators(workspace, cases, arguments.task(protocol::Task::infer), 1);
}

bool is_selected(const Arguments& arguments, const CaseLine& line) {
  const std::vector<std::string>& globs = arguments.workspace.ops;
  const std::size_t start = std::min(line.text.find_first_not_of(" \t"), line.text.size());
  const std::string name = line.text.substr(start, line.text.find_first_of("( \t", start) - start);
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           if (line.cells.empty()) return system::matches_glob(glob, name);
           const std::string_view written = cell_of(line, "op_name");
           return written.empty() || system::matches_glob(squash(glob, "*?"), squash(written));
         });
}

Answers answer_files(const Arguments& arguments, Skipped& skipped) {
  std::optional<Workspace> workspace;
  // Only a case that asks for it is tiled.
  WorkspaceOptions options = arguments.workspace;
  options.tiling = std::ranges::any_of(arguments.files, [](const fs::path& file) {
    return fs::is_regular_file(file) && system::read_text(file).contains("tiling=");
  });
  if (arguments.needs_tree()) workspace.emplace(options);
  Models models;
  Answers from_models;
  StoredCases cases;
  for (const fs::path& file : arguments.files) {
    const fs::path near = fs::weakly_canonical(fs::absolute(file));
    read_case_lines(file, file, skipped, [&](CaseLine line) {
      if (!is_selected(arguments, line)) return;
      workspace ? cases.add_line(*workspace, near, std::move(line)) : models.ask(line, from_models);
    });
  }
  if (!workspace) return from_models;
  Answers answers = ask_operators(*workspace, cases, arguments.task(protocol::Task::replay), arguments.jobs);
  for (std::string& problem : find_unused_files(*workspace, {})) answers.add_error(std::move(problem));
  return answers;
}

std::string render_fault(const Answer& answer) {
  Finding fault = *answer.fault;
  if (fault.cause.law == Law::expectation) fault.message = "not the expected answer";
  if (fault.witness.empty()) fault.witness = answer.line.text;
  const std::string site = fault.line_text.empty()
                               ? ""
                               : fmt::format("  site      {}:{}\n", escape_controls(fault.file), fault.line);
  return fmt::format("{}:{}: {}{}\n", escape_controls(answer.line.file), answer.line.line, to_text(fault),
                     site);
}

int run_infer(const Arguments& arguments) {
  const Answers result = answer_texts(arguments);
  print_errors(result.errors);
  if (result.earliest.size() < arguments.case_texts.size()) return kNotDone;
  bool failed = false;
  for (const Answer& answer : result.earliest) {
    print(answer.text + "\n");
    if (answer.unchecked && answer.has_expectation)
      throw Error("the expectation is unchecked: the model leaves that answer open");
    if (answer.fault && answer.fault->cause.law == Law::expectation)
      print_error("expected " + answer.fault->expected);
    failed = failed || answer.fault || answer.crashed;
  }
  return failed ? kFailed : kPassed;
}

void print_skipped(const Skipped& skipped) {
  if (skipped.disabled_rows > 0)
    print("Skipped " + report::counted(skipped.disabled_rows, "disabled row") + ".\n");
  if (skipped.foreign_tables > 0)
    print("Skipped " + report::counted(skipped.foreign_tables, "table") + " with no input_shapes column.\n");
}

int run_replay(const Arguments& arguments) {
  Skipped skipped;
  const Answers result = answer_files(arguments, skipped);
  print_skipped(skipped);
  if (result.count == 0 && result.errors.empty())
    throw Error("no case to replay in " + arguments.files[0].string());

  for (const Answer& answer : result.faulty) print(render_fault(answer));
  if (const std::size_t more = result.failures + result.warnings - result.faulty.size(); more > 0)
    print(fmt::format("{} more not shown\n", more));
  if (result.shape_only > 0)
    print(fmt::format("Only shapes were compared in {}: no dtype is inferred.\n",
                      report::counted(result.shape_only, "case")));
  print_errors(result.errors, result.error_count);
  const std::size_t failed = result.failures + (arguments.fail_on == Severity::error ? 0 : result.warnings);
  print(fmt::format("{} passed, {} failed{}\n", result.count - result.unchecked - failed, failed,
                    result.unchecked > 0 ? fmt::format(", {} unchecked", result.unchecked) : ""));
  if (!result.errors.empty()) return kNotDone;
  if (result.unchecked == result.count)
    throw Error("nothing was checked: each case expects no answer, or one that its model leaves open");
  return failed > 0 ? kFailed : kPassed;
}

void declare_answerer(CommandLine& line, Arguments& arguments) {
  line.paths("--src", "PATH", "Where the operator is (default: the current folder)",
             arguments.workspace.search.paths);
  line.flag("--reference", "Ask the reference model instead: ours, or with --src the one that check uses",
            arguments.reference);
  declare_building(line, arguments.workspace);
}

class Infer : public Command {
  void declare(CommandLine& line) override {
    line.texts("CASE", "", "A case, in quotes; several of one operator run in order, in one process",
               arguments_.case_texts);
    line.require("CASE");
    declare_tiling(line, arguments_.workspace);
    declare_answerer(line, arguments_);
  }
  int run() override { return run_infer(arguments_); }

  Arguments arguments_;
};

class ReplayCommand : public Command {
  void declare(CommandLine& line) override {
    line.paths("FILE", "", "Case files, or tests/st tables (.csv)", arguments_.files);
    line.require("FILE");
    declare_answerer(line, arguments_);
    declare_selection(line, arguments_.workspace);
    declare_fail_on(line, arguments_.fail_on);
    declare_jobs(line, arguments_.jobs);
  }
  int run() override { return run_replay(arguments_); }

  Arguments arguments_;
};

const CommandEntry<Infer> kInfer({30, "infer",
                                  "Print a case's answer: the outputs, or 'reject:' and the reason",
                                  "infer --src path/to/ops 'Add(x1=float16[2,-1], x2=float16[3])'"});
const CommandEntry<ReplayCommand> kReplay(
    {40, "replay", "Run stored cases against their expectations, or else against the laws",
     "replay --src path/to/ops regressions.cases"});

}  // namespace
}  // namespace infercheck::cli
