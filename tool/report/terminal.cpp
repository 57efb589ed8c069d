#include "tool/report/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include "core/folding.h"
#include "core/text/escape.h"
#include "core/text/witness.h"
#include "tool/report/layout.h"
#include "tool/report/ranking.h"
#include "tool/report/summary.h"
#include "tool/report/tables.h"

namespace infercheck::report {
namespace {

constexpr std::size_t kMostCompanions = 5;
constexpr std::size_t kMostOperatorNames = 20;

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
/// By Severity; the colours are Clang's.
constexpr std::array<std::string_view, 3> kSeverityColours{"1;36", "1;35", "1;31"};

/// The text, escaped, in the colour if there is to be any.
std::string paint(const TerminalStyle& style, std::string_view colour, std::string_view text) {
  if (!style.colour) return escape_controls(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", colour, escape_controls(text));
}

/// A labelled value; its later lines are aligned under its first.
std::string field(const TerminalStyle& style, std::string_view label, std::string_view value) {
  std::string out;
  for (; !value.empty(); label = "") {
    const std::string_view line = value.substr(0, value.find('\n'));
    out += "  " + paint(style, kFaint, fmt::format("{:<8}", label)) + "  " + escape_controls(line) + "\n";
    value.remove_prefix(std::min(line.size() + 1, value.size()));
  }
  return out;
}

std::string location(const RunResult& run, const Finding& finding) {
  if (finding.file.empty())
    return finding.source.empty() ? finding.op : path_from_caller(run, finding.source);
  return path_from_caller(run, finding.file) + (finding.line > 0 ? ":" + std::to_string(finding.line) : "");
}

std::string headline(const RunResult& run, const Finding& finding, const TerminalStyle& style) {
  const std::string_view message = finding.message;
  const std::size_t end = std::min(message.find('\n'), message.size());
  const std::string_view colour = kSeverityColours[static_cast<std::size_t>(finding.severity)];
  return fmt::format("{} {} {} [{}]\n{}", paint(style, kBold, location(run, finding) + ":"),
                     paint(style, colour, std::string(name_of(finding.severity)) + ":"),
                     paint(style, kBold, message.substr(0, end)), name_of(finding.cause.law),
                     field(style, "", message.substr(std::min(end + 1, message.size()))));
}

std::string source_line(const Finding& finding, const TerminalStyle& style) {
  const std::string text = brief_code(finding.line_text);
  if (text.empty()) return "";
  return paint(style, kFaint, fmt::format("{:>10} |", finding.line)) + " " + escape_controls(text) + "\n";
}

std::string affected_operators(const FindingGroup& group) {
  std::set<std::string_view> names;
  for (const Finding* finding : group) names.insert(finding->op);
  if (names.size() == 1) return "";
  std::string out = counted(names.size(), "operator");
  std::size_t listed = 0;
  for (const std::string_view name : names) {
    if (listed == kMostOperatorNames) return out + " and " + with_commas(names.size() - listed) + " more";
    out += (listed++ == 0 ? ": " : ", ") + escape_controls(name);
  }
  return out;
}

/// The rest of the group, each with its case, and its message if that differs from the first one's.
std::string companions(const FindingGroup& group) {
  std::string out;
  for (std::size_t index = 1; index < group.size(); ++index) {
    if (index > kMostCompanions)
      return out + "and " + with_commas(group.size() - index) + " more at this line";
    const Finding& other = *group[index];
    std::string line = other.id;
    if (other.op != group[0]->op) line += " " + other.op;
    if (other.severity != group[0]->severity) line += fmt::format(" ({})", name_of(other.severity));
    const bool says_more = other.message != group[0]->message || other.witness.empty();
    if (says_more) line += ": " + other.message.substr(0, other.message.find('\n'));
    if (!other.witness.empty()) {
      if (says_more) out += escape_controls(std::exchange(line, std::string(other.id.size(), ' '))) + "\n";
      line +=
          (says_more ? " " : ": ") + other.witness + (other.actual.empty() ? "" : " gives " + other.actual);
    }
    out += escape_controls(line) + "\n";
  }
  return out;
}

std::string laws_of(const Finding& finding) {
  std::set<Law> laws{finding.cause.law};
  for (const Finding& part : finding.parts) laws.insert(part.cause.law);
  std::string names;
  for (const Law law : laws) names.append(names.empty() ? "" : ", ").append(name_of(law));
  return names;
}

std::string absurd_line(const RunResult& run, const Finding& finding, const TerminalStyle& style) {
  const std::size_t count = finding.parts.size() + 1;
  const std::string text =
      fmt::format("{} has {} that only absurd input shows", finding.op, counted(count, "fault"));
  return fmt::format("{} {} {}; see `{} explain {}` [{}]\n",
                     paint(style, kBold, location(run, finding) + ":"),
                     paint(style, kSeverityColours[static_cast<std::size_t>(finding.severity)], "warning:"),
                     paint(style, kBold, text), escape_controls(style.program), finding.id, laws_of(finding));
}

}  // namespace

std::string describe_parts(const Finding& finding) {
  if (finding.parts.empty()) return "";
  std::set<int> lines;
  for (const Finding& part : finding.parts) {
    if (part.file == finding.file) lines.insert(part.line);
  }
  std::string text = counted(finding.parts.size(), "more cause") +
                     (needs_absurd_input(finding) ? " with absurd input" : " with the same fix");
  for (const int line : lines)
    text += (line != *lines.begin() ? ", "
             : lines.size() > 1     ? ", at lines "
                                    : ", at line ") +
            std::to_string(line);
  return text + " [" + laws_of(finding) + "]";
}

std::string render_group(const RunResult& run, const FindingGroup& group, const TerminalStyle& style) {
  const Finding& finding = *group.front();
  std::string out = headline(run, finding, style) + source_line(finding, style);
  if (finding.witness.empty()) out += field(style, "operator", finding.op);
  for (const auto& [label, value] : rows_of(finding)) out += field(style, label, value);
  if (!finding.if_intended.empty())
    out +=
        field(style, "", "`" + style.program + " save " + finding.id + "` adds that line to a .cases file");
  out += field(style, "id", finding.id);
  out += field(style, "status", status_text(finding));
  out += field(style, "parts", describe_parts(finding));
  out += field(style, "also", companions(group));
  out += field(style, "affects", affected_operators(group));
  return out + field(style, "replay", replay_command(run, finding, style));
}

std::string path_from_caller(const RunResult& run, const std::string& path) {
  return (std::filesystem::path(run.root) / path).lexically_normal().string();
}

std::string replay_command(const RunResult& run, const Finding& finding, const TerminalStyle& style) {
  if (finding.witness.empty()) return "";
  std::string command = style.program + " infer";
  if (!finding.source.empty()) {
    const std::string source = path_from_caller(run, finding.source);
    command += " --src " + shell_quote(source.starts_with('-') ? "./" + source : source);
  }
  const std::size_t options = style.replay_options.find_first_not_of(' ');
  if (options != std::string::npos) command += " " + style.replay_options.substr(options);
  if (finding.cause.aspect == Aspect::earlier_calls && !finding.twin.empty())
    command += " " + shell_quote(finding.twin);
  return command + " " + shell_quote(finding.witness);
}

bool wants_colour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return can_steer_terminal(descriptor) && (refusal == nullptr || *refusal == '\0');
}

bool can_steer_terminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string render_finding(const RunResult& run, const Finding& finding, const TerminalStyle& style) {
  return render_group(run, {&finding}, style);
}

std::string render_run(const RunResult& run, const TerminalStyle& style, std::string_view tables) {
  const bool small = is_small(run);
  const Selection selection = select_findings(run, style.limit, small);
  std::string out;
  const auto add_paragraph = [&](const std::string& text) { out += text.empty() ? "" : text + "\n"; };
  std::string absurd;
  for (FindingGroup group : selection.shown) {
    for (const Finding* finding : group)
      absurd += needs_absurd_input(*finding) ? absurd_line(run, *finding, style) : "";
    std::erase_if(group, [](const Finding* finding) { return needs_absurd_input(*finding); });
    if (!group.empty()) add_paragraph(render_group(run, group, style));
  }
  add_paragraph(absurd);
  add_paragraph(render_left_out(selection.left_out, style.program));
  out += tables;
  add_paragraph(render_coverage(run));
  if (const std::string gaps = render_gaps(run); !gaps.empty())
    add_paragraph("Not fully checked:\n\n" + gaps);
  add_paragraph(run.unchecked.size() <= kMostOperatorNames
                    ? render_unchecked(run)
                    : "`" + escape_controls(style.program) +
                          " list` says where each of those without an operator is.\n");
  add_paragraph(small ? render_operators(run) : render_overview(run));
  const std::string unfinished = run.problems.empty() ? "" : "Incomplete run: ";
  return out + render_tiling(run) + render_settled(run) +
         paint(style, kBold, unfinished + render_totals(run)) + "\n";
}

}  // namespace infercheck::report
