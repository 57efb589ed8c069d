#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "properties/search/explorer.h"

namespace infercheck::fuzz {

/// The laws as a libFuzzer target. An input is an encoded case, and mutations work on its fields: raw bytes
/// would seldom decode, let alone hit one dim and one string.
class Harness {
 public:
  /// The largest input that libFuzzer should allow.
  static constexpr std::size_t kMaxInput = 1 << 15;

  /// Starts from what the explorer has found, and reports to its examiner. Registers the coverage counters
  /// with libFuzzer, so a process has one Harness.
  Harness(const properties::Target& target, properties::Explorer& explorer, std::uint64_t seed);

  /// The body of LLVMFuzzerTestOneInput. True if the case, now in last_case(), showed something new.
  bool test(std::span<const std::uint8_t> input);
  const Case& last_case() const { return tested_; }

  /// The body of LLVMFuzzerCustomMutator. Returns the new size.
  std::size_t mutate(std::span<std::uint8_t> buffer, std::size_t size);

 private:
  bool is_written(std::span<const std::uint8_t> input) const;
  void show_progress(bool novel);
  void keep_if_ordinary(const Case& c, std::size_t size);
  /// False if another case would make a better parent.
  bool mutate_input(std::span<const std::uint8_t> input);

  const Signature& signature_;
  properties::Examiner& examiner_;
  Random random_;
  properties::Generator generator_;
  properties::Mutator mutator_;
  std::vector<Case> seeds_;
  std::size_t seeds_used_ = 0;
  /// Accepted cases of usual size. libFuzzer keeps the smallest input for each feature, which loses them.
  properties::CasePool ordinary_;
  std::size_t heavy_size_ = kMaxInput;
  Case tested_;
  Case mutated_;
  /// What mutate() last wrote. libFuzzer usually hands it straight back, which saves decoding it twice.
  std::vector<std::uint8_t> written_;
  std::size_t written_size_ = 0;
  bool tested_is_written_ = false;
  /// What libFuzzer reads and clears: some spare counters, then one for each edge.
  std::vector<std::uint8_t> counters_;
  std::size_t novelties_ = 0;
};

/// Called after each execution. It ends the process when fuzzing should stop, as libFuzzer never returns.
using AfterExecution = std::function<void(bool novel)>;

[[noreturn]] void run_libfuzzer(Harness& harness, std::uint64_t seed, const AfterExecution& after);

}  // namespace infercheck::fuzz
