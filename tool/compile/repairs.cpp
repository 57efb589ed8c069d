#include "tool/compile/repairs.h"

#include <algorithm>
#include <utility>

#include "core/cxx/source.h"
#include "core/cxx/top_level.h"
#include "core/list.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

bool add_argument(Recipe& recipe, const std::string& argument) {
  if (std::ranges::contains(recipe.arguments, argument)) return false;
  recipe.arguments.push_back(argument);
  return true;
}

/// GCC also checks less of a template that is never used.
bool be_lenient(Recipe& recipe) {
  return add_argument(recipe, "-fdelayed-template-parsing") &&
         add_argument(recipe, "--include=infercheck/lenient.h");
}

/// `T a[n] = {1, 2}` becomes a declaration, and statements that fill it.
bool rewrite_array(std::string& text, std::size_t at) {
  const std::size_t open = text.find('{', at);
  const std::size_t close = open == kNowhere ? open : find_closing_bracket(text, open);
  if (close == kNowhere || text.find(';', at) < open) return false;
  const std::string name(last_word(std::string_view(text).substr(0, text.rfind('[', at))));
  const std::size_t start = text.rfind(']', open) + 1;
  const bool is_zeros = text.find_first_not_of("{}0, ", open) > close;
  blank_out(text, start, is_zeros ? close + 1 : open);
  if (!is_zeros) text.insert(close + 1, ")");
  text.insert(start, "; __builtin_memset(" + name + ", 0, sizeof " + name + ")" +
                         (is_zeros ? "" : "; ::infercheck::host::fill(" + name + ","));
  return true;
}

bool rewrite_pointer_arithmetic(std::string& text, std::size_t at) {
  const std::string bytes = "+ ::infercheck::host::Bytes() ";
  const std::string pointer(last_word(std::string_view(text).substr(0, at)));
  if (text.substr(at, 2) == "+=" && !pointer.empty()) {
    text.replace(at, 2, "= " + pointer + bytes + "+");
  } else if ((text[at] == '+' || text[at] == '-') && text[at + 1] != text[at] && text[at + 1] != '=') {
    text.insert(at, bytes);
  } else {
    return false;
  }
  return true;
}

/// Writes what only GCC accepts in a form that Clang does too. `at` is the place of the error.
bool rewrite(std::string& text, std::size_t at, std::string_view message) {
  if (message.starts_with("variable-sized object may not be initialized")) return rewrite_array(text, at);
  // GCC works out the mathematical functions at compile time.
  if (mentions(message, "must be initialized by a constant expression")) {
    const std::size_t keyword = text.rfind("constexpr", at);
    if (keyword == kNowhere || text.find(';', keyword) < at) return false;
    text.replace(keyword, sizeof "constexpr" - 1, "const    ");
    return true;
  }
  return message.starts_with("arithmetic on a pointer to void") && rewrite_pointer_arithmetic(text, at);
}

std::string text_of(const std::string& file, const Recipe& recipe) {
  return recipe.edits.contains(file) ? recipe.edits.at(file) : system::read_bytes(file);
}

std::size_t line_start(std::string_view text, int line) {
  std::size_t at = 0;
  for (; line > 1; --line) at = text.find('\n', at) + 1;
  return at;
}

bool rewrite_gcc_extension(const Diagnostic& error, Recipe& recipe) {
  if (error.line == 0) return false;
  std::string text = text_of(error.file, recipe);
  const std::size_t at = line_start(text, error.line) + error.column - 1;
  if (at >= text.size() || !rewrite(text, at, error.message)) return false;
  recipe.edits[error.file] = std::move(text);
  be_lenient(recipe);
  return true;
}

/// A slice keeps every `using namespace`, although the namespace may be in a header that is missing.
bool drop_using_directive(const Diagnostic& error, Recipe& recipe) {
  if (!recipe.is_sliced || error.line == 0) return false;
  std::string text = text_of(error.file, recipe);
  const std::size_t start = skip_blanks(text, line_start(text, error.line));
  if (!std::string_view(text).substr(start).starts_with("using namespace")) return false;
  blank_out(text, start, std::min(text.find(';', start), text.size()));
  recipe.edits[error.file] = std::move(text);
  return true;
}

/// Whether a header declares the name outside all classes and functions, or defines it as a macro.
bool declares(const std::string& header, const std::string& name) {
  const std::string text = system::read_bytes(header);
  if (!mentions(text, name)) return false;
  const std::string code = blank_comments_and_literals(text);
  MacroUses macros;
  macros.learn(code);
  const std::string plain = blank_directives(code);
  return macros.defines(name) || std::ranges::any_of(split_top_level(plain), [&](const TopLevel& it) {
           return it.space == name || std::ranges::contains(it.names, name);
         });
}

}  // namespace

std::string Repairs::from_root(const std::string& file) const {
  return fs::path(file).lexically_relative(index_.root());
}

/// Takes from the tree's CMake files those names in the diagnostic that nothing defines.
bool Repairs::define_macros(const Diagnostic& error, const Unit& unit, Recipe& recipe) {
  bool is_changed = false;
  const std::string shown = error.message + error.notes;
  for (const std::string_view word : words_of(shown)) {
    if (word.size() < 3 ||
        (word != error.lacking_name && word.find_first_of("abcdefghijklmnopqrstuvwxyz") != kNowhere))
      continue;
    const std::optional<std::string> macro = project_.find_macro(word, unit.files);
    const auto defines_it = [&](const std::string& file) { return declares(file, std::string(word)); };
    if (macro && (word == error.lacking_name || std::ranges::none_of(unit.files, defines_it)))
      is_changed |= add_argument(recipe, "-D" + *macro);
  }
  return is_changed;
}

/// A fault in a file that has nothing but inference is the source's, wherever it lies.
bool Repairs::slice(const Diagnostic& error, const Unit& unit, Recipe& recipe) {
  const bool may_lie_elsewhere =
      !error.lacking_header.empty() || is_host_gap(error, unit) ||
      (!error.lacking_name.empty() && !unit.missing.empty()) ||
      has_other_business(from_root(error.file) + blank_comments(system::read_bytes(error.file)));
  if (recipe.is_sliced || !may_lie_elsewhere || is_test(recipe.headers.role) ||
      is_for_tiling(recipe.headers.role))
    return false;
  recipe.is_sliced = true;
  recipe.remarks.push_back("only what inference uses is built, since the rest does not compile: " +
                           from_root(error.file) + ":" + std::to_string(error.line) + ": " + error.message);
  return true;
}

/// Which of the toolkit's headers bring in which others differs between releases.
bool Repairs::include_ours(const Diagnostic& error, Recipe& recipe) {
  const std::string& name = error.lacking_name;
  const bool is_member = mentions(error.message, "' in '");
  if (name.empty() || is_member) return false;
  const auto header = std::ranges::find_if(sources_.sdk_files(),
                                           [&](const std::string& file) { return declares(file, name); });
  return header != sources_.sdk_files().end() && add_argument(recipe, "--include=" + *header);
}

bool Repairs::amend(const Diagnostic& error, const Unit& unit, Recipe& recipe) {
  // Only a debug build of the host reads that list, so it need not compile there.
  const bool is_in_kernel_list =
      is_for_tiling(recipe.headers.role) &&
      (mentions(error.notes, "_SEL") || mentions(error.message, "g_tilingSelectParams"));
  return (is_in_kernel_list && add_argument(recipe, std::string(kNoKernelList))) ||
         define_macros(error, unit, recipe) || rewrite_gcc_extension(error, recipe) ||
         include_ours(error, recipe) || slice(error, unit, recipe) || drop_using_directive(error, recipe) ||
         (error.lacking_header.empty() && be_lenient(recipe));
}

bool Repairs::choose_another_header(const Diagnostic& error, const Unit& unit, Recipe& recipe) {
  std::map<std::string, std::string> open = unit.searched;
  // A tree may have its own version of the operators' common library, but not of the engine.
  for (const auto& [spelling, ours] : unit.sdk_headers) {
    if (mentions(ours, "/op_common/") || mentions(ours, "/error_manager/")) open[spelling] = ours;
  }
  for (const auto& [spelling, current] : open) {
    if (recipe.headers.choices.contains(spelling)) continue;
    for (const std::string& header : index_.find_headers(spelling, unit.files[0])) {
      const bool may_help =
          current == error.file || (!error.lacking_name.empty() && declares(header, error.lacking_name));
      if (header == current || !may_help || tree::distance(unit.files[0], header).through_tests) continue;
      recipe.headers.choices[spelling] = header;
      recipe.remarks.push_back(spelling + " is taken to be " + from_root(header) +
                               ", since the first choice does not compile; -I names another");
      return true;
    }
  }
  // A header that is spelled like CANN's may be the tree's own after all. Looking further comes last, because
  // it is slow and may find a test's stub, or a CANN release that does not fit with our headers.
  const bool may_look_further = !unit.missing.empty() || !unit.respelled.empty();
  return may_look_further &&
         std::exchange(recipe.headers.toolkit_reach, tree::Reach::tree) != tree::Reach::tree;
}

}  // namespace infercheck::compile
