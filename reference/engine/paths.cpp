// The solver's forks, and the storage that lasts for one path.
#include "reference/engine/solver.h"

namespace infercheck::reference {
namespace {

constexpr std::size_t kMaxPaths = 2048;
/// Dims written for one case. Enough for every axis of the most instances at the highest rank.
constexpr std::size_t kMaxWork = 2 * kMaxInstances * kMaxRank * kMaxRank;
constexpr std::int64_t kMaxAlternatives = 64;
constexpr std::size_t kBlockSize = 1024;

template <typename T>
void keep_first(std::vector<T>& items) {
  items.erase(items.begin() + 1, items.end());
}

}  // namespace

void Solver::begin_case() {
  current_ = this;
  choices_.clear();
  paths_ = work_ = 0;
  incomplete_ = false;
}

void Solver::begin_path() {
  keep_first(unknowns_);
  keep_first(statements_);
  keep_first(hidden_lists_);
  definitions_.clear();
  assumptions_.clear();
  changed_ = stopped_ = contradicted_ = false;
  blame_ = depth_ = blocks_used_ = 0;
  next_block(kBlockSize);
}

bool Solver::next_path() {
  while (!choices_.empty() && ++choices_.back().taken == choices_.back().count) choices_.pop_back();
  if (choices_.empty()) return false;
  if (++paths_ < kMaxPaths && work_ < kMaxWork) return true;
  incomplete_ = true;
  return false;
}

std::int64_t Solver::choose(std::int64_t count) {
  if (stopped_ || count < 2) return 0;
  if (depth_ == choices_.size()) choices_.push_back({0, count});
  return choices_[depth_++].taken;
}

bool Solver::decide(Condition condition) {
  propagate();
  if (proves(condition)) return true;
  if (stopped_ || proves(!condition)) return false;
  const bool holds = choose(2) == 0;
  assume(holds ? condition : !condition, 0);
  return holds;
}

std::int64_t Solver::enumerate(Dim dim) {
  propagate();
  const Interval values = interval(dim);
  Interval tried = intersect(values, {INT64_MIN, INT64_MAX});
  if (tried.max - tried.min >= kMaxAlternatives) {
    // The values nearest to zero are the likeliest to be valid.
    tried.min = std::clamp<Wide>(-kMaxAlternatives / 2, tried.min, tried.max - kMaxAlternatives + 1);
    tried.max = tried.min + kMaxAlternatives - 1;
  }
  if (tried != values && !stopped_) incomplete_ = true;
  if (tried.empty()) {
    stop();
    return 0;
  }
  const Wide value = tried.min + choose(static_cast<std::int64_t>(tried.max - tried.min + 1));
  narrow(dim, {value, value});
  return static_cast<std::int64_t>(value);
}

void Solver::next_block(std::size_t count) {
  if (blocks_used_ == blocks_.size()) blocks_.emplace_back(kBlockSize);
  std::vector<Dim>& block = blocks_[blocks_used_++];
  if (block.size() < count) block.resize(count);
  free_ = block;
}

Dims Solver::hidden_list(Dim length, Interval elements) {
  Dims dims;
  dims.hidden_ = hidden_lists_.size();
  hidden_lists_.push_back({elements, length, std::nullopt});
  return dims;
}

std::span<const Dim> Solver::reveal(Dims hidden) {
  HiddenList& entry = hidden_lists_[hidden.hidden_];
  if (entry.dims) return *entry.dims;
  std::size_t count = entry.length.each();
  if (count > kMaxValues) {
    incomplete_ = incomplete_ || !stopped_;
    stop();
    count = 0;
  }
  const std::span<Dim> dims = allocate(count);
  for (Dim& dim : dims) dim = unknown(entry.elements);
  entry.dims = dims;
  return dims;
}

}  // namespace infercheck::reference
