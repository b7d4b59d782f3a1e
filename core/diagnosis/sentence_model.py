"""A sentence model in ONNX form, from the Hugging Face hub or a folder. It needs the extra `text`."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Ints, Singles
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.threads import thread_count

_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_SETTINGS = (
    *("tokenizer.json", "tokenizer_config.json", "config.json", "modules.json", "*Pooling/config.json"),
    *("sentence_bert_config.json", "config_sentence_transformers.json"),
)
# The models that we name are held to the files that we tested, whatever becomes of their main branch.
_REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
_POOLINGS = {"cls": "cls_token", "max": "max_tokens", "lasttoken": "lasttoken", "mean": "mean_tokens"}
_MOST_TOKENS = 512  # where the model names no limit of its own
_CHARACTERS_PER_TOKEN = 30  # more than any language has, so that a huge text is cut before it is split
_BATCH_TOKENS, _SPLIT_TEXTS = 2_048, 2_000
NO_EXTRA = "Sentence embeddings need the extra text: run pip install '.[text]' in Separatrix's folder."


def has_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def title_of(model: str) -> str:
    """A folder goes by its own name, so that no result shows its path."""
    path = Path(model).expanduser()
    return path.resolve().name if _is_folder(model) else model


class SentenceModel:
    """`identity` changes when the model's files do."""

    def __init__(self, model: str, progress: Progress = silent) -> None:
        if not has_extra():
            raise InputError(NO_EXTRA)
        self.title = title_of(model)
        self._folder = Path(model).expanduser() if _is_folder(model) else _downloaded(model, progress)
        if not self._folder.is_dir():
            raise self._refusal("is in no folder of that name")
        weights = [self._folder / name for name in _WEIGHTS if (self._folder / name).is_file()]
        if not weights:
            raise self._refusal("has no ONNX file (onnx/model.onnx); choose a copy of it that has one")
        if not (self._folder / "tokenizer.json").is_file():
            raise self._refusal("has no tokenizer.json")
        self._weights = weights[0]
        files = [self._weights, *sorted(file for name in _SETTINGS for file in self._folder.glob(name))]
        self.identity = str(
            [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime) for file in files]
        )

    def vectors(self, texts: Sequence[str], progress: Progress = silent) -> Singles:
        """One vector of length 1 for each text."""
        # Read on import, which would otherwise store an id of the device and start to send events.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # For Windows, and for a program that imported it first.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = thread_count(), 4
        length = self._length()
        try:
            split = _splitter(self._folder / "tokenizer.json", length)
            session = onnxruntime.InferenceSession(self._weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # The two libraries' errors share no other base.
            raise self._refusal("has files that are damaged") from error
        pooling, parts = self._pooling(session), []
        for start in range(0, len(texts), _SPLIT_TEXTS):
            prepared = self._prepared(texts[start : start + _SPLIT_TEXTS], length)
            tokens = [each.ids for each in split(prepared)]
            order, pooled = np.argsort([-len(ids) for ids in tokens], kind="stable"), list[Singles]()
            done = 0
            while done < len(order):  # Texts of like length go together, which spares most of the padding.
                progress(
                    f"Embedding text {start + done + 1:,} of {len(texts):,}", (start + done) / len(texts)
                )
                batch = order[done : done + max(_BATCH_TOKENS // max(len(tokens[order[done]]), 8), 1)]
                pooled.append(self._run(session, [tokens[at] for at in batch], pooling))
                done += len(batch)
            parts.append(np.vstack(pooled)[np.argsort(order)])
        vectors = np.vstack(parts, dtype=np.float32)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))

    def _run(self, session: Any, tokens: list[list[int]], pooling: str | None) -> Singles:
        lengths = np.array([max(len(ids), 1) for ids in tokens])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.array([[*own, *[0] * (mask.shape[1] - len(own))] for own in tokens])
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        known["position_ids"] = np.indices(ids.shape)[1]
        try:
            given = {each.name: known[each.name].astype(np.int64) for each in session.get_inputs()}
            output: Singles = session.run(None if pooling else ["sentence_embedding"], given)[0]
        except Exception as error:
            raise self._refusal("does not turn tokens into vectors") from error
        if output.ndim != (3 if pooling else 2):
            raise self._refusal("does not turn tokens into vectors")
        return _pooled(output, lengths, pooling) if pooling else output

    def _prepared(self, texts: Sequence[str], length: int) -> list[str]:
        own = self._settings("config_sentence_transformers.json")
        prompt = (own.get("prompts") or {}).get(own.get("default_prompt_name"), "")
        cut = [
            prompt + text[: length * _CHARACTERS_PER_TOKEN].encode(errors="replace").decode()
            for text in texts
        ]
        is_lowered = self._settings("sentence_bert_config.json").get("do_lower_case")
        return [text.lower() for text in cut] if is_lowered else cut

    def _length(self) -> int:
        own = self._settings("sentence_bert_config.json").get("max_seq_length")
        own = own or (self._settings("tokenizer.json").get("truncation") or {}).get("max_length")
        limits = (
            self._settings("tokenizer_config.json").get("model_max_length"),
            self._settings("config.json").get("max_position_embeddings"),
        )
        # A tokenizer without a limit gives a huge number in its place.
        return int(own or min((each for each in limits if each and each < 1e6), default=_MOST_TOKENS))

    def _pooling(self, session: Any) -> str | None:
        """None where the ONNX file pools the tokens itself."""
        if "sentence_embedding" in [each.name for each in session.get_outputs()]:
            return None
        if any(module.get("type", "").endswith("Dense") for module in self._settings("modules.json")):
            raise self._refusal("has a last layer that is not in its ONNX file")
        if not (said := self._settings("*Pooling/config.json")):
            return "mean"
        for name, key in _POOLINGS.items():
            if said.get(f"pooling_mode_{key}") or said.get("pooling_mode") == name:
                return name
        raise self._refusal("pools its tokens otherwise than by the mean, the maximum, the first or the last")

    def _settings(self, pattern: str) -> Any:
        try:
            return next((json.loads(file.read_bytes()) for file in self._folder.glob(pattern)), {})
        except ValueError as error:
            raise self._refusal("has files that are damaged") from error

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"The model {self.title!r} {fault}.", "embedding")


def _pooled(tokens: Singles, lengths: Ints, pooling: str) -> Singles:
    if pooling in ("cls", "lasttoken"):
        return np.asarray(tokens[np.arange(len(tokens)), 0 if pooling == "cls" else lengths - 1])
    is_real = (np.arange(tokens.shape[1]) < lengths[:, None])[:, :, None]
    if pooling == "max":
        return np.asarray(tokens.max(axis=1, where=is_real, initial=-np.inf))
    return np.asarray(tokens.mean(axis=1, where=is_real))


def _is_folder(model: str) -> bool:
    return model.startswith((".", "~")) or Path(model).is_absolute() or Path(model).is_dir()


def _splitter(file: Path, length: int) -> Callable[[list[str]], Any]:
    """Texts to at most `length` tokens each, without padding."""
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(file))
    if tokenizers.__version__.startswith("0."):  # Colab has this, beside transformers.
        tokenizer.no_padding()
        tokenizer.enable_truncation(length)
        return partial(tokenizer.encode_batch)
    return partial(tokenizer.compile().encode_batch, padding=None, truncation=tokenizers.Truncation(length))


def _downloaded(model: str, progress: Progress) -> Path:
    """Only the files that are needed. The hub is not asked about a model that was downloaded before."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, errors, snapshot_download
    from huggingface_hub.utils import tqdm

    constants.HF_HUB_DISABLE_TELEMETRY = True  # For a program that imported it first.

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})
            self._is_of_bytes = options.get("unit") == "B"

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self._is_of_bytes and (self.total or 0) >= 1e6:  # The settings come first, and take no time.
                progress(f"Downloading {model}, {self.total / 1e6:.0f} MB", min(self.n / self.total, 1))

    progress(f"Looking for {model}", 0.0)
    wanted = [*_SETTINGS, *_WEIGHTS, *(f"{name}_data*" for name in _WEIGHTS)]
    snapshot = partial(snapshot_download, model, revision=_REVISIONS.get(model), allow_patterns=wanted)
    with suppress(OSError, errors.HFValidationError):
        folder = Path(snapshot(local_files_only=True))
        # Another program may have fetched only other files of this model.
        if (folder / "tokenizer.json").is_file() and any((folder / name).is_file() for name in _WEIGHTS):
            return folder
    try:
        bar = None if progress is silent else Bar  # Without a watcher, the hub draws its own bar.
        return Path(snapshot(tqdm_class=bar, max_workers=1))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        message = f"{model!r} is neither a folder nor a model that the Hugging Face hub lets you download."
        raise InputError(message, "embedding") from error
    except Exception as error:  # Its own, the system's, or those of whichever HTTP client it has.
        raise InputError(
            f"The model {model!r} could not be downloaded, since this machine is offline or the Hugging Face "
            "hub did not send it; try again later, or name a folder that holds it.",
            "embedding",
        ) from error
