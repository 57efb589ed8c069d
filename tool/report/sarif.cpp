#include <fmt/core.h>
#include <glib.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text/escape.h"
#include "core/text/witness.h"
#include "tool/report/formats.h"
#include "tool/report/summary.h"
#include "tool/report/terminal.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

using Json = nlohmann::ordered_json;

/// In a SARIF message, `{0}` is a placeholder and `[text](target)` a link.
Json message(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '(' && out.ends_with(']')) out += ' ';
    out.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", out}};
}

/// Code hosts resolve a path from the top of the checkout: where the command ran, if that holds the tree.
Json artifact(const RunResult& run, const std::string& file) {
  const bool holds_tree = !run.root.starts_with('/') && !run.root.starts_with("..");
  char* escaped = g_uri_escape_string((holds_tree ? path_from_caller(run, file) : file).c_str(), "/", FALSE);
  const std::string uri = escaped;
  g_free(escaped);
  if (uri.starts_with('/')) return {{"uri", "file://" + uri}};
  return {{"uri", uri}, {"uriBaseId", "%SRCROOT%"}};
}

Json locations(const RunResult& run, const std::string& op, const std::string& file, int line) {
  Json location{{"logicalLocations", Json::array({Json{{"name", op}}})}};
  if (!file.empty()) {
    location["physicalLocation"] = {{"artifactLocation", artifact(run, file)},
                                    {"region", {{"startLine", std::max(line, 1)}}}};
  }
  return Json::array({location});
}

Json rule(std::string_view id, std::string_view statement) {
  return {{"id", id}, {"shortDescription", message(statement)}, {"help", message(statement)}};
}

Json suppressions(const Finding& finding) {
  if (finding.status == FindingStatus::fresh) return Json::array();
  return Json::array({Json{{"kind", "external"}, {"justification", status_text(finding)}}});
}

Json result_of(const Finding& finding, const Report& report) {
  const RunResult& run = report.run;
  std::string text = escape_controls(finding.op + ": " + finding.message);
  Json properties{{"op", finding.op}};
  const std::string replay = replay_command(run, finding, report.style);
  auto rows = rows_of(finding);
  if (!replay.empty()) rows.emplace_back("replay", replay);
  for (const auto& [label, value] : rows) {
    text += fmt::format("\n{}: {}", label, escape_controls(value));
    properties[label] = value;
  }
  return {{"ruleId", name_of(finding.cause.law)},
          {"ruleIndex", static_cast<int>(finding.cause.law)},
          {"level", name_of(finding.severity)},
          {"message", message(text)},
          {"locations",
           locations(run, finding.op, finding.file.empty() ? finding.source : finding.file, finding.line)},
          // GitHub reads only the second.
          {"partialFingerprints", {{"infercheck/v1", finding.id}, {"primaryLocationLineHash", finding.id}}},
          {"baselineState", finding.status == FindingStatus::fresh ? "new" : "unchanged"},
          {"suppressions", suppressions(finding)},
          {"properties", properties}};
}

Json result_of(const Latency& latency, const RunResult& run) {
  return {{"ruleId", "latency"},
          {"ruleIndex", kLaws.size()},
          {"level", "error"},
          {"message", message(escape_controls(latency.call + ": " + describe_slowdown(latency)))},
          {"locations", locations(run, latency.op, latency.source, 0)},
          {"baselineState", "new"},
          {"suppressions", Json::array()}};
}

Json invocation(const RunResult& run) {
  Json notifications = Json::array();
  for (const std::string& problem : run.problems)
    notifications.push_back({{"level", "error"}, {"message", message(escape_controls(problem))}});
  return {{"executionSuccessful", run.problems.empty()}, {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string render_sarif(const Report& report) {
  Json rules = Json::array();
  for (const LawInfo& law : kLaws) rules.push_back(rule(law.name, law.statement));
  rules.push_back(rule("latency", "No shape function is slower than in the tree that it is compared with"));
  Json results = Json::array();
  Json fixed = Json::array();
  for (const Finding* finding : by_weight(report.run)) {
    // A code host closes an alert only when its result is left out.
    if (finding->status == FindingStatus::fixed) {
      fixed.push_back(finding->id);
    } else {
      results.push_back(result_of(*finding, report));
    }
  }
  for (const Latency& latency : report.run.latencies) {
    if (latency.slower) results.push_back(result_of(latency, report.run));
  }
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  Json& run = log["runs"][0];
  run["tool"]["driver"] = {{"name", "infercheck"}, {"version", INFERCHECK_VERSION}, {"rules", rules}};
  run["invocations"][0] = invocation(report.run);
  run["results"] = std::move(results);
  run["properties"]["fixed"] = std::move(fixed);
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace infercheck::report
