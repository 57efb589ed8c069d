#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/case.h"
#include "core/outcome.h"
#include "host/runtime/registry.h"

namespace infercheck::host {

struct CallOptions {
  /// Also give dtypes. Their inference sees no shapes, so hiding dims cannot change them.
  bool dtypes = true;
  /// Without this, only dtypes are inferred.
  bool shapes = true;
  /// Keep the text of the first logged error. Formatting is slow, so it is otherwise done only for a case
  /// with the debug log on.
  bool message = false;
  /// 0 lays a case out as CANN does. Another value goes into every slot past a rank, and fills a gap after
  /// every attribute and constant, so that an answer which depends on those bytes changes.
  std::int64_t poison = 0;
  /// Notice a write to the values of a constant or an attribute. One to a shape is always noticed.
  bool watch_values = false;
  /// Tiling gets these in place of the shapes that inference gives.
  std::span<const Shape> other_shapes;
};

/// One graph node, reused for every case: it lays a case out as CANN's contexts, calls the functions and
/// reads their answer. Once warm it does not allocate. It does not survive a crash by itself (see Subject),
/// but a call may be abandoned at any point without harming the next.
class Node {
 public:
  explicit Node(RegisteredOperator op);
  ~Node();

  const RegisteredOperator& op() const;

  /// Infers dtypes, then shapes, then ranges where the engine would, and tiles if the case asks. The first to
  /// fail rejects the case.
  void call(const Case& c, const CallOptions& options, Outcome& outcome);

  /// For timing: lays the case out and switches note-taking off. The shape function may then be called on
  /// the context any number of times.
  gert::InferShapeContext* prepare_for_timing(const Case& c);
  /// The same for a case that is tiled: each call of the result is one of the tiling function.
  std::function<std::uint32_t()> prepare_tiling_for_timing(const Case& c);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace infercheck::host
