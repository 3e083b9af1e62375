import pytest
from cli_support import THREE_CLASSES, refusal, table


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--eta fast", "--eta must be a finite number"),
        ("--eta 0", "--eta must be between"),
        ("--eta=", "--eta needs a value"),
        ("--eta", "--eta"),
        ("--max-updates 1.5", "--max-updates must be a whole number"),
        ("--order sideways", "cyclic, restart"),
        ("--rows 0,1,2", "Rows count from 1"),
        ("--picks 1,3,3,1", "Row 1 is not a mistake at update 4"),
        ("--w0 1", "one number per feature"),
        ("--gamma 2", "--gamma applies only to the kernel algorithm"),
        ("--algorithm multiclass --positive 1", "--positive has no effect"),
        ("--label z", "There is no column “z”"),
        ("--encoding klingon", "klingon"),
        ("--epoch 3", "--epochs"),
        ("--runs 5", "nothing in it is random"),
        ("--runs 0", "--runs must be between"),
        ("--lang fr", "--lang"),
        ("--test absent.csv", "absent.csv"),
        ("another.csv", "another.csv"),
    ],
)
def test_a_bad_option_is_named(tmp_path, arguments, said):
    assert said in refusal("train", table(tmp_path), *arguments.split())


def test_a_missing_file_folder_or_command_is_named(tmp_path):
    assert "absent.csv: the file or its folder does not exist" in refusal("train", tmp_path / "absent.csv")
    assert str(tmp_path) in refusal("analyse", tmp_path)
    assert "FILE is missing" in refusal("train")
    assert "train, analyse, export" in refusal("trian")
    assert "--port" in refusal("--port", "0")


def test_three_classes_are_named_with_the_options_that_choose(tmp_path):
    message = refusal("train", table(tmp_path, THREE_CLASSES))
    assert all(part in message for part in ("甲", "乙", "丙", "--positive"))


def test_a_fault_in_the_test_file_is_blamed_on_it(tmp_path):
    assert "test file empty.csv" in refusal("train", table(tmp_path), "--test", table(tmp_path, "", "empty.csv"))
    assert "--hold-out" in refusal("train", table(tmp_path), "--test", table(tmp_path), "--hold-out", "0.5")


def test_refusals_are_in_the_language_asked_for(tmp_path):
    assert "没有 --bogus 这个选项" in refusal("train", table(tmp_path), "--bogus", "--lang", "zh")
