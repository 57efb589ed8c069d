#include <algorithm>
#include <utility>

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/search/explorer.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/tasks.h"

namespace infercheck::worker {
namespace {

using protocol::Event;

/// The edges that a case and its usual variants run. The explorer counts only a few random variants.
class Reach {
 public:
  explicit Reach(host::Subject& subject) : subject_(subject), ran_(host::edge_count() + 1) {}

  bool grows_with(const Case& c) {
    bool grown = absorb(c);
    if (!properties::has_static_shapes(c)) return grown;
    properties::for_each_hiding(c, [&](const properties::Hiding& hiding) {
      properties::hide(c, hiding, variant_);
      grown |= absorb(variant_);
    });
    return grown;
  }

 private:
  bool absorb(const Case& c) {
    if (host::guard_is_worn_out()) return true;
    subject_.run(c, {}, outcome_);
    bool grown = false;
    for (const std::uint32_t edge : host::last_trace().edges) grown |= std::exchange(ran_[edge], 1) == 0;
    return grown;
  }

  host::Subject& subject_;
  std::vector<std::uint8_t> ran_;
  Case variant_;
  Outcome outcome_;
};

}  // namespace

void sift_seeds(const Loaded& loaded) {
  const std::vector<std::string>& seeds = loaded.job().seeds;
  if (seeds.empty()) return;
  // A death only leaves the later seeds in the corpus; the search will meet it and report it.
  run_isolated(loaded.target().subject, [&] {
    properties::Tally tally;
    properties::Explorer explorer(loaded.target(), 0, tally, [](const properties::Evidence&) {});
    Reach reach(loaded.target().subject);
    for (std::size_t index = 0; index < seeds.size() && !host::guard_is_worn_out(); ++index) {
      const std::optional<Case> seed = loaded.try_to_read(seeds[index]);
      if (!seed) continue;
      bool needed = explorer.start_from(*seed, std::nullopt, false);
      needed |= reach.grows_with(*seed);
      // A line in another spelling was written by a person, or for another signature.
      if (!needed && to_text(loaded.signature(), *seed) == seeds[index])
        send({.kind = Event::Kind::redundant, .index = index});
    }
  });
}

}  // namespace infercheck::worker
