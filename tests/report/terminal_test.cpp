#include "tool/report/terminal.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "core/text/escape.h"
#include "tool/report/progress.h"
#include "tool/report/tables.h"

namespace infercheck::report {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

Finding finding_at(const std::string& op, int line, Severity severity = Severity::error,
                   Law law = Law::sound) {
  return {.id = op + "-" + std::to_string(line),
          .op = op,
          .source = op + ".cpp",
          .cause = {law},
          .severity = severity,
          .message = "wrong",
          .witness = op + "()",
          .file = op + ".cpp",
          .line = line};
}

RunResult run_of(std::vector<Finding> findings) {
  RunResult run{.root = ".", .findings = std::move(findings)};
  for (const Finding& finding : run.findings) {
    const auto same = [&](const OperatorSummary& summary) { return summary.op == finding.op; };
    if (std::none_of(run.operators.begin(), run.operators.end(), same))
      run.operators.push_back({finding.op, finding.source});
  }
  return run;
}

/// The ids of the findings that are shown in full, in order.
std::string shown_ids(const RunResult& run, std::size_t limit = 30) {
  const std::string text = render_run(run, {.limit = limit});
  const std::string label = "\n  id        ";
  std::string ids;
  for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at)) {
    at += label.size();
    ids += text.substr(at, text.find('\n', at) - at) + " ";
  }
  return ids;
}

TEST(Terminal, ShowsAFindingAsADiagnostic) {
  RunResult run{.root = "../my ops", .seconds = 1.94};
  run.operators = {{.op = "Cat",
                    .source = "cat/cat.cpp",
                    .model = true,
                    .cases = 20000,
                    .accepted = 9123,
                    .remarks = {"no dtype function"}}};
  run.findings = {{.id = "3f9a1c",
                   .op = "Cat",
                   .source = "cat/cat.cpp",
                   .cause = {Law::sound},
                   .message = "y is wrong",
                   .witness = "Cat(x=int8[-1], m=\"it's\")",
                   .actual = "[1]",
                   .twin = "Cat(x=int8[1])",
                   .expected = "covers [3]",
                   .file = "common/sum.h",
                   .line = 75,
                   .line_text = "\t  sum += dim;\r"}};
  EXPECT_EQ(render_run(run, {.replay_options = "-I inc"}),
            R"x(../my ops/common/sum.h:75: error: y is wrong [sound]
        75 | sum += dim;
  case      Cat(x=int8[-1], m="it's")
  actual    [1]
  twin      Cat(x=int8[1])
  expected  covers [3]
  id        3f9a1c
  replay    infercheck infer --src '../my ops/cat/cat.cpp' -I inc 'Cat(x=int8[-1], m="it'\''s")'

  operator  model   cases  accepted  errors  warnings  notes
  Cat       yes    20,000       45%       1         0      0

  Cat: no dtype function

1 error, 0 warnings, 0 notes in 1 operator (20,000 cases, 1.9 s)
)x");
}

TEST(Terminal, AFindingWithNoCaseNamesItsOperatorAndHasNoReplay) {
  const Finding finding{.id = "1",
                        .op = "A",
                        .source = "a.cpp",
                        .status = FindingStatus::allowed,
                        .message = "did not build\nno such header",
                        .reason = "draft"};
  EXPECT_EQ(
      render_finding({}, finding, {}),
      "a.cpp: error: did not build [checked]\n            no such header\n  operator  A\n  id        1\n"
      "  status    allowed by infercheck.toml: draft\n");
}

TEST(Terminal, OrdersBySeverityThenTrustThenLaw) {
  RunResult run = run_of({finding_at("A", 1, Severity::note), finding_at("A", 2, Severity::warning),
                          finding_at("A", 3, Severity::error, Law::in_bounds), finding_at("B", 4),
                          finding_at("B", 5, Severity::error, Law::axis_alias)});
  run.findings[1].trust = run.findings[4].trust = Trust::trusted;
  EXPECT_EQ(shown_ids(run), "B-5 B-4 A-3 A-2 A-1 ");
  const std::string text = render_run(run, {});
  std::reverse(run.findings.begin(), run.findings.end());
  EXPECT_EQ(render_run(run, {}), text);
}

TEST(Terminal, ShowsASharedFaultOnce) {
  RunResult run = run_of({finding_at("A", 1), finding_at("B", 1, Severity::warning),
                          finding_at("C", 1, Severity::error, Law::dtype)});
  for (Finding& finding : run.findings) finding.file = "helper.h";
  run.findings[1].message = "y has the wrong rank";
  run.findings[1].actual = "[1]";
  EXPECT_EQ(shown_ids(run), "A-1 C-1 ");
  EXPECT_THAT(render_run(run, {}),
              HasSubstr("  also      B-1 B (warning): y has the wrong rank\n                B() gives [1]\n"
                        "  affects   2 operators: A, B\n"));
}

TEST(Terminal, EveryOperatorAndSeverityGetsATurnWithinTheCap) {
  const RunResult run =
      run_of({finding_at("A", 1), finding_at("A", 2), finding_at("A", 3), finding_at("A", 4, Severity::note),
              finding_at("B", 1, Severity::warning), finding_at("C", 1), finding_at("C", 2)});
  EXPECT_EQ(shown_ids(run, 3), "A-1 C-1 B-1 ");
  EXPECT_EQ(shown_ids(run, 6), "A-1 A-2 C-1 C-2 B-1 A-4 ");
  EXPECT_THAT(render_run(run, {.limit = 3}), HasSubstr(R"(4 more findings not shown:

  law    errors  warnings  notes
  sound       3         0      1

  operator  errors  warnings  notes  start with
  A              2         0      1  A-2
  C              1         0      0  C-2

Read one with `infercheck explain ID`)"));
}

TEST(Terminal, ALargeRunIsSummarised) {
  std::vector<Finding> findings;
  findings.reserve(50);
  for (int index = 0; index < 50; ++index) findings.push_back(finding_at("Op" + std::to_string(index), 1));
  const std::string text = render_run(run_of(findings), {});
  EXPECT_THAT(text, HasSubstr("20 more findings not shown"));
  EXPECT_THAT(text, HasSubstr("  and 10 more operators\n"));
  EXPECT_THAT(text, Not(HasSubstr("accepted")));
  EXPECT_THAT(text, EndsWith("50 errors, 0 warnings, 0 notes in 50 operators (0 cases, 0.0 s)\n"));
}

TEST(Terminal, ALargeRunSaysWhatIsUrgentAndWhatWentUnchecked) {
  RunResult run = run_of({finding_at("A", 1, Severity::error, Law::in_bounds), finding_at("B", 1),
                          finding_at("C", 1, Severity::error, Law::checked),
                          finding_at("D", 1, Severity::error, Law::checked)});
  run.findings[0].trust = Trust::trusted;
  run.findings[1].trust = Trust::plausible;
  run.findings[2].cause.aspect = run.findings[3].cause.aspect = Aspect::compile;
  run.findings[3].status = FindingStatus::known;
  run.operators.resize(30, {.op = "E", .cases = 100, .accepted = 25});
  run.problems = {"interrupted"};
  EXPECT_EQ(shown_ids(run), "B-1 A-1 C-1 ");
  const std::string text = render_run(run, {});
  EXPECT_THAT(text, HasSubstr("Not fully checked:\n\n  does not compile  2  C, D\n"));
  EXPECT_THAT(text, HasSubstr("Fix first: 1 error on ordinary inputs, in 1 operator: B.\n25% of the cases"));
  EXPECT_THAT(text, HasSubstr("\nIncomplete run: 3 errors"));
}

TEST(Terminal, ListsTheLinesThatNeverRanUpToACap) {
  RunResult run{.root = "."};
  run.operators = {{.op = "A", .lines = 9, .lines_never_run = {{"a.cpp", 7, "\treturn 1;"}}}, {.op = "B"}};
  EXPECT_THAT(render_run(run, {}), HasSubstr("A: 1 of 9 lines never ran\n  a.cpp:7:  return 1;\n\n"
                                             "8 of 9 lines ran in 1 operator; 1 not measured.\n"));
  run.operators.assign(25, {.op = "A", .lines = 50, .lines_never_run = std::vector<SourceLine>(13)});
  EXPECT_THAT(render_run(run, {}), HasSubstr("  and 3 more lines\n\nLines never ran in 5 more operators"));
}

TEST(Conformance, AConstraintThatWasNotPutToTheTestDoesNotPass) {
  RunResult run = run_of({finding_at("A", 1, Severity::warning, Law::rejects_invalid), finding_at("B", 1)});
  run.findings[0].cause.subject = "c2";
  run.findings[0].status = FindingStatus::known;
  run.operators[0].model = true;
  run.operators[0].cases = 1200;
  run.operators[0].constraints = {{"c1", "one", true, 1000, 200},
                                  {"c2", "two", true, 5, 5},
                                  {"c3", "three", true, 5, 0},
                                  {"c4", "four", true, 0, 0},
                                  {"c5", "five", false, 1, 1}};
  EXPECT_EQ(render_conformance(run), R"(A (A.cpp): has warnings
  constraint    met  broken  verdict         statement
  c1          1,000     200  no fault found  one
  c2              5       5  not enforced    two
  c3              5       0  never broken    three
  c4              0       0  not reached     four
  c5              1       1  device limit    five

No conformance table for 1 operator without a model.

)");
}

TEST(Terminal, ListsFixedFindingsAndCountsTheOtherSettledOnes) {
  RunResult run = run_of({finding_at("A", 1), finding_at("A", 2), finding_at("A", 3), finding_at("A", 4)});
  run.findings[0].status = FindingStatus::fixed;
  run.findings[1].status = FindingStatus::known;
  run.findings[2].status = FindingStatus::old;
  run.findings[3].status = FindingStatus::allowed;
  EXPECT_EQ(shown_ids(run), "");
  EXPECT_THAT(render_run(run, {}),
              HasSubstr("fixed: A-1 A() [sound]\nNot counted below: 1 known from the baseline, "
                        "1 also on the base revision, 1 allowed by infercheck.toml.\n0 errors"));
}

TEST(Terminal, UsersTextCannotSteerTheTerminal) {
  const std::string text = "\x1b[2J\r\a";
  Finding finding{text, text, text, {Law::sound, Aspect::none, text}};
  finding.message = finding.witness = finding.actual = finding.twin = finding.expected = text;
  finding.file = finding.line_text = finding.reason = text;
  finding.line = 1;
  RunResult run = run_of({finding, finding, finding});
  run.root = text;
  run.operators[0].remarks = {text};
  run.findings[2].status = FindingStatus::fixed;
  for (const std::size_t limit : {0, 30})
    EXPECT_EQ(render_run(run, {.limit = limit}).find_first_of("\x1b\r\a"), std::string::npos);
  const std::string coloured = render_run(run, {.colour = true});
  EXPECT_THAT(coloured, HasSubstr("\x1b[1;31merror:\x1b[0m"));
  EXPECT_THAT(coloured, Not(HasSubstr("\x1b[2J")));
}

TEST(Replay, QuotesForAShell) {
  EXPECT_EQ(shell_quote("ops/a-b_c.cpp"), "ops/a-b_c.cpp");
  EXPECT_EQ(shell_quote(""), "''");
  EXPECT_EQ(shell_quote("$(a) `b` \\"), "'$(a) `b` \\'");
  EXPECT_EQ(shell_quote("a\n'\\"), R"($'a\n\'\\')");
  EXPECT_EQ(replay_command({.root = "."}, finding_at("-a", 1), {}), "infercheck infer --src ./-a.cpp '-a()'");
}

TEST(Progress, FitsOnOneLine) {
  EXPECT_EQ(render_progress("Checking", 0.5, "A\n", 80), "Checking [============            ]  50% A\\n");
  EXPECT_EQ(render_progress("Checking", 7, "A", 15), "Checking [====");
  EXPECT_EQ(render_progress("形状", NAN, "", 6), "形");
}

}  // namespace
}  // namespace infercheck::report
