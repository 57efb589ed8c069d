#include "core/cxx/top_level.h"

#include <algorithm>
#include <utility>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/list.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Reads one declaration, from its first character to its last.
class DeclarationReader {
 public:
  DeclarationReader(std::string_view code, std::size_t begin) : code_(code), begin_(begin), at_(begin) {}

  TopLevel read() && {
    std::size_t after = at_;
    const std::string_view first = is_name_character(code_[at_]) ? next_word(code_, after) : "";
    const bool stands_alone = comes_next(code_, after, ';') || first.starts_with("END_");
    if (!first.empty() && !is_keyword_call(first) && (comes_next(code_, after, '(') || stands_alone)) {
      at_ = after;
      read_macro_call(first);
    } else {
      while (at_ < code_.size() && !step()) {
      }
    }
    result_.text = code_.substr(begin_, std::min(at_, code_.size()) - begin_);
    return std::move(result_);
  }

 private:
  static bool is_keyword_call(std::string_view word) {
    return is_one_of(
        word, {"__attribute__", "__declspec", "alignas", "decltype", "noexcept", "sizeof", "static_assert"});
  }

  /// Gives what lies between the brackets.
  std::string_view skip_brackets() {
    const std::size_t open = skip_blanks(code_, at_);
    const std::size_t close = std::min(find_closing_bracket(code_, open), code_.size());
    at_ = close + 1;
    return code_.substr(open + 1, close - open - 1);
  }

  bool is_next(char c) const { return at_ < code_.size() && comes_next(code_, at_, c); }

  /// Many macros need no semicolon, so a call also ends with its line, unless a chain or a body follows.
  void read_macro_call(std::string_view name) {
    result_.kind = TopLevel::Kind::macro_call;
    result_.runs_on_load = true;
    if (is_next('(')) result_.names = words_of(skip_brackets());
    if (name.starts_with("BEGIN_")) {
      while (at_ < code_.size() && !next_word(code_, at_).starts_with("END_")) {
      }
    }
    for (bool is_chained = false; at_ < code_.size();) {
      const std::size_t next = skip_blanks(code_, at_);
      if (next == code_.size() || code_[next] == '}') return;
      const char c = code_[next];
      const bool is_new_line = code_.substr(at_, next - at_).find('\n') != kNowhere;
      if (is_name_character(c) && is_new_line && !is_chained) return;
      is_chained = c == '.';
      if (c == '(' || c == '{') {
        skip_brackets();
      } else if (is_name_character(c)) {
        next_word(code_, at_);
      } else {
        at_ = next + 1;
      }
      if (c == ';' || (c == '{' && !is_next(';'))) return;
    }
  }

  void take_word() {
    const std::size_t start = at_;
    const std::string_view word = next_word(code_, at_);
    if (is_keyword_call(word) && is_next('(')) {
      skip_brackets();
    } else if (word == "operator" && !has_parameters_) {
      at_ = std::min(code_.find('(', skip_blanks(code_, at_) + 1), code_.size());
      note_name(start, "");
    } else if (angles_ == 0 && !in_initialiser_ && !has_parameters_ && !in_bases_) {
      result_.is_internal |= word == "static";
      is_constant_ |= word == "constexpr";
      is_enumeration_ |= word == "enum";
      is_type_ |= is_one_of(word, {"class", "struct", "union", "enum"});
      if (word != "final") note_name(start, word);
    }
  }

  void note_name(std::size_t start, std::string_view word) {
    const std::string_view before = trim_code(code_.substr(begin_, start - begin_));
    result_.qualifier = before.ends_with("::") || before.ends_with("::~") ? name_ : "";
    name_ = word;
  }

  void declare_name() {
    if (!name_.empty()) result_.names.push_back(std::exchange(name_, ""));
  }

  void take_parentheses() {
    const std::string_view inside = trim_code(skip_brackets());
    if (in_initialiser_) result_.runs_on_load |= !is_constant_;
    if (in_initialiser_ || angles_ > 0 || has_parameters_) return;
    // A pointer to a function has its name inside, and an object made from a literal is no prototype.
    if (inside.starts_with('*')) name_ = last_word(inside);
    result_.runs_on_load = mentions(inside, "\"") && !mentions(inside, "=");
    has_parameters_ = true;
    declare_name();
  }

  /// Returns whether that was a function's body.
  bool take_braces() {
    const std::string_view inside = skip_brackets();
    if (has_parameters_ && !in_initialiser_) {
      // A constructor's members may be given in braces.
      if (is_next(',') || is_next('{')) return false;
      result_.kind = TopLevel::Kind::function;
      result_.runs_on_load = false;
      return true;
    }
    declare_name();
    if (is_type_ && !in_initialiser_) {
      result_.kind = TopLevel::Kind::type;
      if (is_enumeration_) append(result_.names, words_of(inside));
      is_type_ = in_bases_ = false;
    } else {
      result_.runs_on_load |= !is_constant_ && (mentions(inside, "(") || mentions(inside, "\""));
    }
    return false;
  }

  /// Returns whether the declaration has ended.
  bool step() {
    const char c = code_[at_];
    if (c == '}') return true;
    if (c == '{') return take_braces();
    if (is_name_character(c)) {
      take_word();
    } else if (c == '(') {
      take_parentheses();
    } else if (c == '[') {
      skip_brackets();
    } else if (code_.substr(at_).starts_with("::") || code_.substr(at_).starts_with("->")) {
      at_ += 2;
    } else {
      take_sign(c);
    }
    return c == ';';
  }

  void take_sign(char c) {
    ++at_;
    if (!in_initialiser_ && !has_parameters_) angles_ += int(c == '<') - int(c == '>' && angles_ > 0);
    if (c != ';' && (angles_ > 0 || (has_parameters_ && c != '='))) return;
    in_bases_ |= c == ':' && is_type_;
    if (c == ';' || c == '=' || (c == ',' && !in_bases_)) declare_name();
    if (c == '=' || c == ',') in_initialiser_ = c == '=';
  }

  const std::string_view code_;
  const std::size_t begin_;
  std::size_t at_;
  TopLevel result_;
  /// The latest word that could be the declared name.
  std::string_view name_;
  int angles_ = 0;
  bool is_type_ = false;
  bool is_enumeration_ = false;
  bool is_constant_ = false;
  bool in_bases_ = false;
  bool has_parameters_ = false;
  bool in_initialiser_ = false;
};

/// The offset of the brace if a namespace or an `extern "C"` block opens here.
std::size_t block_opening(std::string_view code, std::size_t at) {
  const std::size_t stop = code.find_first_of("{;=(", at);
  if (stop == kNowhere || code[stop] != '{') return kNowhere;
  const std::string_view head = trim_code(code.substr(at, stop - at));
  const bool opens =
      find_identifier(head, "namespace") != kNowhere || (head.starts_with("extern") && head.ends_with('"'));
  return opens ? stop : kNowhere;
}

}  // namespace

std::vector<TopLevel> split_top_level(std::string_view code) {
  struct Block {
    std::string_view space;
    bool is_internal = false;
  };
  std::vector<TopLevel> found;
  std::vector<Block> blocks(1);
  for (std::size_t at = code.starts_with("\ufeff") ? 3 : 0; (at = skip_blanks(code, at)) < code.size();) {
    if (code[at] == '}' || code[at] == ';') {
      if (code[at++] == '}' && blocks.size() > 1) blocks.pop_back();
    } else if (const std::size_t open = block_opening(code, at); open != kNowhere) {
      const std::string_view name = last_word(code.substr(at, open - at));
      blocks.push_back(blocks.back());
      blocks.back().is_internal |= name == "namespace";
      if (!name.empty() && name != "namespace") blocks.back().space = name;
      at = open + 1;
    } else {
      TopLevel& declaration = found.emplace_back(DeclarationReader(code, at).read());
      declaration.is_internal |= blocks.back().is_internal;
      declaration.space = blocks.back().space;
      at += declaration.text.size();
    }
  }
  return found;
}

void MacroUses::learn(std::string_view code) {
  for (const std::string_view definition : find_definitions(code)) {
    const std::vector<std::string_view> words = words_of(definition);
    if (words.empty()) continue;
    append(uses_[words[0]], words);
    const std::string_view parameters = definition.substr(0, definition.find(')'));
    for (std::size_t at = 0; (at = definition.find("##", at)) != kNowhere;) {
      const std::string_view left = last_word(definition.substr(0, at));
      for (const std::string_view piece : {left, next_word(definition, at += 2)}) {
        if (piece.size() > 1 && find_identifier(parameters, piece) == kNowhere) pasted_.insert(piece);
      }
    }
  }
}

std::set<std::string_view> MacroUses::reached_from(std::string_view text) const {
  std::set<std::string_view> reached;
  for (std::vector<std::string_view> open = words_of(text); !open.empty();) {
    const std::string_view word = open.back();
    open.pop_back();
    if (!reached.insert(word).second) continue;
    if (defines(word)) append(open, uses_.at(word));
    if (!is_pasted(word)) continue;
    for (const auto& [name, uses] : uses_) {
      if (has_piece(name, word)) open.push_back(name);
    }
  }
  return reached;
}

}  // namespace infercheck
