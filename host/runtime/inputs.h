#pragma once

#include <cstdint>
#include <vector>

#include "core/signature.h"
#include "exe_graph/runtime/compute_node_info.h"
#include "host/runtime/block.h"

namespace infercheck::host {

/// A node's input tensors: a packed list of the instances that exist.
class Inputs {
 public:
  Inputs(const Signature& signature, NodeView& view);

  /// Returns whether some input has ranges.
  bool lay_out(const Case& c, std::int64_t poison, bool for_tiling = false);
  /// After lay_out: at run time the engine keeps a pointer to code just after the inputs.
  void add_stray_slot();
  /// After lay_out, for the range function.
  void lay_out_ranges(const Case& c);

  /// The first port whose shape is no longer the case's.
  std::optional<std::size_t> find_changed_shape(const Case& c) const;
  /// One for each port, which changes when the values of its constants do.
  void take_fingerprints(std::vector<std::size_t>& fingerprints) const;

 private:
  void grow(std::size_t count);
  void refill(gert::Tensor& tensor) const;
  void set_shape(gert::Tensor& tensor, const Shape& shape) const;
  void set_storage(std::size_t index, const Tensor& source);
  void set_constant(std::size_t index, const Tensor& source);

  const Signature& signature_;
  NodeView& view_;
  std::vector<gert::AnchorInstanceInfo> ports_;
  /// Unless `stale_` is set, each of the first `clean_` holds `poison_` in every slot past its rank.
  std::vector<gert::Tensor> tensors_;
  std::vector<const gert::Tensor*> addresses_;
  std::vector<const gert::Tensor*> run_time_addresses_;
  gert::Tensor stray_;
  std::size_t clean_ = 0;
  std::int64_t poison_ = 0;
  bool stale_ = false;
  std::vector<gert::CompileTimeTensorDesc> descs_;
  std::vector<Block> constants_;
  /// Each input's least and greatest form.
  std::vector<gert::Tensor> range_ends_;
  std::vector<gert::Range<gert::Tensor>> ranges_;
};

/// The case with each unknown dim at one end of its range, which is -1 if that is open.
void move_to_bound(const Case& c, bool greatest, Case& bound);

}  // namespace infercheck::host
