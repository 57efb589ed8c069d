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
  bool lay_out(const Case& c, std::int64_t poison);
  /// After lay_out, for the range function.
  void lay_out_ranges(const Case& c);

 private:
  void grow(std::size_t count);
  void refill(gert::Tensor& tensor) const;
  void set_shape(gert::Tensor& tensor, const Shape& shape) const;
  void set_constant(std::size_t index, const Tensor& source);

  const Signature& signature_;
  NodeView& view_;
  std::vector<gert::AnchorInstanceInfo> ports_;
  /// Unless `stale_` is set, each of the first `clean_` holds `poison_` in every slot past its rank.
  std::vector<gert::Tensor> tensors_;
  std::vector<const gert::Tensor*> addresses_;
  std::size_t clean_ = 0;
  std::int64_t poison_ = 0;
  bool stale_ = false;
  std::vector<gert::CompileTimeTensorDesc> descs_;
  std::vector<Block> constants_;
  /// Each input's least and greatest form.
  std::vector<gert::Tensor> range_ends_;
  std::vector<gert::Range<gert::Tensor>> ranges_;
};

}  // namespace infercheck::host
