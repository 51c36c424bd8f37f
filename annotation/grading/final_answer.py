"""Finds the final answer in a solution's text. It runs on every imported solution, so it imports nothing heavy."""

import re
from collections.abc import Sequence

from annotation.core.vocabulary import GraderName
from annotation.grading.choices import read_choices
from annotation.grading.notation import tidy
from annotation.grading.sentences import MATH, is_prose, stated_value

# Answers in words are looked for in this many characters at the end.
_ENDING = 1_500

_BOX = re.compile(r"\\(?:boxed|fbox|framebox)(?![a-z])\s*")
_BRACE = re.compile(r"\\.|[{}]")
_BETWEEN_BOXES = re.compile(r"(?:[\s$,]|\\[()\[\] ,]|\\q?quad|\\text\{|\}|\band\b|\bor\b|\b[a-z](?:_\d)? ?=){1,20}")
_LABEL = re.compile(
    r"<answer>|^# Answer[ \t]*$|(?<![#\S])####(?=[ \t]*\S.*\s*\Z)|^(?:Step \d+: )?A:(?=.*\s*\Z)"
    r"|(?i:\bfinal answer\b\**(?: is\b\**:?|:|[ \t]*$)"
    r"|^[#* ]*(?:answer|(?:final )?verdict)\**:|(?<=\. )answer:|答案[是为]?[:：]?)",
    re.M,
)
_PHRASE = re.compile(r"\b(?:answer|correct (?:option|choice))\**(?: is| would be| should be| must be)\b:?", re.I)
_NOISE = re.compile(r"<<[^<>\n]{0,200}>>|<\|\w{1,20}\|>|</s>|</answer>|ки\s*$")
_SENTENCE_END = re.compile(rf"{MATH}|(?P<end>(?<![A-Z])(?<!\bMr)(?<!\bMrs)[.!?。]\**[ \t]+(?=[A-Z*])|\n)")
_ENDS_IN_MATH = re.compile(r"(?:\.\s*\$|\.\s*\\\)|\$\$|\\\])$")
_CAPITAL = re.compile(r"[ \t]+[A-Z]")
_SIGN_OFF = re.compile(r"\W*(?:I hope|Hope th|Let me know|If you (?:need|have)|Please|Feel free|Done\b|Q\.?E\.?D)")
_REMARK = re.compile(r"This|That|It\b")
_CONCLUDES = re.compile(r"\W*(?:Therefore|Thus|Hence|So|Consequently|In (?:total|conclusion|summary)|Altogether)\b")
_WORKS_ON = re.compile(
    r"^\W*(?:First|Next|Then|Now|Since|If|For|To|Note|Wait|Hmm|But|However|Maybe|Step|This|That|We|I"
    r"|[A-Z][a-z]+ing)\b"
)
_PLANS = re.compile(
    r"\b(?:let's|let us|let me|(?:we|I) (?:can|need|will|must|should|want|have to)"
    r"(?! (?:\w+ )?(?:conclude|see|say)))\b",
    re.I,
)
_HEADING = re.compile(r"^[#* ]*Step \d+", re.M)
_CLOSED = re.compile(r"(?:[.!。]|[.!]\s*(?:\$\$?|\\[)\]]|\*\*|[\"”)]))$")
_OPTION = re.compile(r"\(([A-Z])\)|\b(?:[Oo]ption|[Cc]hoice) ([A-Z])\b|\bis:? ([A-Z])$")


def find_final_answer(steps: Sequence[str], grader: GraderName) -> str | None:
    """None when the solution gives no answer or is cut off.

    A concluding sentence that names several values is returned whole, so that grading can weigh them all.
    """
    text = "\n\n".join(steps).replace("\r\n", "\n")
    if re.search("<think(?:ing)?>", text) and "</think" not in text:
        return None
    thinking, _, reply = text.rpartition("</think")
    if thinking:
        text = reply.partition(">")[2].strip() or thinking
    answer = _find(text.rstrip(), grader)
    if answer and grader == GraderName.CHOICE and not read_choices(tidy(answer[:_ENDING])):
        options = {"".join(groups) for groups in _OPTION.findall(answer)}
        return f"({options.pop()})" if len(options) == 1 else answer
    return answer or None


def _find(text: str, grader: GraderName) -> str | None:
    boxes = list(_BOX.finditer(text))
    after_box = text[boxes[-1].end() :] if boxes else text
    ending = _NOISE.sub("", after_box[-_ENDING:]).rstrip()
    labelled = _after_last(_LABEL, ending, grader)
    if boxes and not (labelled and not is_prose(labelled)):
        # A box on the way is no final answer when further steps follow and break off.
        if _HEADING.search(after_box) and not _CLOSED.search(ending):
            return None
        return _boxed(text, boxes)
    return labelled or _after_last(_PHRASE, ending, grader) or _conclusion(ending, grader)


def _boxed(text: str, boxes: list[re.Match[str]]) -> str | None:
    """The last box, together with those listed right before it."""
    answers: list[str] = []
    limit = len(text)
    for box in reversed(boxes):
        end = _box_end(text, box.end(), limit)
        if end is None or (answers and not _BETWEEN_BOXES.fullmatch(text, end, limit)):
            break
        content = text[box.end() : end]
        answers.append((content[1:-1] if content.startswith("{") else content).strip())
        limit = box.start()
    return ", ".join(dict.fromkeys(reversed(answers)))


def _box_end(text: str, start: int, limit: int) -> int | None:
    if not text.startswith("{", start):
        bare = re.compile(r"[^\s$]*[^\s$.]").match(text, start)
        return bare.end() if bare else None
    depth = 0
    for brace in _BRACE.finditer(text, start, limit):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return brace.end()
    return None


def _after_last(marker: re.Pattern[str], ending: str, grader: GraderName) -> str | None:
    markers = list(marker.finditer(ending))
    if not markers:
        return None
    first, *later = _sentences(ending[markers[-1].end() :].lstrip(": \n").removeprefix("** ")) or [""]
    went_on = [sentence for sentence in later if not _SIGN_OFF.match(sentence)]
    if went_on and (_HEADING.search("\n".join(went_on)) or (marker is _PHRASE and not _CLOSED.search(ending))):
        return None
    if _HEADING.match(first) or _is_truncated(first):
        return None
    return _reduce(first, grader)


def _conclusion(ending: str, grader: GraderName) -> str | None:
    """The result that a finished solution states in words, when it marks no answer."""
    sentences = [sentence for sentence in _sentences(ending) if not _SIGN_OFF.match(sentence)]
    if not sentences:
        return None
    if grader == GraderName.CHOICE and read_choices(tidy(sentences[-1])):
        return _reduce(sentences[-1], grader)
    # A closing remark, such as "This covers every case.", may follow the result.
    if grader == GraderName.MATH and len(sentences) > 1 and _is_remark(sentences[-1]):
        *_, before, _ = sentences
        if _CONCLUDES.match(before) or "**" in before:
            sentences.pop()
    last = re.sub(r"^[#* ]*Step \d+[:.]\**\s*", "", sentences[-1])
    is_closed = _CLOSED.search(last) or last.endswith(("$", r"\]", r"\)", "**"))
    if not is_closed or _is_truncated(last) or _PLANS.search(last):
        return None
    if not _CONCLUDES.match(last):
        if _WORKS_ON.match(last) or sentences[-1].startswith("#"):
            return None
        if grader != GraderName.EXACT and not re.search(r"\d|\\|\b(?:is|are)\b", last):
            return None
    if grader == GraderName.CHOICE and not _OPTION.search(last.rstrip(".*")):
        return None
    return _reduce(last, grader)


def _is_remark(sentence: str) -> bool:
    states_more = re.search(r"\d|\\|\$", sentence) or _CONCLUDES.match(sentence) or _PLANS.search(sentence)
    return bool(_REMARK.match(sentence) and _CLOSED.search(sentence) and not states_more)


def _sentences(text: str) -> list[str]:
    """Never ends one inside math, or at the colon that announces what is on the next line."""
    sentences: list[str] = []
    ends = [
        match.end()
        for match in _SENTENCE_END.finditer(text)
        if match["end"] or (_ENDS_IN_MATH.search(match[0]) and _CAPITAL.match(text, match.end()))
    ]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if sentence := text[start:end].strip():
            announced = sentences and sentences[-1].endswith((":", " is", " are")) and sentence[0] != "#"
            sentences.append(f"{sentences.pop()} {sentence}" if announced else sentence)
    return sentences


def _is_truncated(sentence: str) -> bool:
    outside = re.sub(MATH, "x", sentence)
    return bool(
        re.search(r"\\[(\[]|(?<!\\)\$(?![\d.])|<<|(?:[=:,/(^]|\s[-+*]|\b(?:the|of|is|and|to|that))\s*$", outside)
        or sentence.count("{") > sentence.count("}")
    )


def _reduce(sentence: str, grader: GraderName) -> str:
    """Cuts a sentence down to its value, where the grader wants one and it is plain which is meant."""
    bare = sentence.strip("* ").removesuffix(".").removesuffix("。").strip("* ")
    if grader in (GraderName.EXACT, GraderName.CHOICE):
        return bare
    is_short = re.fullmatch(r"[^ ]+(?: [a-zA-Z.]+){0,2}|\(?[A-Z]\) .*", bare) and not re.match(MATH, bare)
    if is_short or not (is_prose(bare) or re.search(MATH, bare)):
        return bare
    return stated_value(sentence) or stated_value(f"is {sentence}" if not is_prose(bare) else "") or bare
