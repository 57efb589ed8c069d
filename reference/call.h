#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/signature.h"
#include "reference/dims.h"

namespace infercheck::reference {

class Solver;

/// A port, an attribute or a constraint: its name as a literal, or its position in the signature.
class Name {
 public:
  template <std::size_t kSize>
  consteval Name(const char (&text)[kSize]) : text_(text), key_(key_of(text)) {}
  constexpr Name(int position) : key_(position) {}

  static constexpr std::uint64_t key_of(std::string_view text) {
    std::uint64_t key = 0xcbf29ce484222325ULL;
    for (const char letter : text) key = (key ^ static_cast<unsigned char>(letter)) * 0x100000001b3ULL;
    return key;
  }

  /// Throws Error if the model does not declare the name.
  std::size_t find(std::span<const std::uint64_t> keys) const {
    if (text_ == nullptr && key_ < keys.size()) return key_;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (keys[index] == key_) return index;
    }
    undeclared(text_, key_);
  }

 private:
  [[noreturn]] static void undeclared(const char* text, std::uint64_t position);

  const char* text_ = nullptr;
  std::uint64_t key_;
};

/// What a rule sees of a case, and where it states its constraints and its answer.
class Call {
 public:
  const Operand& input(Name port) const {
    const std::span<const Operand> instances = inputs(port);
    return instances.empty() ? absent_ : instances[0];
  }
  std::span<const Operand> inputs(Name port) const { return operands_[port.find(input_keys_)]; }

  /// An `int`, `bool` or `dtype` attribute.
  std::int64_t integer(Name name) const { return first(attribute(name).ints, name); }
  double real(Name name) const { return first(attribute(name).floats, name); }
  std::string_view text(Name name) const { return first(attribute(name).strings, name); }
  Dims integers(Name name) const { return Dims::of(attribute(name).ints); }
  /// The dtype that an attribute names; `undefined` if the number is too large for one.
  DType dtype(Name name) const;
  const Attribute& attribute(Name name) const { return case_->attributes[name.find(attribute_keys_)]; }

  /// States part of a constraint. A semantic one narrows the unknowns; a device limit is only recorded.
  /// Returns false if it is broken. The rule may go on regardless, unless what follows has lost its meaning.
  template <typename... More>
  bool require(Name label, Condition condition, More... more) {
    ((condition = both(condition, more)), ...);
    const std::size_t index = label.find(label_keys_);
    if (!condition.certain()) return require_doubtful(index, condition);
    if (!stopped()) reached_ |= masks_[index];
    return true;
  }

  /// Requires `-rank <= axis < rank`, and counts the axis from the start. An unknown one forks.
  std::int64_t axis(Name label, Dim axis, Dim rank);
  /// Requires that the shapes broadcast as in NumPy, and gives the result.
  Dims broadcast(Name label, Dims a, Dims b);

  /// The specification is silent on this case, unless a constraint has already made it invalid.
  void unspecified();

  /// How many instances the node gives an output port.
  std::int64_t instances(Name port) const;
  /// The dtype that an output port has before inference.
  DType preset(Name port) const;
  /// Adds an instance to an output port. A port that gets none is left open.
  void output(Name port, Dims shape, std::optional<DType> dtype = std::nullopt) {
    results_.push_back({port.find(output_keys_), shape, dtype});
  }

 private:
  friend class Evaluator;

  struct Result {
    std::size_t port = 0;
    Dims shape;
    std::optional<DType> dtype;
  };

  template <typename T>
  const T& first(const List<T>& values, Name name) const {
    if (values.empty()) wrong_type(name);
    return values[0];
  }
  [[noreturn]] void wrong_type(Name name) const;
  bool require_doubtful(std::size_t index, Condition condition);
  bool stopped() const { return *stopped_; }

  std::vector<std::uint64_t> input_keys_, attribute_keys_, output_keys_, label_keys_;
  /// Each label's bit in a verdict; 0 for a limit of other chips than the case's.
  std::vector<std::uint64_t> masks_;
  std::uint64_t semantic_ = 0;
  const Signature* signature_ = nullptr;
  Solver* solver_ = nullptr;
  const bool* stopped_ = nullptr;
  Operand absent_;

  const Case* case_ = nullptr;
  std::vector<List<Operand>> operands_;
  List<Result> results_;
  std::uint64_t reached_ = 0;
  std::uint64_t broken_ = 0;
  /// Device limits that the unknowns leave undecided.
  std::uint64_t undecided_ = 0;
  std::uint64_t broken_before_forks_ = 0;
};

}  // namespace infercheck::reference
