#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/signature.h"

namespace gert {
class InferShapeContext;
class InferDataTypeContext;
class InferShapeRangeContext;
class TilingContext;
class TilingParseContext;
}  // namespace gert

namespace infercheck::host {

struct Functions {
  std::uint32_t (*shape)(gert::InferShapeContext*) = nullptr;
  std::uint32_t (*dtype)(gert::InferDataTypeContext*) = nullptr;
  std::uint32_t (*range)(gert::InferShapeRangeContext*) = nullptr;
  /// Without a shape function: the outputs whose OpDef says that they follow an input's shape, with that
  /// input.
  std::vector<std::pair<std::size_t, std::size_t>> followers;

  bool infers_shapes() const { return shape != nullptr || !followers.empty(); }
};

struct TilingFunctions {
  std::uint32_t (*tile)(gert::TilingContext*) = nullptr;
  /// These three come together, if at all.
  std::uint32_t (*parse)(gert::TilingParseContext*) = nullptr;
  void* (*create_compile_info)() = nullptr;
  void (*destroy_compile_info)(void*) = nullptr;
  std::uint32_t (*simplify_key)(gert::TilingContext*, char*) = nullptr;
  /// The inputs whose values it gets, besides those that inference does.
  std::uint64_t data_dependencies = 0;
};

struct RegisteredOperator {
  Signature signature;
  Functions functions;
  /// The ports and attributes of its OpDef, if it has a proto too.
  std::optional<Signature> defined;
  /// By a function, by DATATYPE clauses or by an OpDef's `Follow`.
  bool gets_dtypes = true;
  /// Its OpDef sets its shape function, as in a custom project.
  bool is_custom = false;
  /// Every kernel of its OpDefs, whether or not tiling is loaded for its chip.
  std::vector<Kernel> declared_kernels;
  /// The inputs that an OpDef marks with ValueDepend for tiling.
  std::uint64_t tiling_dependencies = 0;
  /// By chip; see add_tiling().
  std::map<std::string, TilingFunctions, std::less<>> tiling;
};

/// The operator as the loaded code registered it. Order, names and attribute types come from the proto if
/// there is one; dtype rows, formats and chips from running its OpDefs; data dependencies and private
/// attributes from its registrations. Throws Error if it has no signature, or gives neither shapes nor
/// dtypes.
RegisteredOperator describe_operator(std::string_view op, const std::optional<Signature>& proto,
                                     bool must_infer = true);

/// The tiling functions that the loaded code registers for an operator. Throws Error if it has none.
TilingFunctions describe_tiling(std::string_view op);

/// Lets cases on this chip be tiled.
void add_tiling(RegisteredOperator& op, const std::string& chip, const TilingFunctions& functions);

/// What the loaded code has registered under one name.
struct RegistryEntry {
  std::string op;
  Functions functions;
  bool has_definition = false;
  /// It has something that inference uses, apart from a shape function and an OpDef.
  bool has_more = false;
  /// Those that its OpDefs configure.
  std::vector<std::string> chips;
};

/// Sorted by name.
std::vector<RegistryEntry> list_registry();

/// The operators that have a shape function, sorted.
std::vector<std::string> registered_operators();

/// Empties the registry, so that another library can register the same names.
void forget_registrations();

}  // namespace infercheck::host
