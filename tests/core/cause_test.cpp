#include "core/cause.h"

#include <gtest/gtest.h>

#include "core/text/witness.h"

namespace infercheck {
namespace {

using Hidden = Culprit::Kind;

TEST(Cause, IsSpelledAsTheReleasedFormatsHaveIt) {
  const std::vector<std::pair<Cause, std::string>> spellings{
      {{Law::no_crash, Aspect::none, "signed-overflow"}, "signed-overflow"},
      {{Law::well_formed, Aspect::excess_rank, "y"}, "y has a rank above 25"},
      {{Law::well_formed, Aspect::unwritten, "y"}, "y is never written"},
      {{Law::well_formed, Aspect::dim_unwritten, "y"}, "y has a dim that is never written"},
      {{Law::well_formed, Aspect::negative_dim, "y", {Hidden::dim, "x"}},
       "y has a negative dim, an unknown dim in x"},
      {{Law::sound, Aspect::none, "y", {Hidden::several}}, "y, unknowns in several inputs"},
      {{Law::accepts_unknown, Aspect::none, "", {Hidden::values, "axes"}}, "a non-constant axes"},
      {{Law::in_bounds, Aspect::overread, "", {Hidden::rank, "x"}}, "overread, an unknown rank of x"},
      {{Law::deterministic, Aspect::log_level}, "log level"},
      {{Law::deterministic, Aspect::earlier_calls}, "earlier calls"},
      {{Law::dtype, Aspect::dtype_unset, "y"}, "y is never set"},
      {{Law::reference, Aspect::rejection}, "rejects"},
      {{Law::reference, Aspect::wrong_shape, "rejects"}, "rejects shape"},
      {{Law::reference, Aspect::wrong_dtype, "shape"}, "shape dtype"},
      {{Law::precise, Aspect::no_completion}, "no valid completion"},
      {{Law::expectation, Aspect::none, "Op(s=\"a, an unknown dim in x\")"},
       "Op(s=\"a, an unknown dim in x\")"},
      {{Law::checked, Aspect::compile}, "compile"},
      {{Law::checked, Aspect::link}, "link"},
      {{Law::checked, Aspect::load}, "load"},
      {{Law::checked, Aspect::host_gap}, "host-gap"},
      {{Law::checked, Aspect::died_between_calls}, "died between calls"},
      {{Law::checked, Aspect::nothing_accepted}, "nothing accepted"},
      {{Law::checked, Aspect::unreached, "C3"}, "unreached C3"},
      {{Law::checked, Aspect::not_fuzzed}, "not fuzzed"},
      {{Law::checked, Aspect::not_compared}, "not compared"}};
  for (const auto& [cause, detail] : spellings) {
    EXPECT_EQ(detail_of(cause), detail);
    EXPECT_TRUE(parse_cause(cause.law, detail) == cause) << detail;
  }
}

TEST(Cause, KeepsADetailThatItDoesNotKnow) {
  for (const LawInfo& row : kLaws) {
    for (const char* detail :
         {"", "y, z", ", ", ", a non-constant x", "compiled", "unknowns in several inputs too"})
      EXPECT_EQ(detail_of(parse_cause(row.law, detail)), detail) << row.name;
  }
}

TEST(Cause, SeveralInputsMayStandForOne) {
  const Cause one{Law::sound, Aspect::none, "y", {Hidden::dim, "x"}};
  EXPECT_TRUE(may_be_same(one, {Law::sound, Aspect::none, "y", {Hidden::several}}));
  EXPECT_FALSE(may_be_same(one, {Law::sound, Aspect::none, "y", {Hidden::dim, "w"}}));
  EXPECT_FALSE(may_be_same(one, {Law::in_bounds, Aspect::overread, "", {Hidden::several}}));
}

TEST(Witnesses, RankBySeverityThenTrustThenPlausibilityThenLength) {
  const auto witness = [](Severity severity, Trust trust, int implausibility, const char* text) {
    return TracedFinding{{.severity = severity, .trust = trust, .witness = text}, {}, implausibility};
  };
  const std::vector best_first{witness(Severity::error, Trust::implausible, 9, "long"),
                               witness(Severity::warning, Trust::trusted, 9, "long"),
                               witness(Severity::warning, Trust::plausible, 0, "long"),
                               witness(Severity::warning, Trust::plausible, 9, "a"),
                               witness(Severity::warning, Trust::plausible, 9, "long")};
  for (std::size_t i = 1; i < best_first.size(); ++i) {
    EXPECT_TRUE(is_better_witness(best_first[i - 1], best_first[i])) << i;
    EXPECT_FALSE(is_better_witness(best_first[i], best_first[i - 1])) << i;
  }
}

TEST(WitnessLine, IsReadBackWhateverItsStringsHold) {
  const Witness written{R"(Op(s="\"# law: dtype"))", Law::sound, R"(Op(s="# static: x"))", true, true};
  for (const char* gap : {"  ", "\t"}) {
    const Witness read = parse_witness(to_line(written, gap));
    EXPECT_EQ(read.call, written.call);
    EXPECT_EQ(read.law, Law::sound);
    EXPECT_EQ(read.twin, written.twin);
    EXPECT_TRUE(read.was_error && read.was_trusted);
  }
}

TEST(WitnessLine, APersonsCommentMarksNothing) {
  const Witness read = parse_witness("Op(x=int8[-1])  # error  # static: Op(x=int8[1])");
  EXPECT_FALSE(read.was_error || read.law);
  EXPECT_EQ(read.twin, "Op(x=int8[1])");
  EXPECT_FALSE(parse_witness("Op()  # error seen upstream  # law: sound").was_error);
}

}  // namespace
}  // namespace infercheck
