#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Just enough of C++'s lexical rules to search a source file without compiling it.
namespace infercheck {

/// The offset of what a search did not find.
inline constexpr std::size_t kNowhere = std::string_view::npos;

/// The source with spaces in place of comments and of what `#if 0` (or the `#else` of `#if 1`) disables.
/// Offsets and line numbers stay as they were.
std::string blank_comments(std::string_view source);

/// The same, with the insides of string and character literals blanked too.
std::string blank_comments_and_literals(std::string_view source);

/// As std::string_view::find, but several times faster on source code.
bool mentions(std::string_view text, std::string_view word);

/// The offset of the next whole identifier `name`, or npos.
std::size_t find_identifier(std::string_view code, std::string_view name, std::size_t from = 0);

/// The offset of the bracket that closes the `(`, `[` or `{` at `open`, or npos. `code` has no comments.
std::size_t find_closing_bracket(std::string_view code, std::size_t open);

/// Cuts at the commas outside brackets and literals, and trims each piece. A trailing comma adds nothing.
std::vector<std::string_view> split_arguments(std::string_view code);

/// Without white space or line continuations at either end.
std::string_view trim_code(std::string_view code);

/// The offset of the first line break from `at` on that no backslash escapes, or the size.
std::size_t logical_line_end(std::string_view code, std::size_t at);

/// The 1-based line that holds the offset.
int line_at(std::string_view source, std::size_t offset);

}  // namespace infercheck
