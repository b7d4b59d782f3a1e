"""A sentence model small enough to write by hand: it looks each token up in a table."""

import json

import numpy as np
from made_up_text import FILLER, TOPICS

WORDS = ["[UNK]", *FILLER, *(word for words in TOPICS.values() for word in words)]
# One number for filler, and one for each topic.
TABLE = np.eye(4, dtype=np.float32)[[0] * (1 + len(FILLER)) + [1] * 6 + [2] * 6 + [3] * 6]


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields):
    """Protocol buffers, from pairs of a field's number and its value."""
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            content = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(content)), content]
    return b"".join(parts)


def _port(name, kind):
    return _message((1, name), (2, _message((1, _message((1, kind))))))


def tiny_model(folder, **settings):
    """`settings` are further files of JSON, by their paths."""
    lookup = _message((1, "table"), (1, "input_ids"), (2, "tokens"), (4, "Gather"))
    table = _message((1, len(TABLE)), (1, 4), (2, 1), (8, "table"), (9, TABLE.tobytes()))
    graph = _message(
        (1, lookup), (2, "tiny"), (5, table), (11, _port("input_ids", 7)), (12, _port("tokens", 1))
    )
    folder.mkdir()
    (folder / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))
    vocabulary = {word: at for at, word in enumerate(WORDS)}
    settings["tokenizer.json"] = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    for name, content in settings.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content), "utf-8")
    return str(folder)
