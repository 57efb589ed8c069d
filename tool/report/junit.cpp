#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "core/text/escape.h"
#include "tool/report/formats.h"
#include "tool/report/summary.h"
#include "tool/report/tests.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

using Node = pugi::xml_node;

/// XML cannot hold most control characters, even as references.
void set(Node node, const char* name, std::string_view value) {
  node.append_attribute(name) = escape_controls(value).c_str();
}

Node add_case(Node suite, std::string_view name) {
  Node test = suite.append_child("testcase");
  set(test, "classname", suite.attribute("name").value());
  set(test, "name", name);
  return test;
}

Node add_outcome(Node test, const char* kind, std::string_view message) {
  Node outcome = test.append_child(kind);
  set(outcome, "message", message);
  return outcome;
}

void add_finding(Node suite, const Finding& finding, const Report& report) {
  Node test = add_case(suite, fmt::format("{} {}", name_of(finding.cause.law), finding.id));
  if (!finding.file.empty()) set(test, "file", finding.file);
  if (finding.line > 0) test.append_attribute("line") = finding.line;
  if (finding.status == FindingStatus::fixed) return;
  const std::string text = render_finding(report.run, finding, report.style);
  if (fails_run(finding, report.fail_on)) {
    Node outcome = add_outcome(test, is_gap(finding) ? "error" : "failure", finding.message);
    set(outcome, "type", name_of(finding.cause.law));
    outcome.text() = text.c_str();
    return;
  }
  const bool is_new = finding.status == FindingStatus::fresh;
  add_outcome(test, "skipped",
              fmt::format("{}: {}", is_new ? name_of(finding.severity) : explain_status(finding.status),
                          finding.message));
  test.append_child("system-out").text() = text.c_str();
}

/// The operator's own test, unless a finding already says that it failed or was not checked.
void add_laws(Node suite, const OperatorSummary& summary, const Findings& findings, const Report& report) {
  const auto speaks_for_it = [&](const Finding* f) { return is_gap(*f) || fails_run(*f, report.fail_on); };
  if (std::ranges::any_of(findings, speaks_for_it)) return;
  if (summary.cases > 0) {
    add_case(suite, "laws");
  } else if (report.run.latencies.empty()) {
    add_outcome(add_case(suite, "laws"), "skipped", "no case was run");
  }
}

void count_outcomes(Node top) {
  const std::pair<const char*, const char*> kinds[] = {
      {"tests", "name"}, {"failures", "failure"}, {"errors", "error"}, {"skipped", "skipped"}};
  for (const auto& [total, kind] : kinds) {
    const auto is_counted = [&](Node test) { return test.attribute(kind) || test.child(kind); };
    unsigned sum = 0;
    for (Node suite : top.children()) {
      const unsigned count = std::ranges::count_if(suite, is_counted);
      suite.append_attribute(total) = count;
      sum += count;
    }
    top.append_attribute(total) = sum;
  }
}

Node start(pugi::xml_document& document, double seconds) {
  Node top = document.append_child("testsuites");
  set(top, "name", "infercheck");
  set(top, "time", fmt::format("{:.3f}", seconds));
  return top;
}

std::string finish(const pugi::xml_document& document) {
  count_outcomes(document.first_child());
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace

std::string render_junit(const std::vector<TestedFile>& files, double seconds) {
  using enum protocol::TestResult::Verdict;
  pugi::xml_document document;
  Node top = start(document, seconds);
  for (const TestedFile& file : files) {
    const Node suite = top.append_child("testsuite");
    set(suite, "name", file.path);
    for (const protocol::TestResult& result : file.results) {
      Node test = add_case(suite, result.name.empty() ? "build and load" : result.name);
      set(test, "file", result.file);
      if (result.line > 0) test.append_attribute("line") = result.line;
      if (result.verdict != passed)
        add_outcome(test,
                    result.verdict == skipped ? "skipped"
                    : result.name.empty()     ? "error"
                                              : "failure",
                    result.message);
    }
  }
  if (files.empty()) {
    set(top.append_child("testsuite"), "name", "infercheck");
    add_outcome(add_case(top.first_child(), "tests"), "skipped", "the change reaches no test");
  }
  return finish(document);
}

std::string render_junit(const Report& report) {
  const RunResult& run = report.run;
  pugi::xml_document document;
  Node top = start(document, run.seconds);
  std::map<std::string, Node> suites;
  const auto suite_of = [&](const std::string& op, const std::string& source) {
    const std::string name = source.empty() ? op : op + " (" + source + ")";
    Node& suite = suites[name];
    if (!suite) set(suite = top.append_child("testsuite"), "name", name);
    return suite;
  };
  for (std::size_t index = 0; index < run.problems.size(); ++index) {
    const Node test = add_case(suite_of("infercheck", ""), fmt::format("problem {}", index + 1));
    add_outcome(test, "error", run.problems[index]);
  }
  const FindingsByOperator findings(run);
  for (const OperatorSummary& summary : run.operators)
    add_laws(suite_of(summary.op, summary.source), summary, findings.of(summary), report);
  for (const Finding* finding : by_weight(run))
    add_finding(suite_of(finding->op, finding->source), *finding, report);
  for (const Latency& latency : run.latencies) {
    const Node test = add_case(suite_of(latency.op, latency.source), "latency " + latency.call);
    if (latency.slower) add_outcome(test, "failure", describe_slowdown(latency));
  }
  // Many readers take a file with no test for a broken one.
  if (suites.empty())
    add_outcome(add_case(suite_of("infercheck", ""), "laws"), "skipped", "no operator was checked");
  return finish(document);
}

}  // namespace infercheck::report
