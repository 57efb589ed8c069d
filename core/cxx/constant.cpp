#include "core/cxx/constant.h"

#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <string>

#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/scanner.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

/// Holds every int64 and every double exactly on x86-64 and AArch64 Linux.
using Wide = long double;

struct Number {
  Wide value = 0;
  bool integral = true;
};

struct NamedNumber {
  std::string_view name;
  Number number;
};

// clang-format off
constexpr auto kNamedNumbers = std::to_array<NamedNumber>({
    {"true", {1}}, {"false", {0}}, {"UNKNOWN_DIM", {kUnknownDim}}, {"UNKNOWN_DIM_NUM", {kUnknownRank}},
    {"INT8_MAX", {INT8_MAX}}, {"INT8_MIN", {INT8_MIN}}, {"UINT8_MAX", {UINT8_MAX}},
    {"INT16_MAX", {INT16_MAX}}, {"INT16_MIN", {INT16_MIN}}, {"UINT16_MAX", {UINT16_MAX}},
    {"INT32_MAX", {INT32_MAX}}, {"INT32_MIN", {INT32_MIN}}, {"UINT32_MAX", {UINT32_MAX}},
    {"INT_MAX", {INT32_MAX}}, {"INT_MIN", {INT32_MIN}}, {"UINT_MAX", {UINT32_MAX}},
    {"INT64_MAX", {INT64_MAX}}, {"INT64_MIN", {INT64_MIN}},
    {"LONG_MAX", {INT64_MAX}}, {"LONG_MIN", {INT64_MIN}}, {"LLONG_MAX", {INT64_MAX}}, {"LLONG_MIN", {INT64_MIN}},
    {"FLT_MAX", {FLT_MAX, false}}, {"FLT_MIN", {FLT_MIN, false}}, {"FLT_EPSILON", {FLT_EPSILON, false}},
    {"INFINITY", {INFINITY, false}}, {"NAN", {NAN, false}},
});
// clang-format on

struct NumericType {
  std::string_view name;
  /// How the macros of its limits begin.
  std::string_view limits;
};

constexpr auto kNumericTypes = std::to_array<NumericType>({{"int", "INT"},
                                                           {"int32_t", "INT32"},
                                                           {"int64_t", "INT64"},
                                                           {"uint32_t", "UINT32"},
                                                           {"float", "FLT"},
                                                           {"double", "DBL"}});

[[noreturn]] void give_up() { throw Error("not a constant"); }

Number named_number(std::string_view name) {
  for (const NamedNumber& entry : kNamedNumbers) {
    if (entry.name == name) return entry.number;
  }
  if (name.starts_with("DT_") && parse_dtype(name)) return {static_cast<Wide>(*parse_dtype(name))};
  if (name.starts_with("FORMAT_") && parse_format(name)) return {static_cast<Wide>(*parse_format(name))};
  give_up();
}

const NumericType* find_type(std::string_view name) {
  for (const NumericType& type : kNumericTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

std::int64_t to_integer(Number number) {
  if (number.value != std::trunc(number.value) || number.value < INT64_MIN || number.value > INT64_MAX)
    give_up();
  return static_cast<std::int64_t>(number.value);
}

Number cast(Number number, const NumericType& type) {
  if (type.name == "float" || type.name == "double") return {number.value, false};
  const Wide value = std::trunc(number.value);
  const Wide min = type.name.starts_with('u') ? 0 : named_number(std::string(type.limits) + "_MIN").value;
  if (std::isnan(value) || value < min || value > named_number(std::string(type.limits) + "_MAX").value)
    give_up();
  return {value};
}

Number literal_value(std::string text) {
  std::erase(text, '\'');
  if (const std::optional<std::uint64_t> integer = parse_integer_literal(text))
    return {static_cast<Wide>(*integer)};
  text.erase(text.find_last_not_of("fFlL") + 1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0' || text.find_first_of(".eE") == std::string::npos) give_up();
  return {value, false};
}

Number combine(Number a, Number b, Wide value) {
  if (!a.integral || !b.integral) return {value, false};
  return {static_cast<Wide>(to_integer({std::trunc(value)}))};
}

/// Recursive descent over shifts, sums, products and casts.
class Evaluator {
 public:
  explicit Evaluator(std::string_view code) : code_(code), in_(code) {}

  Number evaluate() {
    const Number result = shift();
    if (!in_.at_end()) give_up();
    return result;
  }

 private:
  static constexpr int kDeepest = 64;

  Number shift() {
    Number left = sum();
    while (in_.accept("<<")) {
      const Number right = sum();
      if (!left.integral || right.value < 0 || right.value > 63) give_up();
      left = combine(left, right, std::ldexp(left.value, static_cast<int>(right.value)));
    }
    return left;
  }

  Number sum() {
    Number left = product();
    for (char sign = in_.peek(); in_.accept('+') || in_.accept('-'); sign = in_.peek()) {
      const Number right = product();
      left = combine(left, right, sign == '+' ? left.value + right.value : left.value - right.value);
    }
    return left;
  }

  Number product() {
    Number left = unary();
    for (char sign = in_.peek(); in_.accept('*') || in_.accept('/'); sign = in_.peek()) {
      const Number right = unary();
      left = combine(left, right, sign == '*' ? left.value * right.value : left.value / right.value);
    }
    return left;
  }

  Number unary() {
    if (++depth_ > kDeepest) give_up();
    const bool negated = in_.accept('-');
    Number result = negated || in_.accept('+') ? unary() : primary();
    if (negated) result.value = result.integral ? 0 - result.value : -result.value;
    --depth_;
    return result;
  }

  Number primary() {
    if (is_digit(in_.peek()) || in_.peek() == '.') return literal();
    if (in_.peek() == '(') {
      Scanner ahead = in_;
      ahead.accept('(');
      const NumericType* type = find_type(qualified_name(ahead));
      if (type == nullptr || !ahead.accept(')')) return parenthesised();
      in_ = ahead;
      return cast(unary(), *type);
    }
    const std::string_view name = qualified_name(in_);
    if (const NumericType* type = find_type(name)) return cast(parenthesised(), *type);
    if (name != "static_cast" && name != "numeric_limits") return named_number(name);
    const NumericType& type = template_argument();
    return name == "static_cast" ? cast(parenthesised(), type) : limit(type);
  }

  Number parenthesised() {
    in_.expect('(', "'('");
    const Number result = shift();
    in_.expect(')', "')'");
    return result;
  }

  Number literal() {
    const std::size_t start = in_.position();
    std::size_t end = start + 1;
    const bool hex = equal_ignoring_case(code_.substr(start, 2), "0x");
    for (; end < code_.size(); ++end) {
      const char c = code_[end];
      const bool exponent_sign = (c == '-' || c == '+') && !hex && to_lower(code_[end - 1]) == 'e';
      if (!is_name_character(c) && c != '.' && c != '\'' && !exponent_sign) break;
    }
    in_.accept(code_.substr(start, end - start));
    return literal_value(std::string(code_.substr(start, end - start)));
  }

  /// The last part of a name such as `ge::DataType::DT_FLOAT`.
  static std::string_view qualified_name(Scanner& in) {
    std::string_view name = in.word();
    while (in.accept("::")) name = in.word();
    return name;
  }

  const NumericType& template_argument() {
    in_.expect('<', "'<'");
    const NumericType* type = find_type(qualified_name(in_));
    if (type == nullptr || !in_.accept('>')) give_up();
    return *type;
  }

  Number limit(const NumericType& type) {
    const std::string_view name = qualified_name(in_);
    if (!in_.accept('(') || !in_.accept(')')) give_up();
    const std::string prefix(type.limits);
    if (name == "max") return named_number(prefix + "_MAX");
    if (name == "lowest" && type.name == "float") return {-FLT_MAX, false};
    if (name == "min" || name == "lowest") return named_number(prefix + "_MIN");
    if (name == "epsilon") return named_number(prefix + "_EPSILON");
    if (name == "infinity") return named_number("INFINITY");
    give_up();
  }

  std::string_view code_;
  Scanner in_;
  int depth_ = 0;
};

/// Joins neighbouring literals, as the compiler does.
std::string string_value(std::string_view code) {
  Scanner in(code);
  std::string value;
  while (in.peek() == '"') value += in.string("a string");
  if (!in.at_end()) give_up();
  return value;
}

std::vector<std::string_view> braced_items(std::string_view code) {
  if (!code.starts_with('{') || find_closing_bracket(code, 0) != code.size() - 1) give_up();
  std::vector<std::string_view> items = split_arguments(code.substr(1, code.size() - 2));
  if (items.size() > kMaxValues) give_up();
  return items;
}

void add_element(Attribute& value, std::string_view code, AttributeType element) {
  if (code.starts_with('{')) {
    const std::vector<std::string_view> items = braced_items(code);
    if (items.size() > 1) give_up();
    code = items.empty() ? "" : items[0];
  }
  if (element == AttributeType::string) return value.strings.push_back(string_value(code));
  if (element == AttributeType::tensor) {
    if (!code.empty() && code != "Tensor()" && code != "ge::Tensor()") give_up();
    return value.tensors.push_back(Tensor{});
  }
  const Number number = code.empty() ? Number{} : Evaluator(code).evaluate();
  if (element == AttributeType::floating) return value.floats.push_back(static_cast<double>(number.value));
  value.ints.push_back(element == AttributeType::boolean ? number.value != 0 : to_integer(number));
}

std::size_t add_list(Attribute& value, std::string_view code, AttributeType element) {
  const std::vector<std::string_view> items = braced_items(code);
  for (const std::string_view item : items) add_element(value, item, element);
  return items.size();
}

}  // namespace

std::optional<std::uint64_t> parse_integer_literal(std::string text) {
  text.erase(text.find_last_not_of("uUlL") + 1);
  const char mark = text.size() > 1 && text[0] == '0' ? to_lower(text[1]) : '\0';
  const int base = mark == 'x' ? 16 : mark == 'b' ? 2 : mark != '\0' ? 8 : 10;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0),
                                            text.data() + text.size(), value, base);
  return error == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

std::optional<Attribute> evaluate_initialiser(std::string_view code, AttributeType type) {
  code = trim_code(code);
  const AttributeType element = element_type(type);
  Attribute value;
  try {
    if (is_table(type)) {
      for (const std::string_view row : braced_items(code))
        value.row_sizes.push_back(add_list(value, row, element));
    } else if (element != type) {
      add_list(value, code, element);
    } else {
      add_element(value, code, element);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return value;
}

}  // namespace infercheck
