#include "fuzz/harness.h"

#include <bit>
#include <cstring>

#include "core/codec.h"

extern "C" void __sanitizer_cov_8bit_counters_init(std::uint8_t* begin, std::uint8_t* end);

namespace infercheck::fuzz {
namespace {

constexpr std::size_t kNoveltyCounters = 64;
/// One value in each of the ranges that libFuzzer tells apart.
constexpr std::array<std::uint8_t, 8> kCounterValues{1, 2, 3, 4, 8, 16, 32, 128};

}  // namespace

Harness::Harness(const properties::Target& target, properties::Explorer& explorer, std::uint64_t seed)
    : signature_(target.domain.signature),
      examiner_(explorer.examiner()),
      random_(seed),
      generator_(target.domain, random_),
      mutator_(target.domain, random_),
      seeds_(explorer.kept_cases()),
      written_(kMaxInput),
      counters_(kNoveltyCounters + host::edge_count() + 1) {
  if (explorer.example()) heavy_size_ = 2 * encode(*explorer.example(), written_) + 128;
  for (const properties::CasePool::Entry& entry : explorer.accepted().entries())
    keep_if_ordinary(entry.c, encode(entry.c, written_));
  examiner_.effort = {.variants = 1, .thorough_one_in = 1024, .counts_hits = true};
  __sanitizer_cov_8bit_counters_init(counters_.data(), counters_.data() + counters_.size());
}

bool Harness::is_written(std::span<const std::uint8_t> input) const {
  return !input.empty() && input.size() == written_size_ &&
         std::memcmp(input.data(), written_.data(), written_size_) == 0;
}

void Harness::keep_if_ordinary(const Case& c, std::size_t size) {
  if (size <= heavy_size_) ordinary_.add({c});
}

/// libFuzzer pays for every counter that is set, on every execution, so it is shown only what is new. Novelty
/// that no edge shows, such as a newly broken constraint, gives a spare counter a value that it has not had.
void Harness::show_progress(bool novel) {
  for (const auto [edge, bucket] : examiner_.new_counts())
    counters_[kNoveltyCounters + edge] = kCounterValues[std::countr_zero(bucket)];
  if (!novel) return;
  counters_[novelties_ % kNoveltyCounters] =
      kCounterValues[novelties_ / kNoveltyCounters % kCounterValues.size()];
  ++novelties_;
}

bool Harness::test(std::span<const std::uint8_t> input) {
  const bool is_tested_already = tested_is_written_;
  tested_is_written_ = is_written(input);
  if (tested_is_written_) {
    // libFuzzer runs an input twice when it suspects a leak.
    if (!is_tested_already) std::swap(tested_, mutated_);
  } else {
    written_size_ = 0;
    // libFuzzer wants some coverage from its first input, which is no case.
    counters_[kNoveltyCounters] = 1;
    if (!decode(input, signature_, tested_) || !properties::has_static_shapes(tested_)) return false;
  }
  const bool novel = examiner_.examine(tested_);
  mutator_.notice(examiner_.answer());
  show_progress(novel);
  if (novel && examiner_.answer().accepted()) keep_if_ordinary(tested_, input.size());
  return novel;
}

bool Harness::mutate_input(std::span<const std::uint8_t> input) {
  // Long shapes and many instances matter, but cost ten times as much and breed their like.
  if (input.size() > heavy_size_ && !random_.one_in(16)) return false;
  // libFuzzer mutates one input several times running, so the last run's comparisons often describe this one.
  if (tested_is_written_ && is_written(input)) {
    std::swap(mutated_, tested_);
    const bool refused = !examiner_.answer().accepted();
    if (random_.one_in(2) && mutator_.steer(mutated_, examiner_.comparisons())) return true;
    // A random change seldom mends a refused case.
    if (refused && !ordinary_.empty()) return false;
  } else if (random_.one_in(4) || !decode(input, signature_, mutated_) ||
             !properties::has_static_shapes(mutated_)) {
    return false;
  }
  mutator_.mutate(mutated_);
  return true;
}

std::size_t Harness::mutate(std::span<std::uint8_t> buffer, std::size_t size) {
  if (seeds_used_ < seeds_.size()) {
    mutated_ = seeds_[seeds_used_++];
  } else if (!mutate_input(buffer.first(size))) {
    if (ordinary_.empty() || random_.one_in(32)) {
      generator_.fresh(mutated_);
    } else {
      ordinary_.breed(ordinary_.pick(random_), SIZE_MAX, mutator_, random_, mutated_);
    }
  }
  tested_is_written_ = false;
  written_size_ = encode(mutated_, std::span(written_).first(std::min(buffer.size(), written_.size())));
  if (written_size_ == 0) return size;
  std::memcpy(buffer.data(), written_.data(), written_size_);
  return written_size_;
}

}  // namespace infercheck::fuzz
