// The overlap of two sets of boxes, and its gradients.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::overlap {
namespace {

constexpr std::int64_t kCorners = 4;

constexpr Clause kBoxes =
    semantic("C1", "Each set of boxes has the rank and the coordinates that are documented");
constexpr Clause kPaired = semantic("C2", "Sets that are compared pair by pair have as many boxes");
constexpr Clause kMode = semantic("C3", "mode is iou or iof");
constexpr Clause kBatch = semantic("C4", "The two sets have one batch");
constexpr Clause kDims = device("L2", "Each dim is from 1 to 2^20");
constexpr Clause kOneDType = device("L3", "The inputs have one dtype");

struct Counts {
  Dim first, second;
};

/// The numbers of boxes in two matrices that have the coordinates along `axis`.
Counts count_boxes(Call& call, std::int64_t axis, bool paired) {
  const auto count = [&](const Operand& boxes) {
    expect_plain(call, boxes);
    insist(call, "C1", boxes.rank() == 2);
    call.require("C1", boxes[axis] == kCorners);
    limit_dims(call, boxes);
    return boxes[1 - axis];
  };
  call.require("C3", is_one_of(call.text("mode"), {"iou", "iof"}));
  const Counts counts{count(call.input("bboxes")), count(call.input("gtboxes"))};
  if (paired) call.require("C2", counts.first == counts.second);
  return counts;
}

std::optional<DType> box_dtype(Call& call) { return one_dtype(call, "L3", {"bboxes", "gtboxes"}); }

/// Aligned boxes have their coordinates along `kAlignedAxis`. The true boxes index the output's rows.
template <std::int64_t kAlignedAxis>
void plain(Call& call) {
  const bool aligned = call.integer("aligned") != 0;
  const auto [predicted, truths] = count_boxes(call, aligned ? kAlignedAxis : 1, aligned);
  const auto eps = static_cast<float>(call.real("eps"));
  call.require("L4", eps == 0 || eps == 0.01F || eps == 1);
  call.output("overlap", {truths, aligned ? 1 : predicted}, box_dtype(call));
}

/// is_cross is the default but is not supported, and the documents disagree on what it would give.
Dim count_pairs(Call& call) {
  if (call.integer("is_cross") != 0) call.unspecified();
  return count_boxes(call, 0, true).first;
}

void penalised(Call& call) { call.output("overlap", {1, count_pairs(call)}, box_dtype(call)); }

void complete(Call& call) {
  const Dims shape{1, count_pairs(call)};
  const std::optional<DType> dtype = box_dtype(call);
  call.output("overlap", shape, dtype);
  if (call.require("L4", call.integer("atan_sub_flag") != 0)) call.output("atan_sub", shape, dtype);
}

void penalised_gradients(Call& call) {
  const Operand& dy = call.input("dy");
  require_shape(call, "C4", dy, {count_pairs(call)});
  expect_plain(call, dy);
  call.require("L4", call.integer("trans") != 0, call.text("mode") == "iou");
  const std::optional<DType> dtype = one_dtype(call, "L3", {"dy", "bboxes", "gtboxes"});
  call.output("dbboxes", call.input("bboxes"), dtype);
  call.output("dgtboxes", call.input("gtboxes"), dtype);
}

/// [batch, first set, second set], from two inputs of [batch, fields, boxes].
Dims crossed(Call& call, std::int64_t fields) {
  constexpr std::int64_t kMostQueries = 2000;
  const Operand& boxes = call.input(0);
  const Operand& queries = call.input(1);
  insist(call, "C1", both(boxes.rank() == 3, queries.rank() == 3));
  call.require("C1", boxes[1] == fields, queries[1] == fields);
  call.require("C4", boxes[0] == queries[0]);
  expect_plain(call, boxes);
  expect_plain(call, queries);
  limit_dims(call, boxes + queries);
  call.require("L3", queries[2] <= kMostQueries);
  return {boxes[0], boxes[2], queries[2]};
}

template <std::int64_t kFields>
void batched(Call& call) {
  call.output(0, crossed(call, kFields), call.input(0).dtype());
}

void rotated(Call& call) {
  constexpr std::int64_t kLargestBatch = 8;
  constexpr std::int64_t kMostBoxes = 65'472;
  constexpr std::int64_t kMostPairs = 31'426'560;
  const Dims shape = crossed(call, 5);
  call.require("C3", is_one_of(call.text("mode"), {"iou", "iof"}));
  call.require("L4", call.text("mode") == "iou", call.real("v_threshold") == 0,
               call.real("e_threshold") == 0);
  call.require("L5", shape[0] <= kLargestBatch, shape[1] <= kMostBoxes, shape.product() <= kMostPairs);
  const bool cross = call.integer("is_cross") != 0;
  call.require("C2", either(cross, shape[1] == shape[2]));
  // For pairs, the proto has [B,N,K] and the README has a 1, which it puts in two places.
  if (cross) call.output("iou", shape, call.input("boxes").dtype());
}

constexpr Clause kEpsilon = device("L4", "eps is 0, 0.01 or 1");
constexpr Clause kQueries = device("L3", "The second set has at most 2,000 boxes");

/// Source: ops-cv's proto and README of Iou; torchvision.ops.box_iou.
const Family kPlain{
    .operators = {R"(Iou(bboxes: {float16 float32}, gtboxes: {float16 float32}, mode: string = "iou", )"
                  "eps: float = 1.0, aligned: bool = false) -> overlap"},
    .constraints = {kBoxes, kPaired, kMode, kFormats, kDims, kOneDType, kEpsilon},
    .rule = plain<0>,
    .examples = {"(bboxes=float32[3,4], gtboxes=float32[5,4])",
                 R"((bboxes=float16[4,6], gtboxes=float16[4,6], aligned=true, mode="iof", eps=0.0))"},
};

/// Source: ops-cv's proto, README and aclnn page of IouV2; box_iou.
const Family kPlainV2{
    .operators = {"IouV2(bboxes: {float16 float32 bfloat16}, gtboxes: {float16 float32 bfloat16}, "
                  R"(mode: string = "iou", eps: float = 1.0, aligned: bool = false) -> overlap)"},
    .constraints = {kBoxes, kPaired, kMode, kFormats, kDims, kOneDType, kEpsilon},
    .rule = plain<1>,
    .examples = {"(bboxes=float32[3,4], gtboxes=float32[5,4])",
                 R"((bboxes=float16[6,4], gtboxes=float16[6,4], aligned=true, mode="iof", eps=0.0))"},
};

/// Source: ops-cv's protos and READMEs of these; torchvision's generalized_ and distance_box_iou_loss.
const Family kPenalised{
    .operators = {"GIoU(bboxes: {float16 float32}, gtboxes: {float16 float32}, trans: bool = false, "
                  R"(is_cross: bool = true, mode: string = "iou") -> overlap)",
                  "DIoU(bboxes: {float16 float32}, gtboxes: {float16 float32}, trans: bool = false, "
                  R"(is_cross: bool = true, mode: string = "iou") -> overlap)"},
    .constraints = {kBoxes, kPaired, kMode, kFormats, kDims, kOneDType},
    .rule = penalised,
    .examples = {"(bboxes=float32[4,6], gtboxes=float32[4,6], is_cross=false)",
                 R"((bboxes=float16[4,3], gtboxes=float16[4,3], is_cross=false, trans=true, mode="iof"))"},
};

/// Source: ops-cv's proto and README of CIoU; torchvision.ops.complete_box_iou_loss.
const Family kComplete{
    .operators = {"CIoU(bboxes: {float16 float32}, gtboxes: {float16 float32}, trans: bool = false, "
                  R"(is_cross: bool = true, mode: string = "iou", atan_sub_flag: bool = false) )"
                  "-> overlap, atan_sub"},
    .constraints = {kBoxes, kPaired, kMode, kFormats, kDims, kOneDType, device("L4", "atan_sub_flag is set")},
    .rule = complete,
    .examples =
        {"(bboxes=float32[4,1024], gtboxes=float32[4,1024], is_cross=false, atan_sub_flag=true)",
         "(bboxes=float16[4,3], gtboxes=float16[4,3], is_cross=false, atan_sub_flag=true, trans=true)"},
};

/// Source: ops-cv's protos and READMEs of these; autograd of the losses above.
const Family kPenalisedGradients{
    .operators =
        {"GIoUGrad(dy: {float16 float32}, bboxes: {float16 float32}, gtboxes: {float16 float32}, "
         R"(trans: bool = false, is_cross: bool = true, mode: string = "iou") -> dbboxes, dgtboxes)",
         "DIoUGrad(dy: {float16 float32}, bboxes: {float16 float32}, gtboxes: {float16 float32}, "
         R"(trans: bool = false, is_cross: bool = true, mode: string = "iou") -> dbboxes, dgtboxes)"},
    .constraints = {kBoxes, kPaired, kMode, semantic("C4", "dy is a vector with an element for each pair"),
                    kFormats, kDims, kOneDType, device("L4", "trans is set, and mode is iou")},
    .rule = penalised_gradients,
    .examples = {"(dy=float32[6], bboxes=float32[4,6], gtboxes=float32[4,6], trans=true, is_cross=false)",
                 "(dy=float16[3], bboxes=float16[4,3], gtboxes=float16[4,3], trans=true, is_cross=false)"},
};

/// Source: ops-cv's op_cv_proto_extend.h and README of RotatedIou; box_iou.
const Family kRotated{
    .operators =
        {R"(RotatedIou(boxes: {float32}, query_boxes: {float32}, trans: bool = false, mode: string = "iou", )"
         "is_cross: bool = true, v_threshold: float = 0.0, e_threshold: float = 0.0) -> iou"},
    .constraints = {kBoxes, kPaired, kMode, kBatch, kFormats, kDims, kQueries,
                    device("L4", "mode is iou, and the thresholds are 0"),
                    device("L5", "There are at most 8 batches, 65,472 boxes in each and 31,426,560 pairs")},
    .rule = rotated,
    .examples = {"(boxes=float32[2,5,3], query_boxes=float32[2,5,4])",
                 "(boxes=float32[1,5,7], query_boxes=float32[1,5,6], trans=true)",
                 "(boxes=float32[2,5,3], query_boxes=float32[2,5,3], is_cross=false)"},
};

/// Source: ops-cv's proto and README of RotatedOverlaps.
const Family kRotatedAreas{
    .operators =
        {"RotatedOverlaps(boxes: {float32}, query_boxes: {float32}, trans: bool = false) -> overlaps"},
    .constraints = {kBoxes, kBatch, kFormats, kDims, kQueries},
    .rule = batched<5>,
    .examples = {"(boxes=float32[2,5,3], query_boxes=float32[2,5,4])"},
};

/// Source: ops-cv's proto and README of Iou3D.
const Family kCuboids{
    .operators = {"Iou3D(bboxes: {float32}, gtboxes: {float32}) -> iou"},
    .constraints = {kBoxes, kBatch, kFormats, kDims, kQueries},
    .rule = batched<7>,
    .examples = {"(bboxes=float32[2,7,3], gtboxes=float32[2,7,4])"},
};

}  // namespace
}  // namespace infercheck::reference::vision::overlap
