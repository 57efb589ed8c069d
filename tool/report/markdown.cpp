#include <fmt/core.h>

#include <algorithm>

#include "core/text/escape.h"
#include "tool/report/formats.h"
#include "tool/report/layout.h"
#include "tool/report/ranking.h"
#include "tool/report/summary.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

constexpr std::size_t kMostListed = 20;
constexpr std::size_t kLongestBlock = 3000;
constexpr std::string_view kCutShort = "Cut short to fit. `--html` and `--json` hold everything.\n";

/// A section whose text is fenced, so that nothing in it is markup.
std::string section(std::string_view heading, std::string_view text) {
  if (text.empty()) return "";
  const std::string_view shown = first_characters(text, kLongestBlock);
  std::size_t longest = 2;
  std::size_t streak = 0;
  for (const char c : shown) longest = std::max(longest, streak = c == '`' ? streak + 1 : 0);
  return fmt::format("### {0}\n\n{1}text\n{2}{3}{1}\n\n", heading, std::string(longest + 1, '`'), shown,
                     shown.size() < text.size() ? "...\n" : "");
}

std::string lines(const std::vector<std::string>& items) {
  std::string out;
  for (std::size_t index = 0; index < std::min(items.size(), kMostListed); ++index)
    out += escape_controls(items[index]) + "\n";
  return items.size() > kMostListed ? out + "and " + with_commas(items.size() - kMostListed) + " more\n"
                                    : out;
}

std::string slowdowns(const RunResult& run) {
  std::vector<std::string> items;
  for (const Latency& latency : run.latencies) {
    if (latency.slower) items.push_back(latency.call + ": " + describe_slowdown(latency));
  }
  return lines(items);
}

std::string plain_word(std::string_view text) {
  std::string out;
  for (const char c : escape_controls(first_characters(text, 80))) {
    if (std::string_view("\\`*_[]()<>&|~#!$@:.").find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

}  // namespace

std::string render_markdown(const Report& report) {
  const RunResult& run = report.run;
  const Conclusion verdict = judge_run(run, report.fail_on);
  const std::string_view mark = verdict.tone == "good" ? "✅" : verdict.tone == "bad" ? "❌" : "⚠️";
  std::string out = fmt::format("## {} infercheck {}{}\n\n**{}.** {}.\n\n", mark, plain_word(run.command),
                                run.shard.empty() ? "" : ", shard " + plain_word(run.shard), verdict.text,
                                render_totals(run));
  std::vector<std::string> sections{section("Not done", lines(run.problems)),
                                    section("Not fully checked", render_gaps(run)),
                                    section("Slower", slowdowns(run)), section("Tiling", render_tiling(run)),
                                    section("Against the baseline", render_settled(run))};
  const Selection selection = select_findings(run, kMostListed, is_small(run));
  for (const FindingGroup& group : selection.shown) {
    const Finding& first = *group.front();
    sections.push_back(section(
        fmt::format("{}: {} {}", plain_word(first.op), name_of(first.cause.law), name_of(first.severity)),
        render_group(run, group, report.style)));
  }
  sections.push_back(section("More findings", render_left_out(selection.left_out, report.style.program)));
  sections.push_back(section("Operators", is_small(run) ? render_operators(run) : render_overview(run)));
  for (const std::string& next : sections) {
    if (out.size() + next.size() + kCutShort.size() > kLargestMarkdown) return out + std::string(kCutShort);
    out += next;
  }
  return out;
}

}  // namespace infercheck::report
