from hypothesis import example, given
from hypothesis import strategies as st

from annotation.core.text_changes import changes

texts = st.text("ab \n\r\té", max_size=30)


@given(texts, texts)
@example("a " * 5000, "b a " * 5000)
def test_the_changes_spell_both_versions(before, after):
    found = changes(before, after)
    assert "".join(text for kind, text in found if kind != "added") == before
    assert "".join(text for kind, text in found if kind != "removed") == after
