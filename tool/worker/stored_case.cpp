#include "core/chip.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "properties/search/neighbours.h"
#include "properties/verdict/severity.h"
#include "tool/tables/case_row.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/loaded.h"

namespace infercheck::worker {
namespace {

/// Asked in a child, since the case may be fatal.
bool is_borne_out(const properties::Target& target, const ParsedCase& parsed) {
  static auto& holds = make_shared_with_children<bool>();
  holds = false;
  run_isolated(target.subject,
               [&] { holds = properties::is_evidence(target, parsed.call, *parsed.expectation, true); });
  return holds;
}

/// On a misspelt chip the function would take its default path, and the case would test something else.
void require_known_chip(const std::string& chip, const properties::Domain& domain, const CaseLine& line) {
  if (chip.empty()) return;
  std::vector<std::string> chips = known_chips();
  chips.insert(chips.end(), domain.vocabulary.chips.begin(), domain.vocabulary.chips.end());
  if (std::ranges::contains(chips, chip)) return;
  throw TextError(line.text.rfind(chip) + 1,
                  "neither CANN nor the source names the chip " + cite(chip) + suggest(chip, chips));
}

void note_unreadable(const properties::Target& target, const CaseLine& row, const TextError& error) {
  properties::Trial trial(target);
  trial.options.explain = true;
  properties::Violation violation{{.law = Law::expectation, .subject = row.file + ": " + error.what()}};
  properties::assess(trial, violation);
  send(TracedFinding{{.op = target.domain.signature.op,
                      .cause = violation.cause,
                      .severity = violation.severity,
                      .why = violation.why,
                      .message = std::string("this row is not used: ") + error.what(),
                      .file = row.file,
                      .line = row.line}});
}

}  // namespace

std::optional<StoredCase> Loaded::read_case(std::size_t index) const {
  const CaseLine& line = job_.cases[index];
  // In a search, a row or a test's call expects only an answer that the function gives.
  const bool only_advises =
      line.only_advises() && job_.task != protocol::Task::replay && job_.task != protocol::Task::infer;
  // Inference's own job judges such a line, which here is only a place to start.
  if (job_.tiles && !asks_for_tiling(line.text) && job_.task != protocol::Task::infer) try {
      return StoredCase{index, {parse_stored(line, signature()).call}};
    } catch (const TextError&) {
      return std::nullopt;
    }
  try {
    StoredCase stored{index, parse_stored(line, signature()), parse_witness(line.text)};
    if (job_.tiles && !stored.parsed.call.is_tiled()) stored.parsed.call.tiler = Tiler::graph;
    // With no chip named, a case is tiled for the usual one if it can be.
    if (job_.tiles && stored.parsed.call.chip.empty() &&
        !std::ranges::contains(domain_.tiled_chips, signature().default_chip))
      stored.parsed.call.chip = domain_.tiled_chips[0];
    if (!line.only_advises()) require_known_chip(stored.parsed.call.chip, domain_, line);
    if (only_advises && stored.parsed.expectation && !is_borne_out(target_, stored.parsed))
      stored.parsed.expectation.reset();
    if (!stored.saved.twin.empty()) stored.twin = try_to_read(stored.saved.twin);
    return stored;
  } catch (const TextError& error) {
    if (!line.test.empty()) return std::nullopt;
    if (only_advises) {
      note_unreadable(target_, line, error);
    } else {
      send(protocol::UnreadableCase{locate(line, error)});
    }
    return std::nullopt;
  }
}

std::vector<StoredCase> Loaded::read_cases() const {
  std::vector<StoredCase> cases;
  for (std::size_t index = 0; index < job_.cases.size(); ++index) {
    if (std::optional<StoredCase> stored = read_case(index)) cases.push_back(std::move(*stored));
  }
  return cases;
}

std::optional<Case> Loaded::try_to_read(std::string_view text) const {
  try {
    Case c = parse_case(text, signature()).call;
    return c.is_tiled() == job_.tiles ? std::optional(std::move(c)) : std::nullopt;
  } catch (const TextError&) {
    return std::nullopt;
  }
}

}  // namespace infercheck::worker
