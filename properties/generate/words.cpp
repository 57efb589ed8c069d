#include "properties/generate/words.h"

#include <array>

#include "core/text/spelling.h"
#include "properties/generate/fields.h"

namespace infercheck::properties {
namespace {

char in_other_case(char c) {
  const char lower = to_lower(c);
  return lower >= 'a' && lower <= 'z' && c == lower ? static_cast<char>(c - 'a' + 'A') : lower;
}

/// A near miss shows a comparison that skips part of a word, or that folds case in one place but not another.
void misspell(std::string& word, Random& random) {
  const std::size_t choice = random.below(6);
  if (choice < 2) {
    for (char& letter : word) letter = in_other_case(letter);
  } else if (choice < 4) {
    char& letter = choice == 2 ? word[0] : random.pick(word);
    letter = in_other_case(letter);
  } else if (choice == 4) {
    word += 'x';
  } else if (is_name_character(word.back())) {
    word.pop_back();
  }
}

std::string draw_word(const Domain& domain, Random& random) {
  static const std::array<std::string, 2> kNonsense{"", "nonsense"};
  const std::vector<std::string>& named = domain.vocabulary.strings;
  if (named.empty() || random.one_in(16)) return random.pick(kNonsense);
  // The nearest words come first, and a shared header can add hundreds.
  std::string text =
      named[random.below(random.one_in(2) ? named.size() : std::min<std::size_t>(named.size(), 12))];
  if (!text.empty() && random.one_in(8)) misspell(text, random);
  return text;
}

/// Dims of one size in different inputs share a letter, so that the equation fits the case.
std::string draw_equation(const Case& c, Random& random) {
  constexpr std::size_t kLetters = 26;
  std::vector<std::int64_t> sizes;
  std::string text;
  bool is_first = true;
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t, std::size_t) {
    std::string term;
    for (const std::int64_t size : tensor.shape) {
      std::size_t letter = 0;
      while (letter < sizes.size() &&
             (sizes[letter] != size || term.contains(static_cast<char>('a' + letter))))
        ++letter;
      if (letter == kLetters) break;
      if (letter == sizes.size()) sizes.push_back(size);
      term += static_cast<char>('a' + letter);
    }
    if (term.size() > 1 && random.one_in(16)) term.replace(0, 1, "...");
    text += (std::exchange(is_first, false) ? "" : ",") + term;
  });
  std::string result;
  for (std::size_t letter = 0; letter < sizes.size(); ++letter) {
    if (!random.one_in(3)) result.insert(random.below(result.size() + 1), 1, static_cast<char>('a' + letter));
  }
  return text + (text.contains("...") ? "->..." : "->") + result;
}

std::string draw_joined(const Domain& domain, Random& random) {
  std::string text;
  for (std::size_t left = random.between(2, 4); left > 0; --left) {
    text += random.one_in(2) ? std::to_string(random.between(0, 8)) : draw_word(domain, random);
    if (left > 1) text += random.pick(domain.separators);
  }
  return text;
}

}  // namespace

std::string draw_string(const Domain& domain, const Case& c, Random& random) {
  if (domain.takes_equations && random.one_in(2)) return draw_equation(c, random);
  return !domain.separators.empty() && random.one_in(4) ? draw_joined(domain, random)
                                                        : draw_word(domain, random);
}

bool is_equation(std::string_view text) {
  return text.contains("->") &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz,.->") == std::string_view::npos;
}

}  // namespace infercheck::properties
