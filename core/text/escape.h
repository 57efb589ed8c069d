#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace infercheck {

/// Valid UTF-8 on one line that cannot steer a terminal: control characters, direction overrides and
/// stray bytes become `\n`, `\t`, `\r` or `\xNN`. Applying it twice changes nothing.
std::string escape_controls(std::string_view text);

/// A string as the case text writes it, in double quotes.
std::string quote_string(std::string_view text);

/// One word for a shell, on one line and free of control characters. A plain word stays as it is.
std::string shell_quote(std::string_view word);

/// A user's word for an error message: in single quotes, escaped, and cut short if it is long.
std::string cite(std::string_view text);

/// How many characters the UTF-8 text has.
std::size_t count_characters(std::string_view text);

/// The first `count` characters of the UTF-8 text.
std::string_view first_characters(std::string_view text, std::size_t count);

}  // namespace infercheck
