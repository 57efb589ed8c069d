
#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/search/explorer.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/tasks.h"

namespace infercheck::worker {

void sift_seeds(const Loaded& loaded) {
  const std::vector<std::string>& seeds = loaded.job().seeds;
  if (seeds.empty()) return;
  // A death only leaves the later seeds in the corpus; the search will meet it and report it.
  run_isolated(loaded.target().subject, [&] {
    properties::Explorer explorer(loaded.target(), 0);
    explorer.examiner().effort.every_variant = true;
    for (std::size_t index = 0; index < seeds.size() && !host::guard_needs_restart(); ++index) {
      const std::optional<Case> seed = loaded.try_to_read(seeds[index]);
      if (!seed) continue;
      const bool needed = explorer.start_from(*seed, std::nullopt, properties::Evidence::none);
      // A line in another spelling was written by a person, or for another signature.
      if (!needed && to_text(loaded.signature(), *seed) == seeds[index])
        send(protocol::RedundantSeed{seeds[index]});
    }
  });
}

}  // namespace infercheck::worker
