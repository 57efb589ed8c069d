#include "core/text/witness.h"

#include <fmt/core.h>

#include "core/text/escape.h"

namespace infercheck {
namespace {

constexpr std::string_view kErrorMark = "# error";
constexpr std::string_view kTrustedErrorMark = "# trusted error";
constexpr std::string_view kLawMark = "# law: ";
constexpr std::string_view kTwinMark = "# static: ";

std::string_view trim_end(std::string_view text) { return text.substr(0, text.find_last_not_of(" \t") + 1); }

/// Cuts the text at `at`, and returns what followed a mark of that length.
std::string_view cut(std::string_view& text, std::size_t at, std::size_t mark) {
  const std::string_view rest = at < text.size() ? text.substr(at + mark) : "";
  text = trim_end(text.substr(0, at));
  return rest;
}

std::size_t find_comment(std::string_view line) {
  bool in_string = false;
  std::size_t at = 0;
  for (; at < line.size() && (in_string || line[at] != '#'); at += in_string && line[at] == '\\' ? 2 : 1)
    in_string ^= line[at] == '"';
  return at;
}

}  // namespace

Witness witness_of(const Finding& finding) {
  const bool is_error = finding.severity == Severity::error;
  return {finding.witness, finding.cause.law, finding.twin, is_error,
          is_error && finding.trust >= Trust::derived};
}

std::string to_line(const Witness& witness, std::string_view gap) {
  std::string line = witness.call;
  if (witness.was_error) line.append(gap).append(witness.was_trusted ? kTrustedErrorMark : kErrorMark);
  if (witness.law) line.append(gap).append(kLawMark).append(name_of(*witness.law));
  if (!witness.twin.empty()) line.append(gap).append(kTwinMark).append(witness.twin);
  return line;
}

Witness parse_witness(std::string_view line) {
  std::string_view comment = cut(line, find_comment(line), 0);
  const std::string_view twin = cut(comment, comment.find(kTwinMark), kTwinMark.size());
  const std::string_view law = cut(comment, comment.find(kLawMark), kLawMark.size());
  Witness witness{std::string(line), parse_law(trim_end(law.substr(0, law.find('#')))), std::string(twin)};
  witness.was_trusted = witness.law && comment.ends_with(kTrustedErrorMark);
  witness.was_error = witness.was_trusted || (witness.law && comment.ends_with(kErrorMark));
  return witness;
}

std::vector<std::pair<const char*, std::string_view>> rows_of(const Finding& finding) {
  const bool is_change = finding.cause.law == Law::unchanged;
  decltype(rows_of(finding)) rows{{"case", finding.witness},
                                  {"old", is_change ? std::string_view(finding.expected) : ""},
                                  {is_change ? "new" : "actual", finding.actual},
                                  {"twin", finding.twin},
                                  {"expected", is_change ? "" : std::string_view(finding.expected)},
                                  {"tiling", finding.tiling_accepts ? "accepts the static case" : ""},
                                  {"why", finding.why},
                                  {"fix", finding.fix},
                                  {"if meant", finding.if_intended}};
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  return rows;
}

std::string to_text(const Finding& finding) {
  std::string text = fmt::format("{}: {} [{}]\n", name_of(finding.severity), escape_controls(finding.message),
                                 name_of(finding.cause.law));
  for (const auto& [label, value] : rows_of(finding))
    text += fmt::format("  {:<8}  {}\n", label, escape_controls(value));
  return text;
}

}  // namespace infercheck
