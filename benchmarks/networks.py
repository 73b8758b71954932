"""Recipes for the full-size models."""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
import tf_keras

SEQUENCE_LENGTH = 128
PROMPT = "The quickest way to cross the mountains in winter is to follow the river, because"


class Network(NamedTuple):
    """`forward` takes the sample's arrays in order. The batch and `free_axes` of each input stay dynamic."""

    model: Any
    forward: Callable[..., Any]
    sample: dict[str, np.ndarray]
    free_axes: tuple[int, ...] = ()


def _gaussian(*shape: int, deviation: float = 1) -> np.ndarray:
    return np.random.default_rng(0).normal(0, deviation, shape).astype(np.float32)


def _sentence() -> np.ndarray:
    return np.random.default_rng(0).integers(1000, 20_000, (1, SEQUENCE_LENGTH), np.int32)


def image_classifier(architecture: str, side: int) -> Network:
    """A Keras application with random weights, up to its last layer of weights."""
    tf_keras.utils.set_random_seed(0)
    whole = getattr(tf_keras.applications, architecture)(weights=None, input_shape=(side, side, 3))
    head = [layer for layer in whole.layers if layer.weights][-1]
    trunk = tf_keras.Model(whole.input, head.input)
    # Under the initial statistics the activations fade to nothing, and any IR would pass the check.
    for layer in trunk.layers:
        if isinstance(layer, tf_keras.layers.BatchNormalization):
            layer.momentum = 0.0
    images = _gaussian(5, side, side, 3, deviation=64)
    trunk(images[1:], training=True)
    return Network(trunk, lambda image: trunk(image, training=False), {"image": images[:1]})


def segmenter() -> Network:
    """A U-Net of three levels, with group norms on the way down and dilated convolutions on the way up."""
    layers = keras.layers

    def level(x: Any, width: int) -> Any:
        features = layers.Conv2D(width, 3, padding="same")(x)
        features = layers.Activation("silu")(layers.GroupNormalization(groups=8)(features))
        coarse = layers.MaxPool2D()(features)
        if width < 128:
            coarse = level(coarse, 2 * width)
        enlarged = layers.Conv2DTranspose(width, 3, strides=2, padding="same")(coarse)
        mixed = layers.Conv2D(width, 3, padding="same", dilation_rate=2)(layers.Concatenate()([enlarged, features]))
        return layers.Activation("relu")(layers.BatchNormalization()(mixed))

    keras.utils.set_random_seed(0)
    image = keras.Input((None, None, 3))
    model = keras.Model(image, layers.Conv2D(5, 1, activation="softmax")(level(image, 32)))
    return Network(model, model, {"image": _gaussian(1, 128, 128, 3)}, free_axes=(1, 2))


def tagger(cell: str) -> Network:
    """Two bidirectional recurrent layers that label each word."""
    keras.utils.set_random_seed(0)
    layers = keras.layers
    stack = [layers.Bidirectional(getattr(layers, cell)(128, return_sequences=True)) for _ in range(2)]
    words = keras.Input((None,), dtype="int32")
    model = keras.Sequential([words, layers.Embedding(20_000, 128), *stack, layers.Dense(17)])
    return Network(model, model, {"words": _sentence()}, free_axes=(1,))


def unrolled_lstms(steps: int) -> Network:
    """Two LSTMs that classify a sequence, with a copy of each cell for every step."""
    tf_keras.utils.set_random_seed(0)
    layers = tf_keras.layers
    stack = [layers.LSTM(128, return_sequences=is_inner, unroll=True) for is_inner in (True, False)]
    model = tf_keras.Sequential([tf_keras.Input((steps, 32)), *stack, layers.Dense(10)])
    return Network(model, model, {"frames": _gaussian(1, steps, 32)})


def _download(architecture: str, repository: str) -> Any:
    import transformers

    return getattr(transformers, architecture).from_pretrained(repository)


def _first_output(model: Any, free_axes: tuple[int, ...] = (), **sample: np.ndarray) -> Network:
    return Network(model, lambda *inputs: model(**dict(zip(sample, inputs, strict=True)))[0], sample, free_axes)


def text_transformer(architecture: str, repository: str) -> Network:
    words = _sentence()
    model = _download(architecture, repository)
    return _first_output(model, free_axes=(1,), input_ids=words, attention_mask=np.ones_like(words))


def text_generator(repository: str, tokens: int) -> Network:
    """Greedy search with a key-value cache, which adds `tokens` to a prompt."""
    model = _download("TFAutoModelForCausalLM", repository)
    # After random words the model would repeat one token, which would make a weak check.
    prompt = np.array([_download("AutoTokenizer", repository).encode(PROMPT)], np.int32)

    def generate(words: Any, mask: Any) -> Any:
        return model.generate(words, attention_mask=mask, max_new_tokens=tokens, pad_token_id=model.config.eos_token_id)

    return Network(model, generate, {"input_ids": prompt, "attention_mask": np.ones_like(prompt)})


def vision_transformer(repository: str) -> Network:
    return _first_output(_download("TFViTForImageClassification", repository), pixel_values=_gaussian(1, 3, 224, 224))


def speech_encoder(repository: str) -> Network:
    return _first_output(_download("TFWhisperModel", repository).get_encoder(), input_features=_gaussian(1, 80, 3000))
