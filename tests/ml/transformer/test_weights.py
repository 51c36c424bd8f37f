import pytest

from annotation.core.errors import Conflict, InvalidInput
from annotation.core.providers import Provider, ProviderKind
from annotation.core.vocabulary import ModelKind
from annotation.ml.interfaces import Setup
from annotation.ml.transformer.weights import Weights, find_revision


def provider(folder):
    return Provider(name="own", kind=ProviderKind.TRANSFORMERS, location=str(folder))


def test_a_folder_is_the_same_model_until_its_weights_change(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "model.safetensors").write_bytes(b"1" * 99_999)
    source = provider(tmp_path)
    setup = Setup(kind=ModelKind.PRM, folder=tmp_path / "empty", provider=source, revision=find_revision(source))
    (tmp_path / "README.md").write_text("Notes.")
    assert Weights.of(setup).place == str(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"1" * 99_998 + b"2")
    with pytest.raises(Conflict, match="have changed"):
        Weights.of(setup)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r'"own" cannot be loaded.*gone'):
        find_revision(provider(tmp_path / "gone"))
