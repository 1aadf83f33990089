"""A competitive council as a library: its sets answer your tasks through your own function."""

import asyncio
from collections.abc import Coroutine
from os import PathLike
from typing import Any, TypeVar

import attrs

from sim.core.errors import InputError, StorageError
from sim.core.records import Link, link_to
from sim.core.schema import setting
from sim.core.structure import structure
from sim.council import competition, prompts
from sim.council.calls import LlmFunction, NoReplyError, ask, within, without_reasoning
from sim.council.competition import AgentSet
from sim.council.council import Council
from sim.council.councillor import Councillor
from sim.council.graveyard import Graveyard
from sim.council.performance import TaskResult
from sim.council.records import GraveyardRecord, Vote
from sim.council.settings.charter import Charter
from sim.council.settings.tenure import MOST_COUNCILLORS, CompetitiveSettings, CouncilSettings
from sim.council.verdicts import UnclearVerdictError, read_verdict
from sim.council.voting import BallotChoice, VoteQuestion, hold_vote

T = TypeVar("T")


@attrs.frozen
class CompetitiveConfig(CompetitiveSettings):
    """The settings of a `CompetitiveCouncil`."""

    graveyard_path: str | PathLike[str] | None = None
    """With none, the graveyard is kept in memory."""
    timeout_seconds: float = setting(120.0, "For a set's answer, and for a judge's vote.", 0.001)
    seed: int = 0


@attrs.frozen
class CompetitiveResult:
    """What came of one round."""

    round: int
    """A round in which no set answered does not count, so the next has the same number."""
    winner_set_id: str | None
    """None if no set answered."""
    winner_answer: str | None
    answers: dict[str, str]
    errors: dict[str, str]
    """Why a set (by its id) gave no answer, a judge (by theirs) no vote, or `graveyard` failed."""
    vote: Vote
    terminated: list[GraveyardRecord]


class CompetitiveCouncil(Council):
    """A council whose sets compete to answer tasks, and whose weakest members are replaced.

    `llm_func(prompt) -> str` may be sync, when it runs in threads, or async.
    """

    def __init__(
        self, config: CompetitiveConfig | None = None, llm_func: LlmFunction | None = None
    ) -> None:
        self.config = config = config or CompetitiveConfig()
        self.llm_func = llm_func
        self.graveyard = Graveyard(config.graveyard_path)
        self._lock: tuple[asyncio.AbstractEventLoop, asyncio.Lock] | None = None
        self._new_graves: list[GraveyardRecord] = []
        given = {key: getattr(config, key) for key in attrs.fields_dict(CompetitiveSettings)}
        rules = CouncilSettings(
            mode="competitive",
            max_councillors=MOST_COUNCILLORS,
            competitive=structure(given, CompetitiveSettings),
        )
        super().__init__(Charter(council=rules), seed=config.seed)

    @property
    def sets(self) -> list[AgentSet]:
        """Its sets, in the order of their seats."""
        return competition.sets_of(self)

    def bury(self, grave: GraveyardRecord) -> None:
        super().bury(grave)
        self._new_graves.append(grave)

    def fire(self, councillor: Councillor | str, reason: str = "on request", *causes: Link) -> None:
        """Remove a councillor, fill their seat, and write their grave."""
        super().fire(councillor, reason, *causes)
        self._write_graves()

    async def process_task(self, text: str) -> CompetitiveResult:
        """One round: all sets answer at once, then all judge at once. Rounds take turns."""
        if not callable(self.llm_func):
            raise InputError("The council has no function to call. Pass llm_func=... to it.")
        async with self._turn():
            errors: dict[str, str] = {}
            sets = [each for each in self.sets if all(m.available for m in each.members)]
            drafts = await asyncio.gather(
                *(self._attempt(each.id, self._answer(each, text), errors) for each in sets)
            )
            answers = {s.id: a for s, a in zip(sets, drafts, strict=True) if a is not None}
            if not answers:
                return self._void_round(text, errors)
            voters = self.available
            verdicts = await asyncio.gather(
                *(self._attempt(v.id, self._judge(v, text, answers), errors) for v in voters)
            )
            choices = {voter: v for voter, v in zip(voters, verdicts, strict=True) if v}
            return self._settle(text, sets, answers, choices, errors)

    def _void_round(self, text: str, errors: dict[str, str]) -> CompetitiveResult:
        """When nobody answers, the fault is the model's: no councillor loses by it."""
        vote = hold_vote(self, VoteQuestion(text, [], competition.NO_WINNER, kind="plan"), {})
        return CompetitiveResult(self.state.rounds + 1, None, None, {}, errors, vote, [])

    def _settle(
        self,
        text: str,
        sets: list[AgentSet],
        answers: dict[str, str],
        choices: dict[Councillor, BallotChoice],
        errors: dict[str, str],
    ) -> CompetitiveResult:
        vote = competition.settle_round(self, text, [s for s in sets if s.id in answers], choices)
        best = max(vote.tally.values(), default=0.0)
        for each in sets:
            # Answering is the task; how many votes the answer drew is its review.
            support = vote.tally.get(each.id, 0.0) / best if best else None
            result = TaskResult(each.id in answers, support, reason=errors.get(each.id, ""))
            for member in each.members:
                if member in self.councillors:  # unless fired while the round was under way
                    self.record_task(member, result, link_to(vote))
        self.end_day()
        competition.cull_if_due(self, vote)
        graves = list(self._new_graves)
        try:
            self._write_graves()
        except StorageError as error:  # the answers are paid for, and the next round tries again
            errors["graveyard"] = str(error)
        return CompetitiveResult(
            self.state.rounds, vote.winner, answers[vote.winner], answers, errors, vote, graves
        )

    async def _answer(self, team: AgentSet, task: str) -> str:
        first = await self._write(prompts.draft(team.employee, team.id, task))
        return await self._write(prompts.refine(team.supervisor, team.id, task, first))

    async def _write(self, prompt: str) -> str:
        if answer := without_reasoning(await self._ask(prompt)):
            return answer
        raise NoReplyError("The reply has reasoning, but no answer")

    async def _judge(
        self, voter: Councillor, task: str, answers: dict[str, str]
    ) -> BallotChoice | None:
        others = {k: answer for k, answer in answers.items() if k != competition.set_id_of(voter)}
        if not others:
            return None
        try:
            return read_verdict(await self._ask(prompts.judge(voter, task, others)), others)
        except UnclearVerdictError:
            return read_verdict(await self._ask(prompts.judge_again(voter, task, others)), others)

    async def _attempt(
        self, who: str, work: Coroutine[Any, Any, T], errors: dict[str, str]
    ) -> T | None:
        try:
            return await within(self.config.timeout_seconds, work)
        except NoReplyError as error:
            errors[who] = str(error)
            return None

    async def _ask(self, prompt: str) -> str:
        assert self.llm_func
        return await ask(self.llm_func, prompt)

    def _turn(self) -> asyncio.Lock:
        """A lock serves one event loop, and each `asyncio.run` makes a new one."""
        loop = asyncio.get_running_loop()
        if self._lock is None or self._lock[0] is not loop:
            self._lock = loop, asyncio.Lock()
        return self._lock[1]

    def _write_graves(self) -> None:
        """Also with none, since the graveyard then tries again what it could not write before."""
        graves, self._new_graves = self._new_graves, []
        self.graveyard.add(*graves)


async def create_competitive_council(
    llm_func: LlmFunction | None = None, config: CompetitiveConfig | None = None
) -> CompetitiveCouncil:
    """A council ready for `process_task`, with its graveyard opened."""
    council = CompetitiveCouncil(config, llm_func)
    council.graveyard.initialize()
    return council
