"""What is measured, as plain data."""

from typing import NamedTuple

CONVERTERS = ("mo", "ovc")


class Model(NamedTuple):
    """`recipe` names a function in networks.py, or with `session` in detector.py, which takes `arguments`."""

    recipe: str
    arguments: tuple[str | int, ...] = ()
    saved_model: bool = False
    session: bool = False


MODELS = {
    "convnext_tiny": Model("image_classifier", ("ConvNeXtTiny", 224)),
    "densenet121": Model("image_classifier", ("DenseNet121", 224)),
    "efficientnet_b0": Model("image_classifier", ("EfficientNetB0", 224)),
    "inception_v3": Model("image_classifier", ("InceptionV3", 299)),
    "mobilenet_v2": Model("image_classifier", ("MobileNetV2", 224)),
    "mobilenet_v3_saved": Model("image_classifier", ("MobileNetV3Large", 224), saved_model=True),
    "resnet50": Model("image_classifier", ("ResNet50", 224)),
    "vgg16": Model("image_classifier", ("VGG16", 224)),
    "unet": Model("segmenter"),
    "bigru_saved": Model("tagger", ("GRU",), saved_model=True),
    "bilstm_saved": Model("tagger", ("LSTM",), saved_model=True),
    "bert_base": Model("text_transformer", ("TFBertModel", "google-bert/bert-base-uncased")),
    "distilgpt2": Model("text_transformer", ("TFGPT2Model", "distilbert/distilgpt2")),
    "minilm_saved": Model(
        "text_transformer", ("TFBertModel", "sentence-transformers/all-MiniLM-L6-v2"), saved_model=True
    ),
    "t5_encoder": Model("text_transformer", ("TFT5EncoderModel", "google-t5/t5-small")),
    "vit_base": Model("vision_transformer", ("google/vit-base-patch16-224",)),
    "whisper_encoder": Model("speech_encoder", ("openai/whisper-tiny",)),
}

# These have a table of their own, and are in no mean.
WORKLOADS = {
    **{f"ssd_{classes}": Model("single_shot", (classes,), session=True) for classes in (20, 90)},
    "unrolled_lstm": Model("unrolled_lstms", (200,)),
    "distilgpt2_generate": Model("text_generator", ("distilbert/distilgpt2", 64), saved_model=True),
}

# Each title's function in synthetic.py, and its size.
GRAPHS = {
    **{f"Residual chain of {nodes:,} nodes": ("write_chain", nodes) for nodes in (10_000, 100_000)},
    **{f"Loops nested {depth} deep": ("write_nest", depth) for depth in (5, 10, 20)},
}
