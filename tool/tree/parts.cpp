#include "tool/tree/parts.h"

#include <algorithm>
#include <set>

#include "core/cxx/directives.h"
#include "core/cxx/proto.h"
#include "core/cxx/source.h"
#include "tool/system/files.h"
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

void add_definition(std::vector<Part>& parts, Part part, std::string_view code) {
  const std::string_view body = mentions(code, "SetInfer") ? definition_code(code, part.op) : "";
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

/// Whether a line starts with a call such as `REGISTER_UNARY(Abs)` of a macro that is not CANN's.
bool calls_unknown_macro(std::string_view code, bool indented) {
  for (std::size_t at = 0; (at = logical_line_end(code, at)) < code.size();) {
    const std::size_t begin = indented ? skip_blanks(code, at) : at + 1;
    at = std::min(code.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789", begin), code.size());
    const std::string_view name = code.substr(begin, at - begin);
    const bool known = name.starts_with("IMPL_OP") || name.starts_with("OP_") || name.starts_with("OPS_");
    if (name.size() > 2 && !known && comes_next(code, at, '(')) return true;
  }
  return false;
}

void learn_header_macros(const std::string& file, std::string_view text, FileIndex& index,
                         MacroExpander& macros, std::set<std::string>& seen) {
  for (const Include& include : find_includes(blank_comments(text))) {
    if (include.angled) continue;
    const std::string header = index.find_header(include.spelling, file, Reach::shared);
    if (header.empty() || !seen.insert(header).second) continue;
    const std::string header_text = system::read_text(header);
    learn_header_macros(header, header_text, index, macros, seen);
    if (mentions(header_text, "IMPL_OP") || mentions(header_text, kDefinitionMacro)) {
      macros.expand(blank_comments_and_literals(header_text));
    }
  }
}

/// A quick test that spares most sources from being parsed.
bool may_register(const std::string& file, std::string_view bytes) {
  if (is_named_like_a_part(file) || mentions(bytes, kDefinitionMacro) || mentions(bytes, "INFER_FUNC_REG"))
    return true;
  for (std::size_t at = 0; mentions(bytes.substr(at), "IMPL_OP");) {
    at = bytes.find("IMPL_OP", at) + 1;
    if (!bytes.substr(at - 1).starts_with("IMPL_OP_OPTILING")) return true;
  }
  return mentions(bytes, "InferShapeContext");
}

std::vector<Part> source_parts(const std::string& file, std::string_view text, FileIndex& index) {
  const std::string code = blank_comments_and_literals(text);
  const std::string expanded = MacroExpander(kRegistrationMacros).expand(code);
  std::vector<Part> parts = find_registrations(file, expanded);
  if (!calls_unknown_macro(expanded, parts.empty())) return parts;
  MacroExpander macros(kRegistrationMacros);
  std::set<std::string> seen;
  learn_header_macros(file, text, index, macros, seen);
  return find_registrations(file, macros.expand(code));
}

}  // namespace

bool is_named_like_a_part(std::string_view file) {
  const std::string_view name = name_of(file);
  return mentions(name, "infer") || mentions(name, "proto") || mentions(name, "_def.") ||
         mentions(name, "regist");
}

bool is_model(std::string_view text) {
  constexpr std::string_view kHeader = "reference/family.h";
  return mentions(text, kHeader) && mentions(blank_comments(text), kHeader);
}

std::vector<Part> find_parts(const std::string& file, std::string bytes, FileIndex& index) {
  const bool declares = mentions(bytes, "REG_OP");
  const bool registers = is_source(file) && may_register(file, bytes);
  if (!declares && !registers) return {};
  const std::string text = system::decode_text(std::move(bytes));
  std::vector<Part> parts;
  if (registers && !mentions(text, "gtest/gtest.h")) parts = source_parts(file, text, index);
  if (!declares) return parts;
  for (ProtoText& proto : find_protos(text)) {
    parts.push_back({Part::Kind::proto, std::move(proto.op), file, proto.line, false, std::move(proto.text)});
  }
  return parts;
}

}  // namespace infercheck::tree
