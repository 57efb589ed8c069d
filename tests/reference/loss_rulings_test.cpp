// The losses over classes: what their documents settle, and what they leave open.
#include <gtest/gtest.h>

#include "answers.h"
#include "reference/engine/declaration.h"

namespace infercheck::reference {
namespace {

TEST(LossRulings, CrossEntropyLoss) {
  const std::string batch = "input=float16[4,5], target=int64[4]";
  expect_rulings(
      "CrossEntropyLoss",
      {{batch + ")", "float16[1], float16[4,5]"},
       {batch + R"(, reduction="sum"))", "float16[1], float16[4,5]"},
       {batch + R"(, reduction="none"))", "float16[4], float16[4,5]"},
       {batch + R"(, reduction="None"))", "unspecified"},
       {batch + R"(, reduction="max"))", "reject C1"},
       {batch + ", return_zloss=true)", "float16[1], float16[4,5] beyond A1"},
       {batch + ", weight=float32[4])", "reject C3"},
       {batch + ", weight=float32[1,5])", "unspecified"},
       {R"(input=float16[-2], target=int64[4], weight=float32[5], reduction="none"))",
        "float16[4], float16[4,5]"},
       {"input=float16[-2], target=int64[-2], weight=float32[-2])", "float16[1], float16[-1,-1]"},
       {"input=float16[4,5], target=int64[5])", "reject C2"},
       {"input=float16[4,5,6], target=int64[4])", "reject C2"},
       {"input=float16[], target=int64[])", "reject C2"},
       {"input=float16[4,5,6], target=int64[4,6])", "unspecified"},
       {"input=float16[5], target=int64[])", "unspecified"},
       {"input=float16[0,5], target=int64[0])", "float16[1], float16[0,5] beyond C4"},
       {"input=float16[2,5], target=int64[2]{4,-100})", "float16[1], float16[2,5]"},
       {"input=float16[2,5], target=int64[2]{4,5})", "float16[1], float16[2,5] beyond C5"},
       {"input=float16[200000,5], target=int64[200000])", "float16[1], float16[200000,5] beyond L1"}});
}

TEST(LossRulings, CrossEntropyLossGrad) {
  const std::string batch = "log_prob=float16[4,5], target=int64[4], grad_loss=";
  expect_rulings("CrossEntropyLossGrad",
                 {{batch + "float16[])", "float16[4,5]"},
                  {batch + "float16[1])", "float16[4,5] beyond C8"},
                  {batch + "float16[1,1])", "unspecified"},
                  {batch + "float16[4])", "reject C7"},
                  {batch + R"(float16[4], reduction="none"))", "float16[4,5]"},
                  {batch + R"(float16[], reduction="none"))", "reject C7"},
                  {batch + "float32[])", "[4,5] beyond C6"},
                  {batch + "float16[], grad_zloss=float16[])", "float16[4,5] beyond C9"},
                  {"grad_loss=float16[-2], log_prob=float16[-2], target=int64[-2], weight=float32[-2])",
                   "float16[-1,-1]"}});
}

TEST(LossRulings, CrossEntropyAttachesAsItIsDeclared) {
  const std::string attributes = R"(reduction: string = "mean", ignore_index: int = -100, )"
                                 "label_smoothing: float = 0.0, lse_square_scale_for_zloss: float = 0.0";
  const Attachment forward =
      attach_model(parse_signature("CrossEntropyLoss(input, target, weight: optional, " + attributes +
                                   ", return_zloss: bool = false) -> loss, log_prob, zloss, lse_for_zloss"));
  EXPECT_NE(forward.model, nullptr) << forward.mismatch;
  const auto expect_attachment = [&](const std::string& last) {
    const auto [model, mismatch] = attach_model(parse_signature(
        "CrossEntropyLossGrad(grad_loss, log_prob, target, weight: optional, grad_zloss: optional, " + last +
        ": optional, " + attributes + ") -> x_grad"));
    ASSERT_NE(model, nullptr) << mismatch;
    const std::string call =
        "CrossEntropyLossGrad(grad_loss=float16[], log_prob=float16[4,5], target=int64[4]";
    EXPECT_EQ(answer(*model, call + ")"), "float16[4,5]");
    EXPECT_EQ(answer(*model, call + ", " + last + "=float16[4])"), "unspecified");
  };
  expect_attachment("lse_for_zloss");
  expect_attachment("lse_gor_zloss");
}

TEST(LossRulings, NLLLoss) {
  expect_rulings("NLLLoss",
                 {{"x=float32[4,5], target=int32[4])", "float32[1], float32[1]"},
                  {R"(x=float32[4,5], target=int32[4], reduction="none"))", "float32[4]"},
                  {R"(x=float32[2,3,-1,5], target=int32[-1,4,5], reduction="none"))", "float32[2,4,5]"},
                  {R"(x=float32[-2], target=int32[-2], reduction="none"))", "float32[-2]"},
                  {"x=float32[-2], target=int32[-2], weight=float32[-2])", "float32[1], float32[1]"},
                  {"x=float32[4,5], target=int32[4], weight=float16[5])", "[1], [1] beyond C6"},
                  {"x=float32[2,3,4,5], target=int32[2,3,4])", "reject C2"},
                  {"x=float32[2,3,4,5], target=int32[2,4,5], weight=float32[5])", "reject C3"},
                  {"x=float32[4,5], target=int32[])", "unspecified"},
                  {"x=float32[5], target=int32[])", "unspecified"},
                  {"x=float32[2,3,4], target=int32[2,4])", "unspecified"}});
}

TEST(LossRulings, NLLLossGrad) {
  const std::string batch = "x=float32[4,5], target=int32[4], weight=float32[5], y_grad=float32";
  expect_rulings("NLLLossGrad",
                 {{batch + "[1], total_weight=float32[1])", "float32[4,5]"},
                  {batch + "[], total_weight=float32[])", "float32[4,5] beyond C8"},
                  {batch + "[4], total_weight=float32[1])", "reject C7"},
                  {batch + "[1], total_weight=float32[2])", "reject C9"},
                  {batch + R"([1], total_weight=float32[2], reduction="sum"))", "float32[4,5] beyond C8"},
                  {batch + R"([5], total_weight=float32[1], reduction="none"))", "reject C7"},
                  {batch + R"([], total_weight=float32[1], reduction="none"))", "unspecified"},
                  {"x=float32[-2], y_grad=float32[-2], target=int32[2,4,5], weight=float32[3], "
                   "total_weight=float32[-2])",
                   "float32[2,3,4,5]"}});
}

}  // namespace
}  // namespace infercheck::reference
