#pragma once

#include <string>

#include "core/run_result.h"

namespace infercheck::report {

/// Markup in every format, a control character and a stray byte.
inline const std::string kAwkward = "</script><img src=x>]]>&amp; ``` [a](b) {0} | \x1b\xff形";

/// A finding of each status, an operator that did not build, and one that is clean.
inline RunResult sample_run() {
  RunResult run{.command = "fuzz", .root = "ops", .seconds = 2};
  run.operators = {{.op = "Cat",
                    .source = "cat/cat.cpp",
                    .model = true,
                    .cases = 2000,
                    .accepted = 900,
                    .constraints = {{"same_rank", "the ranks are equal", true, 1500, 500}},
                    .edges = 40,
                    .edges_covered = 30,
                    .lines = 20,
                    .lines_never_run = {{"cat/cat.cpp", 31, "return never;"}},
                    .fuzz_progress = {{1, 500, 10}, {2, 2000, 30}}},
                   {.op = "Broken", .source = "broken.cpp"},
                   {.op = "Clean", .source = "clean.cpp", .cases = 10, .accepted = 10}};
  const Finding fault{.id = "f1",
                      .op = "Cat",
                      .source = "cat/cat.cpp",
                      .cause = {Law::sound},
                      .trust = Trust::trusted,
                      .message = "y is wrong " + kAwkward,
                      .witness = "Cat(x=int8[-1])",
                      .actual = "[1]",
                      .twin = "Cat(x=int8[3])",
                      .expected = "covers [3]",
                      .file = "my sum#1/形.h",
                      .line = 75,
                      .excerpt = "before();\nsum += dim;\nafter();\n",
                      .excerpt_line = 74,
                      .test = "TEST(CatInfercheck, sound_f1)"};
  run.findings.assign(4, fault);
  for (int index = 1; index < 4; ++index) {
    run.findings[index].id = "f" + std::to_string(index + 1);
    run.findings[index].line = index;
  }
  run.findings[1].status = FindingStatus::known;
  run.findings[1].reason = "ticket";
  run.findings[2].status = FindingStatus::fixed;
  run.findings[3].severity = Severity::warning;
  run.findings.push_back({.id = "f5",
                          .op = "Broken",
                          .source = "broken.cpp",
                          .cause = {Law::checked, Aspect::compile},
                          .message = "does not compile"});
  run.latencies = {{"Cat", "cat/cat.cpp", "Cat(x=int8[3])", false, 42, 0, 20, 2.1, true}};
  return run;
}

/// The sample, with `count` more operators that have a finding each.
inline RunResult large_run(int count) {
  RunResult run = sample_run();
  for (int index = 0; index < count; ++index) {
    run.operators.push_back(run.operators[0]);
    Finding& finding = run.findings.emplace_back(run.findings[0]);
    finding.id = finding.op = run.operators.back().op = "Op" + std::to_string(index);
    finding.line = 100 + index;
  }
  return run;
}

}  // namespace infercheck::report
