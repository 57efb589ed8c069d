#pragma once

#include <string_view>
#include <vector>

#include "reference/engine/solver.h"
#include "reference/family.h"
#include "reference/model.h"

namespace infercheck::reference {

/// A verdict's masks have a bit for each constraint and each output.
inline constexpr std::size_t kMaskBits = 64;

/// Runs a family's rule down every path of a case, and joins the answers.
class Evaluator {
 public:
  /// `declared` is the model's own signature. `bound` is the one that cases follow; it may have more inputs
  /// and attributes at the end, and must outlive the evaluator.
  Evaluator(const Family& family, const Signature& declared, const Signature& bound, Roles roles);

  /// The family's constraints, less the limits of chips that the operator is not built for.
  const std::vector<Constraint>& constraints() const { return constraints_; }
  void evaluate(const Case& c, Verdict& verdict);

 private:
  struct ChipLimit {
    std::size_t label;
    std::uint64_t mask;
    std::vector<std::string_view> chips;
  };
  /// The constraints that a set of paths met and broke.
  struct Tally {
    std::size_t paths = 0;
    std::uint64_t met_by_all = UINT64_MAX;
    std::uint64_t broken_by_all = UINT64_MAX;
    std::uint64_t broken_by_any = 0;
  };

  void declare(const Clause& clause);
  bool is_modelled(const Case& c) const;
  void load_inputs(const Case& c);
  Dims load_shape(const Tensor& tensor);
  Validity run_path(const Case& c, Verdict& answer);
  void write_answer(const Case& c, Verdict& answer);
  void write_output(const Call::Result& result, Output& output);
  void count_path(Tally& tally) const;

  const Family& family_;
  Roles roles_;
  const Signature& signature_;
  std::vector<Constraint> constraints_;
  std::vector<ChipLimit> chip_limits_;
  /// By the model's own inputs.
  std::vector<Presence> presences_;
  Solver solver_;
  Call call_;
  bool has_ranges_ = false;
  Verdict later_answer_;
};

}  // namespace infercheck::reference
