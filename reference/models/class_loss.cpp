// Losses over classes: the scores have the classes second, and a target names one for each other position.
#include "reference/models/by_role.h"
#include "reference/models/choices.h"
#include "reference/models/indexing.h"

namespace infercheck::reference::class_loss {
namespace {

/// Requires a known reduction, and says whether it gives one loss for all the targets.
bool is_reduced(Call& call) {
  const std::string_view reduction = call.text("reduction");
  insist(call, "C1", is_one_of(reduction, {"none", "mean", "sum"}));
  return reduction != "none";
}

/// PyTorch takes scores of any rank from 1, so a rank that the operator's declaration omits is unspecified.
void require_targets(Call& call, const Operand& scores, std::initializer_list<std::int64_t> ranks) {
  const Operand& target = call.input("target");
  insist(call, "C2", scores.rank() >= 1);
  if (scores.rank() == 1) call.unspecified();
  insist(call, "C2", target.rank() == scores.rank() - 1);
  insist(call, "C2", target == scores.without(1));
  if (!is_among(scores.size(), ranks)) call.unspecified();
}

/// Some documents only count the weights, so the right number in another rank is unspecified.
void require_weights(Call& call, Dim classes) {
  const Operand& weight = call.input("weight");
  if (!weight.present()) return;
  insist(call, "C3", weight.product() == classes);
  if (weight.rank() != 1) call.unspecified();
}

void require_plain_tensors(Call& call, const Roles& roles, const Operand& scores) {
  call.require("C4", scores.all_positive());
  by_role::for_each_operand(call, roles.main,
                            [&](const Operand& input) { call.require("C4", input.format() == Format::nd); });
}

/// Inference need not read the targets, so one out of range is a reason to refuse but no duty.
void require_named_classes(Call& call, Dim classes) {
  const Operand& target = call.input("target");
  call.require("C5", true);
  if (!target.constant()) return;
  for (const Dim label : target.values()) {
    call.require("C5", either(label.within(0, classes - 1), label == call.integer("ignore_index")));
  }
}

void require_operands(Call& call, const Roles& roles, const Operand& scores,
                      std::initializer_list<std::int64_t> ranks) {
  require_targets(call, scores, ranks);
  require_weights(call, scores[1]);
  require_plain_tensors(call, roles, scores);
  require_named_classes(call, scores[1]);
}

void require_one_element(Call& call, Name label, const Operand& input) {
  insist(call, label, input.all_within(1, 1));
  if (input.rank() > 1) call.unspecified();
}

/// A reduced loss may have a gradient of [] or [1], and a function may refuse the one that is not declared.
void require_gradient(Call& call, const Operand& gradient, bool reduced, std::int64_t declared_rank) {
  const Operand& target = call.input("target");
  if (reduced) {
    require_one_element(call, "C7", gradient);
  } else {
    insist(call, "C7", gradient.rank() == target.rank());
    insist(call, "C7", gradient == target);
  }
  call.require("C8", either(!reduced, gradient.rank() == declared_rank));
}

/// Only the earlier documents of cross entropy state this.
void limit_batch(Call& call, const Operand& scores) {
  constexpr std::int64_t kTooManyRows = 200'000;
  call.require("L1", scores[0] < kTooManyRows);
}

/// zloss and lse_for_zloss are left open: they are unsupported, and the documents differ on their shapes.
void cross_entropy(Call& call, const Roles& roles) {
  const Operand& input = call.input("input");
  // The documents spell the mode both ways.
  if (call.text("reduction") == "None") return call.unspecified();
  const bool reduced = is_reduced(call);
  require_operands(call, roles, input, {2});
  limit_batch(call, input);
  call.output("loss", reduced ? Dims{1} : input.before(1), input.dtype());
  call.output("log_prob", input, input.dtype());
}

void cross_entropy_gradient(Call& call, const Roles& roles) {
  const Operand& log_prob = call.input("log_prob");
  const bool reduced = is_reduced(call);
  require_operands(call, roles, log_prob, {2});
  require_gradient(call, call.input("grad_loss"), reduced, 0);
  call.require("C9", !call.input("grad_zloss").present());
  limit_batch(call, log_prob);
  call.output("x_grad", log_prob, by_role::common_dtype(call, "C6", roles));
}

/// The declarations of NLL allow a scalar in place of [N], and do not say for which N.
void excuse_scalar_batch(Call& call, const Operand& input) {
  if (both(call.input("x").rank() == 2, input.rank() == 0)) call.unspecified();
}

void negative_log_likelihood(Call& call, const Roles& roles) {
  const Operand& x = call.input("x");
  const bool reduced = is_reduced(call);
  excuse_scalar_batch(call, call.input("target"));
  require_operands(call, roles, x, {2, 4});
  const std::optional<DType> dtype = by_role::common_dtype(call, "C6", roles);
  call.output("y", reduced ? Dims{1} : x.without(1), dtype);
  // Without a reduction it holds nothing of use, so it is left open.
  if (reduced) call.output("total_weight", {1}, dtype);
}

void negative_log_likelihood_gradient(Call& call, const Roles& roles) {
  const Operand& x = call.input("x");
  const Operand& y_grad = call.input("y_grad");
  const Operand& total_weight = call.input("total_weight");
  const bool reduced = is_reduced(call);
  excuse_scalar_batch(call, call.input("target"));
  require_operands(call, roles, x, {2, 4});
  if (!reduced) excuse_scalar_batch(call, y_grad);
  require_gradient(call, y_grad, reduced, 1);
  // Only the mean reads it.
  if (call.text("reduction") == "mean") require_one_element(call, "C9", total_weight);
  call.require("C8", total_weight.rank() == 1);
  if (total_weight.rank().known()) call.require("C8", total_weight.all_within(1, 1));
  call.output("x_grad", x, by_role::common_dtype(call, "C6", roles));
}

constexpr Clause kReduction = semantic("C1", "reduction is none, mean or sum");
constexpr Clause kTargets = semantic("C2", "target has the shape of the scores without their classes");
constexpr Clause kWeights = semantic("C3", "weight has an element for each class");
constexpr Clause kPlain = device("C4", "The scores are not empty, and each input has the format ND");
constexpr Clause kNamedClasses = device("C5", "Each constant target is a class or ignore_index");
constexpr Clause kOneDType = device("C6", "The inputs other than target have one dtype");
constexpr Clause kGradient =
    semantic("C7", "The loss's gradient has the shape of target, or one element if the loss is reduced");
constexpr Clause kBatch = device("L1", "The batch is below 200,000");

/// From the REG_OP comment in ops-nn, and aclnnCrossEntropyLoss.md there and in cann-ops.
const Family kCrossEntropy{
    .operators = {"CrossEntropyLoss(input: {float16 float32 bfloat16}, target: untyped {int32 int64}, "
                  R"(weight: optional untyped {float32}, reduction: key string = "mean", )"
                  "ignore_index: int = -100, label_smoothing: float = 0.0, "
                  "lse_square_scale_for_zloss: float = 0.0, return_zloss: bool = false) "
                  "-> loss, log_prob, zloss: open, lse_for_zloss: open"},
    .constraints = {kReduction, kTargets, kWeights, kPlain, kNamedClasses, kBatch},
    .rule_by_role = cross_entropy,
    .examples = {"(input=float16[4,5], target=int64[4], weight=float32[5])",
                 R"((input=float32[3,7], target=int64[3], reduction="none"))",
                 R"((input=bfloat16[6,2], target=int64[6], reduction="sum"))",
                 R"((input=float32[2,3], target=int64[2], weight=float32[3], reduction="none"))"},
};

/// From the REG_OP comment in ops-nn, and aclnnCrossEntropyLossGrad.md there and in cann-ops. The last input,
/// which is reserved, is omitted so as to fit both its names: lse_gor_zloss in the REG_OP and lse_for_zloss
/// in the OpDefs.
const Family kCrossEntropyGradient{
    .operators = {"CrossEntropyLossGrad(grad_loss: {float16 float32 bfloat16}, "
                  "log_prob: {float16 float32 bfloat16}, target: untyped {int32 int64}, "
                  "weight: optional untyped {float32}, grad_zloss: optional {float16 float32 bfloat16}, "
                  R"(reduction: key string = "mean", ignore_index: int = -100, )"
                  "label_smoothing: float = 0.0, lse_square_scale_for_zloss: float = 0.0) -> x_grad"},
    .constraints = {kReduction, kTargets, kWeights, kPlain, kNamedClasses,
                    device("C6", "log_prob and the gradients have one dtype"), kGradient,
                    device("C8", "The gradient of a reduced loss is a scalar"),
                    device("C9", "grad_zloss is absent"), kBatch},
    .rule_by_role = cross_entropy_gradient,
    .examples = {"(grad_loss=float16[], log_prob=float16[4,5], target=int64[4], weight=float32[5])",
                 R"((grad_loss=float32[3], log_prob=float32[3,7], target=int64[3], reduction="none"))",
                 R"((grad_loss=bfloat16[], log_prob=bfloat16[6,2], target=int64[6], reduction="sum"))"},
};

/// From the REG_OP comment, aclnnNLLLoss.md and aclnnNLLLoss2d.md in ops-nn. All three give a reduced loss
/// and total_weight the shape [1], where PyTorch has scalars.
const Family kLikelihood{
    .operators = {"NLLLoss(x: {float16 float32 bfloat16}, target: untyped {int32 int64 uint8}, "
                  R"(weight: optional {float16 float32 bfloat16}, reduction: key string = "mean", )"
                  "ignore_index: int = -100) -> y, total_weight"},
    .constraints = {kReduction, kTargets, kWeights, kPlain, kNamedClasses, kOneDType},
    .rule_by_role = negative_log_likelihood,
    .examples = {"(x=float32[4,5], target=int32[4], weight=float32[5])",
                 R"((x=float16[3,7], target=int64[3], reduction="none"))",
                 R"((x=float32[2,3,4,5], target=int32[2,4,5], weight=float32[3], reduction="none"))",
                 R"((x=bfloat16[2,6,3,4], target=int64[2,3,4], weight=bfloat16[6], reduction="sum"))"},
};

/// From the REG_OP comment, aclnnNLLLossBackward.md and aclnnNLLLoss2dBackward.md in ops-nn.
const Family kLikelihoodGradient{
    .operators = {"NLLLossGrad(x: {float16 float32 bfloat16}, y_grad: {float16 float32 bfloat16}, "
                  "target: untyped {int32 int64 uint8}, weight: {float16 float32 bfloat16}, "
                  R"(total_weight: {float16 float32 bfloat16}, reduction: key string = "mean", )"
                  "ignore_index: int = -100) -> x_grad"},
    .constraints = {kReduction, kTargets, kWeights, kPlain, kNamedClasses, kOneDType, kGradient,
                    device("C8", "total_weight and the gradient of a reduced loss are [1]"),
                    semantic("C9", "For a mean, total_weight holds one element")},
    .rule_by_role = negative_log_likelihood_gradient,
    .examples = {"(x=float32[4,5], y_grad=float32[1], target=int32[4], weight=float32[5], "
                 "total_weight=float32[1])",
                 "(x=float16[3,7], y_grad=float16[3], target=int64[3], weight=float16[7], "
                 R"(total_weight=float16[1], reduction="none"))",
                 "(x=float32[2,3,4,5], y_grad=float32[2,4,5], target=int32[2,4,5], weight=float32[3], "
                 R"(total_weight=float32[1], reduction="none"))",
                 "(x=bfloat16[2,6,3,4], y_grad=bfloat16[1], target=int64[2,3,4], weight=bfloat16[6], "
                 R"(total_weight=bfloat16[1], reduction="sum"))"},
};

}  // namespace
}  // namespace infercheck::reference::class_loss
