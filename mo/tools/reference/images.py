"""Converts between the pixels that an IR takes and the image files that its source model takes."""

from __future__ import annotations

import base64

import numpy as np
import tensorflow as tf

from mo.front.tf.io.images import Encoding


def encode_images(pixels: np.ndarray, encoding: Encoding) -> np.ndarray:
    """As PNG, because it is lossless, and DecodeJpeg reads it too."""
    files = np.empty(pixels.shape[:-3], object)
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        image = tf.compat.v1.placeholder(encoding.dtype)
        png = tf.io.encode_png(image)
        for index in np.ndindex(files.shape):
            file = session.run(png, {image: pixels[index]})
            for _ in range(encoding.base64_layers):
                file = base64.urlsafe_b64encode(file)
            files[index] = file
    return files


def decode_images(files: np.ndarray, encoding: Encoding) -> np.ndarray:
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        contents = file = tf.compat.v1.placeholder(tf.string, [])
        for _ in range(encoding.base64_layers):
            contents = tf.io.decode_base64(contents)
        image = tf.io.decode_image(contents, encoding.channels, tf.as_dtype(encoding.dtype), expand_animations=False)
        pixels = np.stack([session.run(image, {file: item}) for item in files.flat])
    return pixels.reshape(*files.shape, *pixels.shape[1:])
