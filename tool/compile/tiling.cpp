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
  if (takes_context) return !mentions(parameters, "=");
  return !mentions(body, "Infer") &&
         (find_identifier(body, "AscendC") != kNowhere || mentions(body, "matmul_tiling::"));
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
    // Directives and continued lines may matter outside the body.
    if (!last_word(head).empty() && body.find_first_of("#\\") == kNowhere &&
        is_tiling(head, parameters, body)) {
      result.append(source.substr(copied, at - copied)).append("{ ::infercheck::host::unsupported();");
      result.append(line_at(source.substr(at), end - at) - 1, '\n');
      copied = end;
    }
    at = end;
  }
  return copied == 0 ? "" : result.append(source.substr(copied));
}

}  // namespace infercheck::compile
