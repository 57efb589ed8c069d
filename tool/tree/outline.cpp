#include "tool/tree/outline.h"

#include <algorithm>

#include "core/text/cpp_source.h"
#include "core/text/spelling.h"
#include "tool/tree/directives.h"
#include "tool/tree/parts.h"

namespace infercheck::tree {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr int kDeepestScope = 64;

bool has_word(std::string_view text, std::string_view word) {
  return find_identifier(text, word) != kNowhere;
}

std::size_t end_of_bracket(std::string_view code, std::size_t open) {
  return std::min(find_closing_bracket(code, open), code.size() - 1) + 1;
}

/// The `(` of a function's parameters. One after a name in capitals or underscores is a macro's.
std::size_t find_parameters(std::string_view head) {
  for (std::size_t at = 0; (at = head.find_first_of("(=", at)) != kNowhere; at = end_of_bracket(head, at)) {
    if (head[at] == '=') return kNowhere;
    const std::string_view name = last_word(head.substr(0, at));
    const bool is_macro = name.starts_with("__") || name == "decltype" || name == "alignas" ||
                          (name.size() > 3 && name.find_first_of("abcdefghijklmnopqrstuvwxyz") == kNowhere);
    const bool is_in_type =
        std::ranges::count(head.substr(0, at), '<') > std::ranges::count(head.substr(0, at), '>');
    if (!is_macro && !is_in_type) return at;
  }
  return kNowhere;
}

/// Reads the statements of a namespace or a class, and skips the bodies of functions.
class Outliner {
 public:
  explicit Outliner(Outline& outline) : outline_(outline) {}

  void read(std::string_view code, std::string_view owner, int depth) {
    for (std::size_t start = 0, at = 0; (at = code.find_first_of(";{(", at)) != kNowhere;) {
      const std::size_t end = code[at] == ';' ? at + 1 : end_of_bracket(code, at);
      if (code[at] != '(') {
        const std::string_view head = code.substr(start, at - start);
        code[at] == ';' ? add(head, owner, false)
                        : read_block(head, code.substr(at + 1, end - at - 1), owner, depth);
        start = end;
      }
      at = end;
    }
  }

 private:
  void read_block(std::string_view head, std::string_view body, std::string_view owner, int depth) {
    if (depth == kDeepestScope || last_word(head) == "namespace" || has_word(head, "enum")) return;
    if (find_parameters(head) != kNowhere || has_word(head, "operator") || mentions(head, "="))
      return add(head, owner, true);
    if (has_word(head, "class") || has_word(head, "struct")) {
      head = head.substr(0, std::min(head.rfind(" :"), head.rfind(": public")));
      if (last_word(head) == "final") head = head.substr(0, head.rfind("final"));
      return read(body, last_word(head), depth + 1);
    }
    has_word(head, "namespace") || has_word(head, "extern") ? read(body, "", depth + 1)
                                                            : add(head, owner, true);
  }

  void add(std::string_view head, std::string_view owner, bool has_body) {
    if (has_word(head, "using") || has_word(head, "typedef") || has_word(head, "static_assert")) return;
    const std::size_t symbol = find_identifier(head, "operator");
    const std::size_t parameters = symbol != kNowhere ? symbol + 8 : find_parameters(head);
    const std::string_view front =
        head.substr(0, parameters != kNowhere ? parameters : head.find_first_of("=["));
    const bool has_value = has_body ||
                           mentions(head.substr(symbol != kNowhere ? head.rfind(')') + 1 : 0), "= delete") ||
                           mentions(head.substr(parameters != kNowhere ? head.rfind(')') + 1 : 0), "=");
    const bool is_static = has_word(front, "static");
    const std::string name = qualified(front, has_word(front, "friend") ? "" : owner);
    if (name.empty() || (owner.empty() && is_static)) return;
    const bool is_declaration = parameters != kNowhere || has_word(front, "extern") || is_static;
    (is_declaration && !has_value ? outline_.declared : outline_.defined).push_back(name);
    // The qualifier may be a namespace.
    if (owner.empty() && mentions(name, "::")) outline_.defined.emplace_back(last_word(name));
  }

  static std::string qualified(std::string_view front, std::string_view owner) {
    const std::string_view name = last_word(front);
    if (name.empty()) return {};
    std::string_view before = trim_code(front.substr(0, name.data() - front.data()));
    if (before.ends_with('~')) before.remove_suffix(1);
    if (before.ends_with(">::"))
      owner = last_word(before.substr(0, before.rfind('<')));
    else if (before.ends_with("::"))
      owner = last_word(before.substr(0, before.size() - 2));
    return owner.empty() ? std::string(name) : std::string(owner) + "::" + std::string(name);
  }

  Outline& outline_;
};

bool computes_include(std::string_view code) {
  for (std::size_t at = 0; (at = find_identifier(code, "include", at)) != kNowhere;) {
    const bool is_directive = trim_code(code.substr(0, at)).ends_with('#');
    at = skip_blanks(code, at + 7);
    if (is_directive && at < code.size() && is_name_character(code[at])) return true;
  }
  return false;
}

}  // namespace

Outline outline_of(std::string_view source) {
  Outline outline;
  const std::string code = blank_comments_and_literals(source);
  outline.computes_include = computes_include(code);
  Outliner(outline).read(MacroExpander({}).expand(code), "", 0);
  for (std::vector<std::string>* names : {&outline.declared, &outline.defined}) {
    std::ranges::sort(*names);
    names->erase(std::ranges::unique(*names).begin(), names->end());
  }
  return outline;
}

}  // namespace infercheck::tree
