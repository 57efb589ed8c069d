#include "tool/compile/diagnosis.h"

#include <algorithm>
#include <cstdlib>

#include "core/cxx/source.h"
#include "tool/compile/symbols.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

constexpr std::string_view kErrorMark = "error: ";

/// Whether a CANN namespace, or with `macros` a family of its macros and constants, comes straight after a
/// quote.
bool quotes_cann_name(std::string_view text, bool macros) {
  const auto is_quoted = [&](const char* start) { return mentions(text, std::string("'") + start); };
  for (const std::string space : {"ge", "gert", "fe", "Ops::Base", "platform_ascendc", "error_message"}) {
    if (is_quoted((space + "::").c_str()) || is_quoted((space + "'").c_str())) return true;
  }
  return is_quoted("ops::Op") ||
         (macros && std::ranges::any_of(
                        std::initializer_list{"OP_LOG", "OP_CHECK", "IMPL_OP", "DT_", "FORMAT_"}, is_quoted));
}

bool is_lacking_cann_name(std::string_view message) {
  const bool is_lookup = message.starts_with("no member named") || message.starts_with("no type named") ||
                         message.starts_with("no template named") ||
                         message.starts_with("unknown type name") ||
                         message.starts_with("use of undeclared identifier");
  return is_lookup && quotes_cann_name(message.substr(0, message.find("; did you mean")), true);
}

/// The line that holds the first error, cut in two at its mark.
std::pair<std::string_view, std::string_view> first_error(std::string_view errors) {
  const std::size_t mark = errors.find(kErrorMark);
  if (mark == kNowhere) return {"", trim_code(errors.substr(0, errors.find('\n')))};
  const std::size_t line = errors.rfind('\n', mark) + 1;
  const std::string_view message = errors.substr(mark + kErrorMark.size());
  return {errors.substr(line, mark - line), message.substr(0, message.find('\n'))};
}

}  // namespace

std::string without_alias(std::string_view path, const std::string& root) {
  return tree::tidy(path.starts_with(kRootAlias) ? root + "/" + std::string(path.substr(kRootAlias.size()))
                                                 : std::string(path));
}

BuildFailure diagnose_compile(std::string_view errors, const std::string& source, const std::string& root,
                              const std::vector<std::string>& stand_ins) {
  auto [place, message] = first_error(errors);
  BuildFailure failure{Aspect::compile, system::decode_text(std::string(message)), source};
  place = place.substr(0, place.rfind(": "));
  if (const std::size_t colon = place.rfind(':'); place.starts_with('/') && colon != kNowhere) {
    failure.file = without_alias(place.substr(0, colon), root);
    failure.line = std::atoi(place.data() + colon + 1);
  }
  if (is_lacking_cann_name(message)) {
    failure.kind = Aspect::host_gap;
    failure.message = "infercheck's CANN headers lack a name: " + failure.message;
  } else if (!stand_ins.empty() && !message.ends_with("file not found")) {
    std::string names;
    for (const std::string& header : stand_ins) names += (names.empty() ? "" : ", ") + header;
    failure.kind = Aspect::host_gap;
    failure.message = "infercheck lacks CANN's " + names + ", and without it: " + failure.message;
  }
  return failure;
}

BuildFailure diagnose_undefined(const std::string& symbol, const std::string& source) {
  const std::string name = demangle(symbol);
  if (quotes_cann_name("'" + name, false))
    return {Aspect::host_gap, "infercheck lacks CANN's " + name, source};
  return {Aspect::link, "no source in the tree defines " + name, source};
}

BuildFailure diagnose_link(std::string_view errors) {
  return {Aspect::link, system::decode_text(std::string(first_error(errors).second))};
}

}  // namespace infercheck::compile
