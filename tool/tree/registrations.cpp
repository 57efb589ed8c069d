#include "tool/tree/registrations.h"

#include <algorithm>
#include <cctype>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/cxx/top_level.h"
#include "core/text/spelling.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

constexpr std::string_view kDefinitionMacro = "OP_ADD";
const std::vector<std::string_view> kRegistrationMacros = {"IMPL_OP_INFERSHAPE", "IMPL_OP", kDefinitionMacro,
                                                           "INFER_FUNC_REG", "COMMON_INFER_FUNC_REG"};

bool names_any(std::string_view code, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto name) { return find_identifier(code, name) != kNowhere; });
}

/// The calls chained after a registration macro, with their arguments left out.
std::string chained_calls(std::string_view code, std::size_t at) {
  std::string calls;
  for (; at < code.size() && code[at] != ';'; ++at) {
    calls += code[at];
    if (code[at] == '(') at = std::min(find_closing_bracket(code, at), code.size());
  }
  return calls;
}

/// The class's body; the whole code if a base of the user's may do the work.
std::string_view definition_code(std::string_view code, std::string_view op) {
  for (std::size_t at = 0; (at = find_identifier(code, op, at)) != kNowhere; at += op.size()) {
    const std::string_view before = trim_code(code.substr(0, at));
    const std::size_t open = code.find_first_of("{;", at);
    if (!(before.ends_with("class") || before.ends_with("struct")) || open == kNowhere || code[open] == ';')
      continue;
    const std::string_view body = code.substr(open, find_closing_bracket(code, open) - open);
    if (names_any(code.substr(at, open - at), {"OpDef"}) && names_any(body, {"Input", "Output"})) return body;
  }
  return code;
}

/// Whether some output has a `Follow` for all that it has, or for its shape.
bool follows_shape(std::string_view body) {
  for (std::size_t at = 0; (at = find_identifier(body, "Follow", at + 1)) != kNowhere;) {
    const std::string_view arguments = body.substr(at, body.find(')', at) - at);
    const bool is_of_output = body.rfind("Output", at) + 1 > body.rfind("Input", at) + 1;
    if (is_of_output && !names_any(arguments, {"DTYPE", "FORMAT"})) return true;
  }
  return false;
}

void add_definition(std::vector<Part>& parts, Part part, std::string_view code) {
  const bool may_infer = mentions(code, "SetInfer") || mentions(code, "Follow");
  const std::string_view body = may_infer ? definition_code(code, part.op) : "";
  part.follows_shape = follows_shape(body);
  part.has_dtype_function = names_any(body, {"SetInferDataType"});
  part.kind = Part::Kind::definition;
  parts.push_back(part);
  part.kind = Part::Kind::shape;
  if (names_any(body, {"SetInferShape"})) parts.push_back(part);
}

void add_registration(std::vector<Part>& parts, Part part, std::string_view calls) {
  part.has_dtype_function = names_any(calls, {"InferDataType", "InferOutDataTypeSameWithFirstInput"});
  part.kind = names_any(calls, {"InferShape"}) ? Part::Kind::shape : Part::Kind::companion;
  if (part.has_dtype_function || names_any(calls, {"InferShape", "InferShapeRange", "InputsDataDependency",
                                                   "PrivateAttr", "OutputShapeDependOnCompute"})) {
    parts.push_back(std::move(part));
  }
}

std::vector<Part> find_registrations(const std::string& file, std::string_view code) {
  std::vector<Part> parts;
  for (const std::string_view macro : kRegistrationMacros) {
    int line = 1;
    for (std::size_t at = 0, counted = 0; (at = find_identifier(code, macro, at)) != kNowhere;) {
      line += line_at(code.substr(counted), at - counted) - 1;
      counted = at;
      at = skip_blanks(code, at + macro.size());
      const std::size_t close = comes_next(code, at, '(') ? find_closing_bracket(code, at) : kNowhere;
      if (close == kNowhere) continue;
      const Part part{.kind = Part::Kind::legacy,
                      .op = std::string(next_word(code.substr(0, close), at)),
                      .file = file,
                      .line = line};
      if (part.op.empty()) continue;
      if (macro == kDefinitionMacro) {
        add_definition(parts, part, code);
      } else if (macro.ends_with("INFER_FUNC_REG")) {
        parts.push_back(part);
      } else {
        add_registration(parts, part, chained_calls(code, close + 1));
      }
    }
  }
  return parts;
}

/// The statement is one that read_registrations understands, or one of CANN's that has no part in inference.
bool is_plain(const TopLevel& statement, const MacroUses& macros) {
  const std::vector<std::string_view> words = words_of(statement.text);
  const bool is_read = std::ranges::contains(kRegistrationMacros, words[0]);
  const bool is_canns = is_read || (mentions(" REG_OP IMPL_OP_OPTILING IMPL_OP_CT REGISTER_OP_AICORE_CONFIG ",
                                             " " + std::string(words[0]) + " ") &&
                                    !mentions(chained_calls(statement.text, 0), "Infer"));
  const auto is_macro = [&](std::string_view word) { return macros.defines(word); };
  return is_canns && std::ranges::none_of(words_of(chained_calls(statement.text, 0)), is_macro);
}

bool leads_to_registration(const TopLevel& statement, const MacroUses& macros) {
  const std::set<std::string_view> words = macros.reached_from(statement.text);
  return std::ranges::any_of(std::initializer_list<std::string_view>{"InferShape", "InferDataType", "OP_ADD",
                                                                     "InferOutDataTypeSameWithFirstInput"},
                             [&](std::string_view word) { return words.contains(word); });
}

/// Whether the functions of its OpDef could be set anywhere but in the class itself.
bool may_be_defined_elsewhere(const TopLevel& statement, std::string_view code,
                              const std::vector<std::string_view>& headers) {
  if (!statement.text.starts_with(kDefinitionMacro) || statement.names.empty()) return false;
  const auto sets_function = [](std::string_view text) { return mentions(text, "SetInfer"); };
  const std::string_view body = definition_code(code, statement.names[0]);
  const bool sets_shape = body.size() < code.size() && mentions(body, "SetInferShape");
  const bool has_loose_function = mentions(code, "InferShapeContext") && !mentions(code, "IMPL_OP");
  return !sets_shape && (std::ranges::any_of(headers, sets_function) || mentions(code, "SetInferShape") ||
                         has_loose_function);
}

}  // namespace

std::vector<Part> read_registrations(const std::string& file, std::string_view code) {
  return find_registrations(file, MacroExpander(kRegistrationMacros).expand(code));
}

Doubt find_doubt(const std::string& file, std::string_view code,
                 const std::vector<std::string_view>& headers) {
  MacroUses macros;
  macros.learn(code);
  for (const std::string_view header : headers) macros.learn(header);
  Doubt doubt;
  const auto suspect = [&](const TopLevel& statement, int line) {
    const std::string_view stem = name_of(file).substr(0, name_of(file).rfind('.'));
    const auto is_like_an_operator = [](std::string_view word) {
      return word.size() == 1 || std::ranges::any_of(word, ::islower);
    };
    const auto name = std::ranges::find_if(statement.names, is_like_an_operator);
    const bool has_name = statement.kind == TopLevel::Kind::macro_call && name != statement.names.end();
    doubt.hidden = {Part::Kind::shape, std::string(has_name ? *name : stem), file, line};
  };
  for (const std::string_view header : headers) {
    const std::string plain = blank_directives(header);
    for (const TopLevel& statement : split_top_level(plain)) {
      if (statement.runs_on_load && leads_to_registration(statement, macros)) suspect(statement, 1);
    }
  }
  const bool concerns_inference = !headers.empty() ||
                                  names_any(code, {"InferShapeContext", "InferDataTypeContext"}) ||
                                  mentions(squash(name_of(file)), "infershape");
  const std::string plain = blank_directives(code);
  for (const TopLevel& statement : split_top_level(plain)) {
    if (!statement.runs_on_load) continue;
    if (statement.kind == TopLevel::Kind::macro_call && is_plain(statement, macros)) {
      doubt.is_open |= may_be_defined_elsewhere(statement, code, headers);
    } else if (leads_to_registration(statement, macros)) {
      suspect(statement, line_at(plain, statement.text.data() - plain.data()));
    } else if (concerns_inference && !mentions(statement.text, "TILING") &&
               !statement.text.starts_with("IMPLEMT_")) {
      // A table of constants calls constructors too.
      const std::string_view head = statement.text.substr(0, statement.text.find('='));
      const bool is_table = statement.kind != TopLevel::Kind::macro_call &&
                            (names_any(head, {"const", "using"}) || mentions(head, "std::")) &&
                            !mentions(statement.text, "Regist");
      doubt.is_open |= !is_table;
    }
  }
  return doubt;
}

std::vector<Part> find_unused_functions(const std::string& file, std::string_view code) {
  std::vector<Part> parts;
  const std::string plain = blank_directives(code);
  for (const TopLevel& function : split_top_level(plain)) {
    if (function.kind != TopLevel::Kind::function || function.names.empty() || !function.qualifier.empty())
      continue;
    const std::string_view name = function.names[0];
    const std::string_view head = function.text.substr(0, function.text.find('{'));
    const bool is_infer =
        names_any(head, {"InferShapeContext", "InferDataTypeContext", "InferShapeRangeContext"}) &&
        !mentions(head, ",") && names_any(head, {"graphStatus", "UINT32", "uint32_t"});
    if (!is_infer || find_identifier(code, name, find_identifier(code, name) + 1) != kNowhere) continue;
    // Outside an operator's own folder, it is likely to be for others.
    const bool is_shared = operator_folder(file) == parent_of(file) || mentions(file, "/common/");
    if (function.is_internal || !is_shared)
      parts.push_back(
          {Part::Kind::unused, std::string(name), file, line_at(plain, name.data() - plain.data())});
  }
  return parts;
}

}  // namespace infercheck::tree
