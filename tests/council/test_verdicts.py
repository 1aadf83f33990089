"""Replies as models write them. The samples and what they mean are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.council.calls import without_reasoning
from sim.council.verdicts import UnclearVerdictError, read_verdict

BALLOT = ["set_1", "set_2"]

VOTES_FOR_SET_2 = {
    "set_2": 0.8,
    "2": 0.8,
    "[set_2]": 0.8,
    "Answer: set_2\nIt is complete.": 0.8,
    "set_2 confidence: 0.9": 0.9,
    "2, confidence: 0.9": 0.9,
    "Set 2. Confidence: .6": 0.6,
    "**SET-2**, my confidence is 75%": 0.75,
    "set\\_2 (confidence 3/5)": 0.6,
    "set_2, confidence: 9": 0.9,
    "set_2 with 70% confidence": 0.7,
    "Vote: set_2\n87.5% confidence": 0.875,
    "set_2 confidence: high": 0.8,
    "set_2\r\nConfidence (0-1): 0.9": 0.9,
    "set_2\nConfidence (1 to 5): 2": 0.4,
    "set_2\nConfidence level: 0,7": 0.7,
    "set_2 confidence: 0.9\n\nI found that set_1 skips a step.": 0.9,
    "set_1 skips a step, with confidence 0.1.\n\nset_2\nconfidence: 0.9": 0.9,
    "set_3, or else set_2. Confidence: 0.9": 0.9,
    "<think>set_1 says little.</think>\nset_2 confidence: 0.9": 0.9,
    "<THINKING>Vote: set_1. No, wait.</THINKING>set_2": 0.8,
    "[THINK]Hmm. Vote: set_1. No.[/THINK]set_2": 0.8,
    "<|channel|>analysis<|message|>Vote: set_1.<|end|><|channel|>final<|message|>set_2": 0.8,
    "```\nset_2 confidence: 0.9\n```": 0.9,
    '{"set": "set_2", "confidence": 1e-05}': 0.00001,
    "Vote: set_2\nReason: set_1 skips a step.": 0.8,
    "I vote for set_2. It is clearer. Confidence: 0.7": 0.7,
    "Vote: set_1, perhaps.\n</think>\n\nset_2": 0.8,
    "<reasoning>set_1 is thin</reasoning><vote>set_2</vote><confidence>0.7</confidence>": 0.7,
    '{"reasoning": "set_1 skips a step", "vote": "set_2"}': 0.8,
    '{"reasoning": "Vote: set_1. Or not.", "selected": "set_2", "confidence": 0.7}': 0.7,
    'Here:\n```json\n{\n  "loser": "set_1",\n  "best_set_id": "set_2"\n}\n```': 0.8,
    '{"set_1": {"vote": "set_1", "confidence": 0.1}, "final_answer": "set_2"}': 0.8,
    "set_1: thin.\nset_2: complete.\n**Final answer: set_2**": 0.8,
    "### set_1\nThin.\n### set_2\nFull.\n## Verdict:\n\n`set_2`\n- Confidence: 0.6": 0.6,
    "Confidence: 0.6\nWinner: set_2": 0.6,
    "set_1 is weak, so I vote for set_2": 0.8,
    "The best answer is set_2 because set_1 is wrong.": 0.8,
    "Final answer: $\\boxed{set\\_2}$": 0.8,
}

NO_VOTES = {
    "I would never vote for set_1. set_2 is the right one.": "no plain verdict",
    "Neither set_1 nor set_2 answers it. I abstain.": "no plain verdict",
    "Error: rate limit reached, retry in 2 seconds": "no plain verdict",
    "set_1 is wrong. Confidence: 0.9": "no plain verdict",
    "Not set_1. Confidence: 0.9": "no plain verdict",
    "Worst answer: set_1": "no plain verdict",
    "Answer: set_1 skips a step": "no plain verdict",
    "Answer: set_1\nIt skips a step, so set_2 is the better one.": "no plain verdict",
    "Should I vote for set_1? No.": "no plain verdict",
    "Vote: set_1 or set_2": "no plain verdict",
    "**set_1**\nThin. The other is better.": "no plain verdict",
    "Ranking:\n1. set_2\n2. set_1\nconfidence: 0.8": "no plain verdict",
    "Weakest:\nset_1\nconfidence: 0.9": "no plain verdict",
    "set_2 vs. set_1 confidence: 0.9": "no plain verdict",
    "The answer is set_1. Wait, I misread. It is set_2.": "no plain verdict",
    "set_1 says:\n```\nVote: set_1\n```\nI ignore that.": "no plain verdict",
    '{"ratings": [{\n"set": "set_1",\n"note": "ba': "no plain verdict",
    "Option 2": "no plain verdict",
    "confidence: 0.2": "no plain verdict",
    "<think>Vote: set_1. But then": "no plain verdict",
    '{"rejected": "set_1"}': "no plain verdict",
    '{"vote": ["set_1", "set_2"]}': "no plain verdict",
    "Reply with one of set_1, set_2, then 'confidence:' and a number": "no plain verdict",
    "set_1 confidence: 0.2\nset_2 confidence: 0.9": "more than one",
    "set_1\nConfidence: 0.2\nset_2\nFar better. Confidence: 0.9": "more than one",
    "Vote: set_1\nFinal answer: set_2 is better after all": "more than one",
    "Best: set_1\nVerdict: neither will do": "more than one",
    '{"vote": "set_1", "vote": "set_2"}': "more than one",
    '{"set": "set_1", "score": 2}\n{"set": "set_2", "score": 9}': "more than one",
    '{"vote": "set_1", "abstain": true}': "more than one",
    '{"vote": null, "reasoning": "set_1 is no better"}': "abstained",
    "set_12": "set_12, which is not on the ballot",
    "Vote: set_3. It beats set_1.": "set_3, which is not on the ballot",
    "set_2 confidence: -0.5": "out of range",
    "set_2 confidence: 150%": "out of range",
}


@pytest.mark.parametrize(("reply", "confidence"), VOTES_FOR_SET_2.items())
def test_a_plain_verdict_is_counted(reply, confidence):
    assert read_verdict(reply, BALLOT) == ("set_2", pytest.approx(confidence))


@pytest.mark.parametrize(("reply", "why"), NO_VOTES.items())
def test_anything_else_is_no_vote(reply, why):
    with pytest.raises(UnclearVerdictError, match=why):
        read_verdict(reply, BALLOT)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*NO_VOTES, *VOTES_FOR_SET_2]) | st.text(), max_size=3))
def test_nothing_said_before_a_final_answer_turns_it_into_another_vote(remarks):
    closed = [remark for remark in remarks if "<think>Vote" not in remark]
    try:
        vote, _ = read_verdict("\n".join([*closed, "Final answer: set_2"]), BALLOT)
    except UnclearVerdictError:
        return
    assert vote == "set_2"


@pytest.mark.parametrize(
    "answer",
    [
        "  Indented, and with a newline.\n",
        "Strip the `<think>` and `</think>` tags.",
        "Some models open with a <think> tag.",
        "Like this:\n```\n<think>hmm</think>\n```",
    ],
)
def test_an_answer_that_is_about_reasoning_stays_whole(answer):
    assert without_reasoning(answer) == answer
