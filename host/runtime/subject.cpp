#include "host/runtime/subject.h"

#include "core/codec.h"
#include "host/runtime/call.h"
#include "host/runtime/guard.h"

namespace infercheck::host {

Subject::Subject(RegisteredOperator op) : node_(std::move(op)) { arm_guard(); }

void Subject::run(const Case& c, const RunOptions& options, Outcome& outcome) {
  if (journal_ != nullptr) journal_->size = encode(c, journal_->bytes);
  auto call = [&] { node_.call(c, options.call, outcome); };
  const Crash crash =
      guarded([](void* data) { (*static_cast<decltype(call)*>(data))(); }, &call, options.probes);
  if (journal_ != nullptr) journal_->size = 0;

  if (crash.kind != nullptr) {
    end_call();
    outcome.status = Status::crashed;
    outcome.reason = crash.kind;
    outcome.site = crash.site;
    outcome.outputs.clear();
  } else if (outcome.status == Status::rejected && outcome.site == kNoSite) {
    outcome.site = last_edges_site();
  }
}

}  // namespace infercheck::host
