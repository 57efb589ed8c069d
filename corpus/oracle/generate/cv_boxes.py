"""Regions of interest and overlaps of boxes, from torchvision.ops and its autograd."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape, vector
from cv_sampling import off_by_one
from torchvision import ops

Operator = Callable[..., torch.Tensor]


@dataclass(frozen=True)
class Regions:
    x: list[int]
    rois: list[int]
    sizes: list[int]

    def pool(self, operator: Operator, x: torch.Tensor) -> torch.Tensor:
        try:
            return operator(x, torch.zeros(self.rois), self.sizes)
        except AssertionError as error:
            raise ValueError("torchvision refuses the regions") from error

    def forward(self, operator: Operator) -> torch.Tensor:
        return self.pool(operator, torch.zeros(self.x))

    def draw_gradient(self, random: Random) -> list[int]:
        return off_by_one(random, [self.rois[0], self.x[1], *self.sizes], 0.2)

    def backward(self, operator: Operator, gradient: list[int]) -> torch.Tensor:
        x = torch.zeros(self.x, requires_grad=True)
        return torch.autograd.grad(self.pool(operator, x), x, torch.zeros(gradient))[0]

    def alignment(self) -> dict[str, object]:
        height, width = self.sizes
        return {
            "rois": Input(self.rois),
            "pooled_height": height,
            "pooled_width": width,
            "spatial_scale": 1.0,
        }

    def pooling(self) -> dict[str, object]:
        return {
            "x": Input(self.x),
            "rois": Input(self.rois),
            "pooled_h": self.sizes[0],
            "pooled_w": self.sizes[1],
            "spatial_scale_h": 1.0,
            "spatial_scale_w": 1.0,
            "pool_channel": self.x[1],
        }

    def deformation(self) -> dict[str, object]:
        return {"x": Input(self.x), "rois": Input(self.rois), "output_size": self.sizes}


def draw_regions(random: Random) -> Regions:
    rois = [random.randint(1, 7), random.choices([5, 4, 6], [8, 1, 1])[0]]
    return Regions(draw_shape(random, 4, 4), rois, draw_shape(random, 2, 2))


def align(random: Random) -> Case:
    regions = draw_regions(random)
    return Case({"features": Input(regions.x), **regions.alignment()}, lambda: regions.forward(ops.roi_align))


def align_gradient(random: Random) -> Case:
    regions = draw_regions(random)
    gradient = regions.draw_gradient(random)
    arguments = {"ydiff": Input(gradient), **regions.alignment(), "xdiff_shape": regions.x}
    return Case(arguments, lambda: regions.backward(ops.roi_align, gradient))


def max_pool(random: Random) -> Case:
    regions = draw_regions(random)

    def run() -> list[torch.Tensor]:
        # The public function checks the regions, but drops the indices.
        y = regions.forward(ops.roi_pool)
        x, rois = torch.zeros(regions.x), torch.zeros(regions.rois)
        return [y, torch.ops.torchvision.roi_pool(x, rois, 1.0, *regions.sizes)[1]]

    return Case(regions.pooling(), run)


def max_pool_gradient(random: Random) -> Case:
    regions = draw_regions(random)
    gradient = regions.draw_gradient(random)
    arguments = {"grad": Input(gradient), "argmax": Input(gradient, "int32"), **regions.pooling()}
    return Case(arguments, lambda: regions.backward(ops.roi_pool, gradient))


def undeformed(random: Random) -> Case:
    """Without an offset, deformable pooling is roi_align."""
    regions = draw_regions(random)
    return Case(regions.deformation(), lambda: regions.forward(ops.roi_align))


def undeformed_gradient(random: Random) -> Case:
    regions = draw_regions(random)
    gradient = regions.draw_gradient(random)
    arguments = {"grad": Input(gradient), **regions.deformation()}
    return Case(arguments, lambda: [regions.backward(ops.roi_align, gradient), None])


def crop_and_resize(random: Random) -> Case:
    """roi_align cuts and resizes too, once each box is joined to its image's index."""
    x = Input(draw_shape(random, 4, 4), format="NHWC")
    sizes = draw_shape(random, 2, 2)
    count = random.randint(1, 7)
    boxes, index = Input(off_by_one(random, [count, 4], 0.3)), Input([count], "int32")

    def run() -> torch.Tensor:
        rois = torch.cat([index.torch().unsqueeze(1), boxes.torch()], dim=1)
        source = x.torch().movedim(-1, 1)
        return Regions(list(source.shape), list(rois.shape), sizes).forward(ops.roi_align).movedim(1, -1)

    return Case({"x": x, "boxes": boxes, "box_index": index, "crop_size": vector(sizes, "int32")}, run)


def corners(boxes: torch.Tensor) -> torch.Tensor:
    """Names the four coordinates, since some of torchvision's functions ignore any more."""
    x1, y1, x2, y2 = boxes.unbind(-1)
    return torch.stack([x1, y1, x2, y2], dim=-1)


def draw_boxes(random: Random, *, paired: bool, axis: int) -> tuple[Input, Input]:
    """The coordinates lie along `axis`. No count is 1, which torchvision would broadcast."""
    first = random.randint(2, 60)
    shapes = [[first, 4], off_by_one(random, [first if paired else random.randint(2, 60), 4], 0.3)]
    predicted, truths = (Input(shape if axis == 1 else shape[::-1]) for shape in shapes)
    return predicted, truths


def iou(aligned_axis: int, random: Random) -> Case:
    aligned = random.random() < 0.4
    axis = aligned_axis if aligned else 1
    predicted, truths = draw_boxes(random, paired=aligned, axis=axis)

    def run() -> torch.Tensor:
        a, b = (corners(boxes.torch().movedim(axis, 1)) for boxes in (predicted, truths))
        return ops.box_iou(b.unsqueeze(1), a.unsqueeze(1)).squeeze(1) if aligned else ops.box_iou(b, a)

    return Case({"bboxes": predicted, "gtboxes": truths, "aligned": aligned}, run)


def penalised(loss: Operator, random: Random, *, with_angle: bool = False) -> Case:
    predicted, truths = draw_boxes(random, paired=True, axis=0)
    arguments = {
        "bboxes": predicted,
        "gtboxes": truths,
        "is_cross": False,
        "atan_sub_flag": with_angle or None,
    }

    def run() -> list[torch.Tensor]:
        a, b = predicted.torch(), truths.torch()
        overlap = (1 - loss(a.T, b.T)).unsqueeze(0)
        if not with_angle:
            return [overlap]
        first, second = (torch.atan2(box[2:3] - box[0:1], box[3:4] - box[1:2]) for box in (a, b))
        return [overlap, second - first]

    return Case(arguments, run)


def penalised_gradients(loss: Operator, random: Random) -> Case:
    predicted, truths = draw_boxes(random, paired=True, axis=0)
    dy = Input(off_by_one(random, [predicted.shape[1]], 0.1))

    def run() -> tuple[torch.Tensor, ...]:
        a, b = predicted.torch().requires_grad_(), truths.torch().requires_grad_()
        return torch.autograd.grad(1 - loss(a.T, b.T), (a, b), dy.torch())

    return Case({"dy": dy, "bboxes": predicted, "gtboxes": truths, "is_cross": False}, run)


def rotated_iou(random: Random) -> Case:
    batch = random.randint(1, 4)
    boxes = Input([batch, 5, random.randint(1, 7)])
    queries = Input([batch + (random.random() < 0.3), 5, random.randint(1, 7)])

    def run() -> torch.Tensor:
        pairs = zip(boxes.torch() + 1, queries.torch() + 1, strict=True)
        return torch.stack([ops.box_iou(a.T, b.T, fmt="cxcywhr") for a, b in pairs])

    return Case({"boxes": boxes, "query_boxes": queries}, run)


TABLES: Tables = {
    "roi": {
        "ROIAlign": align,
        "ROIAlignGrad": align_gradient,
        "RoiPoolingWithArgMax": max_pool,
        "RoiPoolingGradWithArgMax": max_pool_gradient,
        "DeformableRoiPool": undeformed,
        "DeformableRoiPoolGrad": undeformed_gradient,
        "CropAndResize": crop_and_resize,
    },
    "box_overlap": {
        "Iou": partial(iou, 0),
        "IouV2": partial(iou, 1),
        "GIoU": partial(penalised, ops.generalized_box_iou_loss),
        "DIoU": partial(penalised, ops.distance_box_iou_loss),
        "CIoU": partial(penalised, ops.complete_box_iou_loss, with_angle=True),
        "GIoUGrad": partial(penalised_gradients, ops.generalized_box_iou_loss),
        "DIoUGrad": partial(penalised_gradients, ops.distance_box_iou_loss),
        "RotatedIou": rotated_iou,
    },
}
