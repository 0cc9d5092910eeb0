import pytest

from pagelift.vlm_engine.scheduling.proposers import GAP, PromptLookupProposer
from pagelift.vlm_engine.scheduling.sequence import Choice, Sequence


def after(tokens, draft=()):
    sequence = Sequence(0, [1], 8000, frozenset(), draft_proposer=PromptLookupProposer(list(draft)))
    for token in tokens:
        if not sequence.finish_reason:
            sequence.accept([Choice(token, -0.1)], [])
    return sequence


@pytest.mark.parametrize("period", [1, 7, 200])
def test_a_loop_is_flagged_and_cut_back_to_one_turn(period):
    opening = [1000, 1001, 1002]
    turn = list(range(period))
    sequence = after(opening + turn * 1000)
    assert sequence.finish_reason == "loop"
    assert sequence.answer == opening + turn
    assert len(sequence.choices) == len(sequence.answer)


@pytest.mark.parametrize("repetition", [[7] * 40, [7, 8] * 80, list(range(12)) * 20])
def test_what_pages_really_repeat_is_no_loop(repetition):
    tokens = [*range(100, 500), *repetition, *range(500, 600)]
    assert after(tokens).answer == tokens


def test_a_draft_is_taken_up_again_after_a_mismatch_and_never_past_a_gap():
    assert after([1, 99, 3, 4], draft=[1, 2, 3, 4, 5, 6, GAP, 7]).propose() == [5, 6]


def test_a_draft_is_followed_through_gaps_of_one_token():
    draft = [1, 2, GAP, 3, GAP, 3, 4, 5]
    assert after([1, 2, 90], draft).propose() == [3]
    sequence = after([1, 2, 90, 3, 91], draft)
    assert (sequence.propose(), sequence.draft_proposer.accepted) == ([3, 4, 5], 3)


def test_a_draft_is_taken_up_again_after_a_longer_gap():
    assert after([1, 2, 90, 91, 92, 3, 4], draft=[1, 2, GAP, 3, 4, 5]).propose() == [5]


def test_a_draft_that_has_made_mistakes_gets_shorter_proposals():
    draft = [GAP, *range(1000, 1400)]
    right = draft[1:301]
    spoilt = [token + 1000 * (token < 1250 and token % 10 == 0) for token in right]
    assert 0 < 3 * len(after(spoilt, draft).propose()) < len(after(right, draft).propose()) < 100


def test_repeated_words_in_a_draft_are_followed_in_order():
    draft = [GAP, 1, 2, 3, 4, GAP, 1, 2, 5, 6]
    assert after([90, 1, 2, 3, 4, 91, 1, 2], draft).propose() == [5, 6]


def test_markup_is_guessed_from_the_answer_itself():
    assert after([1, 2, 3, 50, 1, 2, 3, 60, 1, 2, 3, 70, 1]).propose() == [2, 3]
