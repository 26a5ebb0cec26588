"""Decomposes with a language model on an OpenAI-compatible server."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import httpx

from engine.domain.errors import FactdeskError
from engine.domain.hosts import is_loopback
from engine.language.splits import ASK_PROMPT, MAX_PARTS, ONE_PART, SEPARATOR, SPLIT_PROMPT

INSTRUCTIONS = (
    f'After "{SPLIT_PROMPT}" comes a claim. Reply with its separate facts, {MAX_PARTS} at most, as '
    f'sentences in the claim\'s own words, separated by "{SEPARATOR}". Repeat names and use no '
    f'pronouns. If it states a single fact, reply "{ONE_PART}". After "{ASK_PROMPT}" comes a '
    "statement. Reply with one what, when, where, who or how question that it answers. "
    "Reply with nothing else."
)
# Ollama reads the first, and llama.cpp the second. Another server may refuse them, so they are sent
# only for a model that has been seen to think.
NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


class ServerWriter:
    """A server on this computer, such as llama.cpp's or Ollama."""

    def __init__(self, url: str, model: str) -> None:
        if not is_loopback(urlsplit(url).hostname or ""):
            raise FactdeskError("FACTDESK_DECOMPOSER_URL must name a server on this computer.")
        self._url, self._model, self._model_thinks = url, model, False
        self._client = httpx.Client(base_url=url, timeout=120, trust_env=False)

    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """The server's answer to each prompt."""
        return [self._answer(prompt, most_tokens) for prompt in prompts]

    def _answer(self, prompt: str, most_tokens: int) -> str:
        if not self._model_thinks and (answer := self._ask(prompt, most_tokens, {})) is not None:
            return answer
        self._model_thinks = True
        if (answer := self._ask(prompt, most_tokens, NO_THINKING)) is None:
            raise FactdeskError(
                f"The model {self._model} spends its tokens on thinking, and cannot be told not "
                "to: set FACTDESK_DECOMPOSER_MODEL to one that answers at once."
            )
        return answer

    def _ask(self, prompt: str, most_tokens: int, options: dict[str, Any]) -> str | None:
        messages = [
            {"role": "system", "content": INSTRUCTIONS},
            {"role": "user", "content": prompt},
        ]
        request = {"model": self._model, "messages": messages, "max_tokens": most_tokens}
        try:
            reply = self._client.post(
                "chat/completions", json=request | options | {"temperature": 0}
            )
            if reply.is_client_error and options:
                return None
            if reply.status_code == httpx.codes.NOT_FOUND:
                raise FactdeskError(
                    f"The server at {self._url} has no model {self._model}: check "
                    "FACTDESK_DECOMPOSER_MODEL, and that the address ends as the server's docs say."
                )
            return _after_thinking(reply.raise_for_status().json()["choices"][0])
        except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise FactdeskError(
                f"The language model server at {self._url} gave no answer."
            ) from error


def _after_thinking(choice: dict[str, Any]) -> str | None:
    """A completion's answer, or None if thinking left no room for the whole of it."""
    message = choice["message"]
    _, end_of_thought, answer = (message["content"] or "").rpartition("</think>")
    if "<think>" in answer:
        return None
    has_thought = end_of_thought or message.get("reasoning") or message.get("reasoning_content")
    is_cut = choice.get("finish_reason") == "length"
    if answer := answer.strip():
        return None if has_thought and is_cut else str(answer)
    return None if has_thought or is_cut else ""
