#include "bench/mutants/declarations.h"

#include <algorithm>
#include <set>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/spelling.h"

namespace infercheck::mutation {
namespace {

/// The name of every overloaded operator. No text shows who uses one.
constexpr std::string_view kOverload = "operator";

/// The name that a line in the first column declares; empty if it declares none.
std::string_view declared_name(std::string_view line) {
  if (line.empty() || (!is_name_character(line[0]) && line[0] != '[')) return {};
  if (line.starts_with("namespace") || line.starts_with("template")) return {};
  if (find_identifier(line, kOverload) != std::string_view::npos) return kOverload;
  return last_word(line.substr(0, std::min(line.find_first_of("(={"), line.find(" : "))));
}

}  // namespace

std::string code_of(std::string_view source) {
  std::string code = blank_comments_and_literals(source);
  for (std::size_t at = 0; (at = code.find('#', at)) != std::string::npos;) {
    for (const std::size_t end = logical_line_end(code, at); at < end; ++at) {
      if (code[at] != '\n') code[at] = ' ';
    }
  }
  return code;
}

std::vector<Declaration> find_declarations(std::string_view code) {
  std::vector<Declaration> declarations;
  for (std::size_t begin = 0, end = 0; begin < code.size(); begin = end + 1) {
    end = logical_line_end(code, begin);
    const std::string_view name = declared_name(code.substr(begin, end - begin));
    if (name.empty()) continue;
    if (!declarations.empty()) declarations.back().end = begin;
    declarations.push_back({std::string(name), begin, code.size()});
  }
  return declarations;
}

bool reaches(std::string_view code, std::string_view headers, const std::string& name) {
  if (name == kOverload) return true;
  const std::vector<Declaration> declarations = find_declarations(headers);
  std::set<const Declaration*> reached;
  for (std::vector<std::string_view> pending{code}; !pending.empty();) {
    const std::string_view text = pending.back();
    pending.pop_back();
    for (const Declaration& next : declarations) {
      if (find_identifier(text, next.name) == std::string_view::npos || !reached.insert(&next).second)
        continue;
      if (next.name == name) return true;
      pending.push_back(headers.substr(next.begin, next.end - next.begin));
    }
  }
  return false;
}

}  // namespace infercheck::mutation
