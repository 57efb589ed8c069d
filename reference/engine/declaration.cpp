#include "reference/engine/declaration.h"

#include <array>
#include <string>

#include "core/error.h"
#include "core/text/parse.h"

namespace infercheck::reference {
namespace {

using Words = std::vector<std::string_view>;

/// In the order of AttributeType.
constexpr std::array<std::string_view, 13> kAttributeTypes{
    "int",     "float",  "bool",     "string",  "dtype",   "tensor",   "[int]",
    "[float]", "[bool]", "[string]", "[dtype]", "[[int]]", "[[float]]"};

constexpr std::array<std::string_view, 6> kRoleWords{"scalar",  "indices", "updates",
                                                     "untyped", "open",    "key"};

std::string in_quotes(std::string_view text) { return "'" + std::string(text) + "'"; }

/// Says which of a model's texts a fault lies in.
template <typename Read>
auto reading(std::string_view text, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw Error("cannot read the model text " + in_quotes(text) + ": " + error.what());
  }
}

/// The items between the first `(` and the last `)`.
Words arguments_of(std::string_view text) {
  const std::size_t open = text.find('(');
  const std::size_t close = text.rfind(')');
  if (close == std::string_view::npos || close < open) throw Error("expected a list in parentheses");
  return split_outside_brackets(text.substr(open + 1, close - open - 1), ',');
}

DTypeSet parse_dtypes(std::string_view braced) {
  DTypeSet dtypes;
  for (const std::string_view name : split_outside_brackets(braced.substr(1, braced.size() - 2), ' ')) {
    const std::optional<DType> dtype = parse_dtype(name);
    if (!dtype) throw Error(in_quotes(name) + " is not a dtype");
    dtypes.insert(*dtype);
  }
  return dtypes;
}

/// `name`, or `name: words`, or `name: words = value`.
struct Item {
  std::string name;
  Words words;
  std::optional<std::string_view> value;
  /// One of kRoleWords, or empty.
  std::string_view role;
};

Item parse_item(std::string_view text) {
  const Words sides = split_outside_brackets(text, '=');
  const Words parts = sides.empty() ? Words{} : split_outside_brackets(sides[0], ':');
  if (parts.empty() || parts.size() > 2 || sides.size() > 2 || parts[0].find(' ') != std::string_view::npos) {
    throw Error("expected 'name: type = default', not " + in_quotes(text));
  }
  Item item{.name = std::string(parts[0])};
  if (parts.size() == 2) item.words = split_outside_brackets(parts[1], ' ');
  if (sides.size() == 2) item.value = sides[1];
  const auto role =
      std::find_first_of(item.words.begin(), item.words.end(), kRoleWords.begin(), kRoleWords.end());
  if (role != item.words.end()) {
    item.role = *role;
    item.words.erase(role);
  }
  return item;
}

Port to_port(const Item& item) {
  Port port{.name = item.name};
  for (const std::string_view word : item.words) {
    if (word == "optional") {
      port.presence = Presence::optional;
    } else if (word == "dynamic") {
      port.presence = Presence::dynamic;
    } else if (word == "const") {
      port.data_dependent = true;
    } else if (word.starts_with('{') && word.ends_with('}')) {
      port.dtypes = parse_dtypes(word);
    } else {
      throw Error(in_quotes(word) +
                  " is not 'optional', 'dynamic', 'const', {dtypes} or an attribute's type");
    }
  }
  if (item.value) throw Error(in_quotes(item.name) + " has a default but no attribute type");
  return port;
}

std::optional<AttributeSpec> to_attribute(const Item& item) {
  if (item.words.size() != 1) return std::nullopt;
  const auto* type = std::find(kAttributeTypes.begin(), kAttributeTypes.end(), item.words[0]);
  if (type == kAttributeTypes.end()) return std::nullopt;
  AttributeSpec spec{.name = item.name, .type = static_cast<AttributeType>(type - kAttributeTypes.begin())};
  if (item.value) spec.default_value = parse_attribute(*item.value, spec.type);
  return spec;
}

std::string with_input_names(std::string_view text, const Signature& signature) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t port = text[at] == '$' && at + 1 < text.size() ? text[at + 1] - '0' : SIZE_MAX;
    if (port < signature.inputs.size()) {
      result += signature.inputs[port].name;
      ++at;
    } else {
      result += text[at];
    }
  }
  return result;
}

template <typename Named>
std::optional<std::size_t> index_of(const std::vector<Named>& items, std::string_view name) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index].name == name) return index;
  }
  return std::nullopt;
}

std::size_t input_index(const Signature& signature, std::string_view name) {
  if (const auto index = index_of(signature.inputs, name)) return *index;
  throw Error(in_quotes(name) + " is not an input of " + signature.op);
}

Identity to_identity(std::string_view text, const Signature& signature) {
  const std::optional<Law> law = parse_law(declared_name(text));
  if (!law || info(*law).needs != Needs::claim) throw Error("it names no identity");
  Identity identity{.law = *law};
  Words operands = arguments_of(text);
  if (law == Law::axis_alias && !operands.empty() && operands.back() == "+1") {
    identity.extra_axes = 1;
    operands.pop_back();
  }
  if (law == Law::unknown_rank ? operands.empty() : operands.size() != 2) {
    throw Error("it has the wrong number of operands");
  }
  if (law == Law::concat_sum || law == Law::concat_order || law == Law::axis_alias) {
    const auto attribute = index_of(signature.attributes, operands[1]);
    identity.axis = {attribute.has_value(), attribute ? *attribute : input_index(signature, operands[1])};
    operands.pop_back();
  }
  for (const std::string_view name : operands) identity.ports.push_back(input_index(signature, name));
  return identity;
}

void add_input(const Item& item, Declaration& declaration) {
  Roles& roles = declaration.roles;
  const int port = static_cast<int>(declaration.signature.inputs.size());
  declaration.signature.inputs.push_back(to_port(item));
  if (item.role.empty() || item.role == "untyped") roles.main.push_back(port);
  if (item.role.empty() || item.role == "updates") roles.typed.push_back(port);
  if (item.role == "scalar") roles.scalars.push_back(port);
  if (item.role == "indices") roles.indices = port;
  if (item.role == "updates") roles.updates = port;
}

void add_argument(const Item& item, Declaration& declaration) {
  const std::optional<AttributeSpec> attribute = to_attribute(item);
  if (!attribute) return add_input(item, declaration);
  if (item.role == "key") declaration.roles.key = static_cast<int>(declaration.signature.attributes.size());
  declaration.signature.attributes.push_back(*attribute);
}

void add_output(const Item& item, Declaration& declaration) {
  const int port = static_cast<int>(declaration.signature.outputs.size());
  const DTypeSet dtypes = declaration.signature.outputs.emplace_back(to_port(item)).dtypes;
  if (item.role == "open") return;
  declaration.roles.results.push_back(
      {port, item.role == "untyped", dtypes.size() == 1 ? std::optional(dtypes[0]) : std::nullopt});
}

/// The names of the ports or the attribute that `$main` or the like stands for.
std::vector<std::string> names_in_role(std::string_view role, const Declaration& declaration) {
  const auto& [signature, roles] = declaration;
  if (role == "$key" && roles.key >= 0) return {signature.attributes[roles.key].name};
  if (role == "$indices" && roles.indices >= 0) return {signature.inputs[roles.indices].name};
  if (role == "$updates" && roles.updates >= 0) return {signature.inputs[roles.updates].name};
  if (!role.starts_with('$')) return {std::string(role)};
  std::vector<std::string> names;
  if (role != "$main" && role != "$scalar") return names;
  for (const int port : role == "$main" ? roles.main : roles.scalars)
    names.push_back(signature.inputs[port].name);
  return names;
}

/// Spells out an example's roles. The first value that a port is given stands.
std::string with_role_names(std::string_view text, const Declaration& declaration) {
  std::vector<std::string> given;
  std::string result;
  for (const std::string_view argument : arguments_of(text)) {
    const std::string_view role = argument.substr(0, argument.find('='));
    for (const std::string& name : names_in_role(role, declaration)) {
      if (std::find(given.begin(), given.end(), name) != given.end()) continue;
      result += (given.empty() ? "" : ", ") + name + std::string(argument.substr(role.size()));
      given.push_back(name);
    }
  }
  return "(" + result + std::string(text.substr(text.rfind(')')));
}

}  // namespace

Words split_outside_brackets(std::string_view text, char separator) {
  Words parts;
  std::size_t start = 0;
  int depth = 0;
  bool in_quotes = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (text[at] == separator && depth == 0 && !in_quotes)) {
      const std::string_view part = text.substr(start, at - start);
      const std::size_t first = part.find_first_not_of(' ');
      if (first < part.size()) parts.push_back(part.substr(first, part.find_last_not_of(' ') + 1 - first));
      start = at + 1;
    } else if (text[at] == '"') {
      in_quotes = !in_quotes;
    } else if (!in_quotes) {
      depth += (text[at] == '[' || text[at] == '{' || text[at] == '(') -
               (text[at] == ']' || text[at] == '}' || text[at] == ')');
    }
  }
  return parts;
}

Declaration parse_declaration(std::string_view text) {
  return reading(text, [&] {
    const std::size_t arrow = text.rfind("->");
    if (arrow == std::string_view::npos) throw Error("expected '->' and the outputs");
    Declaration declaration{{.op = std::string(declared_name(text))}};
    for (const std::string_view argument : arguments_of(text.substr(0, arrow))) {
      add_argument(parse_item(argument), declaration);
    }
    for (const std::string_view output : split_outside_brackets(text.substr(arrow + 2), ',')) {
      if (output != "()") add_output(parse_item(output), declaration);
    }
    return declaration;
  });
}

Identity parse_identity(std::string_view text, const Signature& signature) {
  return reading(text, [&] { return to_identity(with_input_names(text, signature), signature); });
}

Case parse_example(std::string_view text, const Declaration& declaration) {
  const Signature& signature = declaration.signature;
  return reading(text, [&] {
    std::string arguments = with_input_names(text.substr(declared_name(text).size()), signature);
    if (arguments.find('$') != std::string::npos) arguments = with_role_names(arguments, declaration);
    return parse_case(signature.op + arguments, signature).call;
  });
}

}  // namespace infercheck::reference
