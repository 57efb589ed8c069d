#include "tool/report/formats.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "sample_run.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string ask_junit(const Report& report, const char* xpath) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(render_junit(report).c_str()));
  return pugi::xpath_query(xpath).evaluate_string(document);
}

TEST(Conclusion, WhatWasNotCheckedIsNeverAPass) {
  RunResult run = sample_run();
  const auto verdict = [&](Severity fail_on = Severity::error) { return judge_run(run, fail_on).text; };
  EXPECT_EQ(verdict(), "Failed: 2 new errors, 1 slowdown, 1 operator not fully checked");
  run.latencies.clear();
  run.findings[0].status = run.findings[4].status = FindingStatus::known;
  EXPECT_EQ(verdict(), "Nothing new, but 1 operator not fully checked");
  run.findings.pop_back();
  EXPECT_EQ(verdict(), "Passed");
  EXPECT_EQ(verdict(Severity::warning), "Failed: 1 new warning");
  run.problems = {"interrupted"};
  EXPECT_EQ(verdict(), "Incomplete: 1 problem");
  run = {};
  EXPECT_EQ(verdict(), "No operator was checked");
}

TEST(Junit, FailsWhatGatesAndSkipsWhatIsExcused) {
  RunResult run = sample_run();
  run.problems = {"interrupted"};
  const char* totals = "concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', /*/@skipped)";
  EXPECT_EQ(ask_junit({run}, totals), "8 2 2 2");
  EXPECT_EQ(ask_junit({run, {}, Severity::warning}, totals), "8 3 2 1");
  EXPECT_EQ(ask_junit({run}, "//testcase[@name='laws']/@classname"), "Clean (clean.cpp)");
  EXPECT_THAT(ask_junit({run}, "//testcase[@name='sound f1']/failure"),
              HasSubstr("</script><img src=x>]]>&amp; ``` [a](b) {0} | \\x1b\\xff形"));
  run.findings[4].status = FindingStatus::known;
  EXPECT_EQ(ask_junit({run}, "count(//testsuite[@name='Broken (broken.cpp)']/testcase[not(skipped)])"), "0");
  EXPECT_EQ(ask_junit({RunResult{}}, totals), "1 0 0 1");
}

TEST(Sarif, GivesEachLiveFindingAPlaceAFingerprintAndAState) {
  RunResult run = sample_run();
  run.problems = {"interrupted"};
  const auto at = [&](const std::string& pointer) {
    return nlohmann::json::parse(render_sarif({run})).at(nlohmann::json::json_pointer("/runs/0/" + pointer));
  };
  EXPECT_EQ(at("results").size(), 5);
  EXPECT_EQ(at("properties/fixed/0"), "f3");
  EXPECT_EQ(at("results/0/baselineState"), "unchanged");
  EXPECT_EQ(at("results/0/suppressions/0/justification"), "known from the baseline: ticket");
  EXPECT_EQ(at("results/1/baselineState"), "new");
  EXPECT_EQ(at("results/1/partialFingerprints/infercheck~1v1"), "f1");
  EXPECT_EQ(at("tool/driver/rules/" + at("results/1/ruleIndex").dump() + "/id"), "sound");
  EXPECT_THAT(at("results/1/message/text").get<std::string>(), HasSubstr("[a] (b) {{0}}"));
  EXPECT_EQ(at("results/4/ruleId"), "latency");
  EXPECT_EQ(at("invocations/0/executionSuccessful"), false);
  const std::string uri = "results/1/locations/0/physicalLocation/artifactLocation/uri";
  EXPECT_EQ(at(uri), "ops/my%20sum%231/%E5%BD%A2.h");
  run.root = "../..";
  EXPECT_EQ(at(uri), "my%20sum%231/%E5%BD%A2.h");
}

TEST(Markdown, LeadsWithTheVerdictAndKeepsTextInFences) {
  RunResult run = sample_run();
  run.findings[0].op = "<b>_x_";
  const std::string text = render_markdown({run});
  EXPECT_THAT(text, StartsWith("## ❌ infercheck fuzz\n\n**Failed: 2 new errors"));
  EXPECT_THAT(text, HasSubstr("### Not fully checked\n\n```text\n  does not compile  1  Broken\n```\n"));
  EXPECT_THAT(text, HasSubstr("### \\<b\\>\\_x\\_: sound error\n\n````text\n"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
}

TEST(Markdown, StaysWithinItsLimit) {
  RunResult run = large_run(200);
  for (Finding& finding : run.findings) finding.witness.assign(5000, '`');
  const std::string text = render_markdown({run});
  EXPECT_LE(text.size(), kLargestMarkdown);
  EXPECT_THAT(text, EndsWith("`\n\nCut short to fit. `--html` and `--json` hold everything.\n"));
}

}  // namespace
}  // namespace infercheck::report
