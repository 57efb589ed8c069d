#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/search/replay.h"
#include "tool/worker/channel.h"
#include "tool/worker/deaths.h"
#include "tool/worker/tasks.h"

namespace infercheck::worker {
namespace {

using properties::Evidence;
using protocol::Event;

/// Does a piece of work for each index in turn, going on past those that kill their process.
void for_each_isolated(const Loaded& loaded, std::size_t count, Event::Kind kind,
                       const std::function<void(std::size_t)>& work) {
  static auto& next = make_shared_with_children<std::size_t>();
  next = 0;
  while (next < count && !told_to_stop()) {
    const std::optional<Death> death = run_isolated(loaded.target().subject, [&] {
      for (; next < count && !host::guard_is_worn_out(); ++next) work(next);
    });
    if (!death) continue;
    if (!death->c) throw Error("the worker died between calls: " + death->kind);
    Event event = event_of(kind, evidence_of(loaded.signature(), *death));
    event.index = next++;
    event.text = event.finding.actual;
    send(event);
  }
}

void answer_case(const Loaded& loaded, std::size_t index) {
  const std::optional<StoredCase> stored = loaded.read_case(index);
  if (!stored) return;
  Outcome outcome;
  std::optional<Evidence> evidence = run_against_expectation(loaded, *stored, outcome);
  const std::optional<Expectation>& expectation = stored->parsed.expectation;
  if (!expectation && loaded.job().task == protocol::Task::replay) {
    evidence = properties::replay_case(loaded.target(), stored->parsed.call, stored->twin);
    // A crash need not recur, and has happened all the same.
    if (!evidence && outcome.status == Status::crashed)
      evidence = evidence_of(loaded.signature(), {outcome.reason, {}, stored->parsed.call});
  }
  Event event = evidence ? event_of(Event::Kind::answer, *evidence) : Event{.kind = Event::Kind::answer};
  event.index = index;
  event.text = to_text(outcome);
  event.dtype_unchecked = expectation && leaves_dtype_unchecked(outcome, *expectation);
  send(event);
}

}  // namespace

std::optional<Evidence> run_against_expectation(const Loaded& loaded, const StoredCase& stored,
                                                Outcome& outcome) {
  loaded.target().subject.run(stored.parsed.call, {.call = {.message = true}, .probes = {.patient = true}},
                              outcome);
  const std::optional<Expectation>& expectation = stored.parsed.expectation;
  if (!expectation || meets(outcome, *expectation)) return std::nullopt;
  const CaseLine& line = loaded.job().cases[stored.index];
  const std::string witness = to_text(loaded.signature(), stored.parsed.call);
  return Evidence{.finding = {.op = loaded.signature().op,
                              .law = Law::expectation,
                              .detail = witness,
                              .trust = Trust::trusted,
                              .message = "the answer is not the one that the case expects",
                              .witness = witness,
                              .actual = to_text(outcome),
                              .expected = to_text(*expectation),
                              .file = line.file,
                              .line = line.line}};
}

void answer_cases(const Loaded& loaded) {
  for_each_isolated(loaded, loaded.job().cases.size(), Event::Kind::answer,
                    [&](std::size_t index) { answer_case(loaded, index); });
}

void replay_witnesses(const Loaded& loaded) {
  for_each_isolated(loaded, loaded.job().witnesses.size(), Event::Kind::witness, [&](std::size_t index) {
    const protocol::Witness& stored = loaded.job().witnesses[index];
    const std::optional<Case> witness = loaded.try_to_read(stored.witness);
    const std::optional<Case> twin = loaded.try_to_read(stored.twin);
    // No event says that it could not be run.
    if (!witness || (!twin && !stored.twin.empty())) return;
    const std::vector<Evidence> found =
        properties::replay_witness(loaded.target(), stored.law, *witness, twin);
    if (found.empty()) send({.kind = Event::Kind::witness, .index = index});
    for (const Evidence& evidence : found) {
      Event event = event_of(Event::Kind::witness, evidence);
      event.index = index;
      send(event);
    }
  });
}

}  // namespace infercheck::worker
