#include <gtest/gtest.h>

#include <set>

#include "core/codec.h"
#include "core/cxx/proto.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "properties/suite/generators.h"

namespace infercheck::properties {
namespace {

/// Has every kind of port and attribute.
Domain varied_domain() {
  Signature signature = parse_proto(
      "REG_OP(Varied).INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT})).OPTIONAL_INPUT(bias, "
      "TensorType({DT_FLOAT}))"
      ".DYNAMIC_INPUT(parts, TensorType({DT_INT8})).INPUT(axes, TensorType({DT_INT32, DT_INT64, DT_FLOAT}))"
      ".DYNAMIC_OUTPUT(y, TensorType({DT_FLOAT})).ATTR(size, Int, 1).ATTR(scale, Float, 1.0).ATTR(keep, "
      "Bool, false)"
      ".ATTR(mode, String, \"a\").ATTR(dtype, Type, DT_FLOAT).REQUIRED_ATTR(pads, "
      "ListInt).REQUIRED_ATTR(table, ListListInt)"
      ".REQUIRED_ATTR(names, ListString).REQUIRED_ATTR(flags, ListBool).REQUIRED_ATTR(value, "
      "Tensor).OP_END_FACTORY_REG(Varied)");
  signature.inputs[3].data_dependent = true;
  return {signature, nullptr, {{"b"}, {576}, {}}};
}

template <typename Visit>
void for_many_cases(const Domain& domain, Visit visit) {
  Random random(7);
  Generator generator(domain, random);
  Mutator mutator(domain, random);
  Case c;
  for (int i = 0; i < 4000; ++i) {
    const host::Comparison comparison{random.between(0, 4), random.between(-1, 40), random.one_in(2)};
    if (i % 20 == 0) {
      generator.fresh(c);
    } else if (!random.one_in(3) || !mutator.steer(c, {&comparison, 1})) {
      mutator.mutate(c);
    }
    visit(c, random);
  }
}

TEST(Generators, EveryCaseIsStaticAndSurvivesTextAndBytes) {
  const Domain domain = varied_domain();
  std::vector<std::uint8_t> bytes(1 << 16);
  for_many_cases(domain, [&](const Case& c, Random&) {
    const std::string text = to_text(domain.signature, c);
    ASSERT_TRUE(can_be_twin(domain.signature, c)) << text;
    ASSERT_TRUE(parse_case(text, domain.signature).call == c) << text;
    Case decoded;
    const std::size_t size = encode(c, bytes);
    ASSERT_TRUE(decode({bytes.data(), size}, domain.signature, decoded) && decoded == c) << text;
    ASSERT_FALSE(decode({bytes.data(), size - 1}, domain.signature, decoded));
  });
}

TEST(Generators, KeepAConstantWholeThatTheFunctionCannotSee) {
  const Domain domain(parse_proto("REG_OP(Op).INPUT(x, TensorType({DT_INT64})).OUTPUT(y, "
                                  "TensorType({DT_INT64})).OP_END_FACTORY_REG(Op)"),
                      nullptr);
  Random random(3);
  Mutator mutator(domain, random);
  for (int i = 0; i < 200; ++i) {
    Case c = parse_case("Op(x=int64[3]{1,2,3})", domain.signature).call;
    mutator.mutate(c);
    EXPECT_TRUE(parse_case(to_text(domain.signature, c), domain.signature).call == c);
  }
}

TEST(Generators, ReachTheEdges) {
  std::set<std::size_t> ranks;
  std::set<std::int64_t> dims;
  for_many_cases(varied_domain(), [&](const Case& c, Random&) {
    for_each_tensor(c, [&](const Tensor& tensor, std::size_t, std::size_t) {
      ranks.insert(tensor.shape.rank());
      dims.insert(tensor.shape.begin(), tensor.shape.end());
    });
  });
  for (const std::size_t rank : {0, 1, 8, 25}) EXPECT_TRUE(ranks.contains(rank)) << rank;
  for (const std::int64_t dim : {0L, 1L, 576L, 1L << 31, INT64_MAX}) EXPECT_TRUE(dims.contains(dim)) << dim;
}

TEST(Hiding, AVariantLeadsBackToItsTwinAndToOtherCompletions) {
  const Domain domain = varied_domain();
  for_many_cases(domain, [&](const Case& c, Random& random) {
    Hiding hiding;
    Case variant;
    Case completion;
    draw_hiding(c, random, hiding);
    if (random.one_in(3)) add_ranges(c, random, hiding);
    hide(c, hiding, variant);
    if (hiding.empty()) return;
    ASSERT_TRUE(find_hiding(c, variant, hiding)) << to_text(domain.signature, variant);
    complete(domain, variant, random, completion);
    ASSERT_TRUE(find_hiding(completion, variant, hiding)) << to_text(domain.signature, variant);
  });
}

TEST(Shrinking, FindsTheSmallestSampleThatStillFails) {
  const Signature signature = reference::make_model("Concat")->signature();
  Sample sample{parse_case("Concat(concat_dim=int64[]{-2}, x=(int8[9,70,5], int8[9,300,5]@NCHW, "
                           "int8[9,4,5]), N=3) on Ascend950",
                           signature)
                    .call,
                {{1, 0, HiddenInput::Kind::rank}, {1, 1, HiddenInput::Kind::dims, 0b111}}};
  Case variant;
  shrink(signature, sample, 10'000, [](const Sample& candidate) {
    return std::any_of(candidate.hiding.begin(), candidate.hiding.end(), [&](const HiddenInput& hidden) {
      const Shape& shape = candidate.twin.inputs[hidden.port][hidden.instance].shape;
      for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        if (hidden.hides(axis) && shape[axis] > 99) return true;
      }
      return false;
    });
  });
  hide(sample.twin, sample.hiding, variant);
  EXPECT_EQ(to_text(signature, variant), "Concat(concat_dim=int64[]{0}, x=(int8[-1]))");
  EXPECT_LT(sample.twin.inputs[1][0].shape[0], 200);
}

TEST(Shrinking, LowersACountTogetherWithItsList) {
  const Signature signature = reference::make_model("ConcatD")->signature();
  Sample sample{
      parse_case("ConcatD(x=(int8[1], int8[1], int8[1], int8[1]), concat_dim=0, N=4)", signature).call, {}};
  shrink(signature, sample, 1'000, [](const Sample& candidate) {
    const std::size_t count = candidate.twin.inputs[0].size();
    return count >= 2 && candidate.twin.attributes[1].ints[0] == static_cast<std::int64_t>(count);
  });
  EXPECT_EQ(sample.twin.inputs[0].size(), 2U);
}

TEST(RapidCheckGenerators, GrowWithTheSizeAndDependOnNothingElse) {
  LinkedOperator add("Add", {INFERCHECK_SOURCE_DIR "/ops/add/add_proto.h"});
  const auto draws = [&](int size) {
    std::vector<std::string> texts(300);
    for (std::uint64_t seed = 0; seed < texts.size(); ++seed)
      texts[seed] = to_text(add.signature(), add.valid_cases()(rc::Random(seed), size).value());
    return texts;
  };
  const auto length = [&](int size) {
    std::size_t sum = 0;
    for (const std::string& text : draws(size)) sum += std::ranges::count(text, ',');
    return sum;
  };
  for (const std::string& text : draws(0)) EXPECT_EQ(text, "Add(x1=float16[], x2=float16[])");
  EXPECT_LT(length(0), length(20));
  EXPECT_LT(length(20), length(100));
  const std::vector<std::string> first = draws(70);
  draws(100);
  EXPECT_EQ(draws(70), first);
}

TEST(RapidCheckGenerators, GiveWhatTheyPromise) {
  LinkedOperator concat("Concat", {INFERCHECK_SOURCE_DIR "/ops/concat/concat_proto.h"});
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const rc::Random random(seed);
    EXPECT_TRUE(concat.run(concat.valid_cases()(random, 50).value()).accepted());
    EXPECT_FALSE(concat.run(concat.invalid_cases()(random, 50).value()).accepted());
    EXPECT_TRUE(concat.run(concat.hidden_cases()(random, 50).value()).accepted());
  }
}

}  // namespace
}  // namespace infercheck::properties
