#include "host/runtime/block_coverage.h"

#include <algorithm>
#include <map>
#include <span>

#include "host/runtime/probes.h"

// Clang gives no probe to a block that others imply, so whether it ran is worked out from its neighbours.
namespace infercheck::host {
namespace {

/// For each block: its address, its successors, 0, its callees, 0.
std::span<const std::uintptr_t> control_flow;

struct BasicBlock {
  std::vector<BasicBlock*> predecessors;
  std::vector<BasicBlock*> successors;
  bool has_probe = false;
  bool ran = false;
};
using Blocks = std::map<std::uintptr_t, BasicBlock>;

Blocks read_control_flow() {
  Blocks blocks;
  const auto end = control_flow.end();
  for (auto next = control_flow.begin(); next != end;) {
    BasicBlock& block = blocks[*next++];
    for (; next != end && *next != 0; ++next) {
      block.successors.push_back(&blocks[*next]);
      block.successors.back()->predecessors.push_back(&block);
    }
    if (next != end) next = std::find(next + 1, end, 0);
    if (next != end) ++next;
  }
  return blocks;
}

/// Marks the blocks without a probe that must have run if `first` did.
void spread_from(BasicBlock& first) {
  std::vector<BasicBlock*> pending{&first};
  const auto mark = [&](BasicBlock* block) {
    if (block->has_probe || block->ran) return;
    block->ran = true;
    pending.push_back(block);
  };
  while (!pending.empty()) {
    const BasicBlock& block = *pending.back();
    pending.pop_back();
    if (block.successors.size() == 1) mark(block.successors[0]);
    // A block with one way in goes without a probe only if it is the sole way to its successors.
    for (BasicBlock* before : block.predecessors) {
      if (block.predecessors.size() == 1 || before->predecessors.size() == 1) mark(before);
    }
  }
}

}  // namespace

BlockCoverage block_coverage() {
  Blocks blocks = read_control_flow();
  for (std::uint32_t edge = 1; edge <= edge_count(); ++edge) {
    const auto found = blocks.find(edge_address(edge));
    if (found == blocks.end()) continue;
    found->second.has_probe = true;
    found->second.ran |= edge_ever_ran(edge);
  }
  for (auto& [address, block] : blocks) {
    if (block.has_probe && block.ran) spread_from(block);
  }
  BlockCoverage coverage;
  for (const auto& [address, block] : blocks)
    (block.ran ? coverage.ran : coverage.never_ran).push_back(address);
  return coverage;
}

// host/intercept.rsp sends the code under test here.
extern "C" void __wrap___sanitizer_cov_cfs_init(const std::uintptr_t* begin, const std::uintptr_t* end) {
  control_flow = {begin, end};
}

}  // namespace infercheck::host
