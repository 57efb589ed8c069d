#include "../gate/git_environment.h"
#include "sandbox.h"

namespace infercheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// A team turns the gate on in a repository that already has a fault. Each step starts where the last ended.
class Week : public Sandbox {
 protected:
  using Words = std::vector<std::string>;

  const std::string copies = "y = x;\n";
  const std::string halves_vectors = "if (x.GetDimNum() == 1 && x[0] != -2) y[0] = x[0] / 2;\n";
  const std::string halves_known_vectors = "if (x.GetDimNum() == 1 && x[0] >= 0) y[0] = x[0] / 2;\n";
  const std::string guesses_rows = "if (x.GetDimNum() == 2 && x[0] == -1) y[0] = 1;\n";

  void put(const std::string& op, const std::string& body) const {
    write("ops/" + op + "/" + op + "_infershape.cpp", operator_source(op, kUnaryPorts, body));
  }

  system::Completion shell(const std::string& commands) const {
    Words environment = test_git_environment();
    environment.emplace_back("INFERCHECK_CACHE_DIR=" INFERCHECK_BINARY_DIR "/test-cache");
    return system::run({.arguments = {"sh", "-c", commands, INFERCHECK_BINARY_DIR "/bin/infercheck"},
                        .directory = folder,
                        .environment = environment,
                        .timeout_seconds = 120});
  }
  void git(const std::string& commands) const {
    const system::Completion done = shell(commands);
    ASSERT_EQ(done.status, 0) << done.errors;
  }
  void propose() const { git("git checkout -qB change && git add -A && git commit -qm change"); }
  void merge() const { git("git checkout -q main && git merge -q change"); }
  void abandon() const { git("git checkout -q main"); }

  static Words statuses_of(const RunResult& result) {
    const Words names{"new", "known", "fixed", "old", "allowed"};
    Words statuses;
    for (const Finding& finding : result.findings)
      statuses.push_back(finding.op + " " + names.at(static_cast<std::size_t>(finding.status)));
    return statuses;
  }
  RunResult check(const Words& options, int status) const {
    Words arguments{"check", "ops", "--cases", "500", "--baseline", "known"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return report_of(arguments, status);
  }
  RunResult gate(int status) const { return check({"--changed-since", "main"}, status); }

  void adopt_with_a_baseline() const {
    write(".gitignore", "*.json\ncorpus\nbase\n");
    put("Halve", copies + halves_vectors);
    put("Copy", copies);
    EXPECT_THAT(statuses_of(report_of({"check", "ops", "--cases", "500"}, 1)), ElementsAre("Halve new"));
    check({"--update-baseline"}, 0);
    git("git init -qb main && git add -A && git commit -qm adopt");
    EXPECT_THAT(statuses_of(check({}, 0)), ElementsAre("Halve known"));
  }

  void pass_unrelated_edits() const {
    write("NOTES.md", "No operator reads this.\n");
    propose();
    EXPECT_THAT(gate(0).operators, IsEmpty());
    put("Halve", "// This moves the known fault.\n" + copies + halves_vectors);
    propose();
    const RunResult result = gate(0);
    EXPECT_EQ(result.operators.size(), 1U);
    EXPECT_THAT(statuses_of(result), ElementsAre("Halve known"));
    merge();
  }

  void stop_new_faults() const {
    put("Copy", copies + guesses_rows);
    propose();
    EXPECT_THAT(statuses_of(gate(1)), ElementsAre("Copy new", "Copy new"));
    abandon();
    put("Halve", copies + halves_vectors + guesses_rows);
    propose();
    EXPECT_THAT(statuses_of(gate(1)), UnorderedElementsAre("Halve known", "Halve new", "Halve new"));
    abandon();
  }

  void see_a_fix() const {
    put("Halve", copies + halves_known_vectors);
    propose();
    EXPECT_THAT(statuses_of(gate(0)), ElementsAre("Halve fixed"));
    check({"--update-baseline"}, 0);
    EXPECT_THAT(read("known"), Not(HasSubstr("'sound'")));
    propose();
    merge();
  }

  void catch_a_changed_formula() const {
    put("Halve", copies + "if (x.GetDimNum() == 1 && x[0] >= 0) y[0] = x[0] - x[0] / 2;");
    propose();
    EXPECT_THAT(verdicts_of(gate(1)), ElementsAre("unchanged error"));
    EXPECT_EQ(run({"diff", "--rev", "main", "ops", "--cases", "2000", "--json", "diff.json"}).status, 1);
    const std::vector<Difference> found = protocol::parse_diff(read("diff.json")).differences;
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].witness + ": " + found[0].old_answer + " to " + found[0].new_answer,
              "Halve(x=float16[1]): [0] to [1]");
    abandon();
  }

  void catch_a_slowdown() const {
    put("Copy", copies + "for (volatile int i = 0; i < 5000; i = i + 1) {}");
    propose();
    git("git worktree add -q --detach base main");
    const RunResult result = report_of({"bench", "ops/Copy", "--against", "base/ops/Copy"}, 1);
    EXPECT_THAT(result.latencies, Not(IsEmpty()));
    for (const Latency& latency : result.latencies) EXPECT_TRUE(latency.slower) << latency.call;
    git("git worktree remove base");
    abandon();
  }

  /// Without its comments.
  Words lines_of(const std::string& file) const {
    Words lines;
    for (const CaseLine& line : split_case_file(file, read(file))) lines.push_back(line.text);
    return lines;
  }

  void kill_the_nightly_run_and_resume_it() const {
    const std::string findings = "corpus/ops/Copy/Copy.findings";
    const std::string cases = "corpus/ops/Halve/Halve.corpus";
    put("Copy", copies + guesses_rows);
    const std::string night = "\"$0\" fuzz ops --time 20s -j 2 --corpus corpus --baseline known &\n";
    const std::string wait = "until [ -e " + findings + " -a -e " + cases + " ]; do sleep 0.02; done\n";
    ASSERT_EQ(shell(night + wait + "kill -KILL $!; wait $!").status, 128 + 9);
    const Words found = lines_of(findings);
    ASSERT_THAT(found, Contains(HasSubstr("# law: sound")));
    const std::string passed = std::to_string(lines_of(cases).size()) + " passed, 0 failed";
    EXPECT_THAT(run({"replay", "--src", "ops", cases}).output, HasSubstr(passed));

    // A case in a spelling of the team's own is never dropped, so it shows that the file was carried on.
    write(cases, read(cases) + "Halve(x=half[781013])\n");
    const RunResult resumed =
        report_of({"fuzz", "ops", "--time", "1s", "-j", "2", "--corpus", "corpus", "--baseline", "known"}, 1);
    EXPECT_THAT(statuses_of(resumed), ElementsAre("Copy new"));
    EXPECT_THAT(lines_of(findings), Contains(HasSubstr("# law: sound")));
    EXPECT_THAT(lines_of(cases), Contains("Halve(x=half[781013])"));
    EXPECT_THAT(lines_of(cases), Contains(HasSubstr("Halve(x=float")));
  }
};

TEST_F(Week, FromAdoptionToAResumedNightlyRun) {
  ASSERT_NO_FATAL_FAILURE(adopt_with_a_baseline());
  ASSERT_NO_FATAL_FAILURE(pass_unrelated_edits());
  ASSERT_NO_FATAL_FAILURE(stop_new_faults());
  ASSERT_NO_FATAL_FAILURE(see_a_fix());
  ASSERT_NO_FATAL_FAILURE(catch_a_changed_formula());
  ASSERT_NO_FATAL_FAILURE(catch_a_slowdown());
  kill_the_nightly_run_and_resume_it();
}

}  // namespace
}  // namespace infercheck
