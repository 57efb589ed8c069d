#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/expectation.h"
#include "core/law.h"
#include "core/outcome.h"
#include "core/signature.h"

namespace infercheck::reference {

struct Constraint {
  /// As the specification numbers it: `C3`.
  std::string label;
  /// A semantic constraint must be enforced by inference; a device limit may be.
  bool semantic = true;
  std::string statement;
};

enum class Validity {
  valid,        ///< Some completion meets every semantic constraint.
  invalid,      ///< None does.
  unspecified,  ///< The specification is silent, or tolerates both acceptance and rejection.
};

/// A model's answer to one case. Masks are by index into Model::constraints().
struct Verdict {
  Validity validity = Validity::unspecified;
  /// On a static case, a constraint is met, broken, or not reached because an earlier one made it
  /// meaningless. On another case, `broken` holds those that the model proves no completion meets.
  std::uint64_t met = 0;
  std::uint64_t broken = 0;
  /// For a valid case: an answer that covers every completion, as precise as the model can make it. An
  /// output that the model leaves open is omitted from the end, or marked in `open_outputs`.
  List<Output> outputs;
  /// By index into `outputs`.
  std::uint64_t open_outputs = 0;
};

/// Whether a verdict claims anything of an output.
inline bool is_modelled(const Verdict& verdict, std::size_t index) {
  return index < verdict.outputs.size() && (verdict.open_outputs & mask_bit(index)) == 0;
}

/// The outputs of a valid case, with `_` for those that are left open.
Expectation expectation_of(const Verdict& verdict);

/// Where a case holds an axis or a list of axes.
struct AxisSource {
  bool is_attribute = false;
  std::size_t index = 0;
};

/// A relation between answers that holds on every valid case. properties/ tests it on output 0.
///
/// - commutative, associative, identity: `ports` are the two operands.
/// - concat_sum, concat_order: `ports[0]` is the dynamic input, joined along `axis`.
/// - axis_alias: `axis` counts the dims of `ports[0]`, plus `extra_axes`.
/// - unknown_rank: when all of `ports` have unknown rank, so has the output, on any device.
struct Identity {
  Law law = Law::commutative;
  std::vector<std::size_t> ports;
  AxisSource axis;
  std::int64_t extra_axes = 0;
};

/// A reference model, bound to one signature: cases and indices follow signature().
class Model {
 public:
  virtual ~Model() = default;

  /// For an attached model, the operator's signature narrowed to the cases that both allow.
  virtual const Signature& signature() const = 0;
  virtual std::span<const Constraint> constraints() const = 0;
  virtual std::span<const Identity> identities() const = 0;
  /// A few valid static cases that between them use every mode and string value. Generators start here.
  virtual std::span<const Case> examples() const = 0;

  /// Takes any case that fits the signature, however odd, and does not allocate once it is warm. Limits of
  /// particular chips apply only to a case that names the chip.
  virtual void evaluate(const Case& c, Verdict& verdict) = 0;
};

/// Every operator that has a model, sorted.
std::vector<std::string> modelled_operators();

/// The model with its own signature, or null.
std::unique_ptr<Model> make_model(std::string_view op);

struct Attachment {
  /// Null if there is no model of that name, or it does not fit.
  std::unique_ptr<Model> model;
  /// In the second case, how the names or their order disagree.
  std::string mismatch;
};

/// The model for a user's operator, if the port and attribute names and their order match. The operator
/// may lack the model's last attributes, if they have defaults.
Attachment attach_model(const Signature& signature);

/// Puts an operator in a family, whatever its ports are called. `family` is a family's name, or that of a
/// modelled operator to be treated like. Throws Error if it is unknown or does not fit.
std::unique_ptr<Model> join_family(const Signature& signature, std::string_view family);

/// Whether a family has this `name`. An operator's name does not count.
bool is_family_name(std::string_view name);

/// Throws Error, with the nearest name, unless this names a family or a modelled operator.
void require_family(std::string_view family);

/// Gives the first two tensors the shapes [1,3] and [2,1], and returns their broadcast, which the others get.
Shape cross_operands(Case& c);

/// Whether the model of this name broadcasts its first two inputs.
bool broadcasts(std::string_view op);

/// The name of the family that models an operator; empty if there is none, or it has no name.
std::string_view family_of(std::string_view op);

}  // namespace infercheck::reference
