#include "tool/cli/answers.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "core/text/spelling.h"
#include "reference/answer.h"
#include "tool/runner/worker_run.h"
#include "tool/system/parallel.h"
#include "tool/tables/case_row.h"

namespace infercheck::cli {
namespace {

/// A row spells its operator in snake case.
std::string modelled_name(const CaseLine& row, const std::vector<std::string>& names) {
  const std::string_view written = cell_of(row, "op_name");
  const auto found =
      std::ranges::find_if(names, [&](const std::string& name) { return is_same_name(name, written); });
  return found == names.end() ? std::string(written) : *found;
}

void keep_if_grave(Answer answer, std::vector<Answer>& kept) {
  const auto place = std::ranges::upper_bound(kept, answer, [](const Answer& a, const Answer& b) {
    return std::tie(b.fault->severity, a.line.file, a.line.line) <
           std::tie(a.fault->severity, b.line.file, b.line.line);
  });
  kept.insert(place, std::move(answer));
  if (kept.size() > Answers::kMostKept) kept.pop_back();
}

/// Some of an operator's cases: enough to repay starting a worker, and few enough to hold their events.
struct Batch {
  const tree::Operator* op = nullptr;
  std::span<const CaseLine> lines;
  bool tiles = false;
  /// Why the operator could not be run.
  std::string failure;
  Answers answers;
};

std::vector<Batch> make_batches(Workspace& workspace, const StoredCases& cases, protocol::Task task) {
  constexpr std::size_t kLinesEach = 10'000;
  static_assert(kLinesEach <= runner::kMostFaultyCases);
  std::vector<Batch> batches;
  for (const tree::Operator* op : workspace.selected()) {
    if (!cases.by_operator.contains(op)) continue;
    const std::span<const CaseLine> lines = cases.by_operator.at(op);
    const bool tiles_all = task == protocol::Task::infer && runner::tiles(workspace, *op);
    const auto tiles = [&](const CaseLine& line) {
      return tiles_all || (task != protocol::Task::consult && asks_for_tiling(line.text));
    };
    for (const auto stage : lines | std::views::chunk_by([&](const CaseLine& a, const CaseLine& b) {
                              return tiles(a) == tiles(b);
                            })) {
      for (const auto part : stage | std::views::chunk(kLinesEach))
        batches.push_back({op, {part.begin(), part.end()}, tiles(part[0])});
    }
  }
  return batches;
}

void answer_batch(Workspace& workspace, protocol::Task task, Batch& batch) {
  protocol::Job job{.task = task, .tiles = batch.tiles, .cases = {batch.lines.begin(), batch.lines.end()}};
  workspace.configure(*batch.op, job);
  runner::WorkerRun run = runner::run_job(workspace, *batch.op, std::move(job));
  if (const std::optional<Finding>& failure = run.failure) {
    const fs::path file = (fs::path(workspace.root_from_here()) / failure->file).lexically_normal();
    batch.failure =
        file.string() + ":" + std::to_string(failure->line) + ": " + failure->op + ": " + failure->message;
  }
  for (std::string& problem : run.problems) batch.answers.add_error(std::move(problem));
  for (protocol::Answer& answer : run.answers) {
    batch.answers.add({batch.lines[answer.index], std::move(answer.text),
                       answer.fault ? std::optional(std::move(answer.fault->finding)) : std::nullopt,
                       answer.dtype_unchecked, answer.crashed, answer.unchecked, answer.has_expectation});
  }
}

}  // namespace

void Answers::add(Answer answer) {
  if (++count <= kMostKept) earliest.push_back(answer);
  unchecked += answer.unchecked ? 1 : 0;
  shape_only += answer.dtype_unchecked ? 1 : 0;
  if (!answer.fault || answer.fault->severity == Severity::note) return;
  ++(answer.fault->severity == Severity::error ? failures : warnings);
  keep_if_grave(std::move(answer), faulty);
}

void Answers::add_error(std::string error) {
  ++error_count;
  if (errors.size() < kMostKept) errors.push_back(std::move(error));
}

void Answers::add_all(Answers more) {
  if (earliest.size() < kMostKept) append(earliest, std::move(more.earliest));
  count += more.count;
  unchecked += more.unchecked;
  shape_only += more.shape_only;
  warnings += more.warnings;
  failures += more.failures;
  for (Answer& answer : more.faulty) keep_if_grave(std::move(answer), faulty);
  error_count += more.error_count - more.errors.size();
  for (std::string& error : more.errors) add_error(std::move(error));
}

void Models::ask(const CaseLine& line, Answers& answers) try {
  const std::string name =
      line.cells.empty() ? std::string(parse_operator_name(line.text)) : modelled_name(line, names_);
  auto model = models_.find(name);
  if (model == models_.end()) model = models_.emplace(name, reference::make_model(name)).first;
  if (!model->second) {
    const bool is_shown = answers.error_count < Answers::kMostKept;
    throw TextError(line.text.find(name) + 1, "no model of '" + name + "'" +
                                                  (is_shown ? suggest(name, names_) : "") +
                                                  " (for a model of your own, add --src)");
  }
  const ParsedCase parsed = parse_stored(line, model->second->signature());
  reference::ModelAnswer answer = reference::ask_model(*model->second, parsed);
  answers.add({line, std::move(answer.text), std::move(answer.fault), answer.dtype_unchecked, false,
               answer.unchecked, parsed.expectation.has_value()});
} catch (const TextError& error) {
  answers.add_error(locate(line, error));
}

Answers ask_operators(Workspace& workspace, const StoredCases& cases, protocol::Task task, unsigned jobs) {
  std::vector<Batch> batches = make_batches(workspace, cases, task);
  system::parallel_for(batches.size(), jobs,
                       [&](std::size_t i) { answer_batch(workspace, task, batches[i]); });
  Answers result;
  for (const CaseProblem& problem : cases.malformed) result.add_error(problem.text);
  for (const CaseProblem& problem : cases.for_unknown_operators) result.add_error(problem.text);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const std::string& failure = batches[i].failure;
    if (!failure.empty() && (i == 0 || failure != batches[i - 1].failure)) result.add_error(failure);
    result.add_all(std::move(batches[i].answers));
  }
  return result;
}

}  // namespace infercheck::cli
