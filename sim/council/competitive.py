"""A competitive council as a library: its sets answer your tasks through your own function."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from os import PathLike

import attrs

from sim.core.errors import InputError
from sim.core.records import link_to
from sim.core.schema import setting
from sim.council import competition, prompts
from sim.council.competition import AgentSet
from sim.council.council import Council
from sim.council.councillor import Councillor
from sim.council.graveyard import Graveyard
from sim.council.performance import TaskResult
from sim.council.records import GraveyardRecord, Vote
from sim.council.settings.charter import Charter
from sim.council.settings.tenure import MOST_COUNCILLORS, CompetitiveSettings, CouncilSettings
from sim.council.voting import Choice

LlmFunction = Callable[[str], str | Awaitable[str]]


@attrs.frozen
class CompetitiveConfig(CompetitiveSettings):
    graveyard_path: str | PathLike[str] | None = None
    """With none, the graveyard is kept in memory."""
    timeout_seconds: float = setting(120.0, "For a set's answer, and for a judge's vote.", 0.001)
    seed: int = 0


@attrs.frozen
class CompetitiveResult:
    round: int
    winner_set_id: str | None
    """None if no set answered."""
    winner_answer: str | None
    answers: dict[str, str]
    errors: dict[str, str]
    """Why a set (by its id) gave no answer, or a judge (by theirs) no vote."""
    vote: Vote
    terminated: list[GraveyardRecord]


class CompetitiveCouncil(Council):
    """`llm_func(prompt) -> str` may be sync, when it runs in threads, or async."""

    def __init__(
        self, config: CompetitiveConfig | None = None, llm_func: LlmFunction | None = None
    ) -> None:
        self.config = config = config or CompetitiveConfig()
        self.llm_func = llm_func
        self.graveyard = Graveyard(config.graveyard_path)
        self._one_round = asyncio.Lock()
        rules = CouncilSettings(
            mode="competitive", max_councillors=MOST_COUNCILLORS, competitive=config
        )
        super().__init__(Charter(council=rules), seed=config.seed)

    @property
    def sets(self) -> list[AgentSet]:
        return competition.sets_of(self)

    async def process_task(self, text: str) -> CompetitiveResult:
        """One round: all sets answer at once, then all judge at once. Rounds take turns."""
        if not callable(self.llm_func):
            raise InputError("The council has no function to call. Pass llm_func=... to it.")
        async with self._one_round:
            errors: dict[str, str] = {}
            sets = [each for each in self.sets if all(m.available for m in each.members)]
            drafts = await asyncio.gather(
                *(self._attempt(each.id, self._answer(each, text), errors) for each in sets)
            )
            answers = {s.id: a for s, a in zip(sets, drafts, strict=True) if a is not None}
            voters = self.available
            verdicts = await asyncio.gather(
                *(self._judge(v, text, answers, errors) for v in voters)
            )
            choices = {voter: v for voter, v in zip(voters, verdicts, strict=True) if v}
            return self._settle(text, sets, answers, choices, errors)

    def _settle(
        self,
        text: str,
        sets: list[AgentSet],
        answers: dict[str, str],
        choices: dict[Councillor, Choice],
        errors: dict[str, str],
    ) -> CompetitiveResult:
        vote = competition.settle_round(self, text, [s for s in sets if s.id in answers], choices)
        best = max(vote.tally.values(), default=0.0)
        for each in sets:
            # Answering is the task; how many votes the answer drew is its review.
            support = vote.tally.get(each.id, 0.0) / best if best else None
            result = TaskResult(each.id in answers, support, reason=errors.get(each.id, ""))
            for member in each.members:
                self.record_task(member, result, link_to(vote))
        self.end_day()
        competition.cull_if_due(self, vote)
        graves = [record for record in self.recorder.outbox if isinstance(record, GraveyardRecord)]
        if graves:
            self.graveyard.add(*graves)
        self.recorder.outbox.clear()
        winner = vote.winner if vote.winner in answers else None
        return CompetitiveResult(
            self.state.rounds, winner, answers.get(vote.winner), answers, errors, vote, graves
        )

    async def _answer(self, team: AgentSet, task: str) -> str:
        first = await self._ask(prompts.draft(team.employee, team.id, task))
        return await self._ask(prompts.refine(team.supervisor, team.id, task, first))

    async def _judge(
        self, voter: Councillor, task: str, answers: dict[str, str], errors: dict[str, str]
    ) -> Choice | None:
        others = {k: answer for k, answer in answers.items() if k != competition.set_id_of(voter)}
        if not others:
            return None
        reply = await self._attempt(voter.id, self._ask(prompts.judge(voter, task, others)), errors)
        verdict = None if reply is None else prompts.read_verdict(reply, others)
        if verdict is None:
            errors.setdefault(voter.id, "The reply named no set on the ballot")
        return verdict

    async def _attempt(self, who: str, work: Awaitable[str], errors: dict[str, str]) -> str | None:
        try:
            return await asyncio.wait_for(work, self.config.timeout_seconds)
        except TimeoutError:
            errors[who] = f"No reply within {self.config.timeout_seconds:g} s"
        except Exception as error:  # the caller's function may raise anything
            errors[who] = f"{type(error).__name__}: {error}"
        return None

    async def _ask(self, prompt: str) -> str:
        function = self.llm_func
        assert function
        if inspect.iscoroutinefunction(function):
            reply: object = await function(prompt)
        else:
            reply = await _in_thread(function, prompt)
            if inspect.isawaitable(reply):
                reply = await reply
        if reply is None:
            raise TypeError("llm_func returned None instead of text")
        return str(reply)


async def create_competitive_council(
    llm_func: LlmFunction | None = None, config: CompetitiveConfig | None = None
) -> CompetitiveCouncil:
    """A council ready for `process_task`, with its graveyard opened."""
    council = CompetitiveCouncil(config, llm_func)
    council.graveyard.initialize()
    return council


def _in_thread(function: LlmFunction, prompt: str) -> Awaitable[object]:
    """Not the loop's pool: a call that hangs there would hold up later rounds, and the exit."""
    future: Future[object] = Future()
    future.set_running_or_notify_cancel()

    def call() -> None:
        try:
            future.set_result(function(prompt))
        except StopIteration as error:  # which no future can carry
            future.set_exception(RuntimeError(repr(error)))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(call,), daemon=True).start()
    return asyncio.wrap_future(future)
