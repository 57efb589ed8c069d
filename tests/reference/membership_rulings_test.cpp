// Where a member of a plain family is documented to do more, or less, than its neighbours.
#include "answers.h"

namespace infercheck::reference {
namespace {

void expect_members(std::initializer_list<Row> rows) {
  for (const auto& [call, expected] : rows) EXPECT_EQ(answer(call), expected) << call;
}

TEST(Membership, ClaimsOnlyUndisputedDTypes) {
  expect_members({
      {"Acos(x=int32[2])", "[2]"},
      {"Asin(x=int32[2])", "int32[2]"},
      {"Atan(x=fp16[2])", "[2]"},
      {"Log(x=fp16[2])", "float16[2]"},
      {"Log(x=bool[2])", "[2]"},
      {"Abs(x=int32[2])", "int32[2]"},
      {"Neg(x=complex64[2])", "complex64[2]"},
      {"ComplexAbs(x=complex32[2])", "float16[2]"},
      {"ComplexAbs(x=complex64[2])", "float32[2]"},
      {"ComplexAbs(x=int32[2])", "[2]"},
      {"Dequantize(x=int8[2], min_range=fp32[1], max_range=fp32[1])", "float32[2]"},
      {"Polar(abs=fp32[2], angle=fp32[2])", "complex64[2]"},
      {"Mul(x1=fp16[2], x2=fp16[1])", "float16[2]"},
      {"Mul(x1=fp16[2], x2=fp32[1])", "[2] beyond C2"},
      {R"(MseLoss(predict=fp16[2], label=fp16[2], reduction="none"))", "float16[2]"},
      {"SmoothL1Loss(predict=fp16[2], label=fp16[2])", "[2]"},
  });
}

TEST(Membership, ToleratesRefusalsPastAMembersOwnLimit) {
  expect_members({
      {"AdaCast(x=uint16[1,1,1,2])", "float16[1,1,1,2]"},
      {"AdaCast(x=uint16[1,1,1,1,2])", "float16[1,1,1,1,2] beyond L1"},
      {"CumulativeLogsumexp(x=fp16[1,1,1,1,1,2], axis=int32[1]{0})", "float16[1,1,1,1,1,2]"},
      {"CumulativeLogsumexp(x=fp16[1,1,1,1,1,1,2], axis=int32[1]{0})", "float16[1,1,1,1,1,1,2] beyond L1"},
      {"Mod(x1=fp16[1000,1], x2=fp16[1000])", "float16[1000,1000]"},
      {"Mod(x1=fp16[1000,1], x2=fp16[1001])", "float16[1000,1001] beyond L1"},
      {"AssignAdd(ref=int64[1], value=int64[1])", "int64[1]"},
      {"AssignAdd(ref=int64[2], value=int64[2])", "int64[2] beyond L1"},
      {"ScatterMax(var=fp16[2147483647], indices=int32[2], updates=fp16[2])", "float16[2147483647]"},
      {"ScatterMax(var=fp16[2147483648], indices=int32[2], updates=fp16[2])",
       "float16[2147483648] beyond L1"},
  });
}

TEST(Membership, TakesScalarsOfNoDimsWhereThoseAreDocumented) {
  const auto lars = [](const std::string& rate) {
    return answer(
        "LarsV2Update(w=fp32[4], g=fp32[4], w_square_sum=fp32[], g_square_sum=fp32[], weight_decay=fp32[], "
        "learning_rate=fp32" +
        rate + ")");
  };
  EXPECT_EQ(lars("[]"), "float32[4]");
  EXPECT_EQ(lars("[1]"), "float32[4] beyond C3");
  EXPECT_EQ(lars("[2]"), "reject C4");
}

TEST(Membership, LeavesDisputedShapesOpen) {
  expect_members({
      {"Assign(ref=fp16[2], value=fp16[3])", "reject C1"},
      {"Assign(ref=fp16[2], value=fp16[3], validate_shape=false)", "unspecified"},
      {"AtanGrad(y=fp16[2], dy=fp16[1])", "unspecified"},
      {"AsinhGrad(y=fp16[], dy=fp16[1])", "unspecified"},
      {"AsinhGrad(y=fp16[1], dy=fp16[])", "unspecified"},
      {"ClipByValue(x=fp16[2], clip_value_min=fp16[1], clip_value_max=fp16[1])", "float16[2]"},
      {"ClipByValue(x=int8[2], clip_value_min=int8[1], clip_value_max=int8[1])", "unspecified"},
      {"BinaryCrossEntropyGrad(x=fp16[2], y=fp16[2], grad_output=fp16[2])", "()"},
      {R"(BinaryCrossEntropyGrad(x=fp16[2], y=fp16[2], grad_output=fp16[2], reduction="none"))", "[2]"},
  });
}

TEST(Membership, RejectsWhatTheDocumentationForbids) {
  expect_members({
      {"EluGradV2(grads=fp16[2], activations=fp16[1])", "reject C1"},
      {"SiluGrad(dy=fp16[2], x=fp16[1])", "reject C1"},
      {"SoftShrinkGrad(input_grad=fp16[2], input_x=fp16[1])", "reject C1"},
      {"AddN(x=(fp16[2], fp16[1]), N=2)", "reject C1"},
      {"AccumulateNV2(x=(fp16[2], fp16[1]), N=2)", "reject C1"},
      {"AbsGrad(y=fp16[2], dy=fp16[1])", "reject C1"},
      {"AcosGrad(y=fp16[2], dy=fp16[1])", "reject C1"},
      {"AsinGrad(y=fp16[2], dy=fp16[1])", "reject C1"},
      {"AsinhGrad(y=fp16[2], dy=fp16[1])", "reject C1"},
      {"HardShrinkGrad(gradients=fp16[2], features=fp16[1])", "reject C1"},
      {"InvGrad(x=fp16[2], grad=fp16[1])", "reject C1"},
      {"LpLoss(predict=fp16[2], label=fp16[1])", "reject C1"},
      {"ForeachMinimumList(x1=(fp16[2]), x2=(fp16[3]))", "reject C1"},
      {"FusedMulAddN(x1=fp16[4], x2=fp16[4], x3=fp16[3])", "reject C4"},
      {"LogSoftmaxGrad(grad=fp16[2], x=fp16[1])", "reject C6"},
      {"SortWithIndex(x=fp16[2], index=int32[3])", "reject C6"},
      {"InplaceAdd(x=fp16[4,3], indices=int32[2,1], v=fp16[2,1,3])", "reject C7"},
      {"SparseApplyAdagradV2(var=fp32[4,8], accum=fp32[5,8], lr=fp32[1], epsilon=fp32[1], grad=fp32[2,8], "
       "indices=int32[2])",
       "reject C6"},
      {"ForeachAddScalar(x=(fp16[2]), scalar=fp16[2])", "reject C4"},
      {"ForeachAddScalarList(x=(fp16[3], fp16[4]), scalars=fp32[1,2])", "unspecified"},
      {"DropOutDoMaskV3D(x=fp16[129], mask=uint8[32])", "float16[129]"},
      {"DropOutDoMaskV3D(x=fp16[129], mask=uint8[256])", "unspecified"},
  });
}

TEST(Membership, BroadcastsAsFarAsDocumented) {
  expect_members({
      {"Addcdiv(input_data=fp16[2,1], x1=fp16[1], x2=fp16[3], value=fp16[1])", "float16[2,3]"},
      {"Addcmul(input_data=fp16[2], x1=fp16[-2], x2=fp16[3], value=fp16[1])", "reject C1"},
      {"Relu6Grad(gradients=fp16[2,1], features=fp16[3]) on Ascend950", "float16[2,3]"},
      {"Relu6Grad(gradients=fp16[2,1], features=fp16[3]) on Ascend910B", "float16[2,3] beyond L1"},
      {"Relu6Grad(gradients=fp16[2,3], features=fp16[1]) on Ascend910B", "float16[2,3]"},
      {"L1LossGrad(grads=fp16[1], predict=fp16[2], label=fp16[2]) on Ascend950", "float16[2]"},
      {"L1LossGrad(grads=fp16[1], predict=fp16[2], label=fp16[2]) on Ascend910B", "float16[2] beyond L1"},
      {"AcoshGrad(y=fp16[1,3], dy=fp16[3])", "float16[1,3]"},
      {"AcoshGrad(y=fp16[2,3], dy=fp16[3])", "float16[2,3] beyond L1"},
      {"AcoshGrad(y=fp16[2,3], dy=fp16[3,2])", "reject C1"},
      {"Heaviside(input=fp16[2,3], values=fp16[1])", "float16[2,3]"},
      {"Heaviside(input=fp16[2,3], values=fp16[3])", "float16[2,3] beyond L1"},
      {"LogSigmoidGrad(grads=fp16[1], features=fp16[3])", "unspecified"},
      {"AddMatMatElements(c=fp16[1,3], a=fp16[2,3], b=fp16[3], beta=fp16[1], alpha=fp16[1])", "unspecified"},
  });
}

TEST(Membership, BroadcastsBesideLeadingScalars) {
  const std::string scalars = "x1=fp16[1], x2=fp16[1], x3=fp16[1], greater_y=fp16[1], select_e=fp16[1], ";
  expect_rulings("LambUpdateWithLrV2", {{scalars + "x4=fp16[2,1], x5=fp16[3])", "[2,3]"},
                                        {scalars + "x4=fp16[2], x5=fp16[3])", "reject C1"}});
}

TEST(Membership, BroadcastIntoKeepsTheTargetsShape) {
  expect_rulings("KlDivLossGrad",
                 {
                     {"grad=fp16[1], input=fp16[2,3], target=fp16[2,1])", "float16[2,3]"},
                     {"grad=fp16[], input=fp16[2,3], target=fp16[2,3])", "float16[2,3] beyond C3"},
                     {"grad=fp16[2], input=fp16[2,3], target=fp16[2,3])", "reject C1"},
                     {"grad=fp16[3], input=fp16[2,1], target=fp16[2,1])", "unspecified"},
                     {"grad=fp16[1,3], input=fp16[3], target=fp16[3])", "unspecified"},
                     {"grad=fp16[-1], input=fp16[2,1], target=fp16[-2])", "float16[2,1]"},
                     {"grad=fp16[3], input=fp16[-1,-1], target=fp16[1,1])", "float16[-1,3]"},
                     {"grad=fp16[3], input=fp16[-2], target=fp16[3])", "float16[-2]"},
                 });
  expect_rulings("SigmoidCrossEntropyWithLogitsGrad",
                 {
                     {"predict=fp16[2,3], target=fp16[2,3], dout=fp16[3])", "float16[2,3] beyond L1"},
                     {"predict=fp16[2,3], target=fp16[3], dout=fp16[2,3])", "reject C4"},
                 });
}

TEST(Membership, EqualListsMatchPlaceByPlace) {
  expect_members({
      {"ForeachDivList(x1=(fp16[-1], fp16[4]), x2=(fp16[2], fp16[-2]))", "float16[2], float16[4]"},
      {"ForeachDivList(x1=(fp16[2], fp16[4]), x2=(fp16[4], fp16[2]))", "reject C1"},
      {"ForeachDivList(x1=(fp16[2]), x2=(fp16[1,2]))", "reject C1"},
      {"ForeachLerpList(x1=(fp16[-2]), x2=(fp16[2]), weight=(fp16[3]))", "reject C1"},
      {"ForeachBinaryOp(x1=(fp16[2]), x2=(fp16[2]))", "float16[2]"},
      {"ForeachAddList(x1=(fp16[2]), x2=(fp16[3]), alpha=fp16[1])", "reject C1"},
      {"ForeachAddList(x1=(fp16[2]), x2=(fp16[2]), alpha=fp16[2])", "reject C4"},
  });
}

}  // namespace
}  // namespace infercheck::reference
