#pragma once

#include "tool/tree/tiling.h"
#include "tool/workspace/workspace.h"

namespace infercheck {

/// The tiling of a workspace's operators, and its builds. Threads may share it.
class Tilings {
 public:
  Tilings(Workspace& workspace, compile::Builder& builder)
      : workspace_(workspace), builder_(builder), finder_(workspace.tree()) {}

  const std::vector<std::string>& sources_of(const tree::Operator& op) { return finder_.all_sources(op); }
  /// Whether a job can be about its tiling.
  bool can_tile(const tree::Operator& op) { return !sources_of(op).empty(); }

  /// The operator's plugin with its tiling, for each chip that its OpDef configures. It fails if no chip's
  /// builds. The failures and omissions of tiling are of the kinds `not_tiled`, `tiling_build` and `machine`.
  std::variant<compile::Plugin, compile::BuildFailure> build(const tree::Operator& op,
                                                             compile::Flavour flavour);

  /// For a test of an architecture, or of none in particular: one library, whose first chip is the test's.
  /// The operator need have no inference.
  std::variant<compile::TilingLibrary, compile::BuildFailure> build_for_test(const tree::Operator& op,
                                                                             int architecture);

 private:
  std::vector<std::string> chips_of(const tree::Operator& op, const compile::Plugin* plugin);

  Workspace& workspace_;
  compile::Builder& builder_;
  tree::TilingFinder finder_;
};

/// As compile::looks_outside, of any.
bool looks_outside(const std::vector<protocol::TilingLibrary>& libraries);

std::vector<protocol::TilingLibrary> to_protocol(const std::vector<compile::TilingLibrary>& libraries);

}  // namespace infercheck
