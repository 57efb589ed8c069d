#include "sandbox.h"

namespace infercheck {
namespace {

/// An installation of its own, whose worker is a script that counts its starts.
class CachedResults : public Sandbox {
 protected:
  CachedResults() {
    fs::create_directories(folder / ".own/bin");
    fs::copy_file(INFERCHECK_BINARY_DIR "/bin/infercheck", folder / ".own/bin/infercheck");
    fs::create_directory_symlink(INFERCHECK_BINARY_DIR "/share", folder / ".own/share");
    install_worker("");
    write_operator(kCrashes);
  }

  /// `filter` follows the real worker in its command line.
  void install_worker(const std::string& filter) const {
    const fs::path worker = ".own/libexec/infercheck/infercheck-worker";
    write(worker, "#!/bin/sh\necho >> '" + (folder / "starts").string() +
                      "'\n'" INFERCHECK_BINARY_DIR "/libexec/infercheck/infercheck-worker' " + filter + "\n");
    fs::permissions(folder / worker, fs::perms::owner_all);
  }

  void write_operator(const std::string& body) const {
    write("op.cpp", operator_source("Kept", kUnaryPorts, body));
  }

  /// Whether a worker was started. The report is left in `last`.
  bool searches(std::vector<std::string> arguments = {}) {
    write("starts", "");
    arguments.insert(arguments.begin(),
                     {folder / ".own/bin/infercheck", "check", ".", "--json", "/dev/stdout"});
    if (!std::ranges::contains(arguments, "--cases")) arguments.insert(arguments.end(), {"--cases", "300"});
    const system::Completion completion =
        system::run({.arguments = std::move(arguments),
                     .directory = folder,
                     .environment = {"INFERCHECK_CACHE_DIR=" + cache.string()}});
    last = protocol::parse_run(completion.output);
    last.seconds = 0;
    return !read("starts").empty();
  }

  static constexpr const char* kCrashes = "  y = x; if (x.GetDimNum() == 2) __builtin_trap();";
  const fs::path cache = INFERCHECK_BINARY_DIR "/test-cache";
  RunResult last;
};

TEST_F(CachedResults, ASecondCheckStartsNoWorkerAndGivesTheSameReport) {
  EXPECT_TRUE(searches({"--coverage"}));
  const RunResult first = last;
  ASSERT_THAT(verdicts_of(first), testing::Contains("no-crash error"));
  EXPECT_FALSE(searches({"--coverage"}));
  EXPECT_EQ(protocol::to_json(last), protocol::to_json(first));
  EXPECT_TRUE(searches({"--coverage", "--rerun"}));
  EXPECT_EQ(protocol::to_json(last), protocol::to_json(first));
}

TEST_F(CachedResults, AnyChangeOfTheJobOrTheWorkerSearchesAgain) {
  EXPECT_TRUE(searches());
  EXPECT_TRUE(searches({"--seed", "2"}));
  EXPECT_TRUE(searches({"--cases", "301"}));
  EXPECT_TRUE(searches({"--coverage"}));
  EXPECT_FALSE(searches());
  write("Kept.cases", "Kept(x=float16[3]) -> [3]\n");
  EXPECT_TRUE(searches());
  write("Kept.cases", "Kept(x=float16[3]) -> [4]\n");
  EXPECT_TRUE(searches());
  EXPECT_THAT(verdicts_of(last), testing::Contains("expectation error"));
  write("infercheck.toml", "[operators.Kept]\nfamily = \"Relu\"\n");
  EXPECT_TRUE(searches());
  install_worker("# another version");
  EXPECT_TRUE(searches());
}

TEST_F(CachedResults, AFaultInAHeaderIsFoundAfterAPass) {
  write("body.h", "y = x;\n");
  write_operator("#include \"body.h\"");
  EXPECT_TRUE(searches());
  EXPECT_THAT(verdicts_of(last), testing::ElementsAre("declaration note"));
  write("body.h", kCrashes);
  EXPECT_TRUE(searches());
  EXPECT_THAT(verdicts_of(last), testing::Contains("no-crash error"));
}

TEST_F(CachedResults, SitesShowTheSourceAsItIsNow) {
  searches();
  write_operator(std::string(kCrashes) + "  // edited");
  searches();
  EXPECT_THAT(last.findings.at(0).line_text, testing::EndsWith("// edited"));
}

TEST_F(CachedResults, ARunThatMayNotRepeatIsNotKept) {
  for (const char* filter : {"| head -n 1", "; exit 1", R"(| sed 's/"cut_short":false/"cut_short":true/')",
                             R"(| sed 's/"disturbed":false/"disturbed":true/')"}) {
    install_worker(filter);
    searches();
    EXPECT_TRUE(searches()) << filter;
  }
}

TEST_F(CachedResults, AStallOrAKillMayBeTheMachinesDoing) {
  for (const std::string mishap : {"sleep(1000);", "raise(SIGKILL);"}) {
    write("op.cpp", "#include <unistd.h>\n#include <csignal>\n" +
                        operator_source("Op", kUnaryPorts, "y = x; if (x.GetDimNum() == 3) " + mishap));
    searches();
    EXPECT_TRUE(searches()) << mishap;
  }
}

TEST_F(CachedResults, AnOperatorThatReadsTheEnvironmentIsAlwaysSearched) {
  write_operator("  y = x; if (getenv(\"KEPT_REJECTS\") != nullptr) return GRAPH_FAILED;");
  searches();
  ASSERT_GT(last.operators.at(0).accepted, 0U);
  EXPECT_TRUE(searches());
}

TEST_F(CachedResults, ADamagedResultIsNotBelieved) {
  // Other tests share the cache, and none has this operator.
  const auto start = fs::file_time_type::clock::now() - std::chrono::seconds(1);
  write("op.cpp", operator_source("Damaged", kUnaryPorts, kCrashes));
  searches();
  const RunResult first = last;
  for (const auto& entry : fs::recursive_directory_iterator(cache / "results")) {
    std::error_code gone;
    if (entry.path().has_extension() || !entry.is_regular_file(gone) || entry.last_write_time(gone) < start)
      continue;
    const std::string text = system::read_bytes(entry);
    if (text.find("\"Damaged\"") == std::string::npos) continue;
    // Only the summary is left, which would be a pass.
    system::write_cache_file(entry, text.substr(0, text.find('{')) + text.substr(text.rfind("\n{") + 1));
  }
  EXPECT_TRUE(searches());
  EXPECT_EQ(last.findings, first.findings);
}

}  // namespace
}  // namespace infercheck
