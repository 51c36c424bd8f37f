"""What a browser test looks at besides the page itself."""

from annotation.models import Label, Review
from tests.processes import ROOT

MARKUP = '</textarea></script><img src="/x" onerror="alert(1)">'
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
_ONLY_SERIOUS_RULES = """axe.configure({
    rules: axe._audit.rules.filter(rule => /minor|moderate/.test(rule.impact)).map(({id}) => ({id, enabled: false}))
})"""


def stored():
    """The ratings of each review in the database, finished or not."""
    labels = Label.objects.order_by("position")
    return [
        list(labels.filter(review=review).values_list("rating", flat=True)) for review in Review.objects.order_by("pk")
    ]


def stored_labels(*fields):
    return list(Label.objects.order_by("review", "position", "candidate").values_list(*fields))


def faults_in_both_themes(page):
    page.emulate_media(color_scheme="dark")
    in_the_dark = serious_faults(page, runOnly=["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    return in_the_dark + serious_faults(page)


def serious_faults(page, **options):
    """What axe-core finds serious or critical on the page as it is now."""
    if not page.evaluate("'axe' in window"):
        # Unlike `evaluate`, this lets Chromium use what it compiled for an earlier page.
        session = page.context.new_cdp_session(page)
        session.send("Runtime.evaluate", {"expression": (ROOT / "node_modules/axe-core/axe.min.js").read_text()})
        session.detach()
        page.evaluate(_ONLY_SERIOUS_RULES)
    run = "async options => (await axe.run(options)).violations"
    found = page.evaluate(run, {"resultTypes": ["violations"], **options})
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
