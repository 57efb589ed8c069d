#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/case.h"

namespace infercheck {

enum class Presence { required, optional, dynamic };

struct Port {
  std::string name;
  Presence presence = Presence::required;
  /// Every declared dtype. Empty if the declaration does not say.
  DTypeSet dtypes;
  /// The formats that an OpDef lists, without repeats.
  std::vector<Format> formats;
  /// Listed in InputsDataDependency, so a constant's values reach the function.
  bool data_dependent = false;
  /// Only an OpDef's ValueDepend says so, which counts where the build links the file that opbuild generates.
  bool only_value_depend = false;
  /// Only tiling gets its values.
  bool only_for_tiling = false;
  /// An OpDef says ValueDepend(REQUIRED).
  bool must_be_constant = false;
  /// Declared with OutputShapeDependOnCompute, so only the kernel can tell its shape.
  bool shape_is_computed = false;
  /// The index of its DATATYPE symbol, if it is declared with one.
  std::optional<std::size_t> dtype_symbol;
};

enum class AttributeType {
  integer,
  floating,
  boolean,
  string,
  dtype,
  tensor,
  integer_list,
  floating_list,
  boolean_list,
  string_list,
  dtype_list,
  integer_table,
  floating_table,
};

/// The type of a list's or a table's items; any other type is its own.
constexpr AttributeType element_type(AttributeType type) {
  switch (type) {
    case AttributeType::integer_list:
    case AttributeType::integer_table:
      return AttributeType::integer;
    case AttributeType::floating_list:
    case AttributeType::floating_table:
      return AttributeType::floating;
    case AttributeType::boolean_list:
      return AttributeType::boolean;
    case AttributeType::string_list:
      return AttributeType::string;
    case AttributeType::dtype_list:
      return AttributeType::dtype;
    default:
      return type;
  }
}

constexpr bool is_table(AttributeType type) {
  return type == AttributeType::integer_table || type == AttributeType::floating_table;
}

struct AttributeSpec {
  std::string name;
  AttributeType type = AttributeType::integer;
  /// Absent for an attribute that every case must give.
  std::optional<Attribute> default_value;
  /// Registered with PrivateAttr; these follow the declared attributes.
  bool is_private = false;
};

/// One legal combination of dtypes: a column of an OpDef. Both lists run parallel to the ports; an empty
/// set says nothing about its port.
struct DTypeRow {
  std::vector<DTypeSet> inputs;
  std::vector<DTypeSet> outputs;

  bool operator==(const DTypeRow&) const = default;
};

inline bool fits_row(const Case& c, const DTypeRow& row) {
  for (std::size_t port = 0; port < row.inputs.size(); ++port) {
    for (const Tensor& tensor : c.inputs[port]) {
      if (!row.inputs[port].empty() && !row.inputs[port].contains(tensor.dtype)) return false;
    }
  }
  return true;
}

/// One combination of dtypes and formats that an OpDef has a kernel for, on one chip.
struct Kernel {
  std::string chip;
  DTypeRow dtypes;
  /// By port. ND takes any format but a device's own.
  std::vector<Format> input_formats;
  std::vector<Format> output_formats;
};

/// A REG_OP's DATATYPE clause.
struct DTypeSymbol {
  std::string name;
  DTypeSet allowed;
  /// Each instance of its ports has a dtype of its own.
  bool is_list = false;
  /// The symbols that it promotes, if any.
  std::vector<std::size_t> promoted;
};

/// What an OpDef says of a kind of unknown, on the chip that supports the most.
enum class Support { off, unstated, on };

struct Signature {
  std::string op;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<AttributeSpec> attributes;
  /// Empty if the ports' dtypes are declared independently.
  std::vector<DTypeRow> dtype_rows;
  /// The chips that an OpDef configures, spelled as a function sees them (`Ascend910B`).
  std::vector<std::string> chips;
  /// For a case that names none.
  std::string default_chip{kDefaultChip};
  std::vector<DTypeSymbol> dtype_symbols;
  Support unknown_dims = Support::unstated;
  Support unknown_rank = Support::unstated;
  /// Only where tiling is loaded: at least one for each chip that it runs on.
  std::vector<Kernel> kernels;
};

inline const std::string& chip_of(const Signature& signature, const Case& c) {
  return c.chip.empty() ? signature.default_chip : c.chip;
}

/// Whether nothing is hidden: no dim, no rank, and no values that the function could have seen.
inline bool is_static(const Signature& signature, const Case& c) {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    for (const Tensor& tensor : c.inputs[port]) {
      if (!tensor.shape.is_static() || (signature.inputs[port].data_dependent && !tensor.constant))
        return false;
    }
  }
  return true;
}

}  // namespace infercheck
