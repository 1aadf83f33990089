"""`llm:MODEL`: a language model on any OpenAI-compatible server, as a mind."""

import attrs

from sim.core.text import printable
from sim.governance.outside import Answer, Question
from sim.minds.budget import Budget
from sim.minds.chat import ChatClient
from sim.minds.checks import UnusableError
from sim.minds.mind import Mind, Occasion
from sim.minds.paid import PaidAnswers
from sim.minds.prompt import FORMS, ReplyForm
from sim.minds.replies import answer_in


class LanguageModel(Mind):
    def __init__(self, name: str, budget: Budget, paid: PaidAnswers | None = None) -> None:
        self._client, self._paid = ChatClient(name, budget), paid

    def answer(self, question: Question, occasion: Occasion) -> Answer:
        form = FORMS[type(question.subject)]
        prompt = form.prompt(question, question.subject)
        if self._paid is not None and (known := self._paid.find(question.source, prompt)):
            return known
        answer = self._ask(form, prompt, question.subject)
        if answer.problem:
            again = f"{prompt}\n\nAn earlier reply was of no use: {answer.problem}"
            answer = self._ask(form, again, question.subject)
        if answer.problem:  # This is an abstention.
            answer = attrs.evolve(answer, problem=f"asked twice, {answer.problem}")
        if self._paid is not None:
            self._paid.add(question.source, prompt, occasion.tick, answer)
        return answer

    def _ask(self, form: ReplyForm, prompt: str, subject: object) -> Answer:
        choice = self._client.complete(prompt, lambda limits: form.schema(subject, limits))
        try:
            return attrs.evolve(form.read(answer_in(choice, form.key), subject), prompt=prompt)
        except UnusableError as error:
            return Answer({}, problem=printable(f"the model {error}", 280), prompt=prompt)
