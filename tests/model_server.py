"""A model server on loopback that replies as OpenAI, vLLM, llama.cpp and Ollama are documented to.

with ModelServer("ollama", write=lambda body: "Some text.") as server:
    server.script(error(429, headers={"Retry-After": "1"}), HANG)   # The next two replies.
    JudgeScorer(server.provider()).score(...)
    server.bodies                                                   # What it was sent.
"""

import json
import math
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from annotation.core.providers import Provider, ProviderKind

KEY = "sk-test-0123456789abcdef"
DIALECTS = ("openai", "openai-reasoning", "vllm", "vllm-old", "llama.cpp", "ollama")
HANG, DRIP, DRIP_HEADERS, SHORT = "hang", "drip", "drip headers", "short"
_REASONING_FIELD = {"vllm": "reasoning", "vllm-old": "reasoning_content", "llama.cpp": "reasoning_content"}


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Says:
    """What the model writes. `odds` are the probabilities of the tokens that could stand for its last word."""

    content: str | None
    reasoning: str | None = None
    finish_reason: str = "stop"
    odds: dict | None = None


def error(status, message="Something went wrong.", *, param=None, code=None, headers=None):
    body = {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}
    return Raw(status, body, headers or {})


def add_up(body):
    """Solves the problems of `tests.factories.line`, wrongly for an odd seed, or goes on from the steps so far."""
    n, seed = (
        int(re.search(r"(\d+) \+", body["messages"][0]["content"] + body["messages"][-1]["content"])[1]),
        body.get("seed", 0),
    )
    return f"Idea {seed}: double {n}.\n\nThe answer is $\\boxed{{{2 * n + seed % 2}}}$."


class ModelServer:
    """`write(body)` gives text, a `Says`, a `Raw` or a fault. `rate(step)` gives P(good) for the pooling endpoint."""

    def __init__(
        self, dialect="vllm", *, write=add_up, rate=lambda step: 0.1 if "wrong" in step else 0.9, context=4096
    ):
        assert dialect in DIALECTS
        self.dialect, self.write, self.rate = dialect, write, rate
        # In words, which stand for tokens.
        self.context = context
        self.bodies, self.paths, self.headers = [], [], []
        self.most_at_once = self._at_once = 0
        self.closing = threading.Event()
        self._script = deque()
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies):
        """None stands for the ordinary reply."""
        self._script.extend(replies)

    def provider(self, kind="chat", name="served", **options):
        return Provider(
            name=name, kind=ProviderKind(kind), location=f"{self.url}/v1", model="tiny", key=KEY, options=options
        )

    def register(self, kind="chat", name="served", **options):
        from annotation import models

        return models.Provider.objects.create(**asdict(self.provider(kind, name, **options)))

    def answer(self, path, headers, body):
        with self._lock:
            self.bodies.append(body)
            self.paths.append(path)
            self.headers.append(headers)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            scripted = self._script.popleft() if self._script else None
        try:
            if scripted is not None:
                return self._completion(body, scripted) if isinstance(scripted, Says) else scripted
            if path == "/pooling" and self.dialect.startswith("vllm"):
                return self._pooling(body)
            if path != "/v1/chat/completions":
                return Raw(404, {"detail": "Not Found"})
            if (given := headers.get("Authorization", "")) != f"Bearer {KEY}":
                return error(401, f"Incorrect API key provided: {given[7:]}.", code="invalid_api_key")
            return self._refusal(body) or self._chat(body)
        finally:
            with self._lock:
                self._at_once -= 1

    def _too_long(self, text):
        if len(text.split()) <= self.context or self.dialect == "ollama":
            return None
        if self.dialect == "llama.cpp":
            return error(400, "the request exceeds the available context size, try increasing it", code=400)
        refusal = error(400, f"This model's maximum context length is {self.context} tokens.", code=400)
        return Raw(400, {"object": "error", **refusal.body["error"]}) if self.dialect == "vllm-old" else refusal

    def _refusal(self, body):
        if self.dialect.startswith("openai") and "continue_final_message" in body:
            return error(400, "Unknown parameter: 'continue_final_message'.", code="unknown_parameter")
        if self.dialect == "openai-reasoning":
            if "max_tokens" in body:
                return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
            for name in ("n", "logprobs", "temperature"):
                if name in body and (name, body[name]) != ("temperature", 1):
                    return error(400, f"Unsupported parameter: '{name}' is not supported with this model.", param=name)
        if body.get("continue_final_message") and body.get("add_generation_prompt", True):
            return error(400, "Cannot set both `continue_final_message` and `add_generation_prompt` to True.")
        return self._too_long(_text(body))

    def _chat(self, body):
        says = self.write(body)
        if isinstance(says, Raw) or says in (HANG, DRIP, DRIP_HEADERS, SHORT):
            return says
        return self._completion(body, says if isinstance(says, Says) else Says(says))

    def _completion(self, body, says):
        content, finish_reason = says.content, says.finish_reason
        cap = body.get("max_tokens") or (None if self.dialect == "ollama" else body.get("max_completion_tokens"))
        tokens = re.findall(r"\s*\S+", content or "")
        if cap and len(tokens) > cap:
            tokens = tokens[:cap]
            content, finish_reason = "".join(tokens), "length"
        if self.dialect == "llama.cpp" and body["messages"][-1]["role"] == "assistant":
            content = body["messages"][-1]["content"] + (content or "")
        message = {"role": "assistant", "content": content}
        if says.reasoning and not self.dialect.startswith("openai"):
            message[_REASONING_FIELD.get(self.dialect, "reasoning")] = says.reasoning
        logprobs = None
        if body.get("logprobs") and self.dialect != "ollama":
            entries = [{"token": token, "logprob": 0.0, "bytes": None, "top_logprobs": []} for token in tokens]
            if entries and says.odds:
                entries[-1]["top_logprobs"] = [{"token": t, "logprob": math.log(p)} for t, p in says.odds.items()]
            logprobs = {"content": entries}
        choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": logprobs}
        usage = {"prompt_tokens": min(len(_text(body).split()), self.context), "completion_tokens": len(tokens)}
        return Raw(200, {"object": "chat.completion", "model": body.get("model"), "choices": [choice], "usage": usage})

    def _pooling(self, body):
        text = body.get("input") or _text(body)
        if refusal := self._too_long(text):
            return refusal
        tag, order = ("ки", -1) if "input" in body else ("<extra_0>", 1)
        rows = [[1 - good, good][::order] for good in map(self.rate, text.split(tag)[:-1])]
        return pooled(rows)


def pooled(rows):
    return Raw(200, {"object": "list", "data": [{"index": 0, "object": "pooling", "data": rows}], "usage": {}})


def _text(body):
    return "\n".join(message["content"] for message in body["messages"])


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = model.answer(self.path, dict(self.headers), body)
        with suppress(ConnectionError):
            if reply == HANG:
                model.closing.wait(60)
            elif reply == SHORT:
                self._begin(200, 1000, {})
                self.wfile.write(b'{"choices": [')
            elif reply in (DRIP, DRIP_HEADERS):
                self._begin(200, 10**6, {}) if reply == DRIP else self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: a")
                for _ in range(1200):
                    if not model.closing.wait(0.05):
                        self.wfile.write(b" ")
            else:
                data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                self._begin(reply.status, len(data), reply.headers)
                self.wfile.write(data)

    def _begin(self, status, length, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": length, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
