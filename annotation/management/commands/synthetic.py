from argparse import ArgumentParser
from typing import Any

from annotation.core.errors import InvalidInput
from annotation.core.model_labels import NEGATIVE_ABOVE, TEACHING_HELP, Supervision, Teaching
from annotation.core.nouns import counted
from annotation.management.base import ProjectCommand, add_word, given, progress_bar
from annotation.services.access import CONSOLE
from annotation.services.model_labels import teacher as synthetic
from annotation.services.model_labels.queries import TeacherLabels

# The options that each action needs, and those that it may take.
_OPTIONS = {
    "label": (["teacher"], ["negative_above", "supervision"]),
    "check": (["teacher", "size"], ["seed"]),
    "list": ([], []),
    "remove": (["teacher"], []),
}


class Command(ProjectCommand):
    help = "Have a PRM label the train split for a smaller model, and have people check a sample."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=_OPTIONS)
        super().add_arguments(parser)
        parser.add_argument("--teacher", metavar="NAME", help=TEACHING_HELP["teacher"])
        negative_above = f"{TEACHING_HELP['negative_above']} Default: {NEGATIVE_ABOVE}."
        parser.add_argument("--negative-above", type=float, metavar="F", help=negative_above)
        add_word(parser, "--supervision", Supervision, TEACHING_HELP["supervision"])
        parser.add_argument("--size", type=int, metavar="N", help="For check: how many solutions go to people.")
        parser.add_argument("--seed", type=int, metavar="N", help="For check: repeats the draw. Default: 0.")

    def handle(self, *args: Any, **options: Any) -> None:
        action, slug, teacher = options["action"], options["project"], options["teacher"]
        needed, optional = _OPTIONS[action]
        for name in ("teacher", "negative_above", "supervision", "size", "seed"):
            if options[name] is None and name in needed:
                raise InvalidInput(f"synthetic {action} needs --{name}. Add it.")
            if options[name] is not None and name not in needed + optional:
                raise InvalidInput(f"synthetic {action} takes no --{name.replace('_', '-')}. Leave it out.")
        if action == "label":
            self._label(options)
        elif action == "check":
            size, seed = options["size"], options["seed"] or 0
            picked = synthetic.send_for_check(actor=CONSOLE, slug=slug, teacher=teacher, size=size, seed=seed)
            self.report(
                options, picked, f"Round {picked['round']}: {counted(len(picked['items']), 'solution')} to check."
            )
        elif action == "remove":
            removed = synthetic.remove_labels(actor=CONSOLE, slug=slug, teacher=teacher)
            self.report(options, {"removed": removed}, f"Removed {removed:,} model-made reviews by {teacher}.")
        else:
            found = synthetic.list_teachers(actor=CONSOLE, slug=slug)
            self.report(
                options, {"teachers": found}, "\n".join(map(_describe, found)) or "No teacher has labelled yet."
            )

    def _label(self, options: dict[str, Any]) -> None:
        teaching = Teaching(**given(options, Teaching))
        with progress_bar() as progress:
            taught = synthetic.label_with_model(
                actor=CONSOLE, slug=options["project"], teaching=teaching, progress=progress
            )
        notes = []
        if replaced := taught["replaced"]:
            notes.append(f"Replaced {counted(replaced, 'review')} that it had made under other settings.")
        if unscored := taught["unscored"]:
            notes.append(f"{counted(unscored, 'train solution')} got no labels, for lack of step scores from it.")
        labelled = counted(taught["reviews"], "solution")
        text = f"{taught['teacher']} labelled {labelled} and found an error in {taught['with_error']:,}."
        self.report(options, taught, text, notes)


def _describe(entry: TeacherLabels) -> str:
    lines = [
        f"{entry.teacher}: {entry.supervision} labels at {entry.negative_above} "
        f"on {counted(entry.reviews, 'solution')}, "
        f"{entry.with_error:,} with an error"
    ]
    for title, agreement in (("in random checks", entry.in_checks), ("on all that they reviewed", entry.overall)):
        step = f"; on the first wrong step: {agreement.first_error}" if agreement.first_error.total else ""
        lines.append(f"  People agree, {title}: {agreement.verdict}{step}")
    return "\n".join(lines)
