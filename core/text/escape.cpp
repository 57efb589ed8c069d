#include "core/text/escape.h"

#include <algorithm>
#include <bit>

#include "core/text/spelling.h"

namespace infercheck {
namespace {

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

bool steers_display(char32_t code) {
  return code < 0xa0 || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/// The bytes of the character that the text begins with, or 0 if it must be escaped.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if (!continues_character(text[i])) return 0;
    code = (code << 6) | (text[i] & 0x3f);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool no_character =
      (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
  return overlong || no_character || steers_display(code) ? 0 : length;
}

std::string escape_byte(unsigned char byte) {
  if (byte == '\n') return "\\n";
  if (byte == '\r') return "\\r";
  if (byte == '\t') return "\\t";
  constexpr std::string_view kHex = "0123456789abcdef";
  return {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length == 0) out += escape_byte(text[0]);
    out += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string quote_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return escape_controls(out + '"');
}

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](char c) {
    return is_name_character(c) || std::string_view("+,-./:=@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  // Only $'...' can spell a control character without holding it.
  const bool has_controls = escape_controls(word) != word;
  std::string body;
  for (const char c : word) {
    if (c == '\'') {
      body += has_controls ? "\\'" : "'\\''";
    } else {
      body.append(has_controls && c == '\\' ? 2 : 1, c);
    }
  }
  return (has_controls ? "$'" : "'") + escape_controls(body) + "'";
}

std::string cite(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  const std::string_view shown = first_characters(text.substr(0, 4 * kLongest), kLongest);
  return "'" + escape_controls(shown) + (shown.size() < text.size() ? "...'" : "'");
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  for (std::size_t end = 0; end < text.size(); ++end) {
    if (!continues_character(text[end]) && count-- == 0) return text.substr(0, end);
  }
  return text;
}

}  // namespace infercheck
