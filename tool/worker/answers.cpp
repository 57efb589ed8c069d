#include <map>

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/laws/report.h"
#include "properties/search/explorer.h"
#include "properties/search/neighbours.h"
#include "properties/search/replay.h"
#include "reference/answer.h"
#include "tool/worker/channel.h"
#include "tool/worker/deaths.h"
#include "tool/worker/kept_state.h"
#include "tool/worker/own_model.h"
#include "tool/worker/tasks.h"

// The tasks that run given cases, with no search.
namespace infercheck::worker {
namespace {

using properties::Counterexample;

/// Does a piece of work for each index in turn, going on past those that kill their process.
void for_each_isolated(const Loaded& loaded, std::size_t count, const std::function<void(std::size_t)>& work,
                       const std::function<void(std::size_t, const TracedFinding&)>& on_crash) {
  if (count == 0) return;
  Backlog& backlog = make_shared_with_children<Backlog>() = {0, count};
  run_with_restarts(
      loaded.target().subject,
      [&](int) {
        for (; backlog.next < count && !host::guard_needs_restart(); ++backlog.next) work(backlog.next);
      },
      [&](const Death& death) {
        on_crash(backlog.next++, in_library(explain_death(loaded.target(), death)));
      },
      backlog);
}

/// State that the first call sets shows only in a fresh process, so such witnesses are run before any other.
std::map<std::size_t, Counterexample> replay_call_orders(const Loaded& loaded) {
  std::map<std::size_t, Counterexample> faults;
  for (std::size_t index = 0; index < loaded.job().cases.size(); ++index) {
    const Witness saved = parse_witness(loaded.job().cases[index].text);
    if (saved.law != Law::deterministic) continue;
    const std::optional<Case> witness = loaded.try_to_read(saved.call);
    const std::optional<Case> twin = loaded.try_to_read(saved.twin);
    if (!witness || !twin) continue;
    if (auto found = compare_call_orders(loaded.target(), *witness, *twin)) faults.emplace(index, *found);
  }
  return faults;
}

/// `faults` has those that are already known.
void answer_case(const Loaded& loaded, std::size_t index, std::vector<Counterexample> faults) {
  const std::optional<StoredCase> stored = loaded.read_case(index);
  if (!stored) return;
  Outcome outcome;
  if (auto missed = run_against_expectation(loaded, *stored, outcome)) faults.push_back(*missed);
  const auto& [call, expectation] = stored->parsed;
  const bool crashed = outcome.status == Status::crashed;
  if (!expectation && loaded.job().task == protocol::Task::replay) {
    std::ranges::move(replay_saved(loaded, *stored), std::back_inserter(faults));
    if (auto broken = properties::replay_case(loaded.target(), call, stored->twin)) faults.push_back(*broken);
    // A crash need not recur, and has happened all the same.
    if (faults.empty() && crashed) faults.push_back(explain_crash(loaded.target(), call, outcome.reason, {}));
  }
  protocol::Answer answer{index, to_text(outcome), crashed,
                          expectation && leaves_dtype_unchecked(outcome, *expectation)};
  if (!faults.empty()) answer.fault = in_library(*std::ranges::min_element(faults, is_better_witness));
  send(answer);
}

}  // namespace

std::optional<Counterexample> run_against_expectation(const Loaded& loaded, const StoredCase& stored,
                                                      Outcome& outcome) {
  const auto& [call, expectation] = stored.parsed;
  loaded.target().subject.run(call, host::kExplainingRun, outcome);
  if (!expectation || meets(outcome, *expectation)) return std::nullopt;
  Counterexample found = properties::to_counterexample(
      loaded.target(),
      {.cause = {.law = Law::expectation, .subject = to_text(loaded.signature(), call)},
       .trust = Trust::trusted,
       .explanation = {"the answer is not the one that the case expects", properties::exactly(*expectation),
                       call}},
      outcome);
  found.finding.file = loaded.job().cases[stored.index].file;
  found.finding.line = loaded.job().cases[stored.index].line;
  return found;
}

std::vector<Counterexample> replay_saved(const Loaded& loaded, const StoredCase& stored) {
  const Witness& saved = stored.saved;
  if (!saved.law) return {};
  return properties::replay_witness(
      loaded.target(), stored.parsed.call, stored.twin,
      {.evidence = saved.was_trusted ? properties::Evidence::valid : properties::Evidence::none,
       .breaks_on_every_case = saved.was_error,
       .only = saved.law});
}

void answer_cases(const Loaded& loaded) {
  std::map<std::size_t, Counterexample> known;
  if (loaded.job().task == protocol::Task::replay) known = replay_call_orders(loaded);
  for_each_isolated(
      loaded, loaded.job().cases.size(),
      [&](std::size_t index) {
        answer_case(loaded, index,
                    known.contains(index) ? std::vector{known.at(index)} : std::vector<Counterexample>());
      },
      [](std::size_t index, const TracedFinding& crash) {
        send(protocol::Answer{.index = index, .text = crash.finding.actual, .crashed = true, .fault = crash});
      });
}

void consult_model(const Loaded& loaded) {
  reference::Model* model = loaded.target().model;
  if (model == nullptr) {
    throw Error(loaded.model_mismatch().empty()
                    ? "it has no model"
                    : "the model of its name does not fit: " + loaded.model_mismatch());
  }
  const auto consult = [&](std::size_t index) {
    const std::optional<StoredCase> stored = loaded.read_case(index);
    if (!stored) return;
    reference::ModelAnswer answer = reference::ask_model(*model, stored->parsed);
    send(
        protocol::Answer{.index = index,
                         .text = std::move(answer.text),
                         .dtype_unchecked = answer.dtype_unchecked,
                         .fault = answer.fault.transform([](const Finding& it) { return TracedFinding{it}; }),
                         .unchecked = answer.unchecked,
                         .has_expectation = stored->parsed.expectation.has_value()});
  };
  for_each_isolated(loaded, loaded.job().cases.size(), consult,
                    [](std::size_t, const TracedFinding& crash) { throw model_fault(crash.finding.actual); });
}

void replay_witnesses(const Loaded& loaded) {
  // Each child searches for itself.
  std::optional<properties::Explorer> explorer;
  const auto accepted_cases = [&]() -> const properties::CasePool& {
    constexpr std::uint64_t kBudget = 4'000;
    if (explorer) return explorer->accepted();
    explorer.emplace(loaded.target(), 0);
    for (const StoredCase& stored : loaded.read_cases())
      explorer->start_from(stored.parsed.call, stored.twin, properties::Evidence::none);
    explorer->run({kBudget, kDefaultBudget});
    return explorer->accepted();
  };
  const auto replay = [&](std::size_t index) {
    const Witness& stored = loaded.job().witnesses[index];
    const std::optional<Case> witness = loaded.try_to_read(stored.call);
    const std::optional<Case> twin = loaded.try_to_read(stored.twin);
    // No event says that it could not be run.
    if (!witness || (!twin && !stored.twin.empty())) return;
    protocol::Replayed replayed{index};
    for (const Counterexample& found :
         properties::replay_witness(loaded.target(), *witness, twin, {.only = stored.law}))
      replayed.findings.push_back(in_library(found));
    send(replayed);
  };
  const std::size_t count = loaded.job().witnesses.size();
  for_each_isolated(loaded, count, replay, [](std::size_t index, const TracedFinding& crash) {
    send(protocol::Replayed{index, {crash}});
  });
  if (loaded.job().task != protocol::Task::delimit) return;
  const auto delimit = [&](std::size_t index) {
    const Witness& stored = loaded.job().witnesses[index];
    const std::optional<Case> witness = loaded.try_to_read(stored.call);
    if (!witness) return;
    send(protocol::Passes{index, properties::find_passes(loaded.target(), accepted_cases(), *stored.law,
                                                         *witness, loaded.try_to_read(stored.twin))});
  };
  for_each_isolated(loaded, count, delimit, [](std::size_t, const TracedFinding&) {});
}

}  // namespace infercheck::worker
