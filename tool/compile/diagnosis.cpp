#include "tool/compile/diagnosis.h"

#include <algorithm>
#include <cstdlib>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/compile/symbols.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

constexpr std::string_view kErrorMark = "error: ";
constexpr std::size_t kMostNoteLines = 16;
constexpr std::size_t kLongestNoteLine = 240;

bool is_in_cann_namespace(std::string_view name) {
  return std::ranges::any_of(
      std::initializer_list<std::string>{"ge", "gert", "fe", "op", "ops", "optiling", "Ops::Base",
                                         "platform_ascendc", "matmul_tiling", "AscendC", "error_message",
                                         "ErrorManager", "domi"},
      [&](const std::string& space) {
        return name.starts_with(space + "::") || name.starts_with(space + "'");
      });
}

bool host_lacks(const std::string& name) {
  static const std::vector<std::string> kNames =
      split(system::read_bytes(system::share_dir() / "host/lacking_names.txt"), " \n");
  return std::ranges::contains(kNames, name);
}

/// The text in the first pair of single quotes.
std::string first_quoted(std::string_view text) {
  const std::size_t open = text.find('\'') + 1;
  return open == 0 ? "" : std::string(text.substr(open, text.find('\'', open) - open));
}

bool is_failed_lookup(std::string_view message) {
  return std::ranges::any_of(
      std::initializer_list{"no member named", "no type named", "no template named", "unknown type name",
                            "unknown class name", "use of undeclared identifier"},
      [&](const char* start) { return message.starts_with(start); });
}

/// Reads `FILE:LINE:COLUMN: ` at the start of a line, if the file is the user's.
bool read_place(std::string_view line, const std::string& root, Diagnostic& error) {
  const std::size_t end =
      std::min({line.find(": error: "), line.find(": fatal error: "), line.find(": note: ")});
  if (!line.starts_with(kRootAlias) || end == kNowhere) return false;
  const std::size_t second = line.rfind(':', end - 1);
  const std::size_t first = second == kNowhere ? second : line.rfind(':', second - 1);
  if (first == kNowhere) return false;
  error.file = without_alias(line.substr(0, first), root);
  error.line = std::atoi(line.data() + first + 1);
  error.column = std::atoi(line.data() + second + 1);
  return true;
}

/// With paths that are the same on every machine.
std::string for_reading(std::string line) {
  static const std::string kHost = fs::canonical(system::share_dir() / "host").string() + "/include/";
  for (const std::string_view prefix : {kRootAlias, std::string_view(kHost)}) {
    if (line.starts_with(prefix)) line.erase(0, prefix.size());
  }
  std::ranges::replace(line, '\t', ' ');
  return std::string(first_characters(line, kLongestNoteLine));
}

std::string advise_on_name(const std::string& name, const Unit& unit, tree::FileIndex& index) {
  for (const std::string& header : index.around(unit.files[0], tree::Reach::shared)) {
    const auto defines_it = [&](std::string_view definition) { return words_of(definition).at(0) == name; };
    if (!tree::is_header(header) || std::ranges::contains(unit.files, header)) continue;
    const std::string text = system::read_bytes(header);
    if (mentions(text, "define " + name) &&
        std::ranges::any_of(find_definitions(blank_comments(text)), defines_it))
      return fs::path(header).lexically_relative(index.root()).string() + " defines " + name +
             ", but is not included";
  }
  std::string absent;
  for (const auto* spellings : {&unit.missing, &unit.unfound}) {
    for (const std::string& spelling : *spellings) absent += (absent.empty() ? "" : ", ") + spelling;
  }
  if (!absent.empty())
    return name + " may be in a header that neither the tree nor infercheck has: " + absent +
           "; pass its folder with -I" + root_advice(index);
  const bool is_like_a_macro = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return "the source uses " + name + ", which neither its headers nor CANN's declare there" +
         (is_like_a_macro ? "; if your build defines it, pass -D " + name + "=VALUE" : "");
}

}  // namespace

std::string without_alias(std::string_view path, const std::string& root) {
  return tree::tidy(path.starts_with(kRootAlias) ? root + "/" + std::string(path.substr(kRootAlias.size()))
                                                 : std::string(path));
}

Diagnostic parse_diagnostic(std::string_view errors, const std::string& source, const std::string& root) {
  Diagnostic error{.file = source};
  const std::size_t mark = errors.find(kErrorMark);
  const std::vector<std::string> lines =
      split(errors.substr(mark == kNowhere ? 0 : errors.rfind('\n', mark) + 1), "\n");
  if (lines.empty()) return error;
  error.message = system::decode_text(
      lines[0].substr(mark == kNowhere ? 0 : lines[0].find(kErrorMark) + kErrorMark.size()));
  if (error.message.ends_with(']'))
    error.message.resize(std::min(error.message.rfind(" [-W"), error.message.size()));
  for (std::size_t i = 0; i < lines.size() && !lines[i].starts_with("fatal error: too many") &&
                          !lines[i].ends_with(" generated.");
       ++i) {
    if (error.line == 0) read_place(lines[i], root, error);
    if (i > 0 && i <= kMostNoteLines) error.notes += "\n" + for_reading(system::decode_text(lines[i]));
  }
  if (is_failed_lookup(error.message)) error.lacking_name = first_quoted(error.message);
  if (mentions(error.message, "' file not found")) error.lacking_header = first_quoted(error.message);
  return error;
}

bool is_host_gap(const Diagnostic& error, const Unit& unit) {
  const std::string& name = error.lacking_name;
  if (name.empty()) return false;
  const std::string_view message =
      std::string_view(error.message).substr(0, error.message.find("; did you mean"));
  if (const std::size_t scope = message.find("' in "); scope != kNowhere) {
    const std::size_t quote = message.find('\'', scope + 1);
    const bool is_canns = quote == kNowhere || is_in_cann_namespace(message.substr(quote + 1));
    return is_canns && host_lacks(mentions(message, "namespace") ? name : "." + name);
  }
  // The device libraries have too many names to list.
  const bool is_of_device = name.starts_with("acl") || name.starts_with("ACL_") || name.starts_with("Hccl") ||
                            name.starts_with("HCCL_");
  return host_lacks(name) || (is_of_device && std::ranges::any_of(unit.missing, tree::is_toolkit_spelling));
}

BuildFailure diagnose_compile(const Diagnostic& error, const Unit& unit, tree::FileIndex& index) {
  BuildFailure failure{Aspect::compile, error.message, error.file, error.line, error.notes};
  if (is_host_gap(error, unit)) {
    failure.kind = Aspect::host_gap;
    failure.message = "infercheck's CANN headers lack a name: " + failure.message;
  } else if (!error.lacking_header.empty()) {
    failure.detail += "\nno file of the tree is " + error.lacking_header +
                      "; pass the folder that has it with -I" + root_advice(index);
  } else if (!error.lacking_name.empty()) {
    failure.detail += "\n" + advise_on_name(error.lacking_name, unit, index);
  }
  return failure;
}

BuildFailure diagnose_undefined(const std::string& symbol, const std::string& source,
                                const tree::FileIndex& index) {
  const std::string name = demangle(symbol);
  const auto is_lacking = [](std::string_view word) { return host_lacks(std::string(word)); };
  if (is_in_cann_namespace(name) &&
      std::ranges::any_of(words_of(std::string_view(name).substr(0, name.find('('))), is_lacking))
    return {Aspect::host_gap, "infercheck lacks CANN's " + name, source};
  return {Aspect::link, "no source in the tree defines " + name + root_advice(index), source};
}

BuildFailure diagnose_link(std::string_view errors) {
  return {Aspect::link, parse_diagnostic(errors, "", "").message};
}

std::string root_advice(const tree::FileIndex& index) {
  return index.is_marked() ? ""
                           : ". No .git or infercheck.toml marks the tree's root, so nothing above the given "
                             "path was read: pass --root";
}

}  // namespace infercheck::compile
