"""What a browser test looks at besides the page itself."""

from annotation.models import Label, Review
from tests.processes import ROOT


def stored():
    """The ratings of each review in the database, finished or not."""
    labels = Label.objects.order_by("position")
    return [
        list(labels.filter(review=review).values_list("rating", flat=True)) for review in Review.objects.order_by("pk")
    ]


def serious_faults(page):
    """What axe-core finds serious or critical on the page as it is now."""
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text() + "; null")
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
