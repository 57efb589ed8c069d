#include "tool/compile/tiling.h"

#include "core/cxx/directives.h"
#include "core/cxx/source.h"

namespace infercheck::compile {
namespace {

/// It takes a tiling context or calls the kernel library's tiling API, and could not serve inference.
bool is_tiling(std::string_view head, std::string_view parameters, std::string_view body) {
  if (mentions(parameters, "Infer") || mentions(head, "auto") || mentions(head, "constexpr")) return false;
  const bool takes_context =
      mentions(parameters, "TilingContext") || mentions(parameters, "TilingParseContext");
  // One that takes a tiling function may register it while the library loads.
  if (takes_context) return !mentions(parameters, "=") && parameters.find('(', 1) == kNowhere;
  return !mentions(body, "Infer") &&
         (find_identifier(body, "AscendC") != kNowhere || mentions(body, "matmul_tiling::"));
}

bool is_in_macro(std::string_view code, std::size_t at) {
  const std::size_t start = code.rfind('\n', at) + 1;
  const std::string_view before = code.substr(0, start);
  return before.ends_with("\\\n") || before.ends_with("\\\r\n") || comes_next(code, start, '#');
}

}  // namespace

std::string without_tiling_bodies(std::string_view source) {
  if (!mentions(source, "TilingContext")) return {};
  const std::string blanked = blank_comments_and_literals(source);
  const std::string_view code = blanked;
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = code.find('(', at)) != kNowhere;) {
    const std::size_t close = find_closing_bracket(code, at);
    if (close == kNowhere) break;
    const std::size_t start = code.find_last_of(";{}", at) + 1;
    const std::string_view head = code.substr(start, at - start);
    const std::string_view parameters = code.substr(at, close - at);
    at = skip_blanks(code, close + 1);
    if (code.substr(at).starts_with("const")) at = skip_blanks(code, at + 5);
    const std::size_t end = comes_next(code, at, '{') ? find_closing_bracket(code, at) : kNowhere;
    if (end == kNowhere) continue;
    const std::string_view body = code.substr(at, end - at);
    if (!last_word(head).empty() && is_tiling(head, parameters, body) && !is_in_macro(code, at)) {
      result.append(source.substr(copied, at - copied)).append("{ ::infercheck::host::unsupported();");
      // Directives may matter outside the body.
      std::string rest(body);
      blank_out(rest, 0, rest.size());
      for (const std::string_view line : find_directives(body)) {
        const std::size_t offset = line.data() - body.data();
        rest.replace(offset, line.size(), blank_comments(source.substr(at + offset, line.size())));
      }
      result += rest;
      copied = end;
    }
    at = end;
  }
  return copied == 0 ? "" : result.append(source.substr(copied));
}

}  // namespace infercheck::compile
