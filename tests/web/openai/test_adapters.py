"""Adapters that come and go while a chat model serves, on real workers."""

import base64
import json
import shutil
from contextlib import closing
from unittest.mock import MagicMock

import httpx
import psutil
import pytest
import safetensors.torch
from typer.testing import CliRunner

from pagelift.app.commands.registry import build_cli
from pagelift.vlm_engine import EngineSettings, LocalEngine, open_engine
from pagelift.vlm_engine.hardware.cores import usable_cores
from pagelift.web.openai.api import create_engine_app
from tests.fixtures import png, wait_until
from tests.vlm_engine.in_process import tiny_settings
from tests.vlm_engine.tiny import noise
from tests.vlm_engine.tiny_chat import ChatOracle, question, with_adapter
from tests.web.servers import serving

PATIENCE = 120  # seconds
REPLICAS = min(2, len(usable_cores()))
WEIGHTS = "adapter_model.safetensors"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("adapters")


@pytest.fixture(scope="module")
def texts(tiny_llama, folder):
    """peft's answer with each adapter, which this saves."""
    oracles = {None: ChatOracle(tiny_llama)}
    for seed, name in enumerate(["first", "second"]):
        oracles[name] = with_adapter(ChatOracle(tiny_llama), folder / name, seed)
    texts = {name: each.tokenizer.decode(each.greedy(question("Why?"))[0]) for name, each in oracles.items()}
    assert len(set(texts.values())) == 3
    return texts


@pytest.fixture(scope="module")
def engine(tiny_llama, folder, texts):
    others = set(psutil.Process().children())
    settings = tiny_settings(tiny_llama, data_parallel_size=REPLICAS, max_num_seqs=1, self_check=True)
    with LocalEngine(settings, adapters={"first": folder / "first"}) as engine:
        engine.workers = lambda: sorted(set(psutil.Process().children()) - others, key=lambda p: p.pid)
        yield engine


@pytest.fixture(scope="module")
def http(engine):
    app = create_engine_app(engine, allow_lora_updating=True)
    with serving(app) as url, httpx.Client(base_url=f"{url}/v1/", timeout=PATIENCE) as http:
        yield http


def chat(http, model, content="Why?"):
    body = {"model": model, "messages": [{"role": "user", "content": content}], "max_tokens": 20}
    return http.post("chat/completions", json=body | {"skip_special_tokens": False})


def text(http, model):
    return chat(http, model).json()["choices"][0]["message"]["content"]


def load(http, name, path, **more):
    return http.post("load_lora_adapter", json={"lora_name": name, "lora_path": str(path), **more})


def unload(http, name):
    return http.post("unload_lora_adapter", json={"lora_name": name})


def held(engine):
    return max(len(replica._adapters) for replica in engine._replicas)


def test_an_adapter_is_listed_chosen_by_its_name_replaced_and_unloaded(http, engine, folder, texts):
    assert load(http, "new", folder / "second").text == "Success: LoRA adapter 'new' added successfully."
    cards = [(card["id"], card["root"], card["parent"]) for card in http.get("models").json()["data"]]
    assert cards[::2] == [(engine.name, engine.name, None), ("new", str(folder / "second"), engine.name)]
    assert [text(http, name) for name in (engine.name, "first", "new")] == list(texts.values())
    assert chat(http, "new").json()["model"] == "new"
    again = load(http, "new", folder / "first")
    assert (again.status_code, "already been loaded" in again.text) == (400, True)
    assert load(http, "new", folder / "first", load_inplace=True).status_code == 200
    assert text(http, "new") == texts["first"]
    assert [unload(http, "new").status_code for _ in range(2)] == [200, 404]
    assert (chat(http, "new").status_code, held(engine)) == (404, 1)


def test_a_remote_engine_uses_an_adapter_only_by_its_name(http, texts):
    for settings, adapter in (({}, None), ({"model": "first"}, None), ({}, "first")):
        with closing(open_engine(EngineSettings(engine_url=str(http.base_url), **settings))) as remote:
            answer = remote.submit(question("Why?", adapter=adapter)).result(PATIENCE)
        assert answer.text == texts[settings.get("model", adapter)]


def test_an_image_for_a_chat_model_is_a_400(http):
    url = "data:image/png;base64," + base64.b64encode(png(noise(9, 9))).decode()
    reply = chat(http, None, [{"type": "image_url", "image_url": {"url": url}}])
    assert (reply.status_code, "takes no images" in reply.text) == (400, True)


def change_tensors(change):
    def damage(folder):
        tensors = safetensors.torch.load((folder / WEIGHTS).read_bytes())
        safetensors.torch.save_file({name: change(name, x) for name, x in tensors.items()}, folder / WEIGHTS)

    return damage


def change_config(**changes):
    def damage(folder):
        path = folder / "adapter_config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return damage


@pytest.mark.parametrize(
    ("damage", "status", "cause"),
    [
        (shutil.rmtree, 404, "no adapter_config.json"),
        (lambda folder: (folder / WEIGHTS).write_bytes(b"half"), 400, "cannot read"),
        (change_tensors(lambda _, x: x * float("nan")), 400, "NaN"),
        (change_tensors(lambda name, x: x[:2].clone() if "lora_A" in name else x), 400, "differ in rank"),
        (change_tensors(lambda _, x: x[:3, :3].clone()), 400, "does not fit"),
        (change_config(lora_alpha="much"), 400, "lora_alpha"),
        (change_config(alora_invocation_tokens=[1]), 400, "alora_invocation_tokens"),
    ],
)
def test_a_bad_adapter_fails_its_own_call_alone(http, engine, folder, texts, tmp_path, damage, status, cause):
    damage(shutil.copytree(folder / "second", tmp_path / "bad"))
    reply = load(http, "first", tmp_path / "bad", load_inplace=True)
    assert (reply.status_code, cause in reply.json()["error"]["message"]) == (status, True)
    assert (text(http, "first"), held(engine), engine.status().restarts) == (texts["first"], 1, 0)


def test_an_adapter_that_overflows_fails_its_own_requests(http, folder, texts, tmp_path):
    change_tensors(lambda _, x: x * 1e30)(shutil.copytree(folder / "second", tmp_path / "huge"))
    assert load(http, "huge", tmp_path / "huge").status_code == 200
    reply = chat(http, "huge")
    assert (reply.status_code, "NaN" in reply.text) == (400, True)
    assert (text(http, None), unload(http, "huge").status_code) == (texts[None], 200)


def test_the_models_own_name_and_a_missing_field_are_refused(http, engine, folder):
    assert load(http, engine.name, folder / "second").status_code == 400
    assert http.post("load_lora_adapter", json={"lora_name": "a"}).status_code == 400


def test_requests_keep_their_weights_through_a_reload_and_a_restart(engine, folder, texts, tmp_path):
    def submit():
        return [engine.submit(question("Why?", adapter="step")) for _ in range(8)]

    engine.load_adapter("step", shutil.copytree(folder / "first", tmp_path / "step"))
    early = submit()
    shutil.copytree(folder / "second", tmp_path / "step", dirs_exist_ok=True)
    engine.load_adapter("step", tmp_path / "step", replace=True)
    shutil.rmtree(tmp_path / "step")
    workers = engine.workers()
    for worker in workers:
        worker.suspend()
    late = submit()
    engine.unload_adapter("step")
    for worker in workers:
        worker.kill()
    assert {future.result(PATIENCE).text for future in early} == {texts["first"]}
    assert {future.result(PATIENCE).text for future in late} == {texts["second"]}
    assert engine.submit(question("Why?", adapter="first")).result(PATIENCE).text == texts["first"]
    wait_until(lambda: held(engine) == 1)


def test_the_routes_are_off_without_their_flag():
    assert not [route for route in create_engine_app(MagicMock()).routes if "lora" in route.path]


def test_the_command_takes_vllms_forms(monkeypatch):
    monkeypatch.setattr("pagelift.app.commands.servers.LocalEngine", started := MagicMock())
    monkeypatch.setattr("pagelift.web.listening.serve", served := MagicMock())

    def run(*arguments):
        return CliRunner().invoke(build_cli(), ["engine", "--port", "0", *arguments]).exit_code

    as_json = '{"name": "b", "path": "two", "base_model_name": "lab/model"}'
    flags = ["--enable-lora", "--allow-runtime-lora-updating"]
    assert run("--lora-modules", "a=lr=1", as_json, *flags, "--lora-modules", "c=three") == 0
    adapters = {name: str(path) for name, path in started.call_args.args[2].items()}
    assert adapters == {"a": "lr=1", "b": "two", "c": "three"}
    assert "/v1/load_lora_adapter" in [route.path for route in served.call_args.args[0].routes]
    for bad in (["a=one"], ["--lora-modules", "one"], ["--lora-modules", "a=one", "a=two"]):
        assert run(*bad) == 2
