"""What a competitive council asks of the caller's function.

Programs tell these prompts apart by their wording, so it must stay as it is.
"""

from collections.abc import Mapping

from sim.council.councillor import Councillor


def draft(employee: Councillor, set_id: str, task: str) -> str:
    """The prompt for an employee's first answer."""
    return (
        f"You are {employee.name}, the employee of {set_id}, skilled in {employee.specialization}. "
        f"Write the best answer that you can to this task.\n\nTask: {task}"
    )


def refine(supervisor: Councillor, set_id: str, task: str, first_draft: str) -> str:
    """The prompt with which a supervisor improves their employee's draft."""
    return (
        f"You are {supervisor.name}, the supervisor of {set_id}, skilled in "
        f"{supervisor.specialization}. Improve your employee's draft, and reply with the final "
        f"answer alone.\n\nTask: {task}\n\nDraft:\n{first_draft}"
    )


def judge(voter: Councillor, task: str, answers: Mapping[str, str]) -> str:
    """The prompt for a vote on the sets' answers."""
    listed = "\n\n".join(f"[{set_id}]\n{answer}" for set_id, answer in answers.items())
    return (
        f"You are {voter.name}, a judge. Vote for the best answer to the task.\n\nTask: {task}\n\n"
        f"{listed}\n\nReply with one of {', '.join(answers)}, then 'confidence:' and a number "
        "from 0 to 1."
    )


def judge_again(voter: Councillor, task: str, answers: Mapping[str, str]) -> str:
    """The prompt for a judge whose first reply could not be counted."""
    return (
        f"{judge(voter, task, answers)} Your last reply could not be counted. "
        "Write that one line, and nothing else."
    )
