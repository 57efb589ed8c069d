// The model-writing API, through small models of its own.
#include <gmock/gmock.h>

#include "answers.h"
#include "core/error.h"
#include "reference/engine/declaration.h"
#include "reference/family.h"

namespace infercheck::reference {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_answers(std::initializer_list<Row> rows) {
  for (const Row& row : rows) EXPECT_EQ(answer(row.call), row.expected) << row.call;
}

void slide_window(Call& call) {
  const Operand& x = call.input("x");
  const Dim size = call.integer("size");
  call.require("C1", x.rank() >= 1, x[-1] >= size);
  call.output("y", x.with(-1, (x[-1] - size) / call.integer("stride") + 1));
  call.output("z", {ceil_div(x[-1], 2), min(x[-1], 4), x.product()});
}

const Family kTestWindow{
    .operators = {"TestWindow(x, size: int = 3, stride: int = 2) -> y, z"},
    .constraints = {semantic("C1", "The window fits")},
    .rule = slide_window,
};

TEST(Searcher, CarriesIntervalsThroughArithmetic) {
  expect_answers({{"TestWindow(x=fp16[2,7])", "[2,3], [4,4,14]"},
                  {"TestWindow(x=fp16[2,0..4])", "[2,1], [2,3..4,6..8]"},
                  {"TestWindow(x=fp16[0,-1])", "[0,-1], [-1,-1,0]"},
                  {"TestWindow(x=fp16[2,0..2])", "reject C1"}});
}

TEST(Searcher, LeavesWhatHasNoMeaningUnspecified) {
  expect_answers({{"TestWindow(x=fp16[7], stride=0)", "unspecified"},
                  {"TestWindow(x=fp16[4611686018427387904,4])", "unspecified"},
                  {"TestWindow(x=fp16[])", "unspecified"}});
}

void split_sum(Call& call) {
  const Operand& x = call.input("x");
  const Dim sum = x[0] + x[1];
  const Dim twice = x[0] * 2;
  call.require("C1", sum == 10);
  call.require("C2", twice.multiple_of(4), x[1] == x[2]);
  call.require("C3", x[0] <= 1);
  call.output("y", x + Dims{twice});
}

const Family kTestSum{
    .operators = {"TestSum(x) -> open, y, trailing"},
    .constraints = {semantic("C1", "a + b is 10"), semantic("C2", "a is even, and b is c"),
                    device("C3", "a is at most 1")},
    .rule = split_sum,
};

TEST(Searcher, PassesLateFactsThroughEarlierArithmetic) {
  expect_answers({{"TestSum(x=fp16[-1,-1,4])", "[-2], [6,4,4,12]"},
                  {"TestSum(x=fp16[-1,-1,11])", "reject C2"},
                  {"TestSum(x=fp16[-1,-1,3])", "reject C2"}});
}

TEST(Searcher, NeverNarrowsByADeviceLimit) {
  const auto model = make_model("TestSum");
  const Verdict verdict = verdict_on(*model, "TestSum(x=fp16[-1,-1,-1])");
  EXPECT_EQ(to_text(verdict.outputs.back()), "[-1,-1,-1,-1]");
  EXPECT_EQ(labels_of(*model, verdict.met), " C1 C2");
  EXPECT_EQ(verdict.open_outputs, 1);
}

void count_ones(Call& call) {
  std::int64_t ones = 0;
  for (const Dim dim : call.input(0)) {
    if (dim == 1) ++ones;
  }
  call.output(0, {ones, 7});
}

const Family kTestOnes{
    .operators = {"TestOnes(x) -> y", "TestOnesToo(input) -> output"},
    .rule = count_ones,
    .identities = {"axis-alias($0, $0, +1)"},
    .examples = {"($0=float16[1])"},
};

TEST(Searcher, ForksOnAnUndecidedCondition) {
  expect_answers({{"TestOnes(x=fp16[1,-1,2..])", "[1..2,7]"}, {"TestOnesToo(input=fp16[1,2])", "[1,7]"}});
}

TEST(Searcher, SaysLessWhenTheBudgetRunsOut) {
  expect_answers({{"TestOnes(x=fp16[-1,-1,-1,-1,-1,-1,-1,-1])", "[-1,7]"}, {"TestOnes(x=fp16[-2])", "[-2]"}});
}

TEST(Searcher, BindsAFamilyToEachMembersNames) {
  const auto model = make_model("TestOnesToo");
  EXPECT_EQ(to_text(model->signature(), model->examples()[0]), "TestOnesToo(input=float16[1])");
  EXPECT_EQ(model->identities()[0].extra_axes, 1);
}

TEST(Searcher, StaysExactWithManyInstancesOfTheHighestRank) {
  const auto model = make_model("Concat");
  Case c = parse_case("Concat(concat_dim=int64[], x=(fp16[-2]))", model->signature()).call;
  Tensor x{.dtype = DType::float16};
  for (std::size_t axis = 0; axis < kMaxRank; ++axis) x.shape.push_back(2);
  c.inputs[1].resize(kMaxInstances, x);
  c.inputs[1].back().shape[24] = 3;
  Verdict verdict;
  model->evaluate(c, verdict);
  x.shape[24] = kUnknownDim;
  ASSERT_EQ(verdict.outputs.size(), 1);
  EXPECT_EQ(verdict.outputs[0].shape, x.shape);
}

const Family kTestTypo{.operators = {"TestTypo(x) -> y"}, .rule = [](Call& call) { call.input("z"); }};

TEST(Declaration, NamesWhatItCannotRead) {
  EXPECT_THAT([] { answer("TestTypo(x=fp16[])"); }, ThrowsMessage<Error>(HasSubstr("'z'")));
  for (const Row& row : {Row{"Op(x)", "'->'"}, Row{"Op(x: optinal) -> y", "'optinal'"},
                         Row{"Op(x: {fp17}) -> y", "'fp17'"}, Row{"Op(n = 1) -> y", "no attribute type"},
                         Row{"Op(x y) -> z", "'x y'"}, Row{"Op -> y", "parentheses"}}) {
    EXPECT_THAT([&] { parse_signature(row.call); }, ThrowsMessage<Error>(HasSubstr(row.expected)));
  }
  for (const Row& row : {Row{"sound(x)", "no identity"}, Row{"commutative(x)", "number of operands"},
                         Row{"unknown-rank(q)", "'q'"}}) {
    EXPECT_THAT([&] { parse_identity(row.call, parse_signature("Op(x) -> y")); },
                ThrowsMessage<Error>(HasSubstr(row.expected)));
  }
}

TEST(Declaration, FindsAnAxisInAnInputOrAnAttribute) {
  const Identity by_input = make_model("ConcatV2")->identities()[0];
  const Identity by_attribute = make_model("ConcatD")->identities()[0];
  EXPECT_EQ(by_input.ports, std::vector<std::size_t>{0});
  EXPECT_TRUE(!by_input.axis.is_attribute && by_input.axis.index == 1);
  EXPECT_TRUE(by_attribute.axis.is_attribute && by_attribute.axis.index == 0);
}

Attachment attach(std::string_view signature) { return attach_model(parse_signature(signature)); }

TEST(Attach, ExplainsAMismatch) {
  for (const Row& row : {
           Row{"Unmodelled(x) -> y", ""},
           Row{"Add(x2, x1) -> y", "input 0 is 'x2', but the model calls it 'x1'"},
           Row{"Add(x1) -> y", "the operator lacks the model's input 'x2'"},
           Row{"Add(x1, x2, x3) -> y", "the model lacks the operator's input 'x3'"},
           Row{"Add(x1, x2, alpha: float) -> y", "the model lacks the operator's attribute 'alpha'"},
           Row{"Add(x1, x2: dynamic) -> y", "input 'x2' has another type in the model"},
           Row{"Add(x1, x2) -> z", "output 0 is 'z', but the model calls it 'y'"},
       }) {
    const Attachment attachment = attach(row.call);
    EXPECT_EQ(attachment.model, nullptr) << row.call;
    EXPECT_EQ(attachment.mismatch, row.expected);
  }
}

TEST(Attach, KeepsOnlyWhatBothSignaturesAllow) {
  const auto model = attach("MhcPost(x, h_res, h_out: optional, h_post) -> y").model;
  for (const Port& port : model->signature().inputs) EXPECT_EQ(port.presence, Presence::required);
  EXPECT_EQ(model->examples().size(), make_model("MhcPost")->examples().size() - 1);
}

TEST(Attach, TakesDefaultsAndDTypesFromTheOperator) {
  const auto model =
      attach(
          "AdaptiveMaxPool3d(x: {float64}, output_size: [int], indices_dtype: dtype = int64) -> y, indices")
          .model;
  EXPECT_EQ(answer(*model, "AdaptiveMaxPool3d(x=float64[1,2,2,2], output_size=[1])"),
            "float64[1,1,1,1], int64[1,1,1,1]");
  EXPECT_EQ(model->examples()[0].inputs[0][0].dtype, DType::float64);
}

TEST(Attach, FitsExamplesToADeclaredCombinationOfDTypes) {
  Signature signature = parse_signature("Add(x1: {float16 int8}, x2: {float16 int8}) -> y");
  signature.dtype_rows = {{.inputs = {{DType::int8}, {DType::int8}}, .outputs = {{}}}};
  const auto model = attach_model(signature).model;
  EXPECT_EQ(to_text(signature, model->examples()[0]), "Add(x1=int8[2,3], x2=int8[2,3])");
}

TEST(Attach, LeavesTheOperatorsOwnExtrasUnspecified) {
  const auto model = attach("Add(x1, x2, bias: optional, alpha: int = 1) -> y").model;
  EXPECT_EQ(answer(*model, to_text(model->signature(), model->examples()[0])), "float16[2,3]");
  EXPECT_EQ(answer(*model, "Add(x1=fp16[2], x2=fp16[2], alpha=2)"), "float16[2] beyond A1");
  EXPECT_EQ(answer(*model, "Add(x1=fp16[2], x2=fp16[2], bias=fp16[2])"), "unspecified");
}

TEST(Attach, StillJudgesTheAnswerWhenAKernelHintIsSet) {
  const auto model = attach("GLU(x, dim: int = -1, enable_uncache: int = 0, mode: int = 0) -> y").model;
  EXPECT_EQ(answer(*model, to_text(model->signature(), model->examples()[0])).find("beyond"),
            std::string::npos);
  EXPECT_EQ(answer(*model, "GLU(x=fp16[2,4])"), "float16[2,2]");
  EXPECT_EQ(answer(*model, "GLU(x=fp16[2,4], enable_uncache=1)"), "float16[2,2] beyond A1");
  EXPECT_EQ(answer(*model, "GLU(x=fp16[2,4], enable_uncache=1, mode=1)"), "unspecified");
}

TEST(Attach, ServesAnEarlierVersionThatLacksTheLastAttributes) {
  const auto model = attach("GLU(x) -> y").model;
  ASSERT_NE(model, nullptr);
  EXPECT_TRUE(model->signature().attributes.empty());
  EXPECT_EQ(answer(*model, "GLU(x=fp16[2,4])"), "float16[2,2]");
  EXPECT_EQ(answer(*model, "GLU(x=fp16[2,3])"), "reject C2");
  ASSERT_FALSE(model->examples().empty());
  for (const Case& example : model->examples()) EXPECT_TRUE(example.attributes.empty());
  for (const Identity& identity : model->identities()) EXPECT_NE(identity.law, Law::axis_alias);

  EXPECT_EQ(attach("ConcatD(x: dynamic) -> y").mismatch,
            "the operator lacks the model's attribute 'concat_dim'");
}

TEST(Attach, GivesEveryEarlierVersionValidExamplesOrAReason) {
  int attached = 0;
  for (const std::string& op : modelled_operators()) {
    Signature signature = make_model(op)->signature();
    while (!signature.attributes.empty()) {
      signature.attributes.pop_back();
      const auto [model, mismatch] = attach_model(signature);
      EXPECT_EQ(model == nullptr, !mismatch.empty()) << op;
      if (model == nullptr) continue;
      ++attached;
      for (const Case& example : model->examples()) {
        const std::string text = to_text(model->signature(), example);
        EXPECT_EQ(verdict_on(*model, text).validity, Validity::valid) << text;
      }
    }
  }
  EXPECT_GT(attached, 100);
}

void copy_by_mode(Call& call) {
  if (call.integer("mode") == 1) call.require("C1", call.input("x").rank() == 1);
  call.output("y", call.input("x"));
}

const Family kModal{
    .operators = {"TestModal(x, mode: int = 0) -> y"},
    .constraints = {semantic("C1", "In mode 1, x is a vector")},
    .rule = copy_by_mode,
    .examples = {"(x=float16[2,2])", "(x=float16[2], mode=1)"},
};

TEST(Attach, RefusesAnEarlierVersionThatCannotReachAConstraint) {
  const Attachment attachment = attach("TestModal(x) -> y");
  EXPECT_EQ(attachment.model, nullptr);
  EXPECT_EQ(attachment.mismatch, "the operator lacks the model's attribute 'mode'");
}

TEST(Attach, DropsTheLimitsOfChipsThatTheOperatorIsNotBuiltFor) {
  Signature signature = make_model("MhcPost")->signature();
  signature.chips = {"Ascend950"};
  const auto model = attach_model(signature).model;
  EXPECT_EQ(labels_of(*model, UINT64_MAX), " C1 C2 C3 C4 C5");
  for (const Case& example : model->examples()) EXPECT_EQ(example.chip, "");
}

}  // namespace
}  // namespace infercheck::reference
