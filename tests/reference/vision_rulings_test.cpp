// The vision operators: what their documents settle, and what they leave open.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

TEST(VisionRulings, ResizeTakesItsShapeFromSizeAlone) {
  const std::string call = "x=float16[2,3,4,5]@NCHW, size=int32[2]";
  expect_rulings(
      "ResizeBilinearV2",
      {{call + "{8,9})", "float32[2,3,8,9]"},
       {call + "{8,9}, scales=[3.0,3.0], dtype=float16)", "float16[2,3,8,9]"},
       {call + "{8,9}, dtype=uint8)", "[2,3,8,9] beyond L5"},
       {call + "{8,9}, align_corners=true, half_pixel_centers=true)", "float32[2,3,8,9] beyond L3"},
       {call + ")", "float32[2,3,-1,-1]"},
       {call + "{0,9})", "reject C2"},
       {call + "{-1,9})", "unspecified"},
       {"x=float32[-2]@NHWC, size=int32[2]{8,9})", "float32[-1,8,9,-1]"},
       {"x=float32[2,3,4,5], size=int32[2]{8,9})", "unspecified"},
       {"x=float32[3,4,5]@NCHW, size=int32[2]{8,9})", "reject C1"},
       {"x=float32[0,3,4,5]@NCHW, size=int32[2]{8,9})", "float32[0,3,8,9] beyond L2"}});
  expect_rulings("ResizeNearestNeighborV2",
                 {{call + "{8,9}, scales=[2.0,2.0])", "float16[2,3,8,9] beyond L4"},
                  {"x=float16[-2]@NCHW, size=int32[-2])", "float16[-1,-1,-1,-1]"}});
  expect_rulings("ResizeLinear", {{"x=float32[2,3,4]@NCL, size=int32[1]{7})", "float32[2,3,7] beyond L1"},
                                  {"x=float32[2,3,4], size=int32[]{7})", "unspecified"}});
}

TEST(VisionRulings, InputSizeStandsInForTheOriginalImage) {
  const std::string call = "grads=float32[2,-1,8,9]@NCHW, original_image=";
  expect_rulings("ResizeBilinearV2Grad",
                 {{call + "float16[-1,3,4,5]@NCHW)", "float16[2,3,4,5]"},
                  {call + "float32[2,3,4,5]@NCHW, input_size=[6,7])", "float32[2,3,4,5]"},
                  {call + "float32[0]@NCHW, input_size=[2,3,6,7])", "float32[2,3,6,7]"},
                  {call + "float32[0]@NCHW, input_size=[2,3,0,7])", "reject C2"},
                  {call + "float32[1,3,4,5]@NCHW)", "reject C4"},
                  {call + "float32[2,4,5,3]@NHWC)", "unspecified"}});
}

TEST(VisionRulings, Strips) {
  const std::string call = "x=float32[2,3,4,5]@NCHW, size=int32[2]";
  expect_rulings("SyncResizeBilinearV2",
                 {{call + ", split_size=[8,6])", "float32[2,3,8,6]"},
                  {call + "{8,9}, split_size=[8,6], dst_start_w=4)", "float32[2,3,8,6] beyond L4"},
                  {call + "{8,9}, split_size=[6])", "unspecified"}});
  expect_rulings(
      "SyncResizeBilinearV2Grad",
      {{"grads=float32[2,3,8,9]@NCHW, original_image=float16[2,3,4,5]@NCHW)", "[2,3,4,5] beyond L5"}});
}

TEST(VisionRulings, OnnxResize) {
  const std::string x = R"(x=float32[2,3,4,5]@NCHW, coordinate_transformation_mode="align_corners")";
  expect_rulings("Resize",
                 {{x + ", sizes=int64[4])", "float32[2,3,-1,-1]"},
                  {x + ", sizes=int64[4]{2,6,8,9})", "unspecified"},
                  {x + ", scales=float32[0], sizes=int64[4]{2,3,8,9})", "float32[2,3,8,9] beyond L3"},
                  {x + ", scales=float32[4]{1,1,2,3})", "float32[2,3,8,15] beyond L3"},
                  {x + ", scales=float32[4]{1,1,2,1.5})", "unspecified"},
                  {x + ")", "unspecified"}});
  expect_rulings("ResizeD",
                 {{R"(x=float32[2,3,4,5]@NCHW, sizes=[10], scales=[2.0], mode="linear"))", "reject C4"},
                  {"x=float32[2,3,4,5]@NCHW, sizes=[8,9])", "unspecified"}});
  expect_rulings(
      "ResizeGrad",
      {{R"(grads=float32[8,9,2,3], original_size=int32[4], mode="cubic", data_format="HWNC"))",
        "float32[-1,-1,2,3]"},
       {R"(grads=float32[-2], original_size=int32[3]{2,3,4}, mode="linear"))", "float32[2,3,1,4]"}});
}

TEST(VisionRulings, ScalesRoundDownWherePrecisionCannotMatter) {
  const std::string x = "x=float32[2,3,5,10,7]@NCDHW";
  expect_rulings(
      "UpsampleNearest3d",
      {{x + ", scales=[1.5,0.25,1.3])", "float32[2,3,7,2,9]"},
       {x + ", scales=[1.0,0.7,1.0])", "unspecified"},
       {x + ", scales=[0.1,1.0,1.0])", "reject C2 L2"},
       {x + ", scales=[2.0,2.0,2.0], output_size=[10,20,14])", "reject C4"},
       {x + ")", "reject C4"},
       {"x=float32[1,1,4000001,-1,4]@NCDHW, scales=[1.5,1.5,2.0])", "float32[1,1,6000001,-1,8] beyond L2"},
       {"x=float32[2,3,5,10,7], output_size=[4,5,6])", "float32[2,3,4,5,6] beyond L1"},
       {"x=float32[2,3,5,10,7]@NDHWC, output_size=[4,5,6])", "unspecified"}});
  expect_rulings("UpsampleNearestExact3d",
                 {{x + ", output_size=[4,5,6], scale_d=2.0)", "float32[2,3,4,5,6] beyond L3"}});
  expect_rulings("ResizeUpsampleTrilinear", {{"input=float32[2,3,5,10,7], scales_d=2.0)", "unspecified"}});
}

TEST(VisionRulings, UpsampleGradients) {
  const std::string call = "grad_output=float32[2,3,8,10,12]@NCDHW, input_size=[2,3,4,5,6]";
  expect_rulings("UpsampleTrilinear3dGrad",
                 {{call + ", scales=[2.0,2.0,2.0], output_size=[8,10,12])", "float32[2,3,4,5,6] beyond L3"},
                  {call + ", scales=[2.0,2.0,3.0])", "reject C5"},
                  {call + ")", "reject C2"}});
  expect_rulings("UpsampleNearest2dGrad",
                 {{"grad_output=float16[-2], output_size=[8,9], input_size=[2,3,4,5])", "float16[2,3,4,5]"},
                  {"grad_output=float16[1,3,8,9], output_size=[8,9], input_size=[2,3,4,5])", "reject C4"}});
}

TEST(VisionRulings, GridSampling) {
  expect_rulings("GridSample",
                 {{"x=float32[-1,5,6,3], grid=float32[4,7,8,2], channel_last=true)", "float32[4,3,7,8]"},
                  {"x=float32[-2], grid=float32[4,7,8,9,3])", "float32[4,-1,7,8,9]"},
                  {"x=float32[-2], grid=float32[-2])", "float32[-2]"},
                  {"x=float32[4,5,6,7,2], grid=float32[4,7,8,9,3], channel_last=true)", "unspecified"},
                  {"x=float32[4,3,5,6], grid=float16[4,7,8,2])", "[4,3,7,8] beyond L3"}});
  expect_rulings("GridSampler3D", {{R"(x=float32[4,5,6,7,2], grid=float32[4,7,8,9,3], data_format="NDHWC"))",
                                    "float32[4,7,8,9,2]"},
                                   {"x=float32[4,5,6,7,2]@NDHWC, grid=float32[4,7,8,9,3])", "unspecified"}});
  expect_rulings("GridSampler2DGrad", {{"grad=float32[4,7,8,3]@NHWC, x=float32[-2]@NHWC, grid=float32[-2])",
                                        "float32[4,-1,-1,3], float32[4,7,8,2]"}});
}

TEST(VisionRulings, RegionsOfInterest) {
  const std::string aligned =
      "spatial_scale=1.0, pooled_height=6, pooled_width=7, features=float32[2,3,8,9], ";
  expect_rulings("ROIAlign", {{aligned + "rois=float32[-2], rois_n=int32[4])", "float32[4,3,6,7]"},
                              {aligned + "rois=float32[4,5], rois_n=int32[2])", "reject C5"},
                              {aligned + "rois=float32[0,5])", "float32[0,3,6,7] beyond L2"}});
  const std::string rotated = "pooled_h=4, pooled_w=7, spatial_scale=1.0, ";
  expect_rulings("RoiAlignRotated", {{rotated + "x=float32[2,3,8,9], rois=float32[6,6])", "()"},
                                     {rotated + "x=float32[2,3,8,9], rois=float32[4,5])", "reject C4 L5"}});
  const std::string gradient = rotated + "y_grad_shape=[2,8,9,3], x_grad=float32[5,4,7,3], ";
  expect_rulings("RoiAlignRotatedGrad", {{gradient + "rois=float32[6,5])", "float32[2,8,9,3]"},
                                         {gradient + "rois=float32[5,6])", "reject C4 C5"}});
  expect_rulings("RoiPoolingWithArgMax",
                 {{"x=float16[-2], rois=float16[4,5], pooled_h=6, pooled_w=7, spatial_scale_h=1.0, "
                   "spatial_scale_w=1.0, pool_channel=3)",
                   "float16[4,3,6,7], int32[4,3,6,7] beyond L5"}});
  const std::string deformed =
      "grad=float32[4,3,6,7], x=float32[1,3,8,9], rois=float32[4,5], output_size=[6,7]";
  expect_rulings("DeformableRoiPoolGrad",
                 {{deformed + ")", "float32[1,3,8,9], float32[0]"},
                  {deformed + ", offset=float32[-2])", "float32[1,3,8,9], float32[4,2,6,7]"},
                  {deformed + ", offset=float32[4,3,6,7])", "reject C5"},
                  {deformed + ", offset=float32[0])", "unspecified"}});
}

TEST(VisionRulings, CropsAndColumns) {
  const std::string crops = "box_index=int32[5], crop_size=int32[2]{6,7}, x=float32[2,8,9,3]";
  expect_rulings("CropAndResize",
                 {{crops + "@NHWC, boxes=float16[-1,4])", "float16[5,6,7,3]"},
                  {crops + R"(@NHWC, boxes=float16[5,4], method="bilinear_v2"))", "[5,6,7,3] beyond L3"},
                  {crops + "@NCHW, boxes=float32[5,4])", "unspecified"}});
  const std::string window = "dilation=[1,1], padding=[0,0], stride=[1,1], output_size=int32[2]{4,6}, ";
  expect_rulings("Col2ImV2", {{window + "kernel_size=int32[2]{2,3}, x=float32[-2])", "float32[-1,-1,4,6]"},
                              {window + "kernel_size=int32[2]{2,3}, x=float32[2,17,12])", "reject C4"},
                              {window + "kernel_size=int32[2]{2,3}, x=float32[2,18,11])", "reject C5"},
                              {window + "kernel_size=int32[2]{2,3}, x=float32[18,12])", "unspecified"}});
}

TEST(VisionRulings, Overlaps) {
  expect_rulings("Iou", {{"bboxes=float32[3,4], gtboxes=float32[5,4])", "float32[5,3]"},
                         {"bboxes=float32[4,-1], gtboxes=float32[4,5], aligned=true)", "float32[5,1]"}});
  expect_rulings("IouV2", {{"bboxes=float32[5,4], gtboxes=float32[-2], aligned=true)", "float32[5,1]"}});
  const std::string pairs = "bboxes=float32[4,5], gtboxes=float32[4,5]";
  expect_rulings("GIoU", {{pairs + ")", "unspecified"}, {pairs + ", is_cross=false)", "float32[1,5]"}});
  expect_rulings("CIoU", {{pairs + ", is_cross=false)", "float32[1,5] beyond L4"}});
  expect_rulings("DIoUGrad", {{pairs + ", dy=float32[1,5], is_cross=false, trans=true)", "reject C4"}});
  expect_rulings("RotatedIou",
                 {{"boxes=float32[2,5,3], query_boxes=float32[2,5,3], is_cross=false)", "()"},
                  {"boxes=float32[2,5,3], query_boxes=float32[2,5,4], is_cross=false)", "reject C2"}});
  expect_rulings("Iou3D",
                 {{"bboxes=float32[-1,7,3], gtboxes=float32[2,7,2001])", "float32[2,3,2001] beyond L3"},
                  {"bboxes=float32[2,5,3], gtboxes=float32[2,7,4])", "reject C1"}});
}

}  // namespace
}  // namespace infercheck::reference
