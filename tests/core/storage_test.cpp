#include "core/storage.h"

#include <gmock/gmock.h>

#include "core/cxx/proto.h"
#include "core/error.h"
#include "core/text/parse.h"
#include "core/text/print.h"

namespace infercheck {
namespace {

std::string stored_as(const std::string& tensor) {
  const Signature signature = parse_proto("REG_OP(Op).INPUT(x, TensorType::ALL()).OP_END_FACTORY_REG(Op)");
  const std::string text = "Op(x=" + tensor + ")";
  const Case c = parse_case(text, signature).call;
  EXPECT_EQ(to_text(signature, c), text);
  return to_text(*storage_shape(c.inputs[0][0], *c.inputs[0][0].storage));
}

TEST(Storage, AShapeFollowsFromItsFormat) {
  EXPECT_EQ(stored_as("float16[2,17,4,5]@NCHW/NC1HWC0"), "[2,2,4,5,16]");
  EXPECT_EQ(stored_as("int8[2,4,5,33]@NHWC/NC1HWC0"), "[2,2,4,5,32]");
  EXPECT_EQ(stored_as("float16[2,17,3,4,5]@NCDHW/NDC1HWC0"), "[2,3,2,4,5,16]");
  EXPECT_EQ(stored_as("float16[2,3,4,5,17]@NDHWC/NDC1HWC0"), "[2,3,2,4,5,16]");
  EXPECT_EQ(stored_as("float16[3,20,40]@ND/FRACTAL_NZ"), "[3,3,2,16,16]");
}

TEST(Storage, ALayoutThatCannotBeIsRefused) {
  for (const char* tensor : {"float16[2,3]@NCHW/NC1HWC0", "float16[2,3,4,5]@ND/NC1HWC0",
                             "float16[-1,3]@ND/FRACTAL_NZ", "float16[2,3]@ND/NHWC"})
    EXPECT_THAT([&] { stored_as(tensor); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("can be stored as")))
        << tensor;
}

}  // namespace
}  // namespace infercheck
