#pragma once

#include <memory>

#include "exe_graph/runtime/tiling_context.h"
#include "host/runtime/inputs.h"
#include "host/runtime/outputs.h"
#include "host/runtime/registry.h"
#include "platform/platform_infos_def.h"

namespace infercheck::host {

/// The part of a node that comes after inference: it chooses a kernel as the engine would, lays the tensors
/// out for that, and calls the tiling function.
class TilingStage {
 public:
  TilingStage(const RegisteredOperator& op, NodeView& view, Inputs& inputs, Outputs& outputs);

  /// `outcome` has what inference gave. False if the engine would not call tiling, and then it has the
  /// reason.
  bool lay_out(const Case& c, std::int64_t poison, Outcome& outcome);
  /// After lay_out: parses the compile info and tiles. Returns whether both succeeded.
  bool call(const Case& c, Outcome& outcome);

  /// After lay_out, for timing: parses once, and gives the function, which may then be called on context().
  decltype(TilingFunctions::tile) prepare_for_timing(const Case& c);
  gert::TilingContext* context();

 private:
  const Kernel* choose_kernel(const Case& c, const List<Output>& outputs, bool may_convert) const;
  void lay_out_outputs(const Case& c, const Kernel& kernel, const List<Output>& outputs);
  bool parse(const Case& c);
  void clear_answer();

  const RegisteredOperator& op_;
  NodeView& view_;
  Inputs& inputs_;
  Outputs& outputs_;
  const TilingFunctions* functions_ = nullptr;
  bool is_random_ = false;
  /// The case with the storage formats of its kernel.
  Case stored_;
  std::vector<gert::Tensor> tensors_;
  std::vector<const gert::Tensor*> addresses_;
  TilingSlots slots_;
  fe::PlatFormInfos platform_;
  gert::TilingContext context_{&view_};
  gert::TilingParseContext parse_context_{&view_};
  std::unique_ptr<std::uint8_t[]> data_;
  std::unique_ptr<std::uint8_t[]> workspaces_;
  std::unique_ptr<void, void (*)(void*)> compile_info_{nullptr, nullptr};
  /// What a function without a parser gets.
  std::vector<std::uint8_t> zeros_;
};

}  // namespace infercheck::host
