import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from infra.models import runner, sessions
from infra.models.embedder import Embedder
from infra.models.prepare import load_spec, prepare
from infra.models.reranker import Reranker
from infra.models.source import BASE_EMBEDDER, DEFAULT_EMBEDDER, DEFAULT_RERANKER, ModelSource
from infra.models.spec import FLOAT_GRAPH, INT8_GRAPH
from infra.models.window import load_window
from infra.settings import load_settings
from privity.operations import gpu
from schemas.errors import PrivityError

CACHE = Path(os.environ.get("PRIVITY_CACHE", "~/.cache/privity")).expanduser()
MINILM = ModelSource(DEFAULT_EMBEDDER, CACHE)
CROSS_ENCODER = ModelSource(DEFAULT_RERANKER, CACHE)
EXPORT = ModelSource("Xenova/all-MiniLM-L6-v2", CACHE)
E5 = ModelSource("intfloat/e5-small-v2", CACHE)

QUESTION = "How much must the seller pay if it accepts a rival offer?"
TEXTS = [
    "This Agreement is governed by the law of England and Wales.",
    "The Seller shall pay the Buyer a break fee of £4,200,000 if it accepts a competing offer.",
    "Notices",
    "The Recipient shall keep the Confidential Information secret and use it only for the Purpose. " * 6,
    "Client files are destroyed seven years after the matter is closed.",
]


@pytest.fixture(scope="module")
def embedder():
    return Embedder(MINILM, "cpu")


@pytest.fixture(scope="module")
def reranker():
    return Reranker(CROSS_ENCODER, "cpu")


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    """Loads a model with the GPU's float graph and padded batches, on the CPU."""

    def open_padded(folder, pad_id, reduce, device, threads):
        return runner.PaddedRunner(sessions.cpu_session(folder / FLOAT_GRAPH), pad_id, reduce)

    def load(kind, source):
        with monkeypatch.context() as patch:
            patch.setattr(f"{kind.__module__}.open_runner", open_padded)
            return kind(source)

    monkeypatch.setattr(runner, "_BATCH_TOKENS", 256)
    return load


@pytest.fixture
def tiny(tmp_path):
    """Writes a one-layer BERT with random weights into a folder, with any further JSON files."""
    prepare(MINILM, print)

    def write(name="tiny", seed=0, dtype=np.float32, files=None):
        folder = tmp_path / name
        (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
        shapes = {f"embeddings.{n}_embeddings": (rows, 8) for n, rows in [("word", 30522), ("position", 32)]}
        shapes["embeddings.LayerNorm"] = (8,)
        for part in (
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
            "intermediate.dense",
        ):
            shapes[f"encoder.layer.0.{part}"] = (8, 8)
        for part in ("attention.output", "output"):
            shapes |= {f"encoder.layer.0.{part}.dense": (8, 8), f"encoder.layer.0.{part}.LayerNorm": (8,)}
        random = np.random.default_rng(seed)
        weights = {f"{n}.weight": random.normal(0, 0.5, shape) for n, shape in shapes.items()}
        weights |= {f"{n}.bias": random.normal(0, 0.1, 8) for n in shapes}
        save_file({n: w.astype(dtype) for n, w in weights.items()}, folder / "model.safetensors")
        config = {"model_type": "bert", "hidden_size": 8, "hidden_act": "gelu", "num_hidden_layers": 1}
        config |= {"num_attention_heads": 2, "max_position_embeddings": 32}
        for file, content in ({"config.json": config} | (files or {})).items():
            (folder / file).write_text(json.dumps(content))
        shutil.copy(MINILM.prepared() / "tokenizer.json", folder)
        return ModelSource(str(folder), tmp_path / "cache")

    return write


@pytest.fixture
def hub():
    """A model hub that answers every request with `hub.status`, and counts them."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_error(server.status)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status = 0, 503
        server.env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def start(source, code, env=None):
    setup = (
        "import os, sys; from pathlib import Path; from infra.models.prepare import prepare;"
        "from infra.models.source import *; source = ModelSource(sys.argv[1], Path(sys.argv[2]))\n"
    )
    command = [sys.executable, "-c", setup + code, source.name, str(source.cache)]
    return subprocess.Popen(command, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def cosines(a, b):
    return (a * b).sum(axis=1)


def test_the_built_graph_equals_the_published_onnx_export(as_on_a_gpu):
    sources = (ModelSource(BASE_EMBEDDER, CACHE), EXPORT, MINILM)
    built, exported, tuned = (as_on_a_gpu(Embedder, source).embed_passages(TEXTS) for source in sources)
    np.testing.assert_allclose(built, exported, atol=1e-5)
    assert 0.3 < cosines(built, tuned).mean() < 0.99
    assert Embedder(sources[0], "cpu").identity != Embedder(MINILM, "cpu").identity


def test_an_adapter_that_does_not_ship_is_refused(tmp_path):
    with pytest.raises(PrivityError, match="no adapter of that name"):
        prepare(ModelSource(f"{BASE_EMBEDDER}+mine", tmp_path), print)


@pytest.mark.parametrize("source", [MINILM, EXPORT, E5], ids=lambda source: source.name)
def test_int8_vectors_stay_close_to_float(source, as_on_a_gpu):
    vectors = Embedder(source, "cpu").embed_passages(TEXTS)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert cosines(vectors, as_on_a_gpu(Embedder, source).embed_passages(TEXTS)).min() > 0.985


def test_int8_scores_stay_close_to_float(reranker, as_on_a_gpu):
    exact = as_on_a_gpu(Reranker, CROSS_ENCODER).score(QUESTION, TEXTS)
    assert reranker.score(QUESTION, TEXTS) == pytest.approx(exact, abs=0.4)


def test_the_gpus_half_precision_graph_agrees_with_the_cpu(monkeypatch):
    def opened(folder, device):
        if device == "cpu":
            return sessions.cpu_session(folder / INT8_GRAPH)
        half = sessions.cpu_session(sessions.half_precision(folder / FLOAT_GRAPH))
        half.get_providers = lambda: [sessions.CUDA]
        return half

    monkeypatch.setattr(runner, "open_session", opened)
    monkeypatch.setattr(gpu, "_ROUNDS", 1)
    monkeypatch.setattr(gpu, "_CANDIDATES", 8)
    found = gpu.compare_devices(load_settings())
    assert found.agrees and found.widest_logit_gap > 0


def test_callers_that_share_a_batch_each_get_their_own_rows(as_on_a_gpu):
    padded = as_on_a_gpu(Embedder, MINILM)
    with ThreadPoolExecutor(len(TEXTS)) as callers:
        vectors = list(callers.map(padded.embed_query, TEXTS * 4))
    np.testing.assert_allclose(vectors, padded.embed_passages(TEXTS * 4), atol=1e-5)


def test_padding_changes_no_score(as_on_a_gpu):
    padded = as_on_a_gpu(Reranker, CROSS_ENCODER)
    alone = [padded.score(QUESTION, [text])[0] for text in TEXTS]
    assert padded.score(QUESTION, TEXTS) == pytest.approx(alone, abs=1e-3)


def test_both_models_put_the_answer_first(embedder, reranker):
    assert np.argmax(embedder.embed_passages(TEXTS) @ embedder.embed_query(QUESTION)) == 1
    assert np.argmax(reranker.score(QUESTION, TEXTS)) == 1


def test_a_result_never_depends_on_its_batch_or_on_other_callers(embedder, reranker):
    vectors, scores = embedder.embed_passages(TEXTS), reranker.score(QUESTION, TEXTS)

    def check(first):
        assert np.array_equal(embedder.embed_passages(TEXTS[first:]), vectors[first:])
        assert reranker.score(QUESTION, TEXTS[first:]) == scores[first:]

    with ThreadPoolExecutor(4) as callers:
        list(callers.map(check, range(len(TEXTS) + 1)))


def test_any_text_gets_a_vector_and_a_score(embedder, reranker):
    odd = ["", " \n", "\x00", "half a pair \ud83d", "秘密保持契約", "x" * 100_000, "term " * 5000]
    assert np.isfinite(embedder.embed_passages(odd)).all()
    assert np.isfinite(reranker.score("", odd)).all()


def test_a_long_query_leaves_most_of_the_window_to_the_text(reranker):
    first, second = reranker.score(f"{QUESTION} " * 200, ["term " * 340 + text for text in TEXTS[:2]])
    assert first != second


def test_the_window_is_exactly_what_the_embedder_reads(tiny):
    source = tiny(files={"config_sentence_transformers.json": {"prompts": {"document": "passage: "}}})
    size, embedder = load_window(source).size, Embedder(source, "cpu")
    assert size == 32 - 2 - 2
    for filler, last_is_read in [(size - 1, True), (size, False)]:
        cat, dog = embedder.embed_passages(["term " * filler + last for last in ("cat", "dog")])
        assert np.array_equal(cat, dog) != last_is_read


def test_counting_neither_pads_nor_truncates():
    window = load_window(MINILM)
    assert window.size == 254
    assert window.count(["", "term", "term " * 3000, "[SEP]"]) == [0, 1, 3000, 3]
    assert window.count([]) == []


def test_e5_gets_its_prefixes():
    e5 = Embedder(E5, "cpu")
    assert load_window(E5).size == 508
    assert not np.array_equal(e5.embed_query(QUESTION), e5.embed_passages([QUESTION])[0])


def test_identity_follows_weights_pooling_and_prefixes_but_not_the_folder(tiny):
    original = load_spec(tiny())
    assert load_spec(tiny("elsewhere")) == original
    others = [
        tiny("cls", files={"1_Pooling/config.json": {"pooling_mode_cls_token": True}}),
        tiny("prompted", files={"config_sentence_transformers.json": {"prompts": {"query": "q: "}}}),
        tiny(seed=1),
    ]
    assert len({original.identity, *(load_spec(source).identity for source in others)}) == 4


@pytest.mark.parametrize("mode", ["cls_token", "max_tokens", "mean_tokens"])
def test_every_pooling_ignores_padding(tiny, as_on_a_gpu, mode):
    source = tiny(files={"1_Pooling/config.json": {f"pooling_mode_{mode}": True}})
    padded = as_on_a_gpu(Embedder, source).embed_passages(TEXTS)
    assert cosines(padded, Embedder(source, "cpu").embed_passages(TEXTS)).min() > 0.995


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_half_precision_weights_are_read(tiny, dtype):
    full, half = (Embedder(s, "cpu").embed_passages(TEXTS) for s in (tiny(), tiny("half", dtype=dtype)))
    assert cosines(full, half).min() > 0.995


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"config.json": {"model_type": "t5"}}, "t5, needs an ONNX export"),
        ({"modules.json": [{"type": "sentence_transformers.models.Dense"}]}, "Dense module"),
        ({"1_Pooling/config.json": {"pooling_mode_lasttoken": True}}, "pools by lasttoken"),
        ({"model.safetensors": "cut short"}, "damaged"),
    ],
)
def test_an_unsupported_model_is_refused_with_its_cause(tiny, files, cause):
    source = tiny(files=files)
    with pytest.raises(PrivityError, match=cause):
        prepare(source, print)
    assert not source.prepared().exists()


def test_a_missing_folder_and_a_model_in_the_wrong_role_are_named(tmp_path):
    with pytest.raises(PrivityError, match="neither a folder nor a hub id"):
        Embedder(ModelSource(str(tmp_path / "absent"), tmp_path))
    with pytest.raises(PrivityError, match="works only as the embedder"):
        Reranker(MINILM)


@pytest.mark.parametrize(("status", "error"), [(404, "PrivityError: There is no"), (503, "UnavailableError")])
def test_a_missing_model_is_told_from_a_failing_hub(hub, tmp_path, status, error):
    hub.status = status
    output, _ = start(ModelSource("acme/model", tmp_path), "prepare(source, print)", hub.env).communicate()
    assert f"schemas.errors.{error}" in output


def test_a_prepared_model_is_described_without_the_hub_or_the_runtime(hub, embedder):
    code = (
        "from infra.models.window import load_window; prepare(source, print); load_window(source);"
        "from infra.models.prepare import load_spec;"
        "print(load_spec(source).identity, {'onnx', 'onnxruntime', 'huggingface_hub'} & set(sys.modules))"
    )
    assert start(MINILM, code, hub.env).communicate()[0] == f"{embedder.identity} set()\n"
    assert hub.requests == 0


def test_after_a_crash_racing_processes_build_the_model_once(tiny):
    source = tiny()
    start(source, "Path.rename = lambda *_: os._exit(1); prepare(source, print)").communicate()
    assert not source.prepared().exists()
    racers = [start(source, "prepare(source, print)") for _ in range(3)]
    assert "".join(racer.communicate()[0] for racer in racers).count("Building") == 1
    assert [racer.returncode for racer in racers] == [0, 0, 0]
    assert Embedder(source, "cpu").embed_query("term").shape == (8,)


@pytest.mark.skipif(sessions.has_gpu(), reason="this machine has a GPU")
def test_without_a_gpu_auto_is_silent_and_cuda_is_an_error(capfd):
    Embedder(MINILM, "auto").embed_query(QUESTION)
    assert capfd.readouterr() == ("", "")
    with pytest.raises(PrivityError, match="no NVIDIA GPU"):
        Embedder(MINILM, "cuda")
