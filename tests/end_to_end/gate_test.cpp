#include "gate_fixture.h"

namespace infercheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kShardWithoutBad = "1/2";

TEST_F(Gate, ABaselinePassesKnownFaultsAndNoOthers) {
  adopt();
  const std::string adopted = read("known");
  put("Bad", "\n\n" + sound + fault);
  EXPECT_THAT(check({"--baseline", "known", "--seed", "9"}, 0), ElementsAre("Bad sound known"));
  EXPECT_THAT(statuses_of(report_of({"fuzz", "ops/Bad", "--time", "0.2", "--baseline", "known"}, 0)),
              ElementsAre("Bad sound known"));
  check({"--baseline", "known", "--seed", "9", "--update-baseline"}, 0);
  EXPECT_EQ(read("known"), adopted);

  put("Bad", sound + second_fault + fault);
  EXPECT_THAT(check({"--baseline", "known"}, 1), ElementsAre("Bad sound new", "Bad sound known"));
  put("Bad", sound);
  EXPECT_THAT(check({"--baseline", "known", "--update-baseline"}, 0), ElementsAre("Bad sound fixed"));
  EXPECT_THAT(read("known"), Not(HasSubstr("'sound'")));
}

TEST_F(Gate, AKnownCornerDoesNotCoverAFaultThatSpreadsOnItsLine) {
  const auto guesses = [&](const std::string& when) {
    put("Bad",
        "y = x;\nif (!IsUnknownRank(x) && !x.IsScalar()) y[0] = x[0] == -1 && " + when + " ? 1 : x[0];");
  };
  guesses("x.GetDimNum() == 3");
  adopt();
  guesses("x.GetDimNum() + 1 == 4");
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad sound known"));
  guesses("true");
  const RunResult spread = report_of(checking({"--baseline", "known"}), 1);
  EXPECT_THAT(statuses_of(spread), ElementsAre("Bad sound new"));
  EXPECT_THAT(spread.findings.at(0).why, HasSubstr("kept the law when the baseline was written"));
  check({"--baseline", "known", "--update-baseline"}, 0);
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad sound known"));
  EXPECT_THAT(read("known"), HasSubstr("ticket 7"));
}

TEST_F(Gate, AnAnswerThatSaysNothingFixesNothing) {
  adopt();
  put("Bad", "y = {-2};");
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad static-shape new"));
  put("Bad", "y = x;\nif (IsUnknownShape(x)) return GRAPH_FAILED;");
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad accepts-unknown new"));
  put("Bad", "return GRAPH_FAILED;");
  EXPECT_THAT(check({"--baseline", "known"}, 1), ElementsAre("Bad checked new"));
}

TEST_F(Gate, ABaselineSettlesAtOnce) {
  // Each witness shows the other two lines as well.
  put("Bad",
      "if (x.GetDimNum() != 3) return GRAPH_FAILED;\nuint32_t n = x[0], m = x[1], k = "
      "x[2];\ny.SetDimNum(3);\n"
      "y.SetDim(0, n);\ny.SetDim(1, m);\ny.SetDim(2, k);");
  check({"--baseline", "known", "--update-baseline"}, 0);
  const std::string first = read("known");
  EXPECT_THAT(check({"--baseline", "known"}, 0), testing::Each(testing::EndsWith(" known")));
  fs::permissions(folder / "known", static_cast<fs::perms>(0666));
  check({"--baseline", "known", "--update-baseline"}, 0);
  EXPECT_EQ(read("known"), first);
  EXPECT_EQ(fs::status(folder / "known").permissions(), static_cast<fs::perms>(0666));
}

TEST_F(Gate, AnUpdateDropsNothingThatItDidNotTry) {
  adopt();
  const std::string adopted = read("known");
  write("none", "");
  for (const bool is_deleted : {false, true}) {
    is_deleted ? void(fs::remove_all(folder / "ops/Bad")) : put("Bad", sound);
    for (Words options : std::vector<Words>{{"--op", "Good"},
                                            {"--law", "dtype"},
                                            {"--exclude", "ops/Bad"},
                                            {"--shard", kShardWithoutBad},
                                            {"--changed-files", "none"}}) {
      options.insert(options.end(), {"--baseline", "known", "--update-baseline"});
      EXPECT_THAT(check(options, 0), IsEmpty());
      EXPECT_EQ(read("known"), adopted) << options[0];
    }
    report_of({"check", "ops/Good", "--cases", "9", "--baseline", "known", "--update-baseline"}, 0);
    EXPECT_EQ(read("known"), adopted);
  }
  put("Bad", "not C++");
  EXPECT_THAT(check({"--baseline", "known", "--update-baseline"}, 0), ElementsAre("Bad checked known"));
  EXPECT_THAT(read("known"), HasSubstr("ticket 7"));
}

TEST_F(Gate, EntriesFollowAMovedOperatorAndLeaveWithADeletedOne) {
  adopt();
  fs::rename(folder / "ops/Bad", folder / "ops/moved");
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad sound known"));
  check({"--baseline", "known", "--update-baseline"}, 0);
  EXPECT_THAT(read("known"),
              AllOf(HasSubstr("ops/moved/"), HasSubstr("ticket 7"), Not(HasSubstr("ops/Bad/"))));
  fs::remove_all(folder / "ops/moved");
  EXPECT_THAT(run(checking({"--baseline", "known", "--update-baseline"})).errors,
              HasSubstr("is no longer in the tree"));
  EXPECT_THAT(read("known"), Not(HasSubstr("Bad")));
}

TEST_F(Gate, AnOldFaultPassesAPullRequestButHidesNoNewOne) {
  commit();
  write("notes.md", "");
  const system::Completion untouched = run(checking({"--changed-since", "HEAD"}));
  EXPECT_EQ(untouched.status, 0);
  EXPECT_THAT(untouched.errors, HasSubstr("touches no operator"));

  put("Bad", "\n" + sound + fault);
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 0), ElementsAre("Bad sound old"));
  put("Bad", sound + second_fault + fault);
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 1),
              ElementsAre("Bad sound new", "Bad sound old", "Bad unchanged new"));
  // The same witness fails on both revisions, but here a new line is to blame.
  put("Bad", sound + fault + "if (x.GetDimNum() == 1 && x.GetDim(0) == -1) y.SetDim(0, 7);\n");
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 1), Contains("Bad unchanged new"));
  put("Bad", sound + fault);
  fs::rename(folder / "ops/Bad", folder / "ops/moved");
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 0), ElementsAre("Bad sound old"));
}

TEST_F(Gate, AChangeSelectsTheOperatorsThatItReaches) {
  write("common/shared.h", "");
  write(source_of("Good"), "#include \"shared.h\"\n" + read(source_of("Good")));
  write("all.cases", "Bad(x=float16[2]) -> [2]\n");
  commit();
  for (const auto& [list, expected] :
       std::vector<std::pair<std::string, Words>>{{"\uFEFFcommon/shared.h\r\n", {"Good"}},
                                                  {"./all.cases", {"Bad"}},
                                                  {"ops/Bad/", {"Bad"}},
                                                  {"ops/Good/gone.cases", {"Good"}},
                                                  {"infercheck.toml", {"Bad", "Good"}},
                                                  {"docs/a.md", {}}}) {
    write("list", list);
    EXPECT_EQ(operators_checked({"--changed-files", "list"}), expected) << list;
  }
  write("list", "elsewhere/ops/Bad/Bad_infershape.cpp");
  EXPECT_EQ(run(checking({"--changed-files", "list"})).status, 2);
  write("infercheck.toml", "operators.Bad.allow.sound = 'meant'");
  EXPECT_THAT(operators_checked({"--changed-since", "HEAD"}), ElementsAre("Bad"));
}

TEST_F(Gate, ALawFilterStillReportsWhatWentUnchecked) {
  put("Good", "not C++");
  EXPECT_THAT(check({"--law", "dtype"}, 1), ElementsAre("Good checked new"));
  EXPECT_THAT(run(checking({"--law", "sond"})).errors, HasSubstr("did you mean 'sound'?"));
}

TEST_F(Gate, MergedShardsEqualOneRun) {
  RunResult whole = report_of(checking({}), 1);
  for (const std::string index : {"1", "2", "3"}) run(checking({"--shard", index + "/3", "--json", index}));
  RunResult merged = report_of({"merge", "3", "1", "2"}, 1);
  merged.seconds = whole.seconds = 0;
  EXPECT_THAT(std::exchange(merged.findings.at(0).passes, {}), Not(IsEmpty()));
  EXPECT_EQ(protocol::to_json(merged), protocol::to_json(whole));
  report_of({"merge", "1", "2", "3", "--baseline", "known", "--update-baseline"}, 0);
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad sound known"));

  put("Bad", sound);
  run(checking({"--shard", "1/3", "--json", "1"}));
  EXPECT_THAT(run({"merge", "1", "2", "3"}).errors, HasSubstr("different runs"));
  for (const std::string index : {"1", "2", "3"})
    run(checking({"--shard", index + "/3", "--json", index, "--baseline", "known"}));
  report_of({"merge", "1", "2", "3", "--baseline", "known", "--update-baseline"}, 0);
  EXPECT_THAT(read("known"), Not(HasSubstr("'sound'")));
}

TEST_F(Gate, AnAllowanceExcusesALawUntilItIsNotNeeded) {
  write("infercheck.toml",
        "[operators.Bad]\nallow.sound = 'meant'\n[operators.Good]\nallow.sound = 'once'\n");
  const RunResult full = report_of({"check", "."}, 0);
  EXPECT_THAT(statuses_of(full), ElementsAre("Bad sound allowed", "Good allowance new"));
  EXPECT_EQ(full.findings.at(0).reason, "meant");
  EXPECT_EQ(full.findings.at(1).line, 4);
  EXPECT_THAT(check({}, 0), ElementsAre("Bad sound allowed"));
  write("infercheck.toml", "\n[operators.Godo]\n");
  EXPECT_THAT(run({"list", "ops"}).errors,
              HasSubstr("infercheck.toml:2: unknown operator 'Godo'; did you mean 'Good'?"));
}

TEST_F(Gate, AnAllowanceForOneKindOfCrashHidesNoOther) {
  const std::string overflows = "y = x;\nif (x.GetDimNum() == 1 && x[0] > 0) y[0] = x[0] * 4;\n";
  put("Bad", overflows + "if (x.GetDimNum() == 3) throw 1;");
  write("infercheck.toml", "operators.Bad.allow.no-crash.signed-overflow = 'no tensor is that large'");
  EXPECT_THAT(statuses_of(report_of({"check", "ops/Bad"}, 1)),
              ElementsAre("Bad no-crash allowed", "Bad no-crash new"));
  write("infercheck.toml", "operators.Bad.allow.no-crash.signed-overflo = 'misspelt'");
  EXPECT_THAT(statuses_of(report_of({"check", "ops/Bad"}, 1)), Contains("Bad allowance new"));
}

TEST_F(Gate, TheConfigurationSetsALawsSeverityForTheTreeOrOneOperator) {
  put("Good", sound + fault);
  write("Good.cases", "Good(x=float16[-1])\n");
  write("infercheck.toml", "severity.sound = 'note'\noperators.Bad.severity.sound = 'warning'");
  const RunResult result = report_of(checking({}), 0);
  EXPECT_THAT(verdicts_of(result), ElementsAre("sound warning", "sound note"));
  EXPECT_THAT(result.findings.at(0).why, HasSubstr("infercheck.toml"));
  EXPECT_EQ(run({"replay", "Good.cases"}).status, 0);
  write("infercheck.toml", "\nseverity.sound = 'fatal'");
  EXPECT_THAT(run({"check"}).errors, HasSubstr("infercheck.toml:2: the severity is error, warning or note"));
}

TEST_F(Gate, TheConfigurationShapesTheBuild) {
  write("infercheck.toml", "excludes = ['ops/Bad']\ninclude_paths = ['right']\nmacros = ['B=3']\n");
  write("right/size.h", "#define A 2\n");
  write("ops/size.h", "#define A 9\n");
  write(source_of("Good"),
        "#include \"size.h\"\n" + operator_source("Good", kUnaryPorts, "y = gert::Shape({A, B});"));
  EXPECT_THAT(operators_checked({}), ElementsAre("Good"));
  EXPECT_THAT(run({"infer", "--src", "ops", "Good(x=float16[1])"}).output, HasSubstr("[2,3]"));
  EXPECT_THAT(run({"infer", "--src", "ops", "-D", "B=4", "Good(x=float16[1])"}).output, HasSubstr("[2,4]"));
}

TEST_F(Gate, ACaseMayBeForAnExcludedOperatorButNotForNone) {
  write("infercheck.toml", "excludes = ['ops/Bad']");
  write("all.cases", "Bad(x=float16[1])\nGodo(x=float16[1])\n");
  EXPECT_THAT(report_of(checking({}), 2).problems,
              ElementsAre(HasSubstr("all.cases:2:1: unknown operator 'Godo'")));
}

TEST_F(Gate, AFindingIsExplainedAndSavedByItsId) {
  const Finding finding = report_of(checking({}), 1).findings.at(0);
  EXPECT_THAT(run({"explain", finding.id.substr(0, 3)}).output,
              AllOf(HasSubstr(finding.witness), HasSubstr(std::string(info(Law::sound).statement)),
                    HasSubstr("plausible"), HasSubstr("| y = x;")));
  EXPECT_THAT(run({"explain", finding.id, "--gtest"}).output, HasSubstr("TEST"));
  EXPECT_EQ(run({"save", finding.id, "nothing"}).status, 2);
  EXPECT_FALSE(fs::exists(folder / "ops/Bad/Bad.cases"));

  const std::string line = finding.witness + "  # error  # law: sound  # static: " + finding.twin;
  EXPECT_EQ(run({"save", finding.id, finding.id}).status, 0);
  EXPECT_EQ(read("ops/Bad/Bad.cases"), line + "\n");
  EXPECT_EQ(run({"replay", "--src", "ops", "ops/Bad/Bad.cases"}).status, 1);
  write("ops/Bad/Bad.cases", "# mine\r\nBad(x=float16[2]) -> [2]");
  run({"save", finding.id});
  EXPECT_EQ(read("ops/Bad/Bad.cases"), "# mine\r\nBad(x=float16[2]) -> [2]\r\n" + line + "\r\n");
}

TEST_F(Gate, AModelsAnswerIsSavedAsTheExpectation) {
  write("add.cpp", operator_source("Add", kBinaryPorts, sound));
  for (const Finding& finding :
       report_of(checking({"--op", "Add", "--law", "reference", "--law", "rejects-invalid"}), 1).findings)
    run({"save", finding.id});
  EXPECT_THAT(read("Add.cases"), AllOf(HasSubstr(") -> reject\n"), HasSubstr(") -> float16[")));
  EXPECT_THAT(run({"replay", "--reference", "Add.cases"}).output, HasSubstr("passed, 0 failed"));
}

}  // namespace
}  // namespace infercheck
