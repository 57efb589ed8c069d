#include "reference/engine/rule_model.h"

#include "core/error.h"
#include "reference/engine/binding.h"
#include "reference/engine/evaluator.h"

namespace infercheck::reference {
namespace {

/// An attribute that a family's rule does not read. Its values have limits that the family cannot know.
struct IdleAttribute {
  std::size_t index = 0;
  /// Absent if no value is known to be legal.
  std::optional<Attribute> usual;
};

std::optional<Attribute> usual_value(const Signature& declared, const Signature& bound, std::size_t index) {
  const AttributeSpec& spec = bound.attributes[index];
  if (spec.default_value) return spec.default_value;
  if (index < declared.attributes.size()) return declared.attributes[index].default_value;
  if (spec.type == AttributeType::floating) return Attribute{.floats = {1.0}};
  if (spec.type == AttributeType::boolean) return Attribute{.ints = {0}};
  return std::nullopt;
}

/// What the evaluator is told of. A rule by role takes any attributes.
Signature evaluated_signature(const Family& family, Signature declared, const Signature& bound) {
  if (family.rule_by_role != nullptr) declared.attributes = bound.attributes;
  return declared;
}

class RuleModel final : public Model {
 public:
  RuleModel(const Family& family, const Declaration& declared, Signature bound)
      : signature_(std::move(bound)),
        by_role_(family.rule_by_role != nullptr),
        first_operand_(declared.roles.main.empty() ? 0 : declared.roles.main[0]),
        evaluator_(family, evaluated_signature(family, declared.signature, signature_), signature_,
                   declared.roles),
        constraints_(evaluator_.constraints()) {
    find_idle_attributes(declared);
    // A REG_OP often declares more dtypes than any kernel has.
    if (by_role_ && !signature_.dtype_rows.empty()) {
      listed_dtypes_ = add_limit("T1", "The dtypes are a combination that the OpDef lists");
    }
    for (const std::string_view text : family.identities) {
      identities_.push_back(parse_identity(text, declared.signature));
    }
    for (const std::string_view text : family.examples) add_example(parse_example(text, declared));
  }

  const Signature& signature() const override { return signature_; }
  std::span<const Constraint> constraints() const override { return constraints_; }
  std::span<const Identity> identities() const override { return identities_; }
  std::span<const Case> examples() const override { return examples_; }

  void evaluate(const Case& c, Verdict& verdict) override {
    evaluator_.evaluate(c, verdict);
    const auto is_miscounted = [&](const OutputPreset& preset) {
      return preset.count && *preset.count != c.inputs[first_operand_].size();
    };
    if (by_role_ && std::ranges::any_of(c.outputs, is_miscounted)) {
      verdict.validity = Validity::unspecified;
      verdict.met = verdict.broken = 0;
      verdict.outputs.clear();
    }
    if (verdict.validity == Validity::unspecified) return;
    const auto is_usual = [&](const IdleAttribute& idle) { return c.attributes[idle.index] == idle.usual; };
    (std::ranges::all_of(idle_, is_usual) ? verdict.met : verdict.broken) |= usual_attributes_;
    if (listed_dtypes_ != 0)
      (has_listed_dtypes(c, signature_) ? verdict.met : verdict.broken) |= listed_dtypes_;
  }

 private:
  /// Gives its bit in a verdict.
  std::uint64_t add_limit(std::string label, std::string statement) {
    if (constraints_.size() == kMaskBits)
      throw Error("the model of " + signature_.op + " has more than 64 constraints, counting " + label);
    constraints_.push_back({std::move(label), false, std::move(statement)});
    return mask_bit(constraints_.size() - 1);
  }

  bool is_idle(const Declaration& declared, std::size_t index) const {
    if (by_role_) return static_cast<int>(index) != declared.roles.key;
    return index >= declared.signature.attributes.size() && is_kernel_hint(signature_.attributes[index]);
  }

  void find_idle_attributes(const Declaration& declared) {
    std::string names;
    for (std::size_t index = 0; index < signature_.attributes.size(); ++index) {
      if (!is_idle(declared, index)) continue;
      idle_.push_back({index, usual_value(declared.signature, signature_, index)});
      names += (names.empty() ? "" : ", ") + signature_.attributes[index].name;
    }
    if (idle_.empty()) return;
    usual_attributes_ = add_limit("A1", "Attributes that do not bear on the shape are as usual: " + names);
  }

  bool give_usual_attributes(Case& example) const {
    if (!by_role_) return true;
    example.attributes.resize(signature_.attributes.size());
    for (const IdleAttribute& idle : idle_) {
      if (!idle.usual) return false;
      example.attributes[idle.index] = *idle.usual;
    }
    return true;
  }

  void add_example(const Case& written) {
    Case example = written;
    if (!give_usual_attributes(example) || !fit_example(example, signature_)) return;
    if (example.inputs != written.inputs) {
      Verdict verdict;
      evaluate(example, verdict);
      if (verdict.validity != Validity::valid || verdict.broken != 0) return;
    }
    examples_.push_back(std::move(example));
  }

  Signature signature_;
  bool by_role_;
  std::size_t first_operand_;
  Evaluator evaluator_;
  std::vector<Constraint> constraints_;
  std::vector<IdleAttribute> idle_;
  std::uint64_t usual_attributes_ = 0;
  std::uint64_t listed_dtypes_ = 0;
  std::vector<Identity> identities_;
  std::vector<Case> examples_;
};

}  // namespace

std::unique_ptr<Model> make_rule_model(const Family& family, const Declaration& declared, Signature bound) {
  return std::make_unique<RuleModel>(family, declared, std::move(bound));
}

}  // namespace infercheck::reference
