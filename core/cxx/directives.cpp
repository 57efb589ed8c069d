#include "core/cxx/directives.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

constexpr std::size_t kDeepestExpansion = 64;

struct Directive {
  std::size_t begin = kNowhere;
  std::size_t end = kNowhere;
  std::string_view name;
  std::string_view rest;
};

Directive next_directive(std::string_view code, std::size_t from) {
  for (std::size_t hash = code.find('#', from); hash != kNowhere; hash = code.find('#', hash + 1)) {
    const std::size_t before = code.substr(0, hash).find_last_not_of(" \t");
    const bool follows_mark = before == 2 && code.starts_with("\ufeff");
    if (before != kNowhere && code[before] != '\n' && code[before] != '\r' && !follows_mark) continue;
    const std::string_view line = code.substr(hash, logical_line_end(code, hash) - hash);
    std::size_t at = 0;
    const std::string_view name = next_word(line, at);
    return {hash, hash + line.size(), name, trim_code(line.substr(at))};
  }
  return {};
}

void add_include(std::vector<Include>& includes, std::string_view text, bool optional) {
  const bool angled = text.starts_with('<');
  const std::size_t close = text.find(angled ? '>' : '"', 1);
  if ((angled || text.starts_with('"')) && close != kNowhere && close > 1) {
    includes.push_back({std::string(text.substr(1, close - 1)), angled, optional});
  }
}

std::string on_one_line(std::string_view code) {
  std::string line(code);
  for (std::size_t at = 0; (at = line.find_first_of("\r\n", at)) != kNowhere; line[at] = ' ') {
    if (at > 0 && line[at - 1] == '\\') line[at - 1] = ' ';
  }
  return line;
}

/// The blank keeps a CR before it and an LF after it from reading as one break.
void keep_line_breaks(std::string& out, std::string_view dropped) {
  out += ' ';
  out.append(line_at(dropped, dropped.size()) - 1, '\n');
}

std::string substitute(std::string_view body, const std::vector<std::string>& parameters,
                       const std::vector<std::string_view>& arguments) {
  std::string text;
  for (std::size_t at = 0, copied = 0; at < body.size(); copied = at) {
    const std::string_view word = next_word(body, at);
    text += body.substr(copied, at - word.size() - copied);
    const std::size_t index =
        std::ranges::find(parameters, word == "__VA_ARGS__" ? "..." : word) - parameters.begin();
    if (index == parameters.size()) {
      text += word;
      continue;
    }
    const std::size_t end = std::min(word == "__VA_ARGS__" ? kNowhere : index + 1, arguments.size());
    for (std::size_t i = index; i < end; ++i) text += (i == index ? "" : ",") + on_one_line(arguments[i]);
  }
  for (std::size_t paste = text.find("##"); paste != kNowhere; paste = text.find("##")) {
    const std::size_t begin = std::string_view(text).substr(0, paste).find_last_not_of(" \t") + 1;
    text.erase(begin, skip_blanks(text, paste + 2) - begin);
  }
  return text;
}

}  // namespace

std::string_view next_word(std::string_view code, std::size_t& at) {
  while (at < code.size() && !is_name_character(code[at])) ++at;
  const std::size_t begin = at;
  while (at < code.size() && is_name_character(code[at])) ++at;
  return code.substr(begin, at - begin);
}

std::vector<std::string_view> words_of(std::string_view code) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < code.size();) {
    if (const std::string_view word = next_word(code, at); !word.empty()) words.push_back(word);
  }
  return words;
}

std::string_view last_word(std::string_view text) {
  text = trim_code(text);
  std::size_t start = text.size();
  while (start > 0 && is_name_character(text[start - 1])) --start;
  return text.substr(start);
}

std::size_t skip_blanks(std::string_view code, std::size_t at) {
  return std::min(code.find_first_not_of(" \t\r\n\\", at), code.size());
}

bool comes_next(std::string_view code, std::size_t at, char expected) {
  return code.substr(skip_blanks(code, at)).starts_with(expected);
}

std::vector<Include> find_includes(std::string_view code) {
  constexpr std::string_view kProbe = "__has_include";
  std::vector<Include> includes;
  for (Directive line = next_directive(code, 0); line.begin != kNowhere;
       line = next_directive(code, line.end)) {
    if (line.name == "include") add_include(includes, line.rest, false);
    for (std::size_t at = 0; (at = find_identifier(line.rest, kProbe, at)) != kNowhere;) {
      at = skip_blanks(line.rest, at + kProbe.size());
      if (comes_next(line.rest, at, '(')) add_include(includes, trim_code(line.rest.substr(at + 1)), true);
    }
  }
  return includes;
}

bool has_computed_include(std::string_view code) {
  for (Directive line = next_directive(code, 0); line.begin != kNowhere;
       line = next_directive(code, line.end)) {
    if (line.name == "include" && !line.rest.empty() && is_name_character(line.rest[0])) return true;
  }
  return false;
}

void blank_out(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) {
    if (text[at] != '\n' && text[at] != '\r') text[at] = ' ';
  }
}

std::vector<std::string_view> find_directives(std::string_view code) {
  std::vector<std::string_view> lines;
  for (Directive line = next_directive(code, 0); line.begin != kNowhere;
       line = next_directive(code, line.end))
    lines.push_back(code.substr(line.begin, line.end - line.begin));
  return lines;
}

std::string blank_directives(std::string_view code) {
  std::string blanked(code);
  for (const std::string_view line : find_directives(code))
    blank_out(blanked, line.data() - code.data(), line.data() - code.data() + line.size());
  return blanked;
}

std::vector<std::string_view> find_definitions(std::string_view code) {
  std::vector<std::string_view> definitions;
  for (Directive line = next_directive(code, 0); line.begin != kNowhere;
       line = next_directive(code, line.end)) {
    if (line.name == "define") definitions.push_back(line.rest);
  }
  return definitions;
}

void MacroExpander::define(std::string_view definition) {
  std::size_t at = 0;
  const std::string_view name = next_word(definition, at);
  Macro macro{.takes_arguments = definition.substr(at).starts_with('(')};
  if (macro.takes_arguments) {
    const std::size_t close = definition.find(')', at);
    if (close == kNowhere) return;
    for (const auto parameter : split_arguments(definition.substr(at + 1, close - at - 1))) {
      macro.parameters.emplace_back(parameter);
    }
    at = close + 1;
  }
  macro.body = on_one_line(definition.substr(at));
  if (!std::ranges::contains(kept_, name)) macros_[std::string(name)] = std::move(macro);
}

void MacroExpander::expand_into(std::string& out, std::string_view code) {
  // A name inside a string is no macro.
  const std::string blanked =
      macros_.empty() || !mentions(code, "\"") ? "" : blank_comments_and_literals(code);
  const std::string_view mask = blanked.empty() ? code : blanked;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < code.size() && !macros_.empty() && active_.size() < kDeepestExpansion;) {
    const std::string_view word = next_word(mask, at);
    const auto found = macros_.find(word);
    if (found == macros_.end() || std::ranges::contains(active_, &found->second)) continue;
    const Macro& macro = found->second;
    const std::size_t begin = at - word.size();
    std::vector<std::string_view> arguments;
    if (macro.takes_arguments) {
      const std::size_t open = skip_blanks(code, at);
      const std::size_t close = comes_next(code, at, '(') ? find_closing_bracket(code, open) : kNowhere;
      if (close == kNowhere) continue;
      arguments = split_arguments(code.substr(open + 1, close - open - 1));
      at = close + 1;
    }
    const std::string replacement = substitute(macro.body, macro.parameters, arguments);
    if (replacement.size() >= budget_) break;
    budget_ -= replacement.size() + 1;
    out += code.substr(copied, begin - copied);
    active_.push_back(&macro);
    expand_into(out, replacement);
    active_.pop_back();
    keep_line_breaks(out, code.substr(begin, at - begin));
    copied = at;
  }
  out += code.substr(copied);
}

std::string MacroExpander::expand(std::string_view code) {
  std::string out;
  std::size_t at = 0;
  for (Directive line = next_directive(code, 0); line.begin != kNowhere; line = next_directive(code, at)) {
    expand_into(out, code.substr(at, line.begin - at));
    keep_line_breaks(out, code.substr(line.begin, line.end - line.begin));
    if (line.name == "define") define(line.rest);
    if (line.name == "undef") macros_.erase(std::string(line.rest));
    at = line.end;
  }
  expand_into(out, code.substr(at));
  return out;
}

}  // namespace infercheck
