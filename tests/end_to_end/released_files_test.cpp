#include <regex>
#include <set>

#include "sandbox.h"

namespace infercheck {
namespace {

using testing::HasSubstr;

class ReleasedFiles : public Sandbox {
 protected:
  ReleasedFiles() {
    fs::copy(INFERCHECK_SOURCE_DIR "/tests/released/0.1.0", folder, fs::copy_options::recursive);
  }

  static std::set<std::string> ids_and_severities(const RunResult& run) {
    std::set<std::string> found;
    for (const Finding& it : run.findings) found.insert(it.id + " " + std::string(name_of(it.severity)));
    return found;
  }
};

TEST_F(ReleasedFiles, TheBaselineKnowsEveryFindingAndAnUpdateOnlyAddsPasses) {
  const std::string before = read("infercheck.baseline");
  const RunResult report = report_of({"check", "tree", "--baseline", "infercheck.baseline"}, 0);
  EXPECT_EQ(std::ranges::count(report.findings, FindingStatus::known, &Finding::status), 15);
  EXPECT_EQ(report.findings.size(), 15U);
  report_of({"check", "tree", "--baseline", "infercheck.baseline", "--update-baseline"}, 0);
  const std::string after = read("infercheck.baseline");
  EXPECT_THAT(after, HasSubstr("passes = ["));
  // The laws that 0.1.0 lacked add entries of their own.
  const std::regex additions(
      "passes = \\[\n(  .*\n)*\\]\n|\n\\[\\[finding\\]\\]\n(.+\n){3}law = 'declaration'\n(.+\n)*");
  const std::string without_passes = std::regex_replace(after, additions, "");
  EXPECT_EQ(std::regex_replace(without_passes, std::regex("version = 2"), "version = 1"), before);
}

TEST_F(ReleasedFiles, TheReportLosesNothingAndHasTodaysIds) {
  const std::string before = read("report.json");
  const RunResult released = protocol::parse_run(before);
  std::string again = protocol::to_json(released);
  for (const std::string added :
       {"      \"why\": \"\",\n",
        ",\n      \"if_intended\": \"\",\n      \"passes\": [],\n      \"parts\": []",
        "      \"hidden\": \"nothing\",\n      \"fix\": \"\",\n      \"ordinary\": true,\n",
        ",\n  \"unchecked\": []", "      \"tiling_accepts\": false,\n",
        ("      \"tiling\": {\n        \"state\": \"none\",\n        \"chips\": [],\n        \"cases\": 0,\n"
         "        \"accepted\": 0,\n        \"example\": \"\"\n      },\n")}) {
    for (std::size_t at = 0; (at = again.find(added, at)) != std::string::npos;)
      again.erase(at, added.size());
  }
  EXPECT_EQ(again, before);
  for (const Finding& finding : released.findings)
    EXPECT_THAT(run({"explain", finding.id, "--report", "report.json"}).output, HasSubstr(finding.message));
  EXPECT_EQ(ids_and_severities(report_of({"check", "tree"}, 1)), ids_and_severities(released));
}

TEST_F(ReleasedFiles, EveryLineOfTheCorpusIsReadAndItsFindingsStillFail) {
  const auto replay = [&](const std::string& file) {
    return run({"replay", "--src", "tree", "--fail-on", "warning", file});
  };
  for (const fs::path& file : fs::recursive_directory_iterator(folder / "corpus")) {
    if (fs::is_directory(file)) continue;
    const system::Completion done = replay(file);
    EXPECT_EQ(done.errors, "") << file;
    if (file.extension() == ".findings") EXPECT_THAT(done.output, HasSubstr("\n0 passed, ")) << file;
  }
  EXPECT_THAT(replay("tree/shrink/Shrink.cases").output, HasSubstr("\n1 passed, 2 failed"));

  report_of({"fuzz", "tree", "--op", "Shrink", "--time", "0.2", "--corpus", "corpus"}, 1);
  EXPECT_THAT(read("corpus/shrink/Shrink.findings"),
              testing::AllOf(testing::StartsWith("# infercheck corpus 1\n"), HasSubstr("# law: well-formed"),
                             HasSubstr("by=0)\t# error\t# law: no-crash")));
}

}  // namespace
}  // namespace infercheck
