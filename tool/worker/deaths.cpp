#include "tool/worker/deaths.h"

#include <cstdio>

#include "core/error.h"
#include "core/text/print.h"
#include "properties/laws/report.h"

namespace infercheck::worker {

properties::Counterexample explain_death(const properties::Target& target, const Death& death) {
  if (!death.c) throw Error("the worker died between calls: " + death.kind);
  return properties::explain_crash(target, *death.c, death.kind, death.stack);
}

Death shrink_death(const properties::Target& target, Death death) {
  constexpr std::size_t kBudget = 150;
  if (death.is_costly) return death;
  // Shrinking works on static cases, so a variant is split into a completion and what it hides.
  properties::Sample sample{*death.c, {}};
  if (!properties::can_be_twin(target.domain.signature, *death.c)) {
    Random random(0);
    properties::complete(target.domain, *death.c, random, sample.twin);
    if (!properties::find_hiding(sample.twin, *death.c, sample.hiding)) return death;
  }
  bool is_costly = false;
  properties::shrink(target.domain.signature, sample, kBudget, [&](const properties::Sample& candidate) {
    if (is_costly || told_to_stop()) return false;
    const std::optional<Death> again = run_isolated(target.subject, [&] {
      Case c;
      Outcome outcome;
      properties::hide(candidate.twin, candidate.hiding, c);
      target.subject.run(c, {}, outcome);
    });
    is_costly |= again && again->is_costly;
    if (!again || !again->c || again->kind != death.kind) return false;
    death = *again;
    return true;
  });
  return death;
}

std::optional<properties::Counterexample> compare_call_orders(const properties::Target& target,
                                                              const std::vector<Case>& cases) {
  using Answer = std::array<char, 1024>;
  constexpr std::size_t kMostCases = 8;
  static auto& answers = make_shared_with_children<std::array<std::array<Answer, kMostCases>, 2>>();
  const std::size_t count = std::min(cases.size(), kMostCases);
  if (count < 2) return std::nullopt;
  for (const std::size_t order : {0, 1}) {
    const std::optional<Death> death = run_isolated(target.subject, [&] {
      for (std::size_t step = 0; step < count; ++step) {
        const std::size_t index = order == 0 ? step : count - 1 - step;
        Outcome outcome;
        target.subject.run(cases[index], {}, outcome);
        std::snprintf(answers[order][index].data(), sizeof(Answer), "%s",
                      outcome.accepted() ? to_text(outcome).c_str() : "reject");
      }
    });
    if (death || told_to_stop()) return std::nullopt;
  }
  for (std::size_t index = 0; index < count; ++index) {
    const std::string forwards = answers[0][index].data();
    const std::string backwards = answers[1][index].data();
    if (forwards == backwards) continue;
    // Two cases that show it alone make a witness that replays.
    for (std::size_t other = 0; other < count && count > 2; ++other) {
      if (other == index) continue;
      if (auto pair = compare_call_orders(target, {cases[index], cases[other]})) return pair;
    }
    properties::Counterexample found = properties::to_counterexample(
        target,
        {.cause = {Law::deterministic, Aspect::earlier_calls},
         .trust = Trust::plausible,
         .explanation = {properties::kDependsOnEarlierCalls,
                         {"one answer; in a process that began with the twin it is " +
                          (index + 1 < count ? backwards : forwards)},
                         cases[index],
                         cases[index + 1 < count ? count - 1 : 0]}},
        Outcome());
    found.finding.actual = index + 1 < count ? forwards : backwards;
    return found;
  }
  return std::nullopt;
}

}  // namespace infercheck::worker
