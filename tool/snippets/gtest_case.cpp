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
    lines += fmt::format("            {{{}, {}::AnyValue::CreateFrom<{}>({})}},\n", literal(spec.name),
                         kUsualValueNamespace, type, value);
  }
  return lines.empty() ? "" : ",\n        {\n" + lines + "        }";
}

std::string declare_para(const Signature& signature, const Case& c, const Outcome& actual) {
  const auto has_ranges = [](const List<Tensor>& instances) {
    return std::ranges::any_of(instances, [](const Tensor& it) { return !it.ranges.empty(); });
  };
  if (c.debug_log || c.is_tiled() || c.runs != 0 || std::ranges::any_of(c.inputs, has_ranges))
    beyond_harness();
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
      if (tensor.storage) beyond_harness();
      const std::string name = fmt::format("input{}Values", instance++);
      if (has_values) constants += declare_values(tensor, name);
      inputs += description(tensor.shape, tensor.dtype, tensor.format, has_values ? name : "");
    }
  }
  for (std::size_t port = 0; port < signature.outputs.size(); ++port) {
    output_counts.push_back(output_count(signature, c, port));
    // The helpers run no dtype function first, as the engine does.
    const auto answered = std::ranges::find(actual.outputs, port, &Output::port);
    const bool is_seen =
        actual.notes.read_output_preset && answered != actual.outputs.end() && answered->dtype;
    for (std::int64_t i = 0; i < output_counts.back(); ++i)
      outputs += description({}, is_seen ? *answered->dtype : preset_dtype(signature, c, port),
                             preset_format(c, port));
  }
  const auto all_single = [](const std::vector<std::int64_t>& counts) {
    return std::ranges::all_of(counts, [](std::int64_t count) { return count == 1; });
  };
  // Some trees' helpers take no counts, and inputs that are absent at the end need none.
  std::vector<std::int64_t> given_counts = input_counts;
  while (!given_counts.empty() && given_counts.back() == 0) given_counts.pop_back();
  const std::string counts = fmt::format(",\n        std::vector<uint32_t>{}, std::vector<uint32_t>{}",
                                         braced(input_counts), braced(output_counts));
  return fmt::format(
      "{}    gert::InfershapeContextPara para(\n        {},\n        {{\n{}        }},\n        {{\n{}       "
      " "
      "}}{}{});\n",
      constants, literal(signature.op), inputs, outputs, attribute_argument(signature, c),
      all_single(given_counts) && all_single(output_counts) ? "" : counts);
}

/// Tests choose a chip like this, and it stays chosen for those that follow.
std::string choose_chip(const Signature& signature, const Case& c, const Outcome& actual) {
  if (c.chip.empty() && !actual.notes.read_chip) return "";
  return fmt::format(R"(    fe::PlatformInfo platformInfo;
    fe::OptionalInfo optionalInfo;
    platformInfo.str_info.short_soc_version = optionalInfo.soc_version = {0};
    fe::PlatformInfoManager::Instance().platform_info_map_[{0}] = platformInfo;
    fe::PlatformInfoManager::Instance().SetOptionalCompilationInfo(optionalInfo);
)",
                     literal(chip_of(signature, c)));
}

/// Of the answers that cover a static case's, the one that the usual fix gives: [-2] for an unknown rank, and
/// otherwise -1 in place of each wrong dim.
Shape mended(const Shape& actual, const Shape& whole, Culprit::Kind hidden) {
  if (hidden == Culprit::Kind::rank || actual.rank() != whole.rank()) return {kUnknownRank};
  Shape shape = actual;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] != whole[axis]) shape[axis] = kUnknownDim;
  }
  return shape;
}

/// It ends with the first output that is wrong now, so that the test waits for no other fault's fix.
std::string expect_shapes(const Finding& finding, const Outcome& actual, const Expected& expected) {
  const bool is_exact = expected.relation == Expected::Relation::equals;
  std::string rows;
  for (std::size_t index = 0; index < std::min(actual.outputs.size(), expected.answer.outputs.size());
       ++index) {
    const Output& given = actual.outputs[index];
    const std::optional<Output>& wanted = expected.answer.outputs[index];
    if (given.excess_rank != 0 && !wanted) beyond_harness();
    const bool is_right = !wanted || is_malformed(*wanted) ||
                          (!is_malformed(given) &&
                           (is_exact ? given.shape == wanted->shape : covers(given.shape, wanted->shape)));
    rows += "        " +
            braced(is_right   ? given.shape
                   : is_exact ? wanted->shape
                              : mended(given.shape, wanted->shape, finding.hidden)) +
            ",\n";
    if (is_right) continue;
    return fmt::format(
        "{}    std::vector<std::vector<int64_t>> expectOutputShape = {{\n{}    }};\n"
        "    ExecuteTestCase(para, ge::GRAPH_SUCCESS, expectOutputShape);\n",
        is_exact ? "" : "    // Any answer is right that " + escape_controls(expected.text) + ".\n", rows);
  }
  beyond_harness();
}

std::string assertions(const Finding& finding, const Outcome& actual, const Expected& expected) {
  using enum Expected::Relation;
  const auto expect = [](bool success) {
    return fmt::format("    ExecuteTestCase(para, ge::GRAPH_{});\n", success ? "SUCCESS" : "FAILED");
  };
  const bool is_valid = finding.trust >= Trust::derived;
  if (expected.relation == returns)
    return expect(is_valid || (finding.hidden != Culprit::Kind::none && finding.trust == Trust::plausible));
  if (expected.relation == well_formed && !is_valid && std::ranges::any_of(actual.outputs, is_malformed))
    return expect(false);
  if (expected.relation != equals && expected.relation != covers) beyond_harness();
  if (expected.answer.reject || !actual.accepted()) return expect(!expected.answer.reject);
  return expect_shapes(finding, actual, expected);
}

/// Tells one operator's tests apart. A finding has no id until its site is known.
std::string mark_of(const Finding& finding) {
  return fmt::format("{:08x}", std::hash<std::string>{}(finding.witness + finding.message) & UINT32_MAX);
}

/// The full stop keeps a backslash in the text from continuing the comment.
std::string comment(std::string_view text) { return "// " + escape_controls(text) + ".\n"; }

}  // namespace

void adapt_gtest(std::string& test, const TestStyle& style) {
  const auto replace_all = [&](const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = test.find(from, at)) != std::string::npos; at += to.size())
      test.replace(at, from.size(), to);
  };
  replace_all(fmt::format(", {}::AnyValue::", kUsualValueNamespace),
              ", " + style.value_namespace + "::AnyValue::");
  replace_all(fmt::format("#include \"{}.h", kUsualExecutorHeader),
              "#include \"" + style.executor_header + ".h");
}

std::string to_gtest(const Signature& signature, const Finding& finding, const Case& witness,
                     const Outcome& actual, const Expected& expected) {
  try {
    const std::string body = choose_chip(signature, witness, actual) +
                             declare_para(signature, witness, actual) + assertions(finding, actual, expected);
    const std::string law(name_of(finding.cause.law));
    // The suite's name differs from the fixtures' of the file that this is pasted into.
    return fmt::format(
        "#include <gtest/gtest.h>\n#include \"{}.h\"\n{}\n{}{}TEST({}Infercheck, {})\n{{\n{}}}\n",
        kUsualExecutorHeader,
        choose_chip(signature, witness, actual).empty() ? "" : "#include \"platform/platform_info.h\"\n",
        comment(finding.witness), comment(law + ": " + finding.message), identifier(signature.op),
        identifier(law + "_" + mark_of(finding)), body);
  } catch (const Error&) {
    return "";
  }
}

}  // namespace infercheck
