#include "tool/worker/refusals.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/search/explorer.h"

namespace infercheck::worker {
namespace {

/// Counts the refusals and crashes of static cases by their site.
class RefusalTally final : public properties::Judge {
 public:
  struct Refusal {
    std::uint64_t count = 0;
    Case example;
    /// It came after a request for values that the function cannot get.
    bool lacks_values = false;
  };

  void judge(properties::Trial& trial) override {
    const Outcome& answer = trial.answer;
    if (trial.hiding != nullptr || answer.accepted()) return;
    const bool lacks_values = answer.notes.undeclared_read != kNoSite &&
                              !trial.signature.inputs[answer.notes.undeclared_port].data_dependent;
    // Of a tiled case, what tiling says matters more than what inference does.
    if (trial.twin->is_tiled() && answer.tiling.stage > stage_) refusals_.clear();
    if (answer.tiling.stage < stage_) return;
    stage_ = answer.tiling.stage;
    Refusal& refusal = refusals_[{answer.site, lacks_values}];
    if (refusal.count++ == 0) refusal = {1, *trial.twin, lacks_values};
  }
  void finish() override {}

  /// Any case that passes the other checks ends at the missing values, so those come first.
  const Refusal* most_telling() const {
    const auto best = std::ranges::max_element(refusals_, {}, [](const auto& entry) {
      return std::pair(entry.second.lacks_values, entry.second.count);
    });
    return best == refusals_.end() ? nullptr : &best->second;
  }

 private:
  std::map<std::pair<Site, bool>, Refusal> refusals_;
  TilingOutcome::Stage stage_ = TilingOutcome::Stage::not_asked;
};

}  // namespace

TracedFinding explain_refusals(const properties::Target& target, std::uint64_t seed) {
  const Signature& signature = target.subject.signature();
  TracedFinding found{{.op = signature.op, .cause = {Law::checked, Aspect::nothing_accepted}}};
  RefusalTally refusals;
  properties::Tally tally{};
  const std::uint64_t budget = target.domain.tiles() ? kDefaultBudget / 10 : kDefaultBudget;
  properties::Explorer(target, seed, tally, &refusals).run({budget, budget});
  const RefusalTally::Refusal* refusal = refusals.most_telling();
  if (refusal == nullptr) return found;

  host::RunOptions options = host::kExplainingRun;
  options.probes.stacks = true;
  Outcome answer;
  host::forget_stacks();
  target.subject.run(refusal->example, options, answer);
  found.stack = host::stack_of(answer.site);
  const std::size_t port = answer.notes.undeclared_port;
  found.finding.message =
      refusal->lacks_values
          ? fmt::format(
                "it reads the values of {}, which needs `.InputsDataDependency({{{}}})` in its registration",
                signature.inputs[port].name, port)
          : "put a valid case in a .cases file beside it";
  found.finding.message += fmt::format(
      "\n{} is `{}`", refusal->lacks_values ? "the answer then" : "its commonest answer", to_text(answer));
  return found;
}

}  // namespace infercheck::worker
