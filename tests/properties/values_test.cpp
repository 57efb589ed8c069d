#include <gmock/gmock.h>

#include <set>

#include "core/cxx/proto.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "properties/generate/mutator.h"
#include "properties/generate/shrink.h"

namespace infercheck::properties {
namespace {

Signature resize_signature() {
  Signature signature = parse_proto(
      "REG_OP(Resize).INPUT(x, TensorType({DT_FLOAT})).INPUT(scales, TensorType({DT_FLOAT, DT_FLOAT16, "
      "DT_BF16}))"
      ".OUTPUT(y, TensorType({DT_FLOAT})).ATTR(mode, String, \"nearest\").ATTR(gain, Float, 0.5)"
      ".ATTR(axis, Int, 0).OP_END_FACTORY_REG(Resize)");
  signature.inputs[1].data_dependent = true;
  return signature;
}

Case resize_case(const std::string& arguments) {
  return parse_case("Resize(" + arguments + ")", resize_signature()).call;
}

/// Visits what one change, made in many ways, turns a case into.
template <typename Change, typename Visit>
void for_each_change(const Case& start, Change change, Visit visit) {
  const Domain domain(resize_signature(), nullptr);
  Random random(3);
  Mutator mutator(domain, random);
  for (int i = 0; i < 10'000; ++i) {
    Case c = start;
    change(mutator, c);
    visit(c);
  }
}

TEST(Strings, VaryInLetterCaseAndLength) {
  std::set<std::string> modes;
  for_each_change(
      resize_case("x=float32[2], scales=float32[]{1}"), [](Mutator& mutator, Case& c) { mutator.mutate(c); },
      [&](const Case& c) { modes.insert(c.attributes[0].strings[0]); });
  EXPECT_THAT(modes, testing::IsSupersetOf({"nearest", "NEAREST", "Nearest", "neares", "nearestx"}));
}

TEST(Axes, FollowTheirDimToTheHighestRank) {
  for (const auto& [axis, moved] : {std::pair(1, 24), std::pair(-2, -25)}) {
    bool reached = false;
    for_each_change(
        resize_case("x=float32[7,7], scales=float32[]{1}, axis=" + std::to_string(axis)),
        [](Mutator& mutator, Case& c) { mutator.mutate(c); },
        [&](const Case& c) {
          const Shape& x = c.inputs[0][0].shape;
          reached |=
              x.rank() == kMaxRank && c.attributes[2].ints[0] == moved && x[moved < 0 ? 0 : moved] == 7;
        });
    EXPECT_TRUE(reached) << axis;
  }
}

TEST(Floats, AreSteeredByTheirWholePart) {
  const host::Comparison comparison{17, 4099, true};
  std::set<double> scales;
  std::set<double> gains;
  for_each_change(
      resize_case("x=float32[2], scales=float32[]{17.5}, gain=17.25"),
      [&](Mutator& mutator, Case& c) { mutator.steer(c, {&comparison, 1}); },
      [&](const Case& c) {
        scales.insert(c.inputs[1][0].floats.begin(), c.inputs[1][0].floats.end());
        gains.insert(c.attributes[1].floats[0]);
      });
  EXPECT_THAT(scales, testing::Contains(4099));
  EXPECT_THAT(gains, testing::Contains(4099));
}

TEST(Floats, StayWithinTheirDType) {
  const auto settled = [](const std::string& dtype) {
    Case c = resize_case("x=float32[2], scales=" + dtype + "[4]{1e6,-65520,4099,0.1}");
    settle(resize_signature(), c);
    return std::vector<double>(c.inputs[1][0].floats.begin(), c.inputs[1][0].floats.end());
  };
  EXPECT_THAT(settled("float16"), testing::ElementsAre(65504, -65504, 4100, 0.1));
  EXPECT_THAT(settled("bfloat16"), testing::ElementsAre(999424, -65536, 4096, 0.1));
  EXPECT_THAT(settled("float32"), testing::ElementsAre(1e6, -65520, 4099, 0.1));
}

TEST(Floats, ShrinkToSmallWholeNumbersUnlessTheFractionMatters) {
  Sample sample{resize_case("x=float32[2], scales=float32[3]{40000,-2.5,0.125}, gain=77.5"), {}};
  shrink(resize_signature(), sample, 10'000, [](const Sample& candidate) {
    const List<double>& scales = candidate.twin.inputs[1][0].floats;
    return scales.size() == 3 && scales[0] > 5 && scales[1] < 0 && scales[2] == 0.125 &&
           candidate.twin.attributes[1].floats[0] > 2;
  });
  EXPECT_TRUE(sample.twin == resize_case("x=float32[], scales=float16[3]{6,-1,0.125}, gain=3"))
      << to_text(resize_signature(), sample.twin);
}

}  // namespace
}  // namespace infercheck::properties
