#include "fixture.h"

namespace infercheck::host {
namespace {

using Ops::Base::ToString;

TEST(HostShape, AListLongerThanTheArrayGivesAScalar) {
  const gert::Shape shape{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  EXPECT_TRUE(shape.IsScalar());
  EXPECT_EQ(sizeof shape, 248U);
}

TEST(HostShape, GetDimIgnoresTheRank) {
  gert::Shape shape{4, 5, 6};
  shape = gert::Shape{9};
  EXPECT_EQ(shape.GetDim(1), 5);
  EXPECT_EQ(shape.GetDim(24), 0);
  EXPECT_EQ(shape.GetDim(25), INT64_MIN);
  EXPECT_EQ(shape.GetDim(-1), INT64_MIN);
  shape.SetDimNum(3);
  EXPECT_EQ(ToString(shape), "[9, 5, 6]");
}

TEST(HostShape, SetDimRaisesTheRankOneShort) {
  gert::Shape shape;
  shape.SetDim(0, 7);
  EXPECT_TRUE(shape.IsScalar());
  shape.SetDim(2, 8);
  shape.SetDim(25, 9);
  shape[3] = 1;
  EXPECT_EQ(ToString(shape), "[7, 0]");
}

TEST(HostShape, AppendDimStopsAtTheLargestRank) {
  gert::Shape shape;
  for (int dim = 0; dim < 20; ++dim) shape.AppendDim(dim).AppendDim(dim);
  EXPECT_EQ(shape.GetDimNum(), 25U);
  EXPECT_EQ(shape.GetDim(24), 12);
}

TEST(HostShape, TheSizeIsAPlainSignedProduct) {
  EXPECT_EQ(gert::Shape().GetShapeSize(), 1);
  EXPECT_EQ(gert::Shape({-1, 3}).GetShapeSize(), -3);
  EXPECT_EQ(gert::Shape({-1, -1}).GetShapeSize(), 1);
  EXPECT_EQ(gert::Shape({1LL << 40, 1LL << 40, 0}).GetShapeSize(), INT64_MIN);
}

TEST(HostShape, AReadPastTheRankIsNotedAndMeetsTheFiller) {
  TestOp op(unary());
  op.shape = [](ShapeContext& context) {
    const gert::Shape& x = *context.GetInputShape(0);
    context.GetOutputShape(0)
        ->AppendDim(x.GetDim(1))
        .AppendDim(context.GetInputTensor(0)->GetStorageShape()[1]);
    return ge::GRAPH_SUCCESS;
  };
  EXPECT_EQ(op.run("x=float32[2,3]"), "[3,3]");
  EXPECT_EQ(op.outcome.notes.overread, kNoSite);
  EXPECT_EQ(op.run("x=float32[2]"), "[0,0]");
  EXPECT_NE(op.outcome.notes.overread, kNoSite);
  op.options.poison = 77;
  EXPECT_EQ(op.run("x=float32[2]"), "[77,77]");
  op.options.poison = 0;
  EXPECT_EQ(op.run("x=float32[2]"), "[0,0]");
}

TEST(HostShape, GrowingACopyExposesTheFiller) {
  TestOp op(unary());
  op.shape = [](ShapeContext& context) {
    gert::Shape copy = *context.GetInputShape(0);
    copy.SetDimNum(2);
    *context.GetOutputShape(0) = copy;
    context.GetOutputShape(0)->SetDimNum(3);
    return ge::GRAPH_SUCCESS;
  };
  EXPECT_EQ(op.run("x=float32[2]"), "[2,0,0]");
  EXPECT_NE(op.outcome.notes.overread, kNoSite);
  op.options.poison = 77;
  EXPECT_EQ(op.run("x=float32[2]"), "[2,77,0]");
  EXPECT_EQ(op.outcome.writes[0].dims_written, 0b011U);
}

TEST(HostShape, OutputsStartAsUnwrittenScalarsOnEveryCall) {
  TestOp op(unary() + output("z"));
  op.inspect("x=float32[2]", [](ShapeContext& context) { *context.GetOutputShape(1) = {5, 6}; });
  EXPECT_EQ(op.outcome.writes[0].rank, kNoSite);
  EXPECT_NE(op.outcome.writes[1].rank, kNoSite);
  op.inspect("x=float32[2]", [](ShapeContext& context) { context.GetOutputShape(1)->SetDimNum(2); });
  EXPECT_EQ(to_text(op.outcome), "[], [0,0]");
  EXPECT_EQ(op.outcome.writes[1].dims_written, 0U);
}

TEST(HostShape, CopyingAnOutputCopiesWhatWasWritten) {
  TestOp op(unary() + output("z"));
  op.inspect("x=float32[2]", [](ShapeContext& context) {
    gert::Shape& y = *context.GetOutputShape(0);
    y.SetDimNum(3);
    y[2] = 0;
    *context.GetOutputShape(1) = y;
  });
  EXPECT_EQ(op.outcome.writes[0].dims_written, 0b100U);
  EXPECT_EQ(op.outcome.writes[1].dims_written, 0b100U);
}

TEST(HostShape, AWriteThroughARawPointerCounts) {
  TestOp op(unary());
  op.inspect("x=float32[2]", [](ShapeContext& context) {
    context.GetOutputShape(0)->SetDimNum(2);
    (&(*context.GetOutputShape(0))[0])[1] = 4;
  });
  EXPECT_EQ(op.outcome.writes[0].dims_written, 0b11U);
}

TEST(HostShape, AnExcessRankIsReportedAndAnOverrunEndsTheCall) {
  TestOp op(unary());
  op.inspect("x=float32[2]", [](ShapeContext& context) { context.GetOutputShape(0)->SetDimNum(26); });
  EXPECT_EQ(op.outcome.outputs[0].excess_rank, 26U);

  const std::function<void(gert::Shape&)> misuses[] = {
      [](gert::Shape& shape) { gert::Shape(shape).SetScalar(); },
      [](gert::Shape& shape) { gert::Shape() = shape; },
      [](gert::Shape& shape) { static_cast<void>(shape.operator==(shape)); },
      [](gert::Shape& shape) { shape[30] = 1; },
  };
  for (const auto& misuse : misuses) {
    op.shape = [&](ShapeContext& context) {
      context.GetOutputShape(0)->SetDimNum(31);
      misuse(*context.GetOutputShape(0));
      return ge::GRAPH_SUCCESS;
    };
    EXPECT_EQ(op.run("x=float32[2]"), "crash: shape-overrun");
  }
  op.inspect("x=float32[2]", [](ShapeContext&) {});
  EXPECT_EQ(to_text(op.outcome), "[]");
}

TEST(HostShape, AChangedInputDoesNotReachTheNextCall) {
  TestOp op(unary());
  op.inspect("x=float32[2]",
             [](ShapeContext& context) { const_cast<gert::Shape&>(*context.GetInputShape(0))[5] = 9; });
  op.inspect("x=float32[2]",
             [](ShapeContext& context) { EXPECT_EQ(context.GetInputShape(0)->GetDim(5), 0); });
}

}  // namespace
}  // namespace infercheck::host
