#include <algorithm>
#include <map>
#include <set>

#include "core/cxx/constant.h"
#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"
#include "tool/tree/tiling.h"

namespace infercheck::tree {
namespace {

/// Adds the value of each `#define NAME 12` and `NAME = 12;`. False if there is none, or another definition.
bool add_values_of(std::string_view name, const std::vector<std::string>& files,
                   std::set<std::uint64_t>& keys) {
  bool is_found = false;
  for (const std::string_view code : files) {
    for (std::size_t at = 0; (at = find_identifier(code, name, at)) != kNowhere;) {
      const bool is_macro = last_word(code.substr(0, at)) == "define";
      at += name.size();
      const std::size_t next = skip_blanks(code, at);
      if (!is_macro && (!comes_next(code, next, '=') || code.substr(next).starts_with("=="))) continue;
      const std::size_t start = is_macro ? at : next + 1;
      const std::size_t end = is_macro ? logical_line_end(code, at) : code.find(';', start);
      const auto value = parse_integer_literal(std::string(trim_code(code.substr(start, end - start))));
      if (!value) return false;
      keys.insert(*value);
      is_found = true;
    }
  }
  return is_found;
}

}  // namespace

std::vector<std::uint64_t> find_kernel_keys(const Tree& tree, const Operator& op) {
  constexpr std::string_view kTest = "TILING_KEY_IS";
  const std::string folder = std::string(operator_folder(op.source.native())) + "/op_kernel";
  if (!fs::is_directory(folder)) return {};
  std::vector<std::string> files;
  for (const std::string& file : tree.index->under(folder)) {
    if (is_code(file)) files.push_back(blank_comments_and_literals(system::read_text(file)));
  }
  std::set<std::uint64_t> keys;
  for (const std::string_view code : files) {
    const bool has_other_keys = mentions(code, "ASCENDC_TPL") || mentions(code, "TILING_KEY_VAR") ||
                                mentions(code, "TILING_KEY_LIST");
    if (has_other_keys || (mentions(code, "__global__") && !mentions(code, kTest))) return {};
    for (std::size_t at = 0; (at = find_identifier(code, kTest, at)) != kNowhere;) {
      at = skip_blanks(code, at + kTest.size());
      const std::size_t close = comes_next(code, at, '(') ? find_closing_bracket(code, at) : kNowhere;
      if (close == kNowhere) return {};
      const std::string_view argument = trim_code(code.substr(at + 1, close - at - 1));
      if (const auto value = parse_integer_literal(std::string(argument))) {
        keys.insert(*value);
      } else if (argument.empty() || last_word(argument) != argument ||
                 !add_values_of(argument, files, keys)) {
        return {};
      }
    }
  }
  return {keys.begin(), keys.end()};
}

}  // namespace infercheck::tree
