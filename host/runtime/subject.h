#pragma once

#include <array>
#include <cstdint>

#include "host/runtime/node.h"
#include "host/runtime/probes.h"

namespace infercheck::host {

struct RunOptions {
  CallOptions call;
  ProbeOptions probes;
};

/// For an answer that is shown to people: it has the logged message, and a long loop gets time to end.
inline constexpr RunOptions kExplainingRun{.call = {.message = true},
                                           .probes = {.patient = true, .frames = true}};

/// The case that is running. In shared memory, it tells a supervisor what killed a process.
struct Journal {
  /// 0 between calls.
  volatile std::size_t size = 0;
  std::array<std::uint8_t, 1 << 20> bytes;
};

/// An operator under test. Whatever its functions do short of killing the process becomes an Outcome.
class Subject {
 public:
  explicit Subject(RegisteredOperator op);

  const RegisteredOperator& op() const { return node_.op(); }
  const Signature& signature() const { return node_.op().signature; }
  const Functions& functions() const { return node_.op().functions; }

  void keep_journal(Journal* journal) { journal_ = journal; }
  void run(const Case& c, const RunOptions& options, Outcome& outcome);

 private:
  Node node_;
  Journal* journal_ = nullptr;
};

}  // namespace infercheck::host
