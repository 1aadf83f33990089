"""An agent that polishes an essay for ever, until its budget stops it.

    pip install '.[llm]'    # in a checkout of Dosadi
    export OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_API_KEY=your-key
    python examples/budgeted_agent.py MODEL

Follow it from another terminal with `dosadi watch agents`.
"""

import argparse

from openai import OpenAI, OpenAIError

from sim.supervision import TaskSupervisor

# Put your provider's prices here.
DOLLARS_PER_PROMPT_TOKEN = 2.50 / 1_000_000
DOLLARS_PER_REPLY_TOKEN = 10.00 / 1_000_000


def polish(client: OpenAI, model: str, task: str) -> None:
    guard = TaskSupervisor(
        "agents", max_tokens_per_task=5_000, max_cost_per_task=0.05, max_seconds_per_task=300
    )
    context = {"agent_id": "essayist"}
    essay = "Water is scarce."

    # With no amounts this only checks, so a task that is already halted spends nothing more.
    result = guard.monitor_budget(task, context=context)
    while result["status"] == "ok":
        reply = client.chat.completions.create(
            model=model,
            messages=[{"role": "user", "content": f"Improve this essay:\n\n{essay}"}],
            max_completion_tokens=500,
        )
        if reply.usage is None:
            raise SystemExit("This server reports no token counts, so no budget can be kept.")
        essay = reply.choices[0].message.content or essay
        cost = (
            reply.usage.prompt_tokens * DOLLARS_PER_PROMPT_TOKEN
            + reply.usage.completion_tokens * DOLLARS_PER_REPLY_TOKEN
        )
        result = guard.monitor_budget(task, reply.usage.total_tokens, cost, context=context)
        print(f"{result['tokens_spent']:,} tokens, ${result['cost_spent']:.4f}")

    print(f"Stopped: {result['event']['reason']}\n\n{essay}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Polish an essay until the budget is spent.")
    parser.add_argument("model", help="the model's name on your server")
    parser.add_argument("--task", default="essay", help="a new id gets a new budget")
    arguments = parser.parse_args()
    try:
        polish(OpenAI(timeout=60), arguments.model, arguments.task)
    except OpenAIError as error:
        raise SystemExit(f"The model cannot be used: {error}") from None
