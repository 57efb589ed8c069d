#include "tool/tables/python_literal.h"

#include "core/text/read_value.h"
#include "core/text/scanner.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

using Kind = PythonLiteral::Kind;

constexpr std::size_t kDeepest = 32;

PythonLiteral read_word(Scanner& in) {
  in.accept('+');
  std::string word = in.string("a value");
  if (in.accept('+')) word += "+" + in.string("an exponent");
  // A call such as float('inf') stands for its argument.
  if (in.accept('(')) {
    word = in.string("a value");
    in.expect(')', "')'");
  }
  return {equal_ignoring_case(word, "None") ? Kind::none : Kind::word, word};
}

PythonLiteral read_literal(Scanner& in, std::size_t depth) {
  require_room(in, depth, kDeepest, "brackets");
  if (in.at_quote()) return {Kind::string, in.string("a string")};
  const char closer = in.accept('(') ? ')' : in.accept('[') ? ']' : in.accept('{') ? '}' : '\0';
  if (closer == '\0') return read_word(in);
  PythonLiteral list{Kind::list};
  in.items_until(closer, [&] {
    std::string key;
    if (closer == '}') {
      key = in.string("a name");
      in.expect(':', "':'");
    }
    list.items.push_back(read_literal(in, depth + 1));
    list.items.back().key = std::move(key);
  });
  return list;
}

}  // namespace

PythonLiteral parse_python_literal(std::string_view text) {
  Scanner in(text);
  if (in.at_end()) return {};
  PythonLiteral first = read_literal(in, 0);
  if (in.at_end()) return first;
  PythonLiteral bare_tuple{Kind::list, "", {std::move(first)}};
  while (in.accept(',') && !in.at_end()) bare_tuple.items.push_back(read_literal(in, 0));
  if (!in.at_end()) in.fail_expecting("',' or the end of the cell");
  return bare_tuple;
}

}  // namespace infercheck
