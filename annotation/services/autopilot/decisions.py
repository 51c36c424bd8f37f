"""What the autopilot's parts share: its row, and the record of its decisions."""

from typing import Any

from annotation.core.autopilot import Action
from annotation.models import Project
from annotation.models.autopilot import Autopilot, Decision


def find_pilot(project: Project) -> Autopilot:
    """Unsaved, and off, in a project that has never set it up."""
    pilot = Autopilot.objects.filter(project=project).first() or Autopilot()
    pilot.project = project
    return pilot


def lock_pilot(project: Project) -> Autopilot:
    pilot, _ = Autopilot.objects.select_for_update().get_or_create(project=project)
    pilot.project = project
    return pilot


def decide(pilot: Autopilot, action: Action, reason: str, **about: Any) -> Decision:
    """Saves the locked row along with the decision that changed it."""
    pilot.save()
    return Decision.objects.create(project=pilot.project, action=action, reason=reason, **about)
