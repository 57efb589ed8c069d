#include "core/text/case_row.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/loaded.h"

namespace infercheck::worker {
namespace {

/// Asked in a child, since the case may be fatal.
bool function_agrees(host::Subject& subject, const ParsedCase& parsed) {
  static auto& agrees = make_shared_with_children<bool>();
  agrees = false;
  run_isolated(subject, [&] {
    Outcome outcome;
    subject.run(parsed.call, {}, outcome);
    agrees = meets(outcome, *parsed.expectation);
  });
  return agrees;
}

void note_unreadable(const std::string& op, const CaseLine& row, const TextError& error) {
  send_finding({.finding = {.op = op,
                            .law = Law::expectation,
                            .detail = row.file + ": " + error.what(),
                            .severity = Severity::note,
                            .message = std::string("this row is not used: ") + error.what(),
                            .file = row.file,
                            .line = row.line}});
}

}  // namespace

std::optional<StoredCase> Loaded::read_case(std::size_t index) const {
  constexpr std::string_view kTwinMark = "# static: ";
  const CaseLine& line = job_.cases[index];
  // A table is written for a kernel, so in a search its row vouches only for an answer that it shares.
  const bool only_advises =
      !line.cells.empty() && job_.task != protocol::Task::replay && job_.task != protocol::Task::infer;
  try {
    StoredCase stored{index, parse_stored(line, signature()), {}};
    if (only_advises && stored.parsed.expectation && !function_agrees(target_.subject, stored.parsed))
      stored.parsed.expectation.reset();
    const std::size_t mark = line.text.find(kTwinMark);
    if (mark != std::string::npos)
      stored.twin = try_to_read(std::string_view(line.text).substr(mark + kTwinMark.size()));
    return stored;
  } catch (const TextError& error) {
    if (only_advises) {
      note_unreadable(job_.op, line, error);
    } else {
      send({.kind = protocol::Event::Kind::unreadable, .index = index, .text = locate(line, error)});
    }
    return std::nullopt;
  }
}

std::optional<Case> Loaded::try_to_read(std::string_view text) const {
  try {
    return parse_case(text, signature()).call;
  } catch (const TextError&) {
    return std::nullopt;
  }
}

}  // namespace infercheck::worker
