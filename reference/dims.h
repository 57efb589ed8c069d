#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/case.h"
#include "reference/dim.h"

namespace infercheck::reference {

/// An immutable list of dims: a shape, or the values of a constant or an attribute. Positions count from
/// the end when negative; one that does not exist makes the case unspecified, unless it is already invalid.
///
/// The length may be unknown. `rank()` leaves it so; every other member runs the rule once for each length
/// that is still possible, so state what is required of ranks first.
class Dims {
 public:
  Dims() = default;
  Dims(std::initializer_list<Dim> dims);
  static Dims of(std::span<const std::int64_t> values);
  static Dims repeat(Dim dim, std::int64_t count);
  static Dims unknown_rank();

  Dim rank() const { return hidden_ == 0 ? Dim(size_) : hidden_rank(); }
  std::int64_t size() const { return view().size(); }
  const Dim* begin() const { return view().data(); }
  const Dim* end() const { return begin() + size(); }

  Dim operator[](std::int64_t position) const {
    const std::span<const Dim> dims = view();
    const std::size_t index = position < 0 ? position + dims.size() : position;
    return index < dims.size() ? dims[index] : missing();
  }

  /// As Python's `dims[:end]` and `dims[start:]`.
  Dims before(std::int64_t end) const;
  Dims from(std::int64_t start) const;
  Dims without(std::int64_t position) const;
  Dims with(std::int64_t position, Dim dim) const;

  Dim product() const;
  /// A dim that is one of these. It stands in for a choice that would fork.
  Dim any() const;
  Condition all_within(Dim low, Dim high) const;
  Condition all_positive() const { return all_within(1, kMaxSize); }

  friend Dims operator+(Dims a, Dims b);
  friend Condition operator==(Dims a, Dims b);
  friend Condition equal_off_axis(Dims a, Dims b, std::int64_t axis);

 private:
  friend class Solver;

  explicit Dims(std::span<const Dim> dims) : data_(dims.data()), size_(dims.size()) {}
  std::span<const Dim> view() const { return hidden_ == 0 ? std::span(data_, size_) : reveal(); }
  std::span<const Dim> reveal() const;
  Dim hidden_rank() const;
  static Dim missing();

  const Dim* data_ = nullptr;
  std::uint32_t size_ = 0;
  /// The index of one of the solver's lists of unknown length, or 0.
  std::uint32_t hidden_ = 0;
};

/// One input tensor, which stands for its shape. An absent one has no dims.
class Operand : public Dims {
 public:
  Operand() = default;
  Operand(Dims shape, const Tensor& tensor) : Dims(shape), tensor_(&tensor) {}

  bool present() const { return tensor_ != nullptr; }
  DType dtype() const { return present() ? tensor_->dtype : DType::undefined; }
  Format format() const { return present() ? tensor_->format : Format::nd; }
  /// An integer tensor's elements, row-major: unknowns unless it is a constant.
  Dims values() const;
  bool constant() const { return present() && tensor_->constant; }
  /// A floating-point constant's elements; none for any other tensor.
  std::span<const double> reals() const { return present() ? tensor_->floats : std::span<const double>(); }

 private:
  const Tensor* tensor_ = nullptr;
  /// Kept so that every request names the same unknowns.
  mutable std::optional<Dims> values_;
};

}  // namespace infercheck::reference
