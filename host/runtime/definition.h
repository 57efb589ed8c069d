#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/signature.h"
#include "host/runtime/registry.h"
#include "register/op_def.h"

// What an OpDef's constructor said, and the signature that follows from it.
namespace infercheck::host {

struct PortDefinition {
  std::string name;
  Presence presence = Presence::required;
  /// From DataType, and from DataTypeList.
  std::vector<ge::DataType> dtype_column;
  std::vector<ge::DataType> dtype_set;
  std::vector<ge::Format> formats;
  /// The inputs that this port takes its dtypes, its formats and its shape from, if any.
  std::string dtype_leader;
  std::string format_leader;
  std::string shape_leader;
  bool value_dependent = false;
  bool tiling_depends = false;
  bool must_be_constant = false;
  bool shape_is_computed = false;
};

struct AttributeDefinition {
  AttributeSpec spec;
  bool optional = false;
};

/// Deques, because a constructor keeps references to entries while it adds more.
struct PortDefinitions {
  std::deque<ops::OpParamDef> inputs;
  std::deque<ops::OpParamDef> outputs;
  /// Only a chip's configuration says these.
  Support unknown_dims = Support::unstated;
  Support unknown_rank = Support::unstated;
};

struct ChipDefinitions {
  std::vector<std::pair<std::string, ops::OpAICoreConfig>> configs;
  gert::OpImplRegisterV2::TilingKernelFunc tile = nullptr;
};

struct Definition {
  PortDefinitions ports;
  std::deque<ops::OpAttrDef> attributes;
  ops::OpAICoreDef cores;
  Functions functions;
};

/// Ports and attributes alone. An input counts as data-dependent if it says ValueDepend.
Signature outline_of(const Definition& definition);

/// Whether each output follows an input's dtype, for which opbuild generates a rule.
bool has_dtype_leaders(const Definition& definition);

/// As in Functions.
std::vector<std::pair<std::size_t, std::size_t>> find_followers(const Definition& definition);

/// In the terms of a signature of the same operator.
std::vector<Kernel> list_kernels(const Definition& definition, const Signature& signature);
/// A mask of the inputs whose ValueDepend reaches tiling.
std::uint64_t find_tiling_dependencies(const Definition& definition, const Signature& signature);

/// Adds the dtypes, dtype rows, formats, chips and support for unknowns of a definition to a signature of the
/// same operator.
void add_details(const Definition& definition, Signature& signature);

}  // namespace infercheck::host
