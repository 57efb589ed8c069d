#pragma once

#include "core/random.h"
#include "properties/generate/domain.h"

namespace infercheck::properties {

/// Draws static cases and their parts. Sizes are mostly small or related to what the case already holds,
/// since acceptance usually needs inputs that agree; now and then they lie at an edge.
class Generator {
 public:
  Generator(const Domain& domain, Random& random) : domain_(domain), random_(random) {}

  /// Every input has this shape, and the attributes are at their defaults or as plain as can be.
  void plain(const Shape& shape, bool with_optional_inputs, Case& c);
  void fresh(Case& c);

  std::int64_t dim(const Case& c);
  std::int64_t integer(const Case& c, Role role);
  double real();
  /// Now and then a NaN or an infinity.
  double listed_real();
  void shape(const Case& c, Shape& result);
  Format format(std::size_t port, std::size_t rank);

  /// A new instance of an input that suits the rest of the case.
  void tensor(const Case& c, std::size_t port, Tensor& result);
  /// New values for a data-dependent input, and a shape to hold them.
  void constant(const Case& c, std::size_t port, Tensor& result);
  void attribute(const Case& c, std::size_t index, Attribute& result);
  /// A legal combination for all inputs.
  void dtypes(Case& c);

  /// Makes the case one that is tiled on this chip. If no kernel there has its dtypes and formats, it takes
  /// the nearest kernel's.
  void aim_at_chip(const std::string& chip, Case& c) const;

  /// One of the case's inputs, preferring the first that is no constant; null if it has none.
  const Tensor* any_tensor(const Case& c);

 private:
  std::size_t rank();
  std::int64_t edge();
  std::int64_t size_near_boundary(const Case& c);
  void use_kernel(const Kernel& kernel, Case& c) const;
  std::int64_t related_number(const Case& c);
  std::size_t length(const Case& c);
  void integers(const Case& c, Role role, std::size_t count, List<std::int64_t>& values);

  DType dtype(DTypeSet allowed);

  const Domain& domain_;
  Random& random_;
};

}  // namespace infercheck::properties
