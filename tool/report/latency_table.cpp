#include "tool/report/latency_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/escape.h"
#include "tool/report/layout.h"

namespace infercheck::report {
namespace {

std::string render_rows(const std::vector<Latency>& latencies, bool compared) {
  constexpr std::size_t kLongestCase = 100;
  std::vector<Row> rows{{"ns", "allocations", "kind", "case"}};
  if (compared) rows[0].insert(rows[0].begin(), {"", "ratio", "old ns"});
  for (const Latency& latency : latencies) {
    const std::string_view start = first_characters(latency.call, kLongestCase);
    Row row{
        fmt::format("{:.1f}", latency.nanoseconds), fmt::format("{:.3g}", latency.allocations),
        latency.dynamic ? "dynamic" : "static",
        latency.slower || start.size() == latency.call.size() ? latency.call : std::string(start) + "..."};
    const bool has_old = latency.ratio > 0;
    if (compared) {
      row.insert(row.begin(),
                 {latency.slower ? "slower" : "", has_old ? fmt::format("{:.2f}", latency.ratio) : "-",
                  has_old ? fmt::format("{:.1f}", latency.old_nanoseconds) : "-"});
    }
    rows.push_back(std::move(row));
  }
  return render_table(rows, compared ? "lrrrrll" : "rrll") + "\n";
}

}  // namespace

std::string render_bench(const RunResult& run, const TerminalStyle& style) {
  const bool compared = std::ranges::any_of(run.latencies, [](const Latency& it) { return it.ratio > 0; });
  std::string out = run.latencies.empty() ? "" : render_rows(run.latencies, compared);
  for (const Finding& finding : run.findings) out += render_finding(run, finding, style) + "\n";
  for (const OperatorSummary& op : run.operators) {
    for (const std::string& remark : op.remarks) out += escape_controls("  " + op.op + ": " + remark) + "\n";
  }
  const auto slower = std::ranges::count(run.latencies, true, &Latency::slower);
  return out + fmt::format("{} of {} timed{}, {} ({:.1f} s)\n", counted(run.latencies.size(), "case"),
                           counted(run.operators.size(), "operator"),
                           compared ? fmt::format(", {} slower", slower) : "",
                           counted(run.findings.size(), "error"), run.seconds);
}

}  // namespace infercheck::report
