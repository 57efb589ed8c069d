#include "reference/engine/binding.h"

namespace infercheck::reference {
namespace {

/// A dtype is held as its number, and declarations use either type for it.
AttributeType storage_of(AttributeType type) {
  if (type == AttributeType::dtype) return AttributeType::integer;
  return type == AttributeType::dtype_list ? AttributeType::integer_list : type;
}

bool same_kind(const Port& a, const Port& b) {
  return (a.presence == Presence::dynamic) == (b.presence == Presence::dynamic);
}
bool same_kind(const AttributeSpec& a, const AttributeSpec& b) {
  return storage_of(a.type) == storage_of(b.type);
}

bool may_be_omitted(const Port& port) { return port.presence == Presence::optional; }
bool may_be_omitted(const AttributeSpec& spec) { return spec.default_value.has_value(); }

template <typename Item>
std::string compare(const char* kind, const std::vector<Item>& declared, const std::vector<Item>& actual) {
  for (std::size_t index = 0; index < std::max(declared.size(), actual.size()); ++index) {
    const auto name = [&](const std::vector<Item>& items) { return " '" + items[index].name + "'"; };
    if (index >= actual.size()) return "the operator lacks the model's " + (kind + name(declared));
    if (index >= declared.size()) {
      if (!may_be_omitted(actual[index])) return "the model lacks the operator's " + (kind + name(actual));
    } else if (declared[index].name != actual[index].name) {
      return kind + (" " + std::to_string(index)) + " is" + name(actual) + ", but the model calls it" +
             name(declared);
    } else if (!same_kind(declared[index], actual[index])) {
      return kind + name(actual) + " has another type in the model";
    }
  }
  return {};
}

void narrow_ports(const std::vector<Port>& declared, std::vector<Port>& ports) {
  for (std::size_t index = 0; index < declared.size(); ++index) {
    if (declared[index].presence == Presence::required) ports[index].presence = Presence::required;
    if (ports[index].dtypes.empty()) ports[index].dtypes = declared[index].dtypes;
  }
}

template <typename Item>
void take_names(std::vector<Item>& declared, const std::vector<Item>& actual) {
  for (std::size_t index = 0; index < std::min(declared.size(), actual.size()); ++index) {
    declared[index].name = actual[index].name;
  }
}

bool allows(DTypeSet dtypes, const Tensor& tensor) { return dtypes.empty() || dtypes.contains(tensor.dtype); }

/// A family's examples serve members of any dtypes, so a tensor without values takes one that is allowed.
bool retype(List<Tensor>& instances, DTypeSet dtypes) {
  for (Tensor& tensor : instances) {
    if (allows(dtypes, tensor)) continue;
    if (tensor.constant) return false;
    tensor.dtype = dtypes[0];
  }
  return true;
}

}  // namespace

std::string find_mismatch(const Signature& declared, const Signature& actual) {
  std::string mismatch = compare("input", declared.inputs, actual.inputs);
  if (mismatch.empty()) mismatch = compare("attribute", declared.attributes, actual.attributes);
  if (mismatch.empty()) mismatch = compare("output", declared.outputs, actual.outputs);
  return mismatch;
}

std::string find_misfit(Signature declared, const Signature& actual) {
  take_names(declared.inputs, actual.inputs);
  take_names(declared.attributes, actual.attributes);
  take_names(declared.outputs, actual.outputs);
  return find_mismatch(declared, actual);
}

Signature narrow_signature(const Signature& declared, const Signature& actual) {
  Signature bound = actual;
  narrow_ports(declared.inputs, bound.inputs);
  narrow_ports(declared.outputs, bound.outputs);
  return bound;
}

bool is_kernel_hint(const AttributeSpec& spec) {
  // The use of the L2 cache, the scaling of fixed-point sums, and the choice of precision.
  return spec.name == "enable_uncache" || spec.name == "fixed_shift_value" ||
         spec.name == "_op_impl_mode_enum";
}

bool has_listed_dtypes(const Case& c, const Signature& bound) {
  const std::vector<DTypeRow>& rows = bound.dtype_rows;
  return rows.empty() || std::ranges::any_of(rows, [&](const DTypeRow& row) { return fits_row(c, row); });
}

bool fit_example(Case& example, const Signature& bound) {
  example.inputs.resize(bound.inputs.size());
  example.outputs.resize(bound.outputs.size());
  for (std::size_t index = example.attributes.size(); index < bound.attributes.size(); ++index) {
    example.attributes.push_back(*bound.attributes[index].default_value);
  }
  const std::vector<DTypeRow>& rows = bound.dtype_rows;
  const bool fits_a_row = has_listed_dtypes(example, bound);
  for (std::size_t port = 0; port < bound.inputs.size(); ++port) {
    List<Tensor>& instances = example.inputs[port];
    if (instances.empty() && bound.inputs[port].presence == Presence::required) return false;
    if (!retype(instances, bound.inputs[port].dtypes)) return false;
    if (!fits_a_row && !retype(instances, rows[0].inputs[port])) return false;
  }
  return example.chip.empty() || bound.chips.empty() ||
         std::find(bound.chips.begin(), bound.chips.end(), example.chip) != bound.chips.end();
}

}  // namespace infercheck::reference
