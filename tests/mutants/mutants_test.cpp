#include "bench/mutants/mutants.h"

#include <gmock/gmock.h>

#include "bench/mutants/declarations.h"
#include "bench/mutants/score.h"

namespace infercheck::mutation {
namespace {

constexpr std::string_view kSource = R"(#define LIMIT 8
std::string ToText(int n) { return n > 1 ? "many" : "one"; }

/// Holds if 1 < 2.
Status Infer(Log log, const char* mode, Array<int>* y) {
  OPS_REQUIRE(log, Equals(mode, "same"), "%s is not 1 + 1", n - 1);
  const int rank = n *
                   m;
#pragma GCC unroll 3
  if (__builtin_expect(!y, 0)) return kFailed;
  y->Set(rank);
  y->Set(rank);
  OPS_TRY(Check(y));
  return Unrolled<Rule, 4, 3>(rank);
}
)";

std::vector<std::string> keys_of(const std::vector<Mutant>& mutants) {
  std::vector<std::string> keys;
  keys.reserve(mutants.size());
  for (const Mutant& mutant : mutants) keys.push_back(mutant.key);
  return keys;
}

TEST(Mutants, ChangeCodeButNoMessageCommentOrHint) {
  const std::vector<Mutant> mutants = find_mutants("op/op.cpp", kSource);
  ASSERT_THAT(keys_of(mutants),
              testing::ElementsAre("op.cpp Infer: «OPS_REQUIRE(log, Equals(mode, \"same\"), )→»;",
                                   "op.cpp Infer: OPS_REQUIRE(log, Equals(mode, \"«s→S»ame\"), );",
                                   "op.cpp Infer: const int rank = n «*→+»",
                                   "op.cpp Infer: «if (__builtin_expect(!y, )) return kFailed→»;",
                                   "op.cpp Infer: if (__builtin_expect(«!→»y, )) return kFailed;",
                                   "op.cpp Infer: «y->Set(rank)→»;", "op.cpp Infer: «y->Set(rank)→»; #2",
                                   "op.cpp Infer: «OPS_TRY→(void)»(Check(y));",
                                   "op.cpp Infer: «OPS_TRY(Check(y))→»;"));
  EXPECT_THAT(mutate(std::string(kSource), mutants[0]), testing::HasSubstr("y) {\n  ;\n  const int rank"));
  EXPECT_THAT(mutate(std::string(kSource), mutants[2]), testing::HasSubstr("rank = n +\n"));
}

TEST(Mutants, TheOrderFollowsTheSeedAndNotTheLines) {
  const auto order = [](const std::string& preface, std::uint64_t seed) {
    std::vector<Mutant> mutants = find_mutants("op.cpp", preface + std::string(kSource));
    shuffle(mutants, seed);
    return keys_of(mutants);
  };
  EXPECT_EQ(order("", 1), order("// A new line.\n", 1));
  EXPECT_NE(order("", 1), order("", 2));
}

TEST(Mutants, AHelperIsUsedThroughOtherHelpers) {
  constexpr std::string_view kHeader =
      "constexpr int kA = 1;\nint B() {\n  return kA;\n}\nint C() { return 2; }\n";
  EXPECT_TRUE(reaches("int f() { return B(); }", kHeader, "kA"));
  EXPECT_FALSE(reaches("int f() { return B(); }", kHeader, "C"));
}

TEST(Score, LeavesOutEquivalentMutantsAndRefusesOneThatIsKilled) {
  std::vector<Result> results(49, {.with_models = Grade::finding, .without_models = Grade::error});
  results.push_back({.mutant = {.key = "missed"}});
  results.push_back({.mutant = {.key = "same"}, .equivalent = true});
  EXPECT_TRUE(meets_target(results));
  EXPECT_THAT(render(results, false),
              testing::ContainsRegex("^survived: missed\n\n51 mutants compile, and 1 of"));
  EXPECT_THAT(render(results, false),
              testing::ContainsRegex("all +50 +49 +98.0% +0 +0.0% +49 +98.0% +49 +98.0%"));
  results.back().with_models = Grade::finding;
  EXPECT_FALSE(meets_target(results));
  results.back() = {};
  EXPECT_FALSE(meets_target(results));
}

}  // namespace
}  // namespace infercheck::mutation
