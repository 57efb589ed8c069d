#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "core/error.h"
#include "core/random.h"
#include "core/text/escape.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "sample_signatures.h"

namespace infercheck {
namespace {

std::int64_t any_integer(Random& random) {
  return static_cast<std::int64_t>(random.next()) >> random.below(64);
}

/// Never NaN, which equals nothing.
double any_float(Random& random) {
  const double value = random.one_in(2) ? std::bit_cast<double>(random.next()) : random.between(-8, 8) / 4.0;
  return std::isnan(value) ? INFINITY : value;
}

std::string any_string(Random& random) {
  static constexpr std::array kPieces{"\"", "\\", "#", "'", " ", "\u00a0", "\u201d", "None", "->", "x41"};
  std::string text;
  for (std::size_t left = random.below(5); left > 0; --left) {
    text += random.one_in(2) ? std::string(1, static_cast<char>(random.below(256))) : random.pick(kPieces);
  }
  return text;
}

DType any_dtype(Random& random) { return static_cast<DType>(random.between(-1, 44)); }
Format any_format(Random& random) { return static_cast<Format>(random.between(0, 56)); }

void add_values(Random& random, Tensor& tensor) {
  tensor.constant = true;
  const DTypeSet dtypes = random.one_in(2) ? kIntegerDTypes : kFloatDTypes;
  tensor.dtype = dtypes[random.below(dtypes.size())];
  for (std::int64_t left = *tensor.shape.element_count(); left > 0; --left) {
    const std::int64_t value = any_integer(random);
    if (dtypes == kFloatDTypes) tensor.floats.push_back(any_float(random));
    if (dtypes == kIntegerDTypes) tensor.ints.push_back(can_hold(tensor.dtype, value) ? value : 1);
  }
}

Tensor any_tensor(Random& random) {
  Tensor tensor{any_dtype(random), random.one_in(2) ? Format::nd : any_format(random)};
  for (std::size_t left = random.below(4); left > 0; --left) tensor.shape.push_back(random.between(-1, 3));
  if (random.one_in(10)) tensor.shape = {kUnknownRank};
  if (tensor.shape.has_unknown_rank() || random.one_in(2)) return tensor;
  if (tensor.shape.is_static()) {
    add_values(random, tensor);
    return tensor;
  }
  for (const std::int64_t dim : tensor.shape) {
    const Range open{random.between(0, 3), random.one_in(2) ? Range::kUnbounded : random.between(3, 9)};
    tensor.ranges.push_back(dim == kUnknownDim ? open : Range{dim, dim});
  }
  return tensor;
}

Attribute any_attribute(Random& random, AttributeType type) {
  const AttributeType element = element_type(type);
  Attribute value;
  std::size_t count = element == type ? 1 : random.below(4);
  if (is_table(type)) {
    for (std::size_t rows = std::exchange(count, 0); rows > 0; --rows) {
      value.row_sizes.push_back(random.below(3));
      count += value.row_sizes.back();
    }
  }
  for (; count > 0; --count) {
    if (element == AttributeType::integer) value.ints.push_back(any_integer(random));
    if (element == AttributeType::boolean) value.ints.push_back(random.between(0, 1));
    if (element == AttributeType::dtype) value.ints.push_back(static_cast<std::int64_t>(any_dtype(random)));
    if (element == AttributeType::floating) value.floats.push_back(any_float(random));
    if (element == AttributeType::string) value.strings.push_back(any_string(random));
    if (element == AttributeType::tensor) value.tensors.push_back(any_tensor(random));
  }
  return value;
}

Case any_case(Random& random, const Signature& signature) {
  Case c{.chip = random.one_in(2) ? "" : any_string(random),
         .debug_log = random.one_in(2),
         .runs = static_cast<std::uint16_t>(random.below(3))};
  for (const Port& port : signature.inputs) {
    c.inputs.push_back({});
    std::size_t count =
        port.presence == Presence::required ? 1 : random.below(port.presence == Presence::dynamic ? 4 : 2);
    for (; count > 0; --count) c.inputs.back().push_back(any_tensor(random));
  }
  for (const AttributeSpec& spec : signature.attributes) {
    c.attributes.push_back(spec.default_value && random.one_in(2) ? *spec.default_value
                                                                  : any_attribute(random, spec.type));
  }
  for (const Port& port : signature.outputs) {
    c.outputs.push_back({});
    if (port.presence == Presence::dynamic && random.one_in(2)) c.outputs.back().count = random.below(4);
    if (random.one_in(2)) c.outputs.back().dtype = any_dtype(random);
    if (random.one_in(2)) c.outputs.back().format = any_format(random);
  }
  return c;
}

TEST(RoundTrip, ParsingUndoesPrinting) {
  Signature signature = crowded_signature();
  signature.attributes[1].name = "an odd-name";
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const Case c = any_case(random, signature);
    const std::string line = to_text(signature, c);
    ASSERT_EQ(escape_controls(line), line);
    ASSERT_TRUE(parse_case(line, signature).call == c) << line;
  }
}

TEST(RoundTrip, ADamagedLineIsRefusedWithinItOrReadsAsSomeCase) {
  Random random(2);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string line = to_text(crowded_signature(), any_case(random, crowded_signature()));
    line.replace(random.below(line.size()), random.below(3), any_string(random));
    try {
      const std::string printed = to_text(crowded_signature(), parse_case(line, crowded_signature()).call);
      ASSERT_EQ(to_text(crowded_signature(), parse_case(printed, crowded_signature()).call), printed) << line;
    } catch (const TextError& error) {
      ASSERT_LE(error.column(), line.size() + 1) << line;
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_LT(refused, 2900);
}

}  // namespace
}  // namespace infercheck
