#pragma once

#include <vector>

#include "core/outcome.h"
#include "core/signature.h"
#include "exe_graph/runtime/compute_node_info.h"

namespace infercheck::host {

/// A node's outputs: their state before each function, and the reading of its answer.
class Outputs final : public OutputDetails {
 public:
  /// Where dtypes are inferred, an output starts as float32. Otherwise one is guessed for it.
  Outputs(const Signature& signature, bool infers_dtypes, NodeView& view);

  /// Makes every output a scalar with zeroed slots.
  void lay_out(const Case& c);
  /// Gives the outcome one unwritten entry per output.
  void start_notes(Outcome& outcome);
  /// For a shape function that is run again on the same node.
  void clear_shapes();
  void read_shapes(Outcome& outcome) const;

  /// Gives every output a range of two scalars.
  void lay_out_ranges();
  /// False if an end of some range is null.
  bool read_ranges(Outcome& outcome) const;

  /// The presets are worked out on the first request, which needs the case to be alive.
  gert::CompileTimeTensorDesc& desc(std::size_t index) override;
  ge::DataType dtype(std::size_t index) override;
  void set_dtype(std::size_t index, ge::DataType dtype) override;
  /// Each function has descriptors of its own.
  void forget_descs() { has_descs_ = false; }

 private:
  static void clear(gert::Shape& shape);

  const Signature& signature_;
  const bool infers_dtypes_;
  NodeView& view_;
  const Case* case_ = nullptr;
  /// Holds the dtypes that have been inferred.
  Outcome* outcome_ = nullptr;
  std::vector<gert::AnchorInstanceInfo> ports_;
  std::vector<gert::Shape> shapes_;
  std::vector<gert::CompileTimeTensorDesc> descs_;
  bool has_descs_ = false;
  /// Each output's least and greatest shape.
  std::vector<gert::Shape> range_ends_;
  std::vector<gert::Range<gert::Shape>> ranges_;
};

}  // namespace infercheck::host
