#include "core/cxx/proto.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/cxx/constant.h"
#include "core/cxx/directives.h"
#include "core/cxx/proto_dtypes.h"
#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

constexpr std::string_view kOpener = "REG_OP";
constexpr std::string_view kCloser = "OP_END_FACTORY_REG";

template <typename Value, std::size_t kSize>
std::optional<Value> look_up(const std::array<std::pair<std::string_view, Value>, kSize>& table,
                             std::string_view name) {
  for (const auto& [key, value] : table) {
    if (key == name) return value;
  }
  return std::nullopt;
}

constexpr auto kAttributeTypes = std::to_array<std::pair<std::string_view, AttributeType>>({
    {"Int", AttributeType::integer},
    {"Float", AttributeType::floating},
    {"Bool", AttributeType::boolean},
    {"String", AttributeType::string},
    {"AscendString", AttributeType::string},
    {"Type", AttributeType::dtype},
    {"Tensor", AttributeType::tensor},
    {"ListInt", AttributeType::integer_list},
    {"ListFloat", AttributeType::floating_list},
    {"ListBool", AttributeType::boolean_list},
    {"ListString", AttributeType::string_list},
    {"ListAscendString", AttributeType::string_list},
    {"ListType", AttributeType::dtype_list},
    {"ListListInt", AttributeType::integer_table},
    {"ListListFloat", AttributeType::floating_table},
});

struct PortKind {
  std::vector<Port> Signature::* ports;
  Presence presence;
};

constexpr auto kPortClauses = std::to_array<std::pair<std::string_view, PortKind>>({
    {"INPUT", {&Signature::inputs, Presence::required}},
    {"OPTIONAL_INPUT", {&Signature::inputs, Presence::optional}},
    {"DYNAMIC_INPUT", {&Signature::inputs, Presence::dynamic}},
    {"OUTPUT", {&Signature::outputs, Presence::required}},
    {"OPTIONAL_OUTPUT", {&Signature::outputs, Presence::optional}},
    {"DYNAMIC_OUTPUT", {&Signature::outputs, Presence::dynamic}},
});

std::string_view leading_name(std::string_view code) {
  return {code.begin(), std::find_if_not(code.begin(), code.end(), is_name_character)};
}

/// `KEYWORD(name, rest)`.
struct Clause {
  std::string_view text;
  std::string_view keyword;
  std::string_view name;
  std::string_view rest;
};

/// What follows the name that the code begins with, and its comma.
std::optional<std::string_view> after_first_argument(std::string_view code) {
  const std::string_view rest = trim_code(code.substr(leading_name(code).size()));
  if (leading_name(code).empty() || !(rest.empty() || rest.starts_with(','))) return std::nullopt;
  return trim_code(rest.substr(rest.empty() ? 0 : 1));
}

std::optional<Clause> leading_clause(std::string_view code) {
  const std::string_view keyword = leading_name(code);
  const std::string_view call = trim_code(code.substr(keyword.size()));
  const std::size_t close = call.starts_with('(') ? find_closing_bracket(call, 0) : kNowhere;
  if (close == kNowhere) return std::nullopt;
  const std::string_view arguments = trim_code(call.substr(1, close - 1));
  const std::optional<std::string_view> rest = after_first_argument(arguments);
  if (!rest) return std::nullopt;
  return Clause{{code.begin(), call.begin() + close + 1}, keyword, leading_name(arguments), *rest};
}

[[noreturn]] void refuse(std::string_view op, std::string_view code, const std::string& cause) {
  throw Error("REG_OP(" + std::string(op) + "): cannot read " +
              cite(trim_code(code.substr(0, code.find('\n')))) + ": " + cause);
}

/// Skips what is left of an `#if 0` or an `#if 1` once its dead branch is blank.
std::string_view skip_settled_directives(std::string_view code) {
  while (code.starts_with('#')) {
    const std::size_t end = logical_line_end(code, 0);
    const std::string_view directive = trim_code(code.substr(1, end - 1));
    if (directive != "if 0" && directive != "if 1" && directive != "else" && directive != "endif") break;
    code = trim_code(code.substr(end));
  }
  return code;
}

/// The clauses between the opener and the closer.
std::vector<Clause> split_chain(const Clause& opener, std::string_view code) {
  std::vector<Clause> clauses;
  for (std::string_view last = opener.text;; last = clauses.back().text) {
    code = skip_settled_directives(trim_code(code.substr(last.size())));
    if (code.empty() || code.starts_with(';')) refuse(opener.name, last, "no OP_END_FACTORY_REG follows");
    if (code.starts_with('#')) refuse(opener.name, code, "a declaration cannot depend on the preprocessor");
    if (code.starts_with('.')) code = trim_code(code.substr(1));
    const std::optional<Clause> clause = leading_clause(code);
    if (!clause) refuse(opener.name, code, "expected a clause such as .INPUT(x, TensorType({DT_FLOAT}))");
    if (clause->keyword == kCloser) return clauses;
    clauses.push_back(*clause);
  }
}

AttributeSpec read_attribute_clause(std::string_view op, const Clause& clause) {
  const std::optional<AttributeType> type = look_up(kAttributeTypes, leading_name(clause.rest));
  const std::optional<std::string_view> initialiser = after_first_argument(clause.rest);
  if (!type || !initialiser) refuse(op, clause.text, "the attribute's type is not supported");
  AttributeSpec spec{std::string(clause.name), *type};
  if (clause.keyword == "ATTR") spec.default_value = evaluate_initialiser(*initialiser, *type);
  return spec;
}

/// Protos keep long dtype lists, and now and then a default, in macros without parameters. Conditions are not
/// evaluated, so one with several definitions has no value.
MacroExpander macros_of(std::string_view code) {
  std::map<std::string_view, std::vector<std::string_view>> by_name;
  for (const std::string_view definition : find_definitions(code))
    by_name[leading_name(definition)].push_back(definition);
  MacroExpander macros({});
  for (const auto& [name, definitions] : by_name) {
    const std::string_view body = definitions[0].substr(name.size());
    if (definitions.size() == 1 && !body.empty() && !body.starts_with('(')) macros.define(definitions[0]);
  }
  return macros;
}

void remove_continuations(std::string& text) {
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '\\' && (text[at + 1] == '\n' || text[at + 1] == '\r')) text[at] = ' ';
  }
}

/// Up to the closer, or all of it if there is none, which parse_proto then reports.
std::size_t chain_length(std::string_view mask) {
  const std::size_t closer = find_identifier(mask, kCloser);
  const std::size_t close = closer == kNowhere ? kNowhere : mask.find(')', closer);
  return close == kNowhere ? mask.size() : close + 1;
}

}  // namespace

std::vector<ProtoText> find_protos(std::string_view source) {
  std::vector<ProtoText> protos;
  if (find_identifier(source, kOpener) == kNowhere) return protos;
  const std::string code = blank_comments(source);
  const std::string blanked = blank_comments_and_literals(source);
  const std::string_view mask = blanked;
  MacroExpander macros = macros_of(code);
  std::size_t counted = 0;
  int line = 1;
  for (std::size_t start = find_identifier(mask, kOpener), next = 0; start != kNowhere; start = next) {
    next = find_identifier(mask, kOpener, start + 1);
    const std::string_view chain = mask.substr(start, next - start);
    const std::optional<Clause> opener = leading_clause(chain);
    if (!opener || trim_code(mask.substr(0, start)).ends_with("define")) continue;
    line += line_at(mask.substr(counted), start - counted) - 1;
    counted = start;
    std::string text;
    macros.expand_into(text, std::string_view(code).substr(start, chain_length(chain)));
    remove_continuations(text);
    protos.push_back({std::string(opener->name), line, std::move(text)});
  }
  return protos;
}

Signature parse_proto(std::string_view text) {
  const std::string blanked = blank_comments(text);
  const std::string_view code = trim_code(blanked);
  const std::optional<Clause> opener = leading_clause(code);
  if (!opener || opener->keyword != kOpener) throw Error("expected REG_OP(NAME), found " + cite(code));
  const std::vector<Clause> clauses = split_chain(*opener, code);
  DTypeSymbols symbols;
  for (const Clause& clause : clauses) {
    if (clause.keyword == "DATATYPE") symbols[clause.name] = clause.rest;
  }
  Signature signature{std::string(opener->name)};
  for (const auto& [name, meaning] : symbols) {
    signature.dtype_symbols.push_back({std::string(name), read_declared_dtypes(meaning, symbols),
                                       mentions(meaning, "List"), find_symbols(meaning, symbols)});
  }
  for (const Clause& clause : clauses) {
    if (const std::optional<PortKind> kind = look_up(kPortClauses, clause.keyword)) {
      Port& port = (signature.*kind->ports)
                       .emplace_back(Port{std::string(clause.name), kind->presence,
                                          read_declared_dtypes(clause.rest, symbols)});
      if (const auto named = find_symbols(clause.rest, symbols); named.size() == 1)
        port.dtype_symbol = named[0];
    } else if (clause.keyword == "ATTR" || clause.keyword == "REQUIRED_ATTR") {
      signature.attributes.push_back(read_attribute_clause(signature.op, clause));
    } else if (clause.keyword != "DATATYPE" && !clause.keyword.ends_with("GRAPH")) {
      refuse(signature.op, clause.text, "unknown clause");
    }
  }
  return signature;
}

}  // namespace infercheck
