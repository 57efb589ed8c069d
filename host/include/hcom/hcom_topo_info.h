#pragma once

#include <cstdint>

#include "graph/error_codes.h"
#include "infercheck/hooks.h"

namespace ge {

constexpr uint32_t COMM_MESH = 1;
constexpr uint32_t COMM_SWITCH = 2;
constexpr uint32_t COMM_RING = 4;
constexpr uint32_t COMM_PAIRWISE = 8;

/// The topology of each communication group. A case sets up no group, so every question fails.
class HcomTopoInfo {
 public:
  enum class TopoLevel { L0, L1, L2, MAX };
  struct TopoLevelDesc {
    uint32_t comm_sets;
    uint32_t rank_size;
  };
  struct TopoInfo {
    int64_t rank_size;
    TopoLevelDesc topo_level_descs[static_cast<int>(TopoLevel::MAX)];
  };

  static HcomTopoInfo& Instance() {
    static HcomTopoInfo instance;
    return instance;
  }
  bool TopoInfoHasBeenSet(const char* /*group*/) { return ask() == GRAPH_SUCCESS; }
  bool TryGetGroupTopoInfo(const char* /*group*/, TopoInfo&) { return ask() == GRAPH_SUCCESS; }
  graphStatus GetGroupRankSize(const char* /*group*/, int64_t&) { return ask(); }
  graphStatus GetGroupLocalWindowSize(const char* /*group*/, uint64_t&) { return ask(); }

 private:
  static graphStatus ask() {
    infercheck::host::note_missing("a communication group");
    return GRAPH_FAILED;
  }
};

}  // namespace ge
