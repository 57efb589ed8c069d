#include "tool/snippets/gtest_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/error.h"
#include "core/presets.h"
#include "core/text/escape.h"
#include "core/text/print.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

/// The test tries every answer that covers a shape, and there are 2^rank of them.
constexpr std::size_t kLargestCoveredRank = 16;

// ExecuteTestCase knows only equality. Where several answers are right, its complaints are counted.
constexpr std::string_view kComplaints =
    R"(    // Several answers are right, so ExecuteTestCase's complaints are counted and not reported.
    const auto complaints = [&](const std::vector<std::vector<int64_t>>& shapes) {
        testing::TestPartResultArray failures;
        testing::ScopedFakeTestPartResultReporter reporter(&failures);
        ExecuteTestCase(para, ge::GRAPH_SUCCESS, shapes);
        return static_cast<size_t>(failures.size());
    };
)";
constexpr std::string_view kGives =
    R"(    const auto gives = [&](size_t output, const std::vector<int64_t>& dims) {
        std::vector<std::vector<int64_t>> shapes(output, std::vector<int64_t>(26)); // These never match.
        shapes.push_back(dims);
        return complaints(shapes) == output;
    };
)";
constexpr std::string_view kCovers =
    R"(    const auto covers = [&](size_t output, const std::vector<int64_t>& dims) {
        for (size_t hidden = 0; hidden < size_t{1} << dims.size(); ++hidden) {
            std::vector<int64_t> vague = dims;
            for (size_t axis = 0; axis < dims.size(); ++axis) vague[axis] = hidden >> axis & 1 ? -1 : dims[axis];
            if (gives(output, vague)) return true;
        }
        return gives(output, {-2});
    };
)";

[[noreturn]] void beyond_harness() { throw Error("the harness cannot show this"); }

std::string literal(std::int64_t value) { return value == INT64_MIN ? "INT64_MIN" : std::to_string(value); }

std::string literal(double value) {
  if (std::isnan(value)) return "__builtin_nan(\"\")";
  if (std::isinf(value)) return value > 0 ? "__builtin_inf()" : "-__builtin_inf()";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/// Octal escapes, unlike hexadecimal ones, do not swallow the next character.
std::string literal(std::string_view text) {
  std::string out = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '?';
    out += plain ? std::string(1, c) : fmt::format("\\{:03o}", c);
  }
  return out + '"';
}

template <typename Items>
std::string braced(const Items& items) {
  std::string out;
  for (const auto& item : items) out += (out.empty() ? "" : ", ") + literal(item);
  return "{" + out + "}";
}

std::string identifier(std::string text) {
  std::erase_if(text, [](char c) { return !is_name_character(c) && c != '-'; });
  std::ranges::replace(text, '-', '_');
  return text;
}

std::string cann_name(DType dtype) {
  if (dtype == DType::float32) return "ge::DT_FLOAT";
  if (dtype == DType::float64) return "ge::DT_DOUBLE";
  if (dtype == DType::bfloat16) return "ge::DT_BF16";
  std::string name = to_text(dtype);
  if (!parse_dtype(name)) beyond_harness();
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return "ge::DT_" + name;
}

std::string description(const Shape& shape, DType dtype, Format format, const std::string& values = "") {
  if (!parse_format(to_text(format))) beyond_harness();
  return fmt::format("            {{{{{0}, {0}}}, {1}, ge::FORMAT_{2}{3}}},\n", braced(shape),
                     cann_name(dtype), to_text(format), values.empty() ? "" : ", true, " + values);
}

std::string declare_values(const Tensor& tensor, const std::string& name) {
  if (tensor.dtype == DType::float16 || tensor.dtype == DType::bfloat16) beyond_harness();
  std::string type = to_text(tensor.dtype) + (tensor.dtype == DType::boolean ? "" : "_t");
  if (kFloatDTypes.contains(tensor.dtype)) type = tensor.dtype == DType::float32 ? "float" : "double";
  const std::string values = tensor.ints.empty() ? braced(tensor.floats) : braced(tensor.ints);
  // An empty constant still has an address.
  return fmt::format("    {} {}[] = {};\n", type, name, values == "{}" ? "{0}" : values);
}

std::string table_literal(const Attribute& value) {
  std::string rows;
  std::size_t first = 0;
  for (const std::size_t size : value.row_sizes) {
    rows += (rows.empty() ? "std::vector<int64_t>" : ", std::vector<int64_t>") +
            braced(std::span(value.ints.data() + first, size));
    first += size;
  }
  return "{" + rows + "}";
}

/// The C++ type and the value.
std::pair<std::string_view, std::string> attribute_literal(const Attribute& value, AttributeType type) {
  switch (type) {
    case AttributeType::integer:
      return {"int64_t", literal(value.ints[0])};
    case AttributeType::dtype:
      return {"int64_t", cann_name(static_cast<DType>(value.ints[0]))};
    case AttributeType::floating:
      return {"float", literal(value.floats[0])};
    case AttributeType::boolean:
      return {"bool", value.ints[0] != 0 ? "true" : "false"};
    case AttributeType::string:
      return {"std::string", literal(value.strings[0])};
    case AttributeType::integer_list:
      return {"std::vector<int64_t>", braced(value.ints)};
    case AttributeType::boolean_list:
      return {"std::vector<bool>", braced(value.ints)};
    case AttributeType::floating_list:
      return {"std::vector<float>", braced(value.floats)};
    case AttributeType::integer_table:
      return {"std::vector<std::vector<int64_t>>", table_literal(value)};
    default:
      beyond_harness();
  }
}

/// The harness passes attributes by position and adds no defaults, so all are listed.
std::string attribute_argument(const Signature& signature, const Case& c) {
  std::string lines;
  for (std::size_t index = 0; index < signature.attributes.size(); ++index) {
    const AttributeSpec& spec = signature.attributes[index];
    const auto [type, value] = attribute_literal(c.attributes[index], spec.type);
    lines += fmt::format(
        "            gert::InfershapeContextPara::OpAttr({}, Ops::Math::AnyValue::CreateFrom<{}>({})),\n",
        literal(spec.name), type, value);
  }
  return lines.empty() ? "" : ",\n        {\n" + lines + "        }";
}

std::string declare_para(const Signature& signature, const Case& c) {
  if (c.debug_log || (!c.chip.empty() && c.chip != kDefaultChip)) beyond_harness();
  std::string constants;
  std::string inputs;
  std::string outputs;
  std::vector<std::int64_t> input_counts;
  std::vector<std::int64_t> output_counts;
  std::size_t instance = 0;
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    input_counts.push_back(c.inputs[port].size());
    for (const Tensor& tensor : c.inputs[port]) {
      // The harness would hand over any values, but the engine only those that are declared.
      const bool has_values = tensor.constant && signature.inputs[port].data_dependent;
      const std::string name = fmt::format("input{}Values", instance++);
      if (has_values) constants += declare_values(tensor, name);
      inputs += description(tensor.shape, tensor.dtype, tensor.format, has_values ? name : "");
    }
  }
  for (std::size_t port = 0; port < signature.outputs.size(); ++port) {
    output_counts.push_back(output_count(signature, c, port));
    for (std::int64_t i = 0; i < output_counts.back(); ++i)
      outputs += description({}, preset_dtype(signature, c, port), preset_format(c, port));
  }
  const auto all_single = [](const std::vector<std::int64_t>& counts) {
    return std::ranges::all_of(counts, [](std::int64_t count) { return count == 1; });
  };
  const std::string counts = fmt::format(",\n        std::vector<uint32_t>{}, std::vector<uint32_t>{}",
                                         braced(input_counts), braced(output_counts));
  return fmt::format(
      "{}    gert::InfershapeContextPara para(\n        {},\n        {{\n{}        }},\n        {{\n{}       "
      " "
      "}}{}{});\n",
      constants, literal(signature.op), inputs, outputs, attribute_argument(signature, c),
      all_single(input_counts) && all_single(output_counts) ? "" : counts);
}

using Shapes = std::vector<std::optional<Shape>>;

template <typename Outputs>
Shapes shapes_of(const Outputs& outputs) {
  Shapes shapes;
  for (const std::optional<Output>& output :
       std::vector<std::optional<Output>>(outputs.begin(), outputs.end()))
    shapes.push_back(output && output->excess_rank == 0 ? std::optional(output->shape) : std::nullopt);
  return shapes;
}

/// Only the outputs that are wrong now are asserted, so that the test waits for no other fault's fix.
std::string assert_shapes(const Shapes& expected, const Shapes& actual, bool exactly) {
  if (actual.empty() && !exactly) return "    ExecuteTestCase(para, ge::GRAPH_SUCCESS);\n";
  std::string prefix;
  std::string checks;
  bool is_prefix = true;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const std::optional<Shape>& shape = expected[index];
    const bool right = !shape || (index < actual.size() && actual[index] &&
                                  (exactly ? *actual[index] == *shape : covers(*actual[index], *shape)));
    if (!right && !exactly && (is_malformed({.shape = *shape}) || shape->rank() > kLargestCoveredRank))
      continue;
    if (!right)
      checks +=
          fmt::format("    EXPECT_TRUE({}({}, {}));\n", exactly ? "gives" : "covers", index, braced(*shape));
    is_prefix &= shape.has_value();
    if (shape) prefix += "        " + braced(*shape) + ",\n";
  }
  if (checks.empty() && !actual.empty()) beyond_harness();
  if (checks.empty() || (exactly && is_prefix)) {
    return "    std::vector<std::vector<int64_t>> expectOutputShape = {\n" + prefix +
           "    };\n    ExecuteTestCase(para, ge::GRAPH_SUCCESS, expectOutputShape);\n";
  }
  return fmt::format("{}{}{}{}", kComplaints, kGives, exactly ? "" : kCovers, checks);
}

/// For a law that admits a rejection, and any answer but the one given.
std::string assert_other_answer(const Shapes& actual, bool only_malformed) {
  std::string same;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    if (!actual[index] || (only_malformed && !is_malformed({.shape = *actual[index]}))) continue;
    same += fmt::format("{}gives({}, {})", same.empty() ? "" : " && ", index, braced(*actual[index]));
  }
  if (same.empty()) beyond_harness();
  return fmt::format("{}{}    EXPECT_FALSE({});\n", kComplaints, kGives, same);
}

std::string assertions(const Outcome& outcome, const Expected& expected) {
  using enum Expected::Relation;
  if (expected.relation == other) beyond_harness();
  if (expected.relation == returns) {
    return fmt::format(
        "{}    complaints({{}}); // It must return. Build with -fsanitize=address,undefined "
        "-fno-sanitize-recover=all.\n",
        kComplaints);
  }
  if (expected.answer.reject) return "    ExecuteTestCase(para, ge::GRAPH_FAILED);\n";
  const Shapes actual = outcome.accepted() ? shapes_of(outcome.outputs) : Shapes();
  if (expected.relation == well_formed || expected.relation == differs)
    return assert_other_answer(actual, expected.relation == well_formed);
  return assert_shapes(shapes_of(expected.answer.outputs), actual, expected.relation == equals);
}

/// Tells one operator's tests apart. A finding has no id until its site is known.
std::string mark_of(const Finding& finding) {
  return fmt::format("{:08x}", std::hash<std::string>{}(finding.witness + finding.message) & UINT32_MAX);
}

/// The full stop keeps a backslash in the text from continuing the comment.
std::string comment(std::string_view text) { return "// " + escape_controls(text) + ".\n"; }

}  // namespace

std::string to_gtest(const Signature& signature, const Finding& finding, const Case& witness,
                     const Outcome& actual, const Expected& expected) {
  try {
    const std::string body = declare_para(signature, witness) + assertions(actual, expected);
    const std::string law(name_of(finding.cause.law));
    // The suite's name differs from the fixtures' of the file that this is pasted into.
    return fmt::format(
        "{}#include <gtest/gtest.h>\n#include \"infershape_case_executor.h\"\n\n{}{}"
        "TEST({}Infercheck, {})\n{{\n{}}}\n",
        body.find(kComplaints) == std::string::npos ? "" : "#include <gtest/gtest-spi.h>\n",
        comment(finding.witness), comment(law + ": " + finding.message), identifier(signature.op),
        identifier(law + "_" + mark_of(finding)), body);
  } catch (const Error&) {
    return "";
  }
}

}  // namespace infercheck
