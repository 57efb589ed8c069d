#include "tool/report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "core/text/escape.h"
#include "tool/report/layout.h"
#include "tool/report/ranking.h"
#include "tool/report/terminal.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

constexpr std::size_t kWorstOperators = 10;
constexpr std::size_t kSmallRun = 20;
constexpr std::size_t kMostNames = 6;

/// Errors, warnings and notes, so that the greater tally is the worse.
struct Counts {
  std::array<std::size_t, 3> counts{};
  const Finding* first = nullptr;

  void add(const Finding& finding) {
    ++counts[static_cast<std::size_t>(Severity::error) - static_cast<std::size_t>(finding.severity)];
    if (first == nullptr) first = &finding;
  }
  Row after(Row cells) const {
    for (const std::size_t count : counts) cells.push_back(with_commas(count));
    return cells;
  }
};

using OperatorKey = std::pair<std::string, std::string>;

template <typename Key>
std::vector<Counts> worst_first(const std::map<Key, Counts>& tallies) {
  std::vector<Counts> sorted;
  sorted.reserve(tallies.size());
  for (const auto& entry : tallies) sorted.push_back(entry.second);
  std::sort(sorted.begin(), sorted.end(), [](const Counts& a, const Counts& b) {
    if (hits_real_networks(*a.first) != hits_real_networks(*b.first)) return hits_real_networks(*a.first);
    return a.counts != b.counts ? a.counts > b.counts : outweighs(*a.first, *b.first);
  });
  return sorted;
}

std::string law_table(const std::vector<const Finding*>& findings) {
  std::map<Law, Counts> tallies;
  for (const Finding* finding : findings) tallies[finding->cause.law].add(*finding);
  std::vector<Row> rows{{"law", "errors", "warnings", "notes"}};
  for (const Counts& tally : worst_first(tallies))
    rows.push_back(tally.after({std::string(name_of(tally.first->cause.law))}));
  return render_table(rows, "lrrr");
}

std::string worst_operator_table(const std::vector<const Finding*>& findings) {
  std::map<OperatorKey, Counts> tallies;
  for (const Finding* finding : findings) tallies[{finding->op, finding->source}].add(*finding);
  std::vector<Row> rows{{"operator", "errors", "warnings", "notes", "start with"}};
  for (const Counts& tally : worst_first(tallies)) {
    if (rows.size() > kWorstOperators) break;
    rows.push_back(tally.after({tally.first->op}));
    rows.back().push_back(tally.first->id);
  }
  const std::size_t others = tallies.size() - (rows.size() - 1);
  return render_table(rows, "lrrrl") +
         (others == 0 ? "" : "  and " + counted(others, "more operator") + "\n");
}

/// Never rounds some to none, or most to all.
std::string accepted_share(const OperatorSummary& summary) {
  if (summary.cases == 0) return "-";
  const std::uint64_t percent = summary.accepted * 100 / summary.cases;
  return percent == 0 && summary.accepted > 0 ? "<1%" : std::to_string(percent) + "%";
}

/// With its source, if the run has another operator of that name.
std::string operator_label(const RunResult& run, const OperatorSummary& summary) {
  const auto namesakes = std::ranges::count_if(
      run.operators, [&](const OperatorSummary& other) { return other.op == summary.op; });
  return namesakes == 1 ? summary.op : summary.op + " (" + path_from_caller(run, summary.source) + ")";
}

std::string first_names(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kMostNames); ++i)
    text += (i == 0 ? "" : ", ") + names[i];
  return names.size() > kMostNames ? text + " and " + with_commas(names.size() - kMostNames) + " more" : text;
}

/// How many operators the findings are about, and the first few names.
std::pair<std::size_t, std::string> operators_of(const Findings& findings) {
  std::set<OperatorKey> seen;
  std::vector<std::string> names;
  for (const Finding* finding : findings) {
    if (seen.emplace(finding->op, finding->source).second) names.push_back(finding->op);
  }
  return {names.size(), first_names(names)};
}

std::string fixed_lines(const RunResult& run) {
  std::string out;
  for (const Finding* finding : by_weight(run)) {
    if (finding->status != FindingStatus::fixed) continue;
    const std::string& what = finding->witness.empty() ? finding->op : finding->witness;
    out += escape_controls(fmt::format("fixed: {} {} [{}]", finding->id, what, name_of(finding->cause.law))) +
           "\n";
  }
  return out;
}

}  // namespace

std::string_view explain_status(FindingStatus status) {
  // By FindingStatus.
  constexpr std::array kPhrases{"",
                                "known from the baseline",
                                "fixed",
                                "also on the base revision",
                                "allowed by infercheck.toml",
                                "intended by a stored case"};
  return kPhrases[static_cast<std::size_t>(status)];
}

std::string status_text(const Finding& finding) {
  const std::string text(explain_status(finding.status));
  return text + (text.empty() || finding.reason.empty() ? "" : ": ") + finding.reason;
}

std::string describe_slowdown(const Latency& latency) {
  return fmt::format("{:.2f}x slower: {:.0f} ns, was {:.0f} ns", latency.ratio, latency.nanoseconds,
                     latency.old_nanoseconds);
}

bool is_small(const RunResult& run) { return run.operators.size() <= kSmallRun; }

std::string render_gaps(const RunResult& run) {
  std::vector<Row> rows;
  for (const auto& [cause, findings] : gaps_by_cause(run)) {
    const auto [count, names] = operators_of(findings);
    rows.push_back({cause, with_commas(count), names});
  }
  std::map<std::string, std::vector<std::string>> unchecked;
  for (const Unchecked& it : run.unchecked) unchecked[it.cause].push_back(it.name);
  for (const auto& [cause, names] : unchecked)
    rows.push_back({cause, with_commas(names.size()), first_names(names)});
  return render_table(rows, "lrl");
}

std::string render_unchecked(const RunResult& run) {
  std::vector<Row> rows;
  rows.reserve(run.unchecked.size());
  for (const Unchecked& it : run.unchecked)
    rows.push_back({it.name, it.cause, path_from_caller(run, it.file) + ":" + std::to_string(it.line)});
  return render_table(rows, "lll");
}

std::string render_overview(const RunResult& run) {
  OperatorSummary all;
  std::size_t modelled = 0;
  std::size_t starved = 0;
  for (const OperatorSummary& summary : run.operators) {
    all.cases += summary.cases;
    all.accepted += summary.accepted;
    modelled += summary.model ? 1 : 0;
    starved += summary.accepted * 100 < summary.cases ? 1 : 0;
  }
  std::string out;
  Findings urgent = by_weight(run);
  std::erase_if(
      urgent, [](const Finding* f) { return f->status != FindingStatus::fresh || !hits_real_networks(*f); });
  if (!urgent.empty()) {
    const auto [count, names] = operators_of(urgent);
    out = escape_controls(fmt::format("Fix first: {} on ordinary inputs, in {}: {}.",
                                      counted(urgent.size(), "error"), counted(count, "operator"), names)) +
          "\n";
  }
  if (all.cases == 0) return out;
  return out + fmt::format("{} of the cases were accepted{}. {} had a model.\n", accepted_share(all),
                           starved == 0 ? "" : "; " + counted(starved, "operator") + " accepted under 1%",
                           counted(modelled, "operator"));
}

std::string render_left_out(const std::vector<const Finding*>& findings, const std::string& program) {
  if (findings.empty()) return "";
  return fmt::format(
      "{} not shown:\n\n{}\n{}\nRead one with `{} explain ID`, narrow the run with --op NAME or --law NAME, "
      "or get them all with --json FILE.\n",
      counted(findings.size(), "more finding"), law_table(findings), worst_operator_table(findings),
      escape_controls(program));
}

std::string render_operators(const RunResult& run) {
  if (run.operators.empty()) return "";
  std::map<OperatorKey, Counts> tallies;
  for (const Finding& finding : run.findings) {
    if (finding.status == FindingStatus::fresh) tallies[{finding.op, finding.source}].add(finding);
  }
  std::vector<Row> rows{{"operator", "model", "cases", "accepted", "errors", "warnings", "notes"}};
  std::string remarks;
  for (const OperatorSummary& summary : run.operators) {
    const std::string label = operator_label(run, summary);
    rows.push_back(tallies[{summary.op, summary.source}].after(
        {label, summary.model ? "yes" : "no", with_commas(summary.cases), accepted_share(summary)}));
    for (const std::string& remark : summary.remarks)
      remarks += escape_controls(fmt::format("  {}: {}", label, remark)) + "\n";
  }
  return render_table(rows, "llrrrrr") + (remarks.empty() ? "" : "\n" + remarks);
}

std::string render_tiling(const RunResult& run) {
  using State = TilingSummary::State;
  const auto count = [&](State state) {
    return static_cast<std::size_t>(std::ranges::count_if(
        run.operators, [&](const OperatorSummary& it) { return it.tiling.state == state; }));
  };
  if (const std::size_t skipped = count(State::not_run); skipped > 0)
    return fmt::format("{} not run; add --tiling.\n",
                       counted(skipped, "tiling function") + (skipped == 1 ? " was" : " were"));
  OperatorSummary all;
  for (const OperatorSummary& summary : run.operators) {
    all.cases += summary.tiling.cases;
    all.accepted += summary.tiling.accepted;
  }
  const std::size_t left = count(State::not_tiled);
  if (count(State::tiled) + left == 0) return "";
  return fmt::format("Tiling ran for {}{}{}.\n", counted(count(State::tiled), "operator"),
                     all.cases == 0 ? ""
                                    : fmt::format(", and accepted {} of {}", accepted_share(all),
                                                  counted(all.cases, "case")),
                     left == 0 ? "" : "; " + with_commas(left) + " not tiled");
}

std::string render_settled(const RunResult& run) {
  std::string counts;
  for (const FindingStatus status :
       {FindingStatus::known, FindingStatus::old, FindingStatus::allowed, FindingStatus::intended}) {
    const auto count =
        std::ranges::count_if(run.findings, [&](const Finding& finding) { return finding.status == status; });
    if (count > 0)
      counts +=
          fmt::format("{}{} {}", counts.empty() ? "" : ", ", with_commas(count), explain_status(status));
  }
  return fixed_lines(run) + (counts.empty() ? "" : "Not counted below: " + counts + ".\n");
}

std::string render_totals(const RunResult& run) {
  Counts tally;
  for (const Finding& finding : run.findings) {
    if (finding.status == FindingStatus::fresh) tally.add(finding);
  }
  std::uint64_t cases = 0;
  for (const OperatorSummary& summary : run.operators) cases += summary.cases;
  const auto [errors, warnings, notes] = tally.counts;
  const std::string rest =
      run.unchecked.empty() ? "" : "; " + with_commas(run.unchecked.size()) + " not checked";
  return fmt::format("{}, {}, {} in {} ({}, {:.1f} s){}", counted(errors, "error"),
                     counted(warnings, "warning"), counted(notes, "note"),
                     counted(run.operators.size(), "operator"), counted(cases, "case"), run.seconds, rest);
}

}  // namespace infercheck::report
