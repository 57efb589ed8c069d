#include "tool/worker/deaths.h"

#include "core/error.h"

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

}  // namespace infercheck::worker
