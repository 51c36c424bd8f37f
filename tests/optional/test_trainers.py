"""Other people's tools take the exports. Skipped unless `datasets`, and for the trainer `trl`, are installed."""

import math

import pytest
from django.core.management import call_command

from tests.factories import export_lines, import_lines, labelled_pool, line

pytestmark = pytest.mark.django_db


@pytest.fixture
def datasets(monkeypatch, tmp_path):
    for name, value in {"HF_HUB_OFFLINE": "1", "HF_HOME": tmp_path / "hub", "TRL_EXPERIMENTAL_SILENCE": "1"}.items():
        monkeypatch.setenv(name, str(value))
    return pytest.importorskip("datasets")


def test_load_dataset_opens_the_exported_folder(datasets, tmp_path):
    import_lines([*labelled_pool(3), line(9, split="test", reviews=[{"ratings": [1, 0, -1]}])])
    call_command("export", "--project=p", "--format=huggingface", "--split=all", f"--output={tmp_path / 'dataset'}")
    loaded = datasets.load_dataset(str(tmp_path / "dataset"), cache_dir=tmp_path / "cache")
    assert loaded.num_rows == {"train": 6, "test": 1}
    assert loaded["test"][0]["ratings"] == [1, 0, -1]
    assert [row["labels"] for row in loaded["train"]] == [row["labels"] for row in export_lines("trl")]


def test_trls_prm_trainer_learns_from_the_trl_export(datasets, tmp_path):
    prm = pytest.importorskip("trl.experimental.prm")
    import tokenizers
    import transformers

    import_lines(labelled_pool(8))
    call_command("export", "--project=p", "--format=trl", f"--output={tmp_path / 'train.jsonl'}")
    rows = datasets.Dataset.from_json(str(tmp_path / "train.jsonl"), cache_dir=str(tmp_path / "cache"))
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([" ".join(row["completions"]) for row in rows], special_tokens=["<pad>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(pieces.to_str()), pad_token="<pad>"
    )
    transformers.set_seed(0)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_embd=32, n_layer=1, n_head=2, num_labels=2)
    settings = prm.PRMConfig(
        output_dir=str(tmp_path / "run"),
        max_steps=20,
        learning_rate=0.01,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        report_to="none",
        save_strategy="no",
    )
    model = transformers.GPT2ForTokenClassification(config)
    trainer = prm.PRMTrainer(model=model, args=settings, train_dataset=rows, processing_class=tokenizer)
    targets = [[label for label in row["labels"] if label != -100] for row in trainer.train_dataset]
    assert targets == [[1, 1], [0]] * 8
    trainer.train()
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    assert len(losses) == 20
    assert math.isfinite(losses[0])
    assert losses[-1] < losses[0] / 2
