import asyncio
import re
import subprocess
import sys
import threading

import pytest

from sim.core.errors import InputError
from sim.council import CompetitiveConfig, CompetitiveCouncil, Graveyard, create_competitive_council

PATIENCE = 60


def author(prompt):
    found = re.search(r"the (?:employee|supervisor) of (set_\d+)", prompt)
    return found and found[1]


def model(prompt):
    """Each set signs its work, and judges like the highest number on their ballot."""
    if who := author(prompt):
        return f"final of {who}" if f"draft of {who}" in prompt else f"draft of {who}"
    return max(re.findall(r"^\[(set_\d+)\]$", prompt, re.M), key=lambda name: int(name[4:]))


async def async_model(prompt):
    await asyncio.sleep(0)
    return model(prompt)


class Client:
    async def __call__(self, prompt):
        return model(prompt)


def one_round(function, **config):
    async def run():
        council = await create_competitive_council(function, CompetitiveConfig(**config))
        return await council.process_task("Plan a garden")

    return asyncio.run(asyncio.wait_for(run(), PATIENCE))


@pytest.mark.parametrize("function", [model, async_model, Client(), lambda p: async_model(p)])
def test_a_round(function):
    result = one_round(function)
    assert (result.round, result.winner_set_id, result.errors) == (1, "set_3", {})
    assert result.winner_answer == "final of set_3"
    assert [ballot.choice for ballot in result.vote.ballots] == ["set_3"] * 4 + ["set_2"] * 2


def test_every_prompt_has_the_task_and_no_judge_sees_their_own_answer():
    prompts = []
    one_round(lambda prompt: prompts.append(prompt) or model(prompt))
    assert len(prompts) == 12
    assert all("Plan a garden" in prompt for prompt in prompts)
    assert [p.count("final of") for p in prompts if not author(p)] == [2] * 6


def test_sync_calls_are_under_way_together():
    # More than any default thread pool holds. A barrier opens only when all have come.
    answering, judging = threading.Barrier(20), threading.Barrier(40)

    def meet(prompt):
        (answering if author(prompt) else judging).wait(PATIENCE)
        return model(prompt)

    assert one_round(meet, num_sets=20).errors == {}


def test_async_calls_are_under_way_together():
    answering, judging = asyncio.Barrier(3), asyncio.Barrier(6)

    async def meet(prompt):
        await (answering if author(prompt) else judging).wait()
        return model(prompt)

    assert one_round(meet).errors == {}


@pytest.mark.parametrize(
    ("sync", "failure", "message"),
    [
        (True, ValueError("no credit"), "ValueError: no credit"),
        (True, StopIteration(), "StopIteration"),
        (True, SystemExit(3), "SystemExit: 3"),
        (False, TimeoutError("upstream"), "TimeoutError: upstream"),
        (False, asyncio.CancelledError(), "cancelled"),
        (True, None, "no text"),
        (False, " \n", "no text"),
        (True, {"content": "beans"}, "must return a str, not dict"),
        (True, b"beans", "must return a str, not bytes"),
        (True, (word for word in ["beans"]), "must return a str, not generator"),
        (False, "<think>Beans, or perhaps", "reasoning, but no answer"),
    ],
)
def test_a_set_that_fails_loses_and_the_rest_go_on(sync, failure, message):
    def flaky(prompt):
        if author(prompt) != "set_3":
            return model(prompt)
        if isinstance(failure, BaseException):
            raise failure
        return failure

    async def async_flaky(prompt):
        return flaky(prompt)

    council = CompetitiveCouncil(llm_func=flaky if sync else async_flaky)
    result = asyncio.run(council.process_task("x"))
    assert (result.winner_set_id, list(result.errors)) == ("set_2", ["set_3"])
    assert message in result.errors["set_3"]
    assert [(m.standing.losses, m.consecutive_failures) for m in council.sets[2].members] == [
        (1, 1)
    ] * 2


@pytest.mark.parametrize("stubborn", [False, True])
def test_a_set_that_hangs_loses(stubborn):
    async def stuck(prompt):
        if author(prompt) == "set_3":
            try:
                await asyncio.Event().wait()
            finally:
                if stubborn:
                    await asyncio.Event().wait()
        return model(prompt)  # without ever yielding, so no load can make the others late

    result = one_round(stuck, timeout_seconds=0.01)
    assert (result.winner_set_id, result.errors) == ("set_2", {"set_3": "No reply within 0.01 s"})


def test_a_hung_thread_keeps_no_program_from_ending():
    program = """
import asyncio, sys, threading
from sim.council import CompetitiveConfig, CompetitiveCouncil
council = CompetitiveCouncil(CompetitiveConfig(timeout_seconds=0.01))
council.llm_func = lambda prompt: threading.Event().wait()
result = asyncio.run(council.process_task("x"))
print(result.winner_answer, len(result.errors), "sim.colony" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=PATIENCE)
    assert output == "None 3 False\n"


def test_judges_that_name_no_set_abstain_and_an_answer_still_comes():
    result = one_round(lambda prompt: "a pond")
    assert (result.vote.outcome, result.winner_answer) == ("no_quorum", "a pond")
    assert len(result.errors) == 6


def test_a_cancelled_round_cancels_its_calls_and_counts_for_nothing():
    async def run():
        started, ended = asyncio.Barrier(4), asyncio.Barrier(4)

        async def slow(prompt):
            try:
                await started.wait()
                await asyncio.Event().wait()
            finally:
                await ended.wait()

        council = CompetitiveCouncil(llm_func=slow)
        task = asyncio.create_task(council.process_task("x"))
        await started.wait()
        task.cancel()
        await ended.wait()
        council.llm_func = async_model
        return await council.process_task("y")

    assert asyncio.run(asyncio.wait_for(run(), PATIENCE)).round == 1


def test_rounds_take_turns_and_the_tenth_buries_three(tmp_path):
    path = tmp_path / "data/council/graveyard.db"
    council = CompetitiveCouncil(CompetitiveConfig(graveyard_path=path), async_model)
    founders = [councillor.id for councillor in council.councillors]

    async def five():
        return await asyncio.gather(*(council.process_task("x") for _ in range(5)))

    results = asyncio.run(five()) + asyncio.run(five())
    assert [(r.round, len(r.terminated)) for r in results] == [
        (number, 3 * (number == 10)) for number in range(1, 11)
    ]
    buried = {record.councillor_id for record in Graveyard(path).get_records()}
    assert buried == {founders[0], founders[1], founders[3]}
    assert not buried & {entry["id"] for entry in council.get_leaderboard()}
    council.fire(founders[2], "rude")
    assert Graveyard(path).get_records(limit=1)[0].reason == "Fired: rude"


def test_a_large_cull_loses_no_grave():
    result = one_round(async_model, num_sets=25, num_to_terminate=30, rounds_before_evaluation=1)
    assert len(result.terminated) == 30


def test_a_graveyard_that_fails_costs_neither_the_answer_nor_the_graves(tmp_path):
    (tmp_path / "taken").touch()
    config = CompetitiveConfig(rounds_before_evaluation=1, graveyard_path=tmp_path / "taken/g.db")
    council = CompetitiveCouncil(config, async_model)
    result = asyncio.run(council.process_task("x"))
    assert result.winner_answer == "final of set_3"
    assert "Cannot use the graveyard" in result.errors["graveyard"]
    (tmp_path / "taken").unlink()
    assert len(asyncio.run(council.process_task("x")).terminated) == 3
    assert council.graveyard.get_statistics()["total_deaths"] == 6


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"num_sets": 1}, "num_sets must be from 2"),
        ({"num_sets": 2.5}, "num_sets must be a whole number"),
        ({"num_to_terminate": 7}, "above the 6 seats"),
        ({"employee_templates": []}, "employee_templates is empty"),
        ({"employee_templates": "coder"}, "employee_templates must be a list"),
        ({"supervisor_templates": ["architekt"]}, "Did you mean 'architect'"),
        ({"timeout_seconds": 0}, "timeout_seconds"),
        ({}, "Pass llm_func"),
    ],
)
def test_a_bad_config_is_refused_by_name(config, message):
    with pytest.raises(InputError, match=message):
        one_round(None, **config)


def test_a_judge_who_is_unclear_is_asked_once_more_with_the_same_question():
    asked = []

    def rambling(prompt):
        if not author(prompt):
            asked.append(prompt)
            if "could not be counted" not in prompt:
                return "I would never vote for set_3."
        return model(prompt)

    result = one_round(rambling)
    assert (result.winner_set_id, result.errors, len(asked)) == ("set_3", {}, 12)
    assert all("Vote for the best answer" in prompt for prompt in asked)


def test_a_judge_who_stays_unclear_abstains_and_the_errors_say_why():
    result = one_round(lambda p: model(p) if author(p) else "Rate limit reached, retry in 2 s")
    assert result.vote.ballots == ()
    assert list(result.errors.values()) == ["The reply has no plain verdict"] * 6


def test_reasoning_reaches_neither_the_answers_nor_other_prompts():
    prompts = []
    result = one_round(lambda p: prompts.append(p) or f"<think>hmm, set_1</think>\n\n{model(p)}")
    assert (result.winner_answer, result.errors) == ("final of set_3", {})
    assert not any("hmm" in prompt for prompt in prompts)


def test_rounds_that_nobody_answers_cost_no_councillor_anything():
    council = CompetitiveCouncil(llm_func=lambda prompt: 1 / 0)
    before = council.get_leaderboard()
    results = [asyncio.run(council.process_task("x")) for _ in range(10)]
    assert {(r.round, r.winner_answer, len(r.errors)) for r in results} == {(1, None, 3)}
    assert council.get_leaderboard() == before
    assert council.graveyard.get_records() == []
