#include <unistd.h>

#include "sandbox.h"

namespace infercheck {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Awkward : public Sandbox {
 protected:
  const std::string fault = "y = x;\nif (x.GetDimNum() == 1 && x[0] == -1) y[0] = 1;";

  static std::string repeated(const std::string& text, int count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
  }

  static std::string with_line_ends(const std::string& text, const std::string& end) {
    std::string result;
    for (const char c : text) result += c == '\n' ? end : std::string(1, c);
    return result;
  }

  void expect_refusal(const std::vector<std::string>& arguments, const std::string& cause) const {
    const system::Completion completion = run(arguments);
    EXPECT_EQ(completion.status, 2) << cause;
    EXPECT_THAT(completion.errors, HasSubstr(cause));
  }
};

TEST_F(Awkward, PathsStayTextInEveryCommandAndInTheReplayLine) {
  const std::string name = "a b $HOME `id` 'q' \"d\" 100% \u7b97\u5b50";
  const std::string tree = "tree " + name;
  const std::string cache = "cache " + name;
  write(tree + "/" + name + ".cpp", "#include \"fault.h\"\n" + operator_source("Op", kUnaryPorts, "FAULT"));
  write(tree + "/two\nlines/fault.h", "#define FAULT " + with_line_ends(fault, " "));
  fs::create_directories(INFERCHECK_BINARY_DIR "/test-cache");
  fs::create_directory_symlink(INFERCHECK_BINARY_DIR "/test-cache", folder / cache);
  fs::create_directory_symlink("..", folder / tree / "up");
  fs::create_symlink("loop", folder / tree / "loop");

  const system::Completion checked =
      run({"check", tree, "--cases", "200", "--cache-dir", cache, "--json", name});
  ASSERT_EQ(checked.status, 1) << checked.output << checked.errors;
  EXPECT_EQ(protocol::parse_run(read(name)).findings.at(0).file, tree + "/" + name + ".cpp");
  const std::size_t start = checked.output.find("infercheck infer");
  const std::string replay = checked.output.substr(start, checked.output.find('\n', start) - start);
  const system::Completion replayed =
      system::run({.arguments = {"sh", "-c", "PATH=$0:$PATH; " + replay, INFERCHECK_BINARY_DIR "/bin"},
                   .directory = folder,
                   .environment = {"INFERCHECK_CACHE_DIR=" + (folder / cache).string()}});
  EXPECT_EQ(replayed.output, "[1]\n") << replay << replayed.errors;

  EXPECT_EQ(run({"fuzz", tree, "--time", "0.2s", "--corpus", "corpus " + name}).status, 1);
  EXPECT_EQ(run({"replay", "--src", tree, "corpus " + name + "/" + tree + "/Op.findings"}).status, 1);
  EXPECT_EQ(run({"diff", tree, tree, "--cache-dir", cache}).status, 0);
  EXPECT_EQ(run({"bench", tree}).status, 0);
  expect_refusal({"check", tree, "--cache-dir", "\xd6\xd0"}, "is not UTF-8");
}

TEST_F(Awkward, AReadOnlyTreeIsChecked) {
  write("tree/op.cpp", operator_source("Op", kUnaryPorts, fault));
  // Without these two capabilities, permissions bind root like any user.
  const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
  const auto shell = [&](const std::string& command) {
    return system::run({.arguments = {"sh", "-c", command, INFERCHECK_BINARY_DIR "/bin/infercheck"},
                        .directory = folder / "tree",
                        .environment = {"INFERCHECK_CACHE_DIR=" INFERCHECK_BINARY_DIR "/test-cache"}});
  };
  shell("chmod -R a-w .");
  const bool is_bound = shell(as_user + "true && ! " + as_user + "touch new").status == 0;
  const system::Completion checked = shell(as_user + "\"$0\" check . --cases 200");
  const system::Completion reported = shell(as_user + "\"$0\" check . --json report.json");
  shell("chmod -R u+w .");
  if (!is_bound) GTEST_SKIP() << "this user can write to any file";
  EXPECT_EQ(checked.status, 1) << checked.errors;
  EXPECT_THAT(checked.output, HasSubstr("[sound]"));
  EXPECT_EQ(reported.status, 2);
  EXPECT_THAT(reported.errors, AllOf(HasSubstr("report.json"), HasSubstr("Permission denied")));
}

TEST_F(Awkward, SourcesKeepTheirLinesInAnyEncodingAndReportsAreUtf8) {
  const std::string gbk = " // \xd6\xd0\xce\xc4";
  write("bom.cpp", "\ufeff" + operator_source("Bom", kUnaryPorts, fault));
  write("crlf.cpp", with_line_ends(operator_source("Crlf", kUnaryPorts, fault), "\r\n"));
  write("cr.cpp", with_line_ends(operator_source("Cr", kUnaryPorts, fault), "\r"));
  write("gbk.cpp", with_line_ends(operator_source("Gbk", kUnaryPorts, fault), gbk + "\n"));
  const RunResult result = report_of({"check", ".", "--cases", "200", "--html", "html", "--junit", "junit",
                                      "--sarif", "sarif", "--markdown", "markdown"},
                                     1);
  EXPECT_EQ(result.findings.size(), 4U);
  for (const Finding& finding : result.findings) EXPECT_EQ(finding.line, kBodyLine + 1) << finding.file;
  for (const char* report : {"report.json", "html", "junit", "sarif", "markdown"})
    EXPECT_TRUE(system::decode_text(read(report)) == read(report)) << report;
}

TEST_F(Awkward, UnclosedBracketsHideNoOperator) {
  write("op.cpp", "#define F(x) x\n" + operator_source("Op", kUnaryPorts, "y = x;") + repeated("F(", 50'000));
  EXPECT_THAT(verdicts_of(report_of({"check", "."}, 1)), ElementsAre("checked error"));
}

TEST_F(Awkward, FilesThatAreCutNewerOrPastALimitAreRefused) {
  write("op.cpp", operator_source("Op", kUnaryPorts, "y = x;"));
  constexpr int kMany = 200'000;
  const std::vector<std::string> merge{"merge", "file"};
  const std::vector<std::string> gate{"check", ".", "--baseline", "file"};
  const std::vector<std::string> replay{"replay", "--src", ".", "file"};
  const std::vector<std::tuple<std::vector<std::string>, std::string, std::string>> refusals = {
      {merge, R"({"version": 1, "findings": [{"op": "O)", "cannot read the report file"},
      {merge, R"({"version": 2, "findings": []})", "needs a newer infercheck"},
      {merge, R"({"findings": [], "version": )" + repeated("[", kMany) + repeated("]", kMany) + "}",
       "not a report"},
      {merge, R"({"version": 1, "findings": )" + repeated("[", kMany) + repeated("]", kMany) + "}",
       "expected an object"},
      {merge, "{" + repeated(R"("key": 1, )", kMany), "unexpected end of input"},
      {gate, "baseline_version = 1\n[[finding]]\nop = 'Op'\n", "cut short"},
      {gate, "baseline_version = 3\n[end]\n", "needs a newer infercheck"},
      {gate, "a" + repeated(".a", kMany) + " = 1\n", "file:1: too many dots"},
      {gate, "a = " + repeated("[", kMany), "depth of 256"},
      {replay, "Op(x=float16[2]) -> [2]\nOp(x=float16[2]) -> [", "file:2:22: expected ']'"},
      {replay, "Op(x=float16[" + repeated("1,", kMany), "the limit is 25"}};
  for (const auto& [arguments, content, cause] : refusals) {
    write("file", content);
    expect_refusal(arguments, cause);
  }
  write("file.csv", "op_name,input_shapes\nOp," + repeated("(", kMany));
  expect_refusal({"replay", "--src", ".", "file.csv"}, "the limit is 32");
}

}  // namespace
}  // namespace infercheck
