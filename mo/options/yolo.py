"""The YOLO entries of a --transformations_config file, and the values in the files that Intel shipped."""

from __future__ import annotations

from typing import Any, NamedTuple

from mo.errors import OptionError

_LARGEST = 2**31 - 1


class Yolo(NamedTuple):
    """The heads of a YOLO model. They are the first inputs of the `entry_points`, or else the model's outputs."""

    classes: int
    num: int
    do_softmax: bool = False
    anchors: tuple[float, ...] = ()  # the width and height of each
    masks: tuple[tuple[int, ...], ...] = ()  # the anchors of each head, or one entry for all heads
    entry_points: tuple[str, ...] = ()
    coords: int = 4

    @property
    def is_v1(self) -> bool:
        """Its head is a dense layer, with one set of class scores for each cell, and no activation."""
        return not (self.do_softmax or self.masks)

    def mask(self, head: int) -> tuple[int, ...]:
        return self.masks[head % len(self.masks)] if self.masks else ()


def read_yolo(entry_id: str, custom_attributes: Any) -> Yolo:
    """`entry_id` is TFYOLO or TFYOLOV3."""
    given = custom_attributes if isinstance(custom_attributes, dict) else {}
    is_v3 = entry_id == "TFYOLOV3"

    def need(key: str, fits: bool, wanted: str) -> None:
        if not fits:
            found = f"is {given[key]!r:.80}" if key in given else "is missing"
            raise OptionError(
                f"{key!r} of {entry_id} must be {wanted}, but {found}.",
                "Correct it in the file's custom_attributes.",
            )

    for key, least in ("classes", 1), ("num", 1), ("coords", 2):
        need(key, _is_integer(given.get(key), least), f"an integer of at least {least}")
    do_softmax = given.get("do_softmax", 0 if is_v3 else None)
    need("do_softmax", do_softmax in (0, 1), "0 or 1")
    need("axis", given.get("axis", 1) in (1, -3), "1")
    need("end_axis", given.get("end_axis", 3) in (3, -1), "3")

    anchors = given.get("anchors", [])
    are_sizes = isinstance(anchors, list) and all(type(x) in (int, float) and 0 < x <= _LARGEST for x in anchors)
    need("anchors", are_sizes and len(anchors) % 2 == 0, "a flat list of positive widths and heights")

    points = given.get("entry_points") if is_v3 else []
    are_names = isinstance(points, list) and all(isinstance(x, str) and points.count(x) == 1 for x in points)
    need("entry_points", are_names and bool(points or not is_v3), "a list of different nodes' names")
    assert isinstance(points, list)

    most = len(anchors) // 2 - 1 if anchors else _LARGEST
    indices = f"indices of the {most + 1} anchors" if anchors else "indices of anchors"
    masks = []
    if is_v3 and ("masks" in given or not ("mask" in given or do_softmax)):
        masks = given.get("masks", [])
        fits = isinstance(masks, list) and len(masks) >= len(points) and all(_is_mask(x, most) for x in masks)
        need("masks", fits, f"a list of {indices} for each of the {len(points)} entry points")
    elif given.get("mask", []) != [] or (is_v3 and not do_softmax):
        masks = [given["mask"]]
        need("mask", _is_mask(given["mask"], most), f"a list of {indices}")
    return Yolo(
        given["classes"],
        given["num"],
        bool(do_softmax),
        tuple(map(float, anchors)),
        tuple(map(tuple, masks)),
        tuple(points),
        given["coords"],
    )


def _is_integer(value: Any, least: int, most: int = _LARGEST) -> bool:
    return type(value) is int and least <= value <= most


def _is_mask(value: Any, most: int) -> bool:
    return isinstance(value, list) and bool(value) and all(_is_integer(index, 0, most) for index in value)


# Darknet's anchors: in cells for v2, in pixels for v3.
_V2_COCO = (0.57273, 0.677385, 1.87446, 2.06253, 3.33843, 5.47434, 7.88282, 3.52778, 9.77052, 9.16828)
_V2_VOC = (1.3221, 1.73145, 3.19275, 4.00944, 5.05587, 8.09892, 9.47112, 4.84053, 11.2364, 10.0071)
_V2_TINY_VOC = (1.08, 1.19, 3.42, 4.41, 6.63, 11.38, 9.42, 5.11, 16.62, 10.52)
_V3 = Yolo(
    classes=80,
    num=9,
    anchors=(10, 13, 16, 30, 33, 23, 30, 61, 62, 45, 59, 119, 116, 90, 156, 198, 373, 326),
    masks=((6, 7, 8), (3, 4, 5), (0, 1, 2)),
    entry_points=("detector/yolo-v3/Reshape", "detector/yolo-v3/Reshape_4", "detector/yolo-v3/Reshape_8"),
)

BUILT_IN: dict[str, Yolo] = {
    "yolo_v1.json": Yolo(classes=20, num=3),
    "yolo_v1_tiny.json": Yolo(classes=20, num=2),
    "yolo_v2.json": Yolo(classes=80, num=5, do_softmax=True, anchors=_V2_COCO),
    "yolo_v2_tiny.json": Yolo(classes=80, num=5, do_softmax=True, anchors=_V2_COCO),
    "yolo_v2_voc.json": Yolo(classes=20, num=5, do_softmax=True, anchors=_V2_VOC),
    "yolo_v2_tiny_voc.json": Yolo(classes=20, num=5, do_softmax=True, anchors=_V2_TINY_VOC),
    "yolo_v3.json": _V3,
    "yolo_v3_voc.json": _V3._replace(classes=20),
    "yolo_v3_tiny.json": Yolo(
        classes=80,
        num=6,
        anchors=(10, 14, 23, 27, 37, 58, 81, 82, 135, 169, 344, 319),
        masks=((3, 4, 5), (0, 1, 2)),
        entry_points=("detector/yolo-v3-tiny/Reshape", "detector/yolo-v3-tiny/Reshape_4"),
    ),
}
