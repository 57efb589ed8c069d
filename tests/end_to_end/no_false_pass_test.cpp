#include "gate_fixture.h"

namespace infercheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class NoFalsePass : public Gate {
 protected:
  std::string refusal(const Words& arguments) const {
    const system::Completion done = run(arguments);
    EXPECT_EQ(done.status, 2) << done.output << done.errors;
    return done.errors;
  }
};

TEST_F(NoFalsePass, NoPathMeansTheCurrentFolder) {
  EXPECT_THAT(statuses_of(report_of({"check", "--cases", "300"}, 1)), ElementsAre("Bad sound new"));
}

TEST_F(NoFalsePass, NoOutputTakesThePlaceOfAnInput) {
  adopt();
  write("all.cases", "Good(x=float16[2])\n");
  fs::create_symlink(folder / source_of("Bad"), folder / "link.json");
  for (const std::string& file :
       Words{source_of("Bad"), "link.json", "all.cases", "infercheck.toml", "known"}) {
    const std::string before = read(file);
    for (const char* command : {"check", "list", "bench"}) refusal({command, "--json", file});
    refusal({"diff", ".", ".", "--html", file});
    if (file != "known") refusal({"check", "--baseline", file, "--update-baseline"});
    EXPECT_EQ(read(file), before) << file;
  }
  refusal({"check", "--baseline", "fresh", "--update-baseline", "--junit", "./fresh"});
  EXPECT_FALSE(fs::exists(folder / "fresh"));
}

TEST_F(NoFalsePass, AMachineThatCannotRunWorkersExcusesNothing) {
  commit();
  put("Good", sound + fault);
  const std::string build = INFERCHECK_BINARY_DIR;
  for (const std::string limit : {"-v 4000000", "-n 100"}) {
    const system::Completion done = system::run(
        {.arguments = {"sh", "-c", "ulimit " + limit + "; exec \"$0\" \"$@\"", build + "/bin/infercheck",
                       "check", "--rerun", "--changed-since", "HEAD", "--baseline", "known",
                       "--update-baseline", "--json", "report.json", "--cache-dir", build + "/test-cache"},
         .directory = folder});
    EXPECT_EQ(done.status, 2) << done.errors;
    const RunResult result = protocol::parse_run(read("report.json"));
    EXPECT_THAT(result.findings, IsEmpty());
    EXPECT_THAT(result.problems, testing::Contains(HasSubstr("Good was not checked")));
    EXPECT_THAT(read("known"), Not(HasSubstr("Good")));
  }
}

TEST_F(NoFalsePass, ASignalFromOutsideIsNoFinding) {
  // It comes once, as from a machine that is short of memory.
  write(source_of("Good"), "#include <csignal>\n#include <unistd.h>\n" +
                               operator_source("Good", kUnaryPorts,
                                               "if (unlink(\"" + (folder / "once").string() +
                                                   "\") == 0) raise(SIGKILL);\n" + sound));
  write("once", "");
  const RunResult result = report_of({"check", "ops/Good", "--cases", "9", "--rerun"}, 2);
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_THAT(result.problems, ElementsAre(HasSubstr("SIGKILL from outside")));
}

TEST_F(NoFalsePass, ADamagedCacheHeals) {
  const Words options{"--op", "Bad", "--cache-dir", ".cache"};
  const Words verdict = check(options, 1);
  for (const fs::path& file : fs::recursive_directory_iterator(folder / ".cache/build/products")) {
    if (fs::is_regular_file(file)) write(file, std::string(fs::file_size(file), '\0'));
  }
  EXPECT_EQ(check(options, 1), verdict);
}

TEST_F(NoFalsePass, ANewHeaderInFrontOfOneThatAMacroNamesIsSeen) {
  write("inc/v.h", "#define GUESS 0\n");
  write(source_of("Good"), "#define H \"v.h\"\n#include H\n" +
                               operator_source("Good", kUnaryPorts, sound + "if (GUESS) " + fault));
  check({"--op", "Good", "-I", "inc"}, 0);
  write("ops/Good/v.h", "#define GUESS 1\n");
  check({"--op", "Good", "-I", "inc"}, 1);
}

TEST_F(NoFalsePass, WhatCannotBeUsedIsAnErrorHoweverNarrowTheRun) {
  const Words narrow = checking({"--op", "Good", "--exclude", "ops/Bad"});
  const std::string model = "#include \"reference/family.h\"\n// \nconst char* kName = \"Good(x) -> y\";\n";
  for (const auto& [file, content, cause] : std::vector<std::array<std::string, 3>>{
           {"ops/Good/a.cases", "Godo(x=float16[2])", "unknown operator 'Godo'"},
           {"ops/Good/a.cases", "Good(x=float16[2]) on Ascend91OB", "did you mean 'Ascend910B'?"},
           {"ops/Good/infercheck.toml", "macros = ['A']", "only the root's settings are read"},
           {"ops/Good/good_model.cc", model, "no operator uses this model"},
           {"ops/Good/reference.cpp", model, "no operator uses this model"},
           {"models/good_model.cpp", model, "no operator uses this model"},
           {"infercheck.toml", "chips = ['Ascend91OB']", "did you mean 'Ascend910B'?"}}) {
    write(file, content);
    EXPECT_THAT(refusal(narrow), HasSubstr(cause)) << file;
    write(file, "");
  }
  write("ops/Good/chip.h", "#define CHIP \"Ascend999\"\n");
  write("infercheck.toml", "chips = ['Ascend999']");
  EXPECT_EQ(run(narrow).status, 0);
}

TEST_F(NoFalsePass, ShardsOfDifferentHeadersDoNotMerge) {
  write("common/shared.h", "");
  run(checking({"--shard", "1/2", "--json", "1.json"}));
  write("common/shared.h", "// Edited.\n");
  run(checking({"--shard", "2/2", "--json", "2.json"}));
  EXPECT_THAT(refusal({"merge", "1.json", "2.json"}), HasSubstr("different runs"));
}

}  // namespace
}  // namespace infercheck
