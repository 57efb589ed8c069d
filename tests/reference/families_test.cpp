// The families whose members are lines of data.
#include <gmock/gmock.h>

#include "answers.h"
#include "core/error.h"
#include "core/random.h"
#include "reference/engine/declaration.h"

namespace infercheck::reference {
namespace {

std::vector<std::string> family_members() {
  std::vector<std::string> names = modelled_operators();
  std::erase_if(names, [](const std::string& name) { return family_of(name).empty(); });
  return names;
}

TEST(Families, ListEachOperatorOnce) {
  std::vector<std::string_view> names;
  for (const Registration* entry = Registration::first(); entry != nullptr; entry = entry->next()) {
    for (const std::string_view line : entry->family().operators) names.push_back(declared_name(line));
  }
  std::sort(names.begin(), names.end());
  const auto twice = std::adjacent_find(names.begin(), names.end());
  EXPECT_EQ(twice == names.end() ? "" : *twice, "");
  EXPECT_GE(family_members().size(), 350);
}

TEST(Families, OfTheProgramComeBeforeOursWhateverTheLinkOrder) {
  EXPECT_THAT(*Registration::first()->family().operators.begin(), testing::StartsWith("Test"));
}

TEST(Families, GiveEveryMemberValidExamplesThatMeetEveryConstraint) {
  Verdict verdict;
  for (const std::string& op : family_members()) {
    const auto model = make_model(op);
    std::uint64_t met = 0;
    for (const Case& example : model->examples()) {
      model->evaluate(example, verdict);
      EXPECT_EQ(verdict.validity, Validity::valid) << to_text(model->signature(), example);
      EXPECT_EQ(labels_of(*model, verdict.broken), "") << to_text(model->signature(), example);
      met |= verdict.met;
    }
    EXPECT_EQ(labels_of(*model, ~met), "") << op;
  }
}

void hide_at_random(Case& c, Random& random) {
  for (List<Tensor>& instances : c.inputs) {
    for (Tensor& tensor : instances) {
      if (random.one_in(3)) continue;
      tensor.drop_values();
      for (std::int64_t& dim : tensor.shape) dim = random.one_in(2) ? kUnknownDim : dim;
      if (random.one_in(3)) tensor.shape = {kUnknownRank};
    }
  }
}

TEST(Families, CoverTheStaticAnswerHoweverMuchIsHidden) {
  Random random(1);
  Verdict whole;
  Verdict partial;
  const auto is_covered = [](const Output& wide, const Output& narrow) {
    return wide.dtype == narrow.dtype && covers(wide.shape, narrow.shape);
  };
  for (const std::string& op : family_members()) {
    const auto model = make_model(op);
    const std::span<const Case> examples = model->examples();
    for (int round = 0; round < 30; ++round) {
      Case c = random.pick(examples);
      model->evaluate(c, whole);
      hide_at_random(c, random);
      model->evaluate(c, partial);
      ASSERT_TRUE(partial.validity == Validity::valid && partial.broken == 0 &&
                  std::equal(partial.outputs.begin(), partial.outputs.end(), whole.outputs.begin(),
                             whole.outputs.end(), is_covered))
          << to_text(model->signature(), c);
    }
  }
}

TEST(Families, RuleAsDocumented) {
  for (const auto& [call, expected] : std::initializer_list<Row>{
           {"Abs(x=fp16[2,-1])", "float16[2,-1]"},
           {"Abs(x=fp16[-2])", "float16[-2]"},
           {"Abs(x=fp16[2,0])", "float16[2,0] beyond C1"},
           {"Abs(x=fp16[1,1,1,1,1,1,1,1,1])", "float16[1,1,1,1,1,1,1,1,1] beyond C1"},
           {"Abs(x=complex64[2])", "float32[2]"},
           {"Acos(x=complex64[2])", "complex64[2]"},
           {"Addcmul(input_data=fp16[], x1=fp16[], x2=fp16[], value=fp16[1])", "unspecified"},
           {"InplaceAdd(x=fp16[4], indices=int32[2], v=fp16[2])", "float16[4]"},
           {"Elu(x=fp16[2], alpha=-3.0)", "float16[2] beyond A1"},
           {"Cast(x=fp16[2])", "[2]"},
           {"IsNan(x=fp16[2])", "bool[2]"},
           {"Tril(x=fp16[2])", "float16[2] beyond C1"},
           {"EluGrad(grads=fp16[-1,3], activations=fp16[2,-1])", "float16[2,3]"},
           {"EluGrad(grads=fp16[-2], activations=fp16[2])", "float16[2]"},
           {"EluGrad(grads=fp16[1], activations=fp16[2])", "reject C1"},
           {"EluGrad(grads=fp16[2], activations=fp32[2])", "[2] beyond C2"},
           {"TanhGrad(y=fp16[1], dy=fp16[2])", "unspecified"},
           {"ApplyAdagradD(var=fp16[4], accum=fp16[4], lr=fp16[1], grad=fp16[4])", "float16[4], float16[4]"},
           {"AddN(x=(fp16[2], fp16[2]), N=3)", "float16[2] beyond C4"},
           {R"(KLDivV2(x=fp16[2], target=fp16[2], reduction="none"))", "float16[2]"},
           {R"(KLDivV2(x=fp16[2], target=fp16[2], reduction="sum"))", "()"},
           {"Sub(x1=fp16[4,1], x2=fp16[3])", "float16[4,3]"},
           {"Less(x1=fp16[4,1], x2=fp16[3])", "bool[4,3]"},
           {"SelectV2(condition=bool[2,1,1], then=fp16[3,1], else=fp16[4])", "float16[2,3,4]"},
           {"Lerp(start=fp16[2], end=fp16[-2], weight=fp16[3])", "reject C1"},
           {"ForeachAbs(x=(fp16[2], fp16[-1,3]))", "float16[2], float16[-1,3]"},
           {"ForeachAbs(x=(fp16[2]), out.y=1)", "float16[2]"},
           {"ForeachAbs(x=(fp16[2]), out.y=2)", "unspecified"},
           {"ForeachMulList(x1=(fp16[2]), x2=(fp16[2], fp16[2]))", "reject C1"},
           {"ForeachAddScalarList(x=(fp16[3], fp16[4]), scalars=fp32[2])", "float16[3], float16[4]"},
           {"ForeachAddScalarList(x=(fp16[3], fp16[4]), scalars=fp32[1])", "reject C4"},
           {"Sort(x=fp16[2,3], axis=-2)", "float16[2,3], [2,3]"},
           {"Sort(x=fp16[2,3], axis=2)", "reject C1"},
           {"Cumsum(x=fp16[2], axis=int32[1]{-2})", "reject C1"},
           {"ScatterAdd(var=fp16[5,-1], indices=int32[2], updates=fp16[2,3])", "float16[5,3]"},
           {"ScatterNdAdd(var=fp16[5,3], indices=int32[4,3], updates=fp16[4])", "reject C1"},
           {"DropOutDoMaskV3D(x=fp16[129], mask=uint8[16])", "reject C1"},
       }) {
    EXPECT_EQ(answer(call), expected) << call;
  }
}

TEST(Families, RequireOneElementOfDocumentedScalars) {
  const auto dense = [](const std::string& lr) {
    return answer("ApplyAdagrad(var=fp16[4], accum=fp16[4], grad=fp16[4], lr=fp16" + lr + ")");
  };
  const auto sparse = [](const std::string& epsilon) {
    return answer(
        "SparseApplyAdagradV2(var=fp16[4,8], accum=fp16[4,8], grad=fp16[2,8], indices=int32[2], "
        "lr=fp16[1], epsilon=fp16" +
        epsilon + ")");
  };
  for (const char* shape : {"[3]", "[4]", "[0]", "[1,2]", "[-1,2]"}) {
    EXPECT_EQ(dense(shape), "reject C4") << shape;
    EXPECT_EQ(sparse(shape), "reject C5") << shape;
  }
  for (const char* shape : {"[1]", "[-1]", "[-2]"}) {
    EXPECT_EQ(dense(shape), "float16[4]") << shape;
    EXPECT_EQ(sparse(shape), "float16[4,8], float16[4,8]") << shape;
  }
  EXPECT_EQ(dense("[]"), "float16[4] beyond C3");
  EXPECT_EQ(dense("[1,1]"), "unspecified");
  EXPECT_EQ(answer("FusedMulAddNL2loss(x1=fp16[4], x2=fp16[4], x3=fp16[3])"), "reject C4");
  EXPECT_EQ(answer("ThresholdV2(x=fp16[4], threshold=fp16[3])"), "unspecified");
}

TEST(Families, TolerateRefusingDTypesThatTheOpDefOmits) {
  Signature signature = parse_signature("Neg(x: {float16 float64}) -> y");
  signature.dtype_rows = {{{DTypeSet{DType::float16}}, {DTypeSet{DType::float16}}}};
  const auto model = attach_model(signature).model;
  EXPECT_EQ(answer(*model, "Neg(x=float16[2])"), "float16[2]");
  EXPECT_EQ(answer(*model, "Neg(x=float64[2])"), "float64[2] beyond T1");
}

std::string answer_in(std::string_view family, std::string_view signature, std::string_view call) {
  try {
    return answer(*join_family(parse_signature(signature), family), call);
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Families, TakeNewcomersByPosition) {
  EXPECT_EQ(
      answer_in("broadcast", "Hypot(a, b, gain: float) -> c", "Hypot(a=fp16[2,1], b=fp16[3], gain=1.0)"),
      "float16[2,3]");
  EXPECT_EQ(answer_in("same-shape", "Mine(a, bits: int) -> b", "Mine(a=fp16[2], bits=1)"),
            "float16[2] beyond A1");
  EXPECT_EQ(answer_in("equal-shapes", "Mine(a, b, c) -> d", "Mine(a=fp16[2], b=fp16[2], c=fp16[1])"),
            "reject C1");
  EXPECT_EQ(answer_in("ConcatD", "Join(parts: dynamic, axis: int, n: int) -> whole",
                      "Join(parts=(fp16[2], fp16[3]), axis=0, n=2)"),
            "float16[5]");
}

TEST(Families, SayWhyANewcomerCannotJoin) {
  EXPECT_THAT(answer_in("brodcast", "Mine(a, b) -> c", ""),
              testing::AllOf(testing::HasSubstr("'brodcast'"), testing::HasSubstr("broadcast")));
  EXPECT_EQ(
      answer_in("same-shape", "Mine(a, b, c) -> d", ""),
      "Mine does not fit the family 'same-shape': against Acosh(x) -> y, the model lacks the operator's "
      "input 'b'");
}

}  // namespace
}  // namespace infercheck::reference
