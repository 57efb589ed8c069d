#include "core/cxx/proto.h"
#include "core/text/escape.h"
#include "core/text/print.h"
#include "reference/model.h"
#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/protocol/json.h"
#include "tool/report/destinations.h"
#include "tool/report/layout.h"
#include "tool/report/progress.h"
#include "tool/report/summary.h"
#include "tool/runner/worker_run.h"
#include "tool/system/parallel.h"

namespace infercheck::cli {
namespace {

/// A REG_OP declaration can be read without building anything.
std::optional<OperatorSummary> summarise_from_proto(const Workspace& workspace, const tree::Operator& op) {
  if (op.proto_text.empty() || !op.model.empty() || !workspace.config().of(op.name).family.empty())
    return std::nullopt;
  try {
    const Signature signature = parse_proto(op.proto_text);
    return OperatorSummary{op.name, workspace.relative(op.source), to_text(signature),
                           reference::attach_model(signature).model != nullptr};
  } catch (const Error&) {
    return std::nullopt;
  }
}

OperatorSummary summarise_by_running(Workspace& workspace, const tree::Operator& op, bool with_example) {
  constexpr std::uint64_t kBudget = 2'000;
  protocol::Job job{
      .seed = 1, .budget = with_example ? kBudget : 0, .most_cases = with_example ? kDefaultMostCases : 0};
  workspace.configure(op, job);
  runner::WorkerRun run = runner::run_job(workspace, op, job);
  if (run.failure) run.summary.remarks.push_back(run.failure->message);
  if (!with_example) run.summary.example.clear();
  return run.summary;
}

std::string describe_model(const Workspace& workspace, const tree::Operator& op, bool attached) {
  const std::string joined = workspace.config().of(op.name).family;
  if (!joined.empty()) {
    return (attached ? "the " : "not usable: the ") + joined + " family" +
           (op.model.empty() ? "" : " in " + workspace.relative(op.model)) + ", by infercheck.toml";
  }
  if (!op.model.empty()) return (attached ? "its own, in " : "not usable: ") + workspace.relative(op.model);
  if (!attached) return "no";
  const std::string family(reference::family_of(op.name));
  return family.empty() ? "yes" : "the " + family + " family";
}

std::string render(const OperatorSummary& op, const std::string& model, bool in_full) {
  std::vector<report::Row> rows{{"source", op.source}, {"model", model}};
  if (in_full) {
    for (const ConstraintTally& constraint : op.constraints) {
      rows.push_back(
          {constraint.label, constraint.statement + (constraint.semantic ? "" : " (device limit)")});
    }
    rows.push_back({"accepts", op.example.empty() ? "no case that was tried" : op.example});
  }
  for (const std::string& remark : op.remarks) rows.push_back({"remark", remark});
  return escape_controls(op.signature.empty() ? op.op : op.signature) + "\n" +
         report::render_table(rows, "ll");
}

class Listing : public Command {
  void declare(CommandLine& line) override {
    declare_tree(line, workspace_);
    declare_jobs(line, jobs_);
    line.path("--json", "FILE", "Write the list as JSON", json_);
  }
  int run() override;

  WorkspaceOptions workspace_;
  unsigned jobs_ = 0;
  fs::path json_;
};

int Listing::run() {
  const report::Destinations destinations({json_});
  Workspace workspace(workspace_);
  const std::vector<const tree::Operator*>& operators = workspace.selected();
  const bool in_full = !workspace_.ops.empty();
  RunResult run{.command = "list", .root = workspace.root_from_here()};
  run.operators.resize(operators.size());
  {
    report::ProgressBar bar("listing");
    system::parallel_for(operators.size(), jobs_, [&](std::size_t i) {
      bar.update(static_cast<double>(i) / static_cast<double>(operators.size()), operators[i]->name);
      const std::optional<OperatorSummary> quick =
          in_full ? std::nullopt : summarise_from_proto(workspace, *operators[i]);
      run.operators[i] = quick ? *quick : summarise_by_running(workspace, *operators[i], in_full);
    });
  }
  std::string text;
  for (std::size_t i = 0; i < operators.size(); ++i) {
    const OperatorSummary& op = run.operators[i];
    text += render(op, describe_model(workspace, *operators[i], op.model), in_full);
  }
  if (!in_full) run.unchecked = workspace.tree().unchecked;
  if (!run.unchecked.empty()) text += "\nNot checked:\n\n" + report::render_unchecked(run) + "\n";
  std::vector<std::string> errors;
  destinations.write([&](std::size_t) { return protocol::to_json(run); }, errors);
  print(text + report::counted(operators.size(), "operator") + "\n");
  print_errors(errors);
  return errors.empty() ? kPassed : kNotDone;
}

const CommandEntry<Listing> kList(
    {70, "list", "List operators, their signatures, sources and models",
     "list path/to/ops\nlist path/to/ops --op Concat   # with an accepted case to paste"});

}  // namespace
}  // namespace infercheck::cli
