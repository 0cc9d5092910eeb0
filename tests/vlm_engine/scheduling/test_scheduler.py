"""The scheduler's promises, held against a model that is a mere function of the tokens so far."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.vlm_engine import EngineSettings
from pagelift.vlm_engine.scheduling.proposers import GAP, PromptLookupProposer
from pagelift.vlm_engine.scheduling.scheduler import MAX_ADMISSION_INTERVAL, Scheduler
from pagelift.vlm_engine.scheduling.sequence import Choice, ImageSpan, Sequence

END = 0


def next_token(context):
    return (sum(context[-3:]) * 7 + len(context) // 9) % 23


def greedy(prompt, max_tokens):
    answer = []
    while len(answer) < max_tokens and (token := next_token(prompt + answer)) != END:
        answer.append(token)
    return answer


@st.composite
def sequences(draw, sequence_id):
    prompt = [1 + sequence_id]
    images = []
    for length in draw(st.lists(st.integers(1, 12), max_size=4)):
        images.append(ImageSpan(len(prompt), length))
        prompt += [5] * length + draw(st.lists(st.integers(1, 22), max_size=3))
    max_tokens = draw(st.integers(1, 40))
    draft = greedy(prompt, max_tokens) if draw(st.booleans()) else []
    for token in draw(st.lists(st.integers(GAP, 22), max_size=4)):
        draft.insert(draw(st.integers(0, len(draft))), token)
    return Sequence(sequence_id, prompt, max_tokens, frozenset([END]), images, PromptLookupProposer(draft))


@st.composite
def workloads(draw):
    work = [draw(sequences(sequence_id)) for sequence_id in range(draw(st.integers(1, 8)))]
    block_size = draw(st.integers(1, 9))
    longest = max(len(s) + s.max_tokens for s in work)
    settings = EngineSettings(
        block_size=block_size,
        num_blocks=-(-longest // block_size) + draw(st.integers(0, 10)),
        max_num_seqs=draw(st.integers(1, 8)),
        max_num_batched_tokens=draw(st.integers(1, 60)),
        max_num_batched_image_tokens=draw(st.integers(1, 30)),
    )
    return settings, work, draw(st.integers(0, 5))


class PagedModel:
    """Reads its context back from the blocks, so a shared or stale block changes the answer."""

    def __init__(self, block_size):
        self.block_size = block_size
        self.slots = {}
        self.encoded = set()

    def run(self, chunk):
        sequence = chunk.sequence
        for index in chunk.new_images:
            assert (sequence.id, index) not in self.encoded
            self.encoded.add((sequence.id, index))
        reached = [index for index, image in enumerate(sequence.images) if image.start < chunk.end]
        assert all((sequence.id, index) in self.encoded for index in reached)
        slots = [(sequence.blocks[p // self.block_size], p % self.block_size) for p in range(chunk.end)]
        self.slots.update(zip(slots[chunk.start :], chunk.uncached + chunk.proposal, strict=True))
        context = [self.slots[slot] for slot in slots]
        ends = range(chunk.end - chunk.num_choices + 1, chunk.end + 1)
        return [Choice(next_token(context[:end]), 0.0) for end in ends]


def check_step(step, scheduler, settings):
    assert (
        0
        < sum(len(chunk.uncached) + len(chunk.proposal) for chunk in step.chunks)
        <= settings.max_num_batched_tokens
    )
    assert len(step.chunks) <= settings.max_num_seqs
    images = [chunk.sequence.images[index].length for chunk in step.chunks for index in chunk.new_images]
    assert sum(images) <= settings.max_num_batched_image_tokens or len(images) == 1
    held = [block for sequence in scheduler.running for block in sequence.blocks]
    assert len(held) == len(set(held)) == scheduler.pool.num_used


def run_to_the_end(settings, work, steps_between_arrivals=0, admits_in_batches=False):
    scheduler = Scheduler(settings, settings.num_blocks)
    scheduler.admits_in_batches = admits_in_batches
    model = PagedModel(settings.block_size)
    arriving = list(work)
    ended = []
    for tick in range(50_000):
        while arriving and (
            scheduler.idle or not steps_between_arrivals or tick % steps_between_arrivals == 0
        ):
            scheduler.add(arriving.pop(0))
            if steps_between_arrivals:
                break
        if scheduler.idle:
            break
        step = scheduler.schedule()
        check_step(step, scheduler, settings)
        scheduler.record(step, [model.run(chunk) for chunk in step.chunks])
        for sequence in (chunk.sequence for chunk in step.chunks if chunk.sequence.finish_reason):
            scheduler.remove(sequence)
            ended.append(sequence)
    assert sorted(sequence.id for sequence in ended) == [sequence.id for sequence in work]
    assert scheduler.pool.num_used == 0
    return scheduler


@given(workloads(), st.booleans())
def test_budgets_hold_no_block_leaks_and_every_answer_is_greedy(workload, admits_in_batches):
    settings, work, steps_between_arrivals = workload
    run_to_the_end(settings, work, steps_between_arrivals, admits_in_batches)
    assert [sequence.answer for sequence in work] == [greedy(s.prompt, s.max_tokens) for s in work]


def test_resumed_requests_longer_than_the_budget_are_chunked_too():
    settings = EngineSettings(block_size=4, num_blocks=30, max_num_batched_tokens=16)
    work = [Sequence(i, [i + 1] * 10, 100, frozenset()) for i in range(4)]
    assert run_to_the_end(settings, work).preemptions > 0
    assert all(len(sequence.answer) == 100 for sequence in work)


class BusyCard:
    """A scheduler that admits in batches, just after it has admitted `running` long answers."""

    def __init__(self, running):
        settings = EngineSettings(max_num_seqs=128, max_num_batched_image_tokens=100)
        self.scheduler = Scheduler(settings, 1000)
        self.scheduler.admits_in_batches = True
        for number in range(running):
            self.scheduler.add(Sequence(number, [1, 2], 1000, frozenset()))
        self.step()

    def add_crop(self, image_tokens=5):
        self.scheduler.add(
            Sequence(-1, [1] * (image_tokens + 2), 1000, frozenset(), [ImageSpan(1, image_tokens)])
        )

    def step(self):
        """The number of images that it encodes."""
        step = self.scheduler.schedule()
        choices = [[Choice(len(chunk.sequence), 0.0)] * chunk.num_choices for chunk in step.chunks]
        self.scheduler.record(step, choices)
        return sum(len(chunk.new_images) for chunk in step.chunks)


def test_a_trickle_of_crops_is_admitted_in_batches_and_none_waits_long():
    card = BusyCard(running=64)
    images = []
    for _ in range(3 * MAX_ADMISSION_INTERVAL):
        card.add_crop()
        images.append(card.step())
    assert images == 3 * ([0] * (MAX_ADMISSION_INTERVAL - 1) + [MAX_ADMISSION_INTERVAL])


@pytest.mark.parametrize(("running", "quiet_steps"), [(0, 0), (3, 0), (64, MAX_ADMISSION_INTERVAL)])
def test_a_lone_request_is_not_held(running, quiet_steps):
    card = BusyCard(running)
    for _ in range(quiet_steps):
        card.step()
    card.add_crop()
    assert card.step() == 1


def test_a_full_batch_is_not_held_and_what_exceeds_it_waits_for_the_next():
    card = BusyCard(running=64)
    for _ in range(3):
        card.add_crop(image_tokens=40)
    assert (card.step(), card.step(), len(card.scheduler.waiting)) == (2, 0, 1)
