#include <algorithm>
#include <array>
#include <sstream>

#include "sandbox.h"

namespace infercheck {
namespace {

using testing::HasSubstr;

/// The `|` blocks of a YAML file that call infercheck.
std::vector<std::string> recipe_steps(const std::string& file) {
  std::istringstream text(system::read_text(INFERCHECK_SOURCE_DIR "/" + file));
  std::vector<std::string> steps;
  std::size_t depth = std::string::npos;
  for (std::string line; std::getline(text, line);) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent > depth) {
      steps.back() += line + "\n";
    } else if (depth = line.ends_with(": |") ? indent : std::string::npos; depth == indent) {
      steps.emplace_back();
    }
  }
  std::erase_if(steps, [](const std::string& step) {
    return std::ranges::none_of(std::array{"\"$INFERCHECK\"", "${INFERCHECK:", "scripts/run"},
                                [&](const char* call) { return step.find(call) != std::string::npos; });
  });
  return steps;
}

/// A repository with a sound operator, an empty baseline and the tag `base`, and what a CI runner provides.
class Recipes : public Sandbox {
 protected:
  Recipes() {
    write_operator("y = x;");
    // It stands in for scripts/run, and keeps `check` short.
    write("scripts/run",
          "#!/bin/sh\ncase $1 in check | diff) set -- \"$@\" --cases 300 ;; esac\n"
          "exec '" INFERCHECK_BINARY_DIR "/bin/infercheck' \"$@\"\n");
    write(".gitignore", "reports\nshards\nsummary.md\n");
    expect(0,
           "chmod +x scripts/run; scripts/run check . --baseline infercheck.baseline --update-baseline\n"
           "git init -q; git add -A; git commit -qm base; git tag base");
  }

  void write_operator(const std::string& body) const {
    write("ops/copy_infershape.cpp", operator_source("RecipeCopy", kUnaryPorts, body));
  }
  void stage_fault() const {
    write_operator("y = x; if (IsUnknownRank(x)) y = gert::Shape({1});");
    expect(0, "git add -A");
  }

  std::string expect(int status, const std::string& script, const std::string& shard = "") const {
    const system::Completion done = system::run(
        {.arguments = {"bash", "-eo", "pipefail", "-c", script},
         .directory = folder,
         .environment = {"INFERCHECK=" + (folder / "scripts/run").string(),
                         std::string("INFERCHECK_CACHE_DIR=") + INFERCHECK_BINARY_DIR "/test-cache",
                         "BASE=base", "FUZZ_TIME=0.3s", "SHARD=" + shard, "GITHUB_STEP_SUMMARY=summary.md",
                         "RUNNER_TEMP=" + (folder / "reports").string(), "GIT_CONFIG_GLOBAL=/dev/null",
                         "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.invalid"}});
    EXPECT_EQ(done.status, status) << script << done.output << done.errors;
    return done.output;
  }
};

TEST_F(Recipes, EveryGatePassesAHarmlessChangeAndStopsAFault) {
  const std::vector<std::string> github = recipe_steps("ci-templates/github-pull-request.yml");
  const std::string hook = recipe_steps("ci-templates/pre-commit.yaml").at(0);
  std::string gitcode = recipe_steps("ci-templates/gitcode.yml").at(0);
  const std::string checkout = "${{ steps.checkout.outputs.path }}";
  gitcode.replace(gitcode.find(checkout), checkout.size(), ".");
  const std::vector<std::string> gates{github.at(0), gitcode,
                                       "'" INFERCHECK_SOURCE_DIR "/ci-templates/gate.sh' base",
                                       recipe_steps(".github/workflows/gate.yml").at(0)};

  expect(0, "echo text > README; git add -A");
  expect(0, hook);
  expect(0, "git commit -qm harmless");
  for (const std::string& gate : gates) expect(0, gate);

  stage_fault();
  EXPECT_THAT(expect(1, hook), HasSubstr("[sound]"));
  expect(0, "git commit -qm fault");
  for (const std::string& gate : gates) {
    expect(0, "rm -rf reports");
    EXPECT_THAT(expect(1, gate), HasSubstr("[sound]"));
  }
  EXPECT_THAT(read("summary.md"), HasSubstr("**Failed: 1 new error"));
  EXPECT_THAT(read("reports/check.xml"), HasSubstr("<failure"));
  EXPECT_THAT(read("reports/check.html"), HasSubstr("RecipeCopy(x=float16[-2])"));

  // No law but `unchanged` objects to this one. The project's own workflow relies on its models.
  expect(0, "git reset -q --hard base");
  write_operator("y = x; if (x.GetDimNum() == 2) y = {x[1], x[0]};");
  expect(0, "git add -A");
  EXPECT_THAT(expect(1, hook), HasSubstr("[unchanged]"));
  expect(0, "git commit -qm swap");
  for (std::size_t index = 0; index + 1 < gates.size(); ++index)
    EXPECT_THAT(expect(1, gates[index]), HasSubstr("[unchanged]"));
}

TEST_F(Recipes, AReportCanBePipedAndABadPathStopsTheRunAtOnce) {
  stage_fault();
  EXPECT_THAT(
      verdicts_of(protocol::parse_run(expect(1, "scripts/run check . --conformance --json /dev/stdout"))),
      testing::Contains("sound error"));
  EXPECT_EQ(expect(2, "scripts/run fuzz . --time 1m --html ops 2>&1"),
            "infercheck: error: cannot write ops: it is a folder\n");
}

TEST_F(Recipes, TheLatencyGateTimesTheBaseRevision) {
  // The verdict depends on the clock, so either will do.
  const std::string step = recipe_steps(".github/workflows/gate.yml").at(1);
  EXPECT_THAT(expect(0, "{\n" + step + "} || test $? = 1"), HasSubstr("RecipeCopy"));
}

TEST_F(Recipes, EveryNightlyMergesItsShardsIntoOneVerdict) {
  stage_fault();
  for (const char* file : {".github/workflows/nightly.yml", "ci-templates/github-nightly.yml"}) {
    const std::vector<std::string> steps = recipe_steps(file);
    expect(0, "rm -rf shards summary.md");
    // Only the shard that holds the operator fails.
    for (const char* shard : {"1/2", "2/2"}) expect(0, "{\n" + steps.at(0) + "} || test $? = 1", shard);
    expect(1, steps.at(1));
    EXPECT_THAT(read("summary.md"), HasSubstr("### RecipeCopy: sound error"));
    EXPECT_FALSE(fs::is_empty(folder / ".infercheck-corpus"));
  }
}

}  // namespace
}  // namespace infercheck
