#include "core/folding.h"

#include <gmock/gmock.h>

namespace infercheck {
namespace {

using Kind = Culprit::Kind;

Finding cause_at(int line, Law law, Kind hidden = Kind::none, const std::string& subject = "") {
  return {.id = std::to_string(line),
          .op = "Op",
          .cause = {.law = law, .subject = subject},
          .trust = Trust::plausible,
          .hidden = hidden,
          .file = "op.cpp",
          .line = line,
          .function = "Infer"};
}

/// Each finding's line, and then those of its parts.
std::vector<std::vector<int>> fold_lines(std::vector<Finding> findings) {
  const std::vector<Finding> before = findings;
  fold_findings(findings);
  std::vector<std::vector<int>> lines;
  for (const Finding& finding : findings) {
    EXPECT_NE(finding.fix, "");
    lines.push_back({finding.line});
    for (const Finding& part : finding.parts) lines.back().push_back(part.line);
  }
  unfold_findings(findings);
  EXPECT_EQ(findings.size(), before.size());
  return lines;
}

using Lines = std::vector<std::vector<int>>;

TEST(Folding, OneGuardCoversEveryLawAndLine) {
  EXPECT_EQ(fold_lines({cause_at(1, Law::well_formed, Kind::rank), cause_at(2, Law::sound, Kind::rank),
                        cause_at(3, Law::no_crash, Kind::rank), cause_at(2, Law::sound, Kind::dim),
                        cause_at(5, Law::sound, Kind::values)}),
            Lines({{2, 1, 3}, {2}, {5}}));
}

TEST(Folding, OneCheckThatRefusesBothKindsOfUnknownIsOneFix) {
  EXPECT_EQ(fold_lines({cause_at(4, Law::accepts_unknown, Kind::rank),
                        cause_at(4, Law::accepts_unknown, Kind::dim)}),
            Lines({{4, 4}}));
}

TEST(Folding, ALineThatCrashesWithAndWithoutUnknownsIsOneFix) {
  EXPECT_EQ(fold_lines({cause_at(4, Law::no_crash, Kind::none, "division-by-zero"),
                        cause_at(4, Law::no_crash, Kind::dim, "division-by-zero"),
                        cause_at(5, Law::sound, Kind::dim)}),
            Lines({{4, 4}, {5}}));
}

TEST(Folding, OtherFunctionsKindsOperatorsAndStatusesStayApart) {
  std::vector findings(5, cause_at(1, Law::no_crash, Kind::none, "division-by-zero"));
  findings[1].function = "Helper";
  findings[2].cause.subject = "hang";
  findings[3].op = "Other";
  findings[4].status = FindingStatus::known;
  EXPECT_EQ(fold_lines(findings).size(), 5U);
}

TEST(Folding, TheGravestLeadsAndThenTheBestEvidenced) {
  std::vector findings{cause_at(1, Law::sound, Kind::dim), cause_at(2, Law::sound, Kind::dim),
                       cause_at(3, Law::sound, Kind::dim)};
  findings[0].severity = Severity::warning;
  findings[0].trust = Trust::trusted;
  findings[2].trust = Trust::derived;
  EXPECT_EQ(fold_lines(findings), Lines({{3, 2, 1}}));
}

TEST(Folding, WarningsOnAbsurdInputShareOneFindingAndNoErrorJoinsThem) {
  std::vector findings{cause_at(1, Law::narrowing), cause_at(2, Law::no_crash, Kind::none, "hang"),
                       cause_at(3, Law::no_crash, Kind::none, "abort"),
                       cause_at(4, Law::accepts_unknown, Kind::dim)};
  findings[1].severity = Severity::warning;
  findings[0].is_ordinary = findings[1].is_ordinary = findings[2].is_ordinary = false;
  EXPECT_EQ(fold_lines(findings), Lines({{2, 1}, {3}, {4}}));
}

}  // namespace
}  // namespace infercheck
