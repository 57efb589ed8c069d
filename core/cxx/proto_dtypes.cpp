#include "core/cxx/proto_dtypes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/declared_dtypes.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

using enum DType;

constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) { return a |= b; }

constexpr DTypeSet kSigned{int8, int16, int32, int64};
constexpr DTypeSet kUnsigned{uint8, uint16, uint32, uint64};
constexpr DTypeSet kComplex{complex32, complex64, complex128};
constexpr DTypeSet kQuantised{qint8, qint16, qint32, quint8, quint16};
constexpr DTypeSet kReal = kSigned | kUnsigned | kFloatDTypes;

/// The sets that CANN's `TensorType` names.
constexpr auto kNamedSets = std::to_array<std::pair<std::string_view, DTypeSet>>({
    {"ALL", kReal | kComplex | kQuantised | DTypeSet{boolean, resource, string}},
    {"BasicType", kReal | kComplex | kQuantised},
    {"ComplexDataType", kComplex},
    {"FLOAT", {float32, float16, bfloat16}},
    {"FloatingDataType", {float64, float32, float16}},
    {"IndexNumberType", {int32, int64}},
    {"IntegerDataType", kSigned | kUnsigned},
    {"NumberType", kReal | kComplex | DTypeSet{qint8, qint32, quint8}},
    {"OrdinaryType", kReal | kComplex | DTypeSet{boolean}},
    {"QuantifiedType", kQuantised},
    {"RealNumberType", kReal},
    {"SignedDataType", kSigned},
    {"UnaryDataType", kFloatDTypes | kComplex},
    {"UnsignedDataType", kUnsigned},
});

DTypeSet with_promotions(DTypeSet dtypes) {
  DTypeSet all = dtypes;
  for (std::size_t pair = 0; pair < dtypes.size() * dtypes.size(); ++pair) {
    const DType result = promote(dtypes[pair / dtypes.size()], dtypes[pair % dtypes.size()]);
    if (result != undefined) all.insert(result);
  }
  return all;
}

std::optional<DTypeSet> dtypes_named(std::string_view name) {
  constexpr std::array<std::string_view, 5> kWrappers{"ge", "TensorType", "ListTensorType", "DataType",
                                                      "Promote"};
  if (std::find(kWrappers.begin(), kWrappers.end(), name) != kWrappers.end()) return DTypeSet{};
  if (name.starts_with("DT_") && parse_dtype(name)) return DTypeSet{*parse_dtype(name)};
  for (const auto& [set_name, dtypes] : kNamedSets) {
    if (name == set_name) return dtypes;
  }
  return std::nullopt;
}

/// A port names a symbol, which may promote others; nothing legal goes deeper.
constexpr int kDeepestSymbol = 2;

std::optional<DTypeSet> read(std::string_view code, const DTypeSymbols& symbols, int depth) {
  DTypeSet dtypes;
  bool promotes = false;
  for (auto start = code.begin();
       (start = std::find_if(start, code.end(), is_name_character)) != code.end();) {
    const std::string_view name(start, std::find_if_not(start, code.end(), is_name_character));
    const bool quoted = start != code.begin() && start[-1] == '"';
    const auto symbol = quoted && depth < kDeepestSymbol ? symbols.find(name) : symbols.end();
    const auto part = symbol != symbols.end() ? read(symbol->second, symbols, depth + 1) : dtypes_named(name);
    if (!part) return std::nullopt;
    dtypes |= *part;
    promotes = promotes || name == "Promote";
    start = name.end();
  }
  return promotes ? with_promotions(dtypes) : dtypes;
}

}  // namespace

DTypeSet read_declared_dtypes(std::string_view code, const DTypeSymbols& symbols) {
  return read(code, symbols, 0).value_or(DTypeSet{});
}

std::vector<std::size_t> find_symbols(std::string_view code, const DTypeSymbols& symbols) {
  std::vector<std::size_t> found;
  std::size_t index = 0;
  for (const auto& [name, meaning] : symbols) {
    if (code.find('"' + std::string(name) + '"') != std::string_view::npos) found.push_back(index);
    ++index;
  }
  return found;
}

}  // namespace infercheck
