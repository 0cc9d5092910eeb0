import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pagelift.vlm_engine import EngineError, Request, Sampling
from pagelift.vlm_engine.ops.kv_cache import HOST
from pagelift.vlm_engine.worker.device_sampler import DeviceSampler, Row, check_device_sampler
from pagelift.vlm_engine.worker.sampler import sample

WIDTH = 12
TOKENS = st.lists(st.integers(0, WIDTH - 1), max_size=30)
SAMPLINGS = st.builds(
    Sampling,
    temperature=st.sampled_from([0, 0.01, 0.7, 2]),
    top_p=st.sampled_from([0.01, 0.8, 1]),
    top_k=st.sampled_from([0, 1, 3, 10**400]),
    seed=st.integers(0, 99),
    presence_penalty=st.sampled_from([0, -1, 1]),
    frequency_penalty=st.sampled_from([0, -0.1, 0.3]),
    repetition_penalty=st.sampled_from([1, 0.5, 1.7]),
    no_repeat_ngram_size=st.sampled_from([0, 2, 3]),
)
REQUESTS = st.builds(Request, st.just(()), sampling=SAMPLINGS, top_logprobs=st.sampled_from([0, 2, 20]))


@given(
    st.integers(0, 999),
    st.lists(st.builds(Row, REQUESTS, TOKENS.filter(bool), TOKENS), min_size=1, max_size=7),
)
def test_a_mixed_batch_gets_what_the_host_chooses_for_each_row(seed, rows):
    logits = 2 * torch.randn(len(rows), WIDTH, generator=torch.Generator().manual_seed(seed))
    logprobs = logits.log_softmax(dim=-1)
    wanted = [sample(logits[n].numpy(), logprobs[n].numpy(), *row) for n, row in enumerate(rows)]
    sampler = DeviceSampler(rows, HOST)
    for block in logits.split(3):
        sampler.add(block)
    assert sampler.choices() == wanted


def test_a_row_with_every_token_banned_or_not_a_number_spoils_no_other():
    drawn = Request((), sampling=Sampling(temperature=1, top_p=0.01, no_repeat_ngram_size=1))
    sampler = DeviceSampler([Row(drawn, [0], [0, 1, 2]), Row(drawn, [0], []), Row(drawn, [0], [])], HOST)
    sampler.add(torch.tensor([[0, 1, 2], [torch.nan] * 3, [0, 5, 1]]))
    assert [choice.token for choice in sampler.choices()] == [0, 0, 1]


def test_the_check_catches_a_device_that_drops_the_penalties(monkeypatch):
    check_device_sampler(HOST, 151936)
    monkeypatch.setattr(torch.Tensor, "index_add_", lambda *_: None)
    with pytest.raises(EngineError, match="other tokens"):
        check_device_sampler(HOST, 151936)
