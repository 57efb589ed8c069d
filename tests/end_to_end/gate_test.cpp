#include "../gate/git_environment.h"
#include "sandbox.h"

namespace infercheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Gate : public Sandbox {
 protected:
  using Words = std::vector<std::string>;

  const std::string sound = "y = x;\n";
  /// Both are wrong about an unknown dim, on different lines and at different ranks.
  const std::string fault = "if (x.GetDimNum() == 1 && x.GetDim(0) == -1) y.SetDim(0, 1);\n";
  const std::string second_fault = "if (x.GetDimNum() == 2 && x.GetDim(0) == -1) y.SetDim(0, 1);\n";

  Gate() {
    put("Bad", sound + fault);
    put("Good", sound);
  }

  static std::string source_of(const std::string& op) { return "ops/" + op + "/" + op + "_infershape.cpp"; }
  void put(const std::string& op, const std::string& body) const {
    write(source_of(op), operator_source(op, kUnaryPorts, body));
  }

  void shell(const std::string& commands) const {
    const system::Completion done = system::run(
        {.arguments = {"sh", "-c", commands}, .directory = folder, .environment = test_git_environment()});
    ASSERT_EQ(done.status, 0) << done.errors;
  }
  void commit() const {
    shell("echo report.json > .gitignore && git init -q . && git add -A && git commit -qm step");
  }

  static Words checking(Words options) {
    options.insert(options.begin(), {"check", ".", "--cases", "300"});
    return options;
  }

  /// `op law status` for each finding.
  static Words statuses_of(const RunResult& result) {
    const Words names{"new", "known", "fixed", "old", "allowed"};
    Words statuses;
    for (const Finding& finding : result.findings)
      statuses.push_back(finding.op + " " + std::string(name_of(finding.cause.law)) + " " +
                         names[static_cast<std::size_t>(finding.status)]);
    return statuses;
  }
  Words check(const Words& options, int status) const {
    return statuses_of(report_of(checking(options), status));
  }

  Words operators_checked(Words options) const {
    Words names;
    options.insert(options.end(), {"--json", "report.json"});
    EXPECT_NE(run(checking(options)).status, 2);
    for (const OperatorSummary& op : protocol::parse_run(read("report.json")).operators)
      names.push_back(op.op);
    return names;
  }

  /// Writes the baseline, and gives its entry a reason.
  void adopt() const {
    check({"--baseline", "known", "--update-baseline"}, 0);
    std::string text = read("known");
    write("known", text.insert(text.find("\n[end]"), "reason = 'ticket 7'\n"));
  }
};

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
  EXPECT_THAT(read("known"), Not(HasSubstr("Bad")));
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
                                            {"--shard", "2/2"},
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
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 1), ElementsAre("Bad sound new", "Bad sound old"));
  // The same witness fails on both revisions, but here a new line is to blame.
  put("Bad", sound + fault + "if (x.GetDimNum() == 1 && x.GetDim(0) == -1) y.SetDim(0, 7);\n");
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 1), ElementsAre("Bad sound new"));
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
  EXPECT_EQ(protocol::to_json(merged), protocol::to_json(whole));
  report_of({"merge", "1", "2", "3", "--baseline", "known", "--update-baseline"}, 0);
  EXPECT_THAT(check({"--baseline", "known"}, 0), ElementsAre("Bad sound known"));

  put("Bad", sound);
  run(checking({"--shard", "1/3", "--json", "1"}));
  EXPECT_THAT(run({"merge", "1", "2", "3"}).errors, HasSubstr("different runs"));
  for (const std::string index : {"1", "2", "3"})
    run(checking({"--shard", index + "/3", "--json", index, "--baseline", "known"}));
  report_of({"merge", "1", "2", "3", "--baseline", "known", "--update-baseline"}, 0);
  EXPECT_THAT(read("known"), Not(HasSubstr("Bad")));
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
