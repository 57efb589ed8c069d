#include "core/declared_dtypes.h"

#include <algorithm>
#include <array>

namespace infercheck {
namespace {

/// Each takes in those before it, apart from kWidenings.
constexpr std::array kPromotionOrder{DType::boolean,   DType::uint8,   DType::int8,      DType::int16,
                                     DType::int32,     DType::int64,   DType::float16,   DType::bfloat16,
                                     DType::float32,   DType::float64, DType::complex32, DType::complex64,
                                     DType::complex128};

/// Pairs that promote to a dtype which is neither of them.
constexpr auto kWidenings = std::to_array<std::array<DType, 3>>({
    {DType::uint8, DType::int8, DType::int16},
    {DType::float16, DType::bfloat16, DType::float32},
    {DType::bfloat16, DType::complex32, DType::complex64},
    {DType::float32, DType::complex32, DType::complex64},
    {DType::float64, DType::complex32, DType::complex128},
    {DType::float64, DType::complex64, DType::complex128},
});

bool is_bound(const Signature& signature, std::size_t symbol) {
  return std::ranges::contains(signature.inputs, std::optional(symbol), &Port::dtype_symbol);
}

/// A symbol stands for the dtype of its inputs, or else for the attribute of its name, or else for its one
/// dtype.
std::optional<DType> evaluate_plain(const Signature& signature, const Case& c, std::size_t index,
                                    std::size_t instance) {
  const DTypeSymbol& symbol = signature.dtype_symbols[index];
  std::optional<DType> dtype;
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    for (std::size_t i = 0; signature.inputs[port].dtype_symbol == index && i < c.inputs[port].size(); ++i) {
      if (symbol.is_list && i != instance) continue;
      if (dtype && dtype != c.inputs[port][i].dtype) return std::nullopt;
      dtype = c.inputs[port][i].dtype;
    }
  }
  const auto named = std::ranges::find(signature.attributes, symbol.name, &AttributeSpec::name);
  if (!dtype && named != signature.attributes.end()) {
    const List<std::int64_t>& values = c.attributes[named - signature.attributes.begin()].ints;
    if (const std::size_t at = symbol.is_list ? instance : 0; at < values.size())
      dtype = static_cast<DType>(values[at]);
  } else if (!dtype && symbol.allowed.size() == 1) {
    dtype = symbol.allowed[0];
  }
  return dtype && (symbol.allowed.empty() || symbol.allowed.contains(*dtype)) ? dtype : std::nullopt;
}

}  // namespace

DType promote(DType a, DType b) {
  if (a == b) return a;
  const auto [lower, higher] =
      std::minmax({std::ranges::find(kPromotionOrder, a), std::ranges::find(kPromotionOrder, b)});
  if (higher == kPromotionOrder.end()) return DType::undefined;
  for (const auto& [first, second, result] : kWidenings) {
    if (first == *lower && second == *higher) return result;
  }
  return *higher;
}

bool has_dtype_rules(const Signature& signature) {
  return !signature.dtype_symbols.empty() && std::ranges::all_of(signature.outputs, [&](const Port& port) {
    if (!port.dtype_symbol) return false;
    const DTypeSymbol& symbol = signature.dtype_symbols[*port.dtype_symbol];
    return !symbol.promoted.empty() || symbol.allowed.size() == 1 ||
           is_bound(signature, *port.dtype_symbol) ||
           std::ranges::contains(signature.attributes, symbol.name, &AttributeSpec::name);
  });
}

std::optional<DType> evaluate_dtype_rule(const Signature& signature, const Case& c, const Port& port,
                                         std::size_t instance) {
  const std::vector<std::size_t>& promoted = signature.dtype_symbols[*port.dtype_symbol].promoted;
  if (promoted.empty()) return evaluate_plain(signature, c, *port.dtype_symbol, instance);
  std::optional<DType> result;
  for (const std::size_t symbol : promoted) {
    const std::optional<DType> dtype = evaluate_plain(signature, c, symbol, instance);
    if (!dtype) return std::nullopt;
    result = promote(result.value_or(*dtype), *dtype);
  }
  return result;
}

// With neither rows nor symbols, ports that declare the same dtypes are taken to need the same one.
bool has_legal_dtypes(const Signature& signature, const Case& c) {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    const Port& declared = signature.inputs[port];
    for (const Tensor& tensor : c.inputs[port]) {
      if (!declared.dtypes.contains(tensor.dtype) || tensor.dtype != c.inputs[port][0].dtype) return false;
      for (std::size_t other = 0; other < port && signature.dtype_rows.empty(); ++other) {
        const bool is_tied = signature.inputs[other].dtypes == declared.dtypes &&
                             signature.inputs[other].dtype_symbol == declared.dtype_symbol;
        if (is_tied && !c.inputs[other].empty() && c.inputs[other][0].dtype != tensor.dtype) return false;
      }
    }
  }
  return true;
}

DTypeSet allowed_dtypes(const Signature& signature, const Case& c, std::size_t port,
                        bool chosen_by_attribute) {
  const Port& declared = signature.outputs[port];
  if (signature.dtype_rows.empty()) {
    if (!declared.dtype_symbol || chosen_by_attribute) return declared.dtypes;
    const DType dtype = evaluate_dtype_rule(signature, c, declared, 0).value_or(DType::undefined);
    return dtype == DType::undefined ? declared.dtypes : DTypeSet{dtype};
  }
  DTypeSet allowed;
  for (const DTypeRow& row : signature.dtype_rows) {
    if (!fits_row(c, row)) continue;
    // Rows say nothing of attributes, so they cannot say which inputs suit which setting.
    if (chosen_by_attribute || row.outputs[port].empty()) return declared.dtypes;
    allowed |= row.outputs[port];
  }
  return allowed;
}

}  // namespace infercheck
