#include "tool/report/differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/escape.h"
#include "tool/report/layout.h"
#include "tool/report/terminal.h"

namespace infercheck::report {
namespace {

constexpr std::size_t kShownOfOneOperator = 3;

std::string render_difference(const DiffResult& diff, const Difference& difference) {
  // A removed operator's file is in the other tree.
  const std::string file = difference.kind == DifferenceKind::removed
                               ? difference.file
                               : path_from_caller({.root = diff.root}, difference.file);
  std::string out =
      fmt::format("  {}:{}: {}{}{}\n", escape_controls(file), difference.line, escape_controls(difference.op),
                  difference.output.empty() ? "" : ", output " + escape_controls(difference.output),
                  difference.plausible ? "" : " (seen only on unusual input)");
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) out += fmt::format("    {:<5} {}\n", label, escape_controls(text));
  };
  add("case:", difference.witness);
  add("old:", difference.old_answer);
  add("new:", difference.new_answer);
  return out;
}

std::string render_kind(const DiffResult& diff, const std::vector<const Difference*>& differences) {
  std::string out = fmt::format("{} ({}):\n", name_of(differences[0]->kind), differences.size());
  std::map<std::pair<std::string, std::string>, std::size_t> seen;
  std::size_t left_out = 0;
  for (const Difference* difference : differences) {
    if (++seen[{difference->op, difference->source}] > kShownOfOneOperator) {
      ++left_out;
    } else {
      out += render_difference(diff, *difference);
    }
  }
  if (left_out > 0) out += fmt::format("  and {} more in these operators; --json FILE has all\n", left_out);
  return out + "\n";
}

std::string render_totals(const DiffResult& diff) {
  std::set<std::pair<std::string, std::string>> changed;
  for (const Difference& difference : diff.differences) changed.emplace(difference.op, difference.source);
  std::uint64_t cases = 0;
  for (const ComparedOperator& op : diff.operators) cases += op.cases;
  const auto same =
      static_cast<std::size_t>(std::ranges::count(diff.operators, true, &ComparedOperator::same_build));
  const std::string found = changed.empty() ? "No difference found"
                                            : counted(diff.differences.size(), "difference") + " in " +
                                                  counted(changed.size(), "operator");
  return fmt::format(
      "{}: {} compared on {}, {} with the same build{} ({:.1f} s)\n", found,
      counted(diff.operators.size() - same, "operator"), counted(cases, "case"), with_commas(same),
      diff.problems.empty() && diff.notes.empty() ? "" : "; the comparison is incomplete", diff.seconds);
}

}  // namespace

std::string render_diff(const DiffResult& diff) {
  std::map<DifferenceKind, std::vector<const Difference*>> by_kind;
  for (const Difference& difference : diff.differences) by_kind[difference.kind].push_back(&difference);
  std::string out;
  for (const auto& [kind, differences] : by_kind) out += render_kind(diff, differences);
  return out + render_totals(diff);
}

}  // namespace infercheck::report
