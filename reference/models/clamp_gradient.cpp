// The gradient of a learned clamp bound: a sum over all the elements of three tensors of one shape.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/clamp_gradient.cases.
#include "by_role.h"

namespace infercheck::reference {
namespace {

using namespace by_role;

void sum_to_scalar(Call& call, const Roles& roles) {
  const DType dtype = call.input(0).dtype();
  const DType mask = call.input(1).dtype();
  require_equal(call, "C1", roles);
  call.require("C2", call.input(2).dtype() == dtype, mask == dtype || mask == DType::boolean);
  for_each_operand(call, roles.main, [&](const Operand& operand) { require_plain(call, "C3", operand); });
  write_results(call, roles, {}, dtype);
}

const Family kClampGradient{
    .operators = {"ActULQClampMaxGrad(y_grad, clamp_max_mask: untyped, x_clamped_loss) -> clamp_max_grad",
                  "ActULQClampMinGrad(y_grad, clamp_min_mask: untyped, x_clamped_loss) -> clamp_min_grad"},
    .constraints = {semantic("C1", "The three inputs have one shape"),
                    device("C2", "The inputs have one dtype, but the mask may be bool"), plain_tensors("C3")},
    .rule_by_role = sum_to_scalar,
    .examples = {"($0=float16[2,3], $1=float16[2,3], $2=float16[2,3])",
                 "($0=float32[5], $1=bool[5], $2=float32[5])"},
};

}  // namespace
}  // namespace infercheck::reference
