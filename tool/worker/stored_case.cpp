#include "tool/worker/channel.h"
#include "tool/worker/loaded.h"

namespace infercheck::worker {

std::optional<StoredCase> Loaded::read_case(std::size_t index) const {
  constexpr std::string_view kTwinMark = "# static: ";
  const CaseLine& line = job_.cases[index];
  try {
    StoredCase stored{index, parse_case(line.text, signature()), {}};
    const std::size_t mark = line.text.find(kTwinMark);
    if (mark != std::string::npos)
      stored.twin = try_to_read(std::string_view(line.text).substr(mark + kTwinMark.size()));
    return stored;
  } catch (const TextError& error) {
    send({.kind = protocol::Event::Kind::unreadable, .index = index, .text = locate(line, error)});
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
