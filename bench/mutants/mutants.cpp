#include "bench/mutants/mutants.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bench/mutants/declarations.h"
#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::mutation {
namespace {

struct Swap {
  Kind kind;
  std::string_view from;
  std::string_view to;
};

// The format puts spaces around a binary operator, and none around a template's brackets or a pointer's star.
// An order moves by one value and is not negated, which almost any case would show.
constexpr std::array kSwaps = std::to_array<Swap>({
    {Kind::relational, " < ", " <= "},
    {Kind::relational, " <= ", " < "},
    {Kind::relational, " > ", " >= "},
    {Kind::relational, " >= ", " > "},
    {Kind::relational, " == ", " != "},
    {Kind::relational, " != ", " == "},
    {Kind::arithmetic, " + ", " - "},
    {Kind::arithmetic, " - ", " + "},
    {Kind::arithmetic, " * ", " + "},
    {Kind::arithmetic, " / ", " * "},
    {Kind::arithmetic, " % ", " / "},
    {Kind::arithmetic, " & ", " | "},
    {Kind::arithmetic, " /= ", " *= "},
    {Kind::arithmetic, "++", "--"},
    {Kind::arithmetic, "min", "max"},
    {Kind::arithmetic, "max", "min"},
    {Kind::logical, " && ", " || "},
    {Kind::logical, " || ", " && "},
    {Kind::logical, "!", ""},
    {Kind::constant, "true", "false"},
    {Kind::constant, "false", "true"},
    {Kind::constant, "GRAPH_SUCCESS", "GRAPH_FAILED"},
    {Kind::constant, "GRAPH_FAILED", "GRAPH_SUCCESS"},
    {Kind::constant, "kUnknownDim", "1"},
    {Kind::constant, "kMaxRank", "(kMaxRank - 1)"},
    {Kind::constant, "kMaxDim", "(kMaxDim - 1)"},
});

/// Calls whose arguments, from the given one on, are only logged or only hint at speed.
constexpr std::array<std::pair<std::string_view, std::size_t>, 4> kIdleArguments{
    {{"OPS_REQUIRE", 2}, {"OPS_REQUIRE_PRESENT", 2}, {"OPS_REJECT", 1}, {"__builtin_expect", 1}}};

/// Declarations that only word a message, or only choose what is inlined.
constexpr std::array<std::string_view, 5> kIdleDeclarations{"ToText", "ListText", "Together", "Explain",
                                                            "Unrolled"};

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (c != ' ' && c != '\n') {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

/// Whether a statement assigns, calls or branches, so that no later line needs it to compile.
bool is_droppable(std::string_view statement) {
  std::size_t at = 0;
  const std::string_view word = next_word(statement, at);
  if (word == "if" || word == "continue" || word == "break" || !is_name_character(statement[0])) return true;
  if (word == "return" || word == "for" || word == "while") return false;
  const std::string_view rest = statement.substr(at);
  return rest.find_first_of(".([-") == 0 || rest.starts_with(" = ") || rest.starts_with(" /= ");
}

class Finder {
 public:
  Finder(const std::string& file, std::string_view source)
      : file_(file), source_(source), code_(code_of(source)), declarations_(find_declarations(code_)) {
    blank_idle_code();
    restore_strings();
  }

  std::vector<Mutant> find() {
    for (const Declaration& declaration : declarations_) {
      if (std::ranges::contains(kIdleDeclarations, declaration.name)) continue;
      declaration_ = &declaration;
      for (std::size_t at = declaration.begin; at < declaration.end; ++at) {
        swap_tokens(at);
        if (starts_word(at)) change_constant(at);
        if (code_[at] == ';' || code_[at] == '{' || code_[at] == '}') drop(skip_blanks(code_, at + 1));
      }
    }
    return std::move(mutants_);
  }

 private:
  bool starts_word(std::size_t at) const {
    return is_name_character(code_[at]) && (at == 0 || !is_name_character(code_[at - 1]));
  }

  std::string_view word_at(std::size_t at) const { return next_word(code_, at); }

  void blank(std::size_t begin, std::size_t end) {
    std::replace_if(&code_[begin], &code_[end], [](char c) { return c != '\n'; }, ' ');
  }

  void blank_idle_code() {
    for (const auto& [name, first_idle] : kIdleArguments) {
      for (std::size_t at = 0; (at = find_identifier(code_, name, at)) != kNowhere;) {
        at += name.size();
        const std::size_t close = find_closing_bracket(code_, at);
        const auto arguments = split_arguments(std::string_view(code_).substr(at + 1, close - at - 1));
        blank(arguments.at(first_idle).data() - code_.data(), close);
      }
    }
    for (std::size_t at = 0; (at = code_.find("Unrolled<", at)) != kNowhere;)
      blank(at, code_.find('>', at) + 1);
  }

  void swap_tokens(std::size_t at) {
    // A binary operator may end its line.
    const auto same = [](char expected, char actual) { return expected == (actual == '\n' ? ' ' : actual); };
    const std::string_view rest = std::string_view(code_).substr(at);
    for (const auto& [kind, from, to] : kSwaps) {
      const bool matches = is_name_character(from[0])
                               ? starts_word(at) && word_at(at) == from
                               : std::ranges::equal(from, rest.substr(0, from.size()), same);
      if (!matches || rest.starts_with("!=")) continue;
      const std::size_t margin = from[0] == ' ' ? 1 : 0;
      add(kind, at + margin, from.size() - 2 * margin, std::string(trim_code(to)));
    }
  }

  void change_constant(std::size_t at) {
    const std::string word(word_at(at));
    if (is_digit(word[0])) {
      for (const int step : {1, -1}) {
        if (const int value = std::stoi(word) + step; value >= 0)
          add(Kind::constant, at, word.size(), std::to_string(value));
      }
    } else if (word.starts_with("DT_")) {
      add(Kind::constant, at, word.size(), word == "DT_INT32" ? "DT_INT64" : "DT_INT32");
    } else if (word.starts_with("FORMAT_")) {
      add(Kind::constant, at, word.size(), "FORMAT_ND");
    } else if (word == "Equals" && at > declaration_->begin && declaration_->name != word) {
      // Other strings name things in messages.
      const std::size_t letter = code_.find('"', at) + 1;
      add(Kind::constant, letter, 1, std::string(1, static_cast<char>(source_[letter] ^ ('a' - 'A'))));
    }
  }

  /// The `;` of a statement with no block of its own, or kNowhere.
  std::size_t statement_end(std::size_t at) const {
    while ((at = code_.find_first_of("(){};", at)) != kNowhere && code_[at] == '(')
      at = find_closing_bracket(code_, at) + 1;
    return at != kNowhere && code_[at] == ';' ? at : kNowhere;
  }

  void drop(std::size_t begin) {
    const std::size_t line = code_.rfind('\n', begin) + 1;
    if (begin >= declaration_->end || begin == line || skip_blanks(code_, line) != begin) return;
    const std::size_t end = statement_end(begin);
    if (end == kNowhere || !is_droppable(std::string_view(code_).substr(begin, end - begin))) return;
    const std::string_view word = word_at(begin);
    if (word == "OPS_TRY") add(Kind::check, begin, word.size(), "(void)");
    add(word.starts_with("OPS_") ? Kind::check : Kind::statement, begin, end - begin, "");
  }

  /// The code with its strings put back, but still without comments, messages and hints.
  void restore_strings() {
    shown_ = code_;
    for (std::size_t at = 0; (at = code_.find('"', at)) != kNowhere; ++at) {
      while (code_[++at] != '"') shown_[at] = source_[at];
    }
  }

  void add(Kind kind, std::size_t offset, std::size_t length, const std::string& replacement) {
    const std::size_t end = offset + length;
    const auto shown = [&](std::size_t from, std::size_t to) { return shown_.substr(from, to - from); };
    const std::string edit =
        fmt::format("{}«{}→{}»{}", shown(code_.rfind('\n', offset) + 1, offset), shown(offset, end),
                    replacement, shown(end, logical_line_end(code_, end)));
    std::string key =
        fmt::format("{} {}: {}", tree::name_of(file_), declaration_->name, on_one_line(trim_code(edit)));
    if (const int count = ++seen_[key]; count > 1) key += fmt::format(" #{}", count);
    mutants_.push_back({kind, file_, declaration_->name, offset, length, replacement, std::move(key)});
  }

  const std::string& file_;
  std::string_view source_;
  std::string code_;
  std::string shown_;
  std::vector<Declaration> declarations_;
  const Declaration* declaration_ = nullptr;
  std::map<std::string, int> seen_;
  std::vector<Mutant> mutants_;
};

}  // namespace

std::vector<Mutant> find_mutants(const std::string& file, std::string_view source) {
  return Finder(file, source).find();
}

std::string mutate(std::string source, const Mutant& mutant) {
  return source.replace(mutant.offset, mutant.length, mutant.replacement);
}

void shuffle(std::vector<Mutant>& mutants, std::uint64_t seed) {
  std::ranges::sort(mutants, {}, [&](const Mutant& mutant) {
    return system::digest(fmt::format("{} {}", seed, mutant.key));
  });
}

}  // namespace infercheck::mutation
