#include "tool/cli/answers.h"

#include <algorithm>
#include <map>

#include "core/text/case_row.h"
#include "core/text/print.h"
#include "core/text/spelling.h"
#include "reference/model.h"
#include "tool/runner/worker_run.h"
#include "tool/system/parallel.h"

namespace infercheck::cli {
namespace {

using protocol::Event;
using reference::Validity;

Outcome outcome_of(const reference::Model& model, const reference::Verdict& verdict) {
  Outcome outcome{.status = verdict.validity == Validity::valid ? Status::accepted : Status::rejected,
                  .outputs = verdict.outputs};
  for (std::size_t index = 0; index < model.constraints().size(); ++index) {
    const reference::Constraint& constraint = model.constraints()[index];
    if (!constraint.semantic || (verdict.broken & mask_bit(index)) == 0) continue;
    outcome.reason +=
        (outcome.reason.empty() ? "breaks " : "; ") + constraint.label + ": " + constraint.statement;
  }
  if (outcome.reason.empty()) outcome.reason = "no valid case fits these unknowns";
  return outcome;
}

Answer ask_model(reference::Model& model, const CaseLine& line) {
  const ParsedCase parsed = parse_stored(line, model.signature());
  reference::Verdict verdict;
  model.evaluate(parsed.call, verdict);
  const Outcome outcome = outcome_of(model, verdict);

  // An output that the model leaves open is printed as `_`, and meets only `_`.
  Expectation stated;
  bool compares_open_output = false;
  for (std::size_t index = 0; outcome.accepted() && index < outcome.outputs.size(); ++index) {
    const bool is_open = (verdict.open_outputs & mask_bit(index)) != 0;
    stated.outputs.push_back(is_open ? std::nullopt : std::optional(outcome.outputs[index]));
    compares_open_output |= is_open && parsed.expectation && index < parsed.expectation->outputs.size() &&
                            parsed.expectation->outputs[index];
  }
  const bool unspecified = verdict.validity == Validity::unspecified;
  Answer answer{line, unspecified              ? "unspecified"
                      : !outcome.accepted()    ? to_text(outcome)
                      : stated.outputs.empty() ? "valid"
                                               : to_text(stated)};
  if (!parsed.expectation) return answer;
  answer.dtype_unchecked = leaves_dtype_unchecked(outcome, *parsed.expectation);
  if (unspecified || compares_open_output || !meets(outcome, *parsed.expectation)) {
    answer.fault = Finding{.law = Law::expectation,
                           .witness = line.cells.empty() ? "" : to_text(model.signature(), parsed.call),
                           .actual = answer.text,
                           .expected = to_text(*parsed.expectation)};
  }
  return answer;
}

/// A row spells its operator in snake case.
std::string modelled_name(const CaseLine& row, const std::vector<std::string>& names) {
  const std::string_view written = cell_of(row, "op_name");
  const auto found =
      std::ranges::find_if(names, [&](const std::string& name) { return is_same_name(name, written); });
  return found == names.end() ? std::string(written) : *found;
}

}  // namespace

Answers ask_models(const std::vector<CaseLine>& lines) {
  Answers result;
  std::map<std::string, std::unique_ptr<reference::Model>, std::less<>> models;
  const std::vector<std::string> names = reference::modelled_operators();
  for (const CaseLine& line : lines) {
    try {
      const std::string name =
          line.cells.empty() ? std::string(parse_operator_name(line.text)) : modelled_name(line, names);
      auto model = models.find(name);
      if (model == models.end()) model = models.emplace(name, reference::make_model(name)).first;
      if (!model->second) {
        throw TextError(line.text.find(name) + 1, "no model of '" + name + "'" + suggest(name, names));
      }
      result.answers.push_back(ask_model(*model->second, line));
    } catch (const TextError& error) {
      result.errors.push_back(locate(line, error));
    }
  }
  return result;
}

Answers ask_operators(runner::Workspace& workspace, const runner::StoredCases& cases, bool judge,
                      unsigned jobs) {
  std::vector<const tree::Operator*> operators;
  for (const tree::Operator* op : workspace.selected()) {
    if (cases.by_operator.contains(op)) operators.push_back(op);
  }
  std::vector<runner::WorkerRun> runs(operators.size());
  system::parallel_for(operators.size(), jobs, [&](std::size_t i) {
    protocol::Job job{.task = judge ? protocol::Task::replay : protocol::Task::infer,
                      .cases = cases.by_operator.at(operators[i])};
    workspace.configure(*operators[i], job);
    runs[i] = runner::run_job(workspace, *operators[i], job);
  });

  Answers result{{}, cases.malformed};
  result.errors.insert(result.errors.end(), cases.for_unknown_operators.begin(),
                       cases.for_unknown_operators.end());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (const std::optional<Finding>& failure = runs[i].failure) {
      const fs::path file = (fs::path(workspace.root_from_here()) / failure->file).lexically_normal();
      result.errors.push_back(file.string() + ":" + std::to_string(failure->line) + ": " + failure->op +
                              ": " + failure->message);
    }
    for (Event& event : runs[i].events) {
      if (event.kind == Event::Kind::unreadable) {
        result.errors.push_back(std::move(event.text));
        continue;
      }
      result.answers.push_back({cases.by_operator.at(operators[i])[event.index], std::move(event.text),
                                event.failed ? std::optional(std::move(event.finding)) : std::nullopt,
                                event.dtype_unchecked});
    }
  }
  return result;
}

}  // namespace infercheck::cli
