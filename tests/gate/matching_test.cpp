#include "tool/gate/matching.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace infercheck::gate {
namespace {

using Findings = std::vector<Finding>;
using enum FindingStatus;
using testing::ElementsAre;

Finding fault(int line, const std::string& detail = "y, an unknown dim in x",
              Severity severity = Severity::error) {
  return {.id = std::to_string(line) + detail,
          .op = "A",
          .source = "a.cpp",
          .cause = parse_cause(Law::sound, detail),
          .severity = severity,
          .witness = "A(" + std::to_string(line) + ")",
          .file = "a.cpp",
          .line = line};
}

struct Matched {
  std::vector<FindingStatus> statuses;
  Baseline baseline;
};

Matched match(const Finding& earlier, const Replay& replay, Findings found, bool looked_for = true) {
  const Finding entry = entry_for(earlier);
  Amendment amendment;
  match_baseline("a.cpp", {{&entry, replay, looked_for}}, found, amendment);
  Matched result{{}, amendment.applied_to({entry})};
  for (const Finding& finding : found) result.statuses.push_back(finding.status);
  return result;
}

TEST(Matching, KnowsItsOwnIdAndTheLineOfItsWitnessAndNoMore) {
  const Matched result = match(fault(10), Findings{fault(14)}, {fault(10), fault(14), fault(14, "z")});
  EXPECT_THAT(result.statuses, ElementsAre(known, known, fresh));
  EXPECT_EQ(result.baseline.at(0).witness, fault(10).witness);
}

TEST(Matching, ReportsAFailingWitnessThatTheSearchMissed) {
  EXPECT_THAT(match(fault(10), Findings{fault(10)}, {}).statuses, ElementsAre(known));
}

TEST(Matching, AWitnessVouchesOnlyForItsOwnFault) {
  const Finding other = fault(11, "z, an unknown dim in x");
  EXPECT_THAT(match(fault(10), Findings{fault(10), other}, {fault(10), other}).statuses,
              ElementsAre(known, fresh));
  EXPECT_THAT(match(fault(10), Findings{other}, {}).statuses, ElementsAre(fresh));
}

TEST(Matching, SeveralUnknownsMatchAnyInputAtTheSite) {
  const Finding several = fault(10, "y, " + to_text(Culprit{Culprit::Kind::several}));
  EXPECT_THAT(match(fault(10), Findings{fault(10)}, {several}).statuses, ElementsAre(known));
  EXPECT_THAT(match(several, Findings{several}, {fault(10), fault(11)}).statuses, ElementsAre(known, fresh));
}

TEST(Matching, AWarningThatBecomesAnErrorIsNew) {
  const Finding warning = fault(10, "y", Severity::warning);
  EXPECT_THAT(match(warning, Findings{warning}, {fault(10, "y")}).statuses, ElementsAre(fresh));
  // An error that every case showed replays as a warning.
  EXPECT_THAT(match(fault(10, "y"), Findings{warning}, {fault(10, "y")}).statuses, ElementsAre(known));
}

TEST(Matching, OnlyAWitnessThatRanAndPassedIsFixed) {
  const Matched passed = match(fault(10), Findings{}, {});
  EXPECT_THAT(passed.statuses, ElementsAre(fixed));
  EXPECT_TRUE(passed.baseline.empty());
  const Matched unrunnable = match(fault(10), std::nullopt, {});
  EXPECT_TRUE(unrunnable.statuses.empty());
  EXPECT_THAT(unrunnable.baseline, ElementsAre(entry_for(fault(10))));
}

TEST(Matching, AFindingWithNoWitnessGoesByName) {
  const Finding broken{.op = "A", .source = "a.cpp", .cause = parse_cause(Law::checked, "compile")};
  Finding moved = broken;
  moved.line = 7;
  EXPECT_THAT(match(broken, std::nullopt, {moved}).statuses, ElementsAre(known));
  EXPECT_THAT(match(broken, std::nullopt, {}).statuses, ElementsAre(fixed));
  EXPECT_EQ(match(broken, std::nullopt, {}, false).baseline.size(), 1U);
}

TEST(Matching, AnOldFaultIsOneWhoseWitnessBrokeTheLawBefore) {
  EXPECT_TRUE(is_old(fault(10), Findings{fault(11)}, {}));
  EXPECT_FALSE(is_old(fault(10), Findings{}, {fault(11)}));
  EXPECT_TRUE(is_old(fault(10), Findings{}, {fault(10)}));
  EXPECT_FALSE(is_old(fault(10), Findings{{.cause = {Law::static_shape}}}, {}));
  // The old signature cannot read the witness.
  EXPECT_TRUE(is_old(fault(10), std::nullopt, {fault(11)}));
  EXPECT_FALSE(is_old(fault(10), std::nullopt, {fault(11, "y", Severity::warning)}));
}

TEST(Matching, AStrayAccessIsKnownWhateverItHits) {
  const auto crash = [](const std::string& kind) {
    return Finding{.id = kind, .cause = {Law::no_crash, Aspect::none, kind}, .witness = "A()", .line = 3};
  };
  const Finding entry = crash("heap-buffer-overflow");
  EXPECT_THAT(match(entry, Findings{entry}, {crash("use-after-free"), crash("hang")}).statuses,
              ElementsAre(known, fresh));
}

}  // namespace
}  // namespace infercheck::gate
