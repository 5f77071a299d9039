from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fsee
from fsee._cli import main


def write(name, **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.fixture(autouse=True)
def labels(tmp_path, monkeypatch):
    """Writes t.csv, where Outcome follows from size and code, and five rows lack it."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    size, code = rng.integers(4, size=400), rng.choice(["007", "7", "x"], 400)
    outcome = np.where((size > 1) & (code == "007"), "=1+1", "<script>").tolist()
    noise = rng.normal(size=400).round(4)
    write("t.csv", size=size, code=code, noise=noise, Outcome=outcome[:-5] + ["?"] * 5)
    return outcome


def test_select_finds_the_boundary(result_of):
    result = result_of("select t.csv --target outcome")
    assert (result["selected_features"], result["rows_without_target"]) == (["size", "code"], 5)


def test_the_reading_is_printed(capsys):
    main(["rules", "t.csv", "--target", "OUTCOME", "--bins", "3"])
    printed = capsys.readouterr().out
    assert "400 rows, 4 columns; separator comma" in printed
    assert "noise: number, 3 bins cut at -0." in printed
    assert "Dropped 5 rows without a target" in printed
    assert "code = 007" in printed


def test_many_columns_print_in_few_lines(capsys):
    X = np.random.default_rng(0).normal(size=(100, 30)).round(4)
    write("wide.csv", y=[0, 1] * 15, **{f"c{i}": x for i, x in enumerate(X)})
    main(["rules", "wide.csv", "--target", "y"])
    assert "c5 and 94 more: binned number" in capsys.readouterr().out


def test_flags_change_the_columns(result_of):
    result = result_of("rules t.csv --target Outcome --categorical size --ignore noise")
    assert {c["name"]: c["type"] for c in result["columns"]} == {"size": "text", "code": "text"}


def test_a_real_target_is_binned_if_classes_are_asked_for(result_of):
    result = result_of("rules t.csv --target noise --bins 2 --classify")
    assert result["classes"] == result["target"]["values"] == ["<= 0", "> 0"]
    assert result["target"]["type"] == "binned number"
    assert "--regression" in result["notes"][0]


def test_the_fewest_rules_come_with_a_held_out_score(result_of):
    result = result_of("rules t.csv --target Outcome")
    assert [rule["rule"] for rule in result["rules"]] == ["size > 1 and code = 007"]
    assert (result["held_out"]["score"], result["held_out"]["beats_baseline"]) == (1, True)
    assert result["warnings"] == []


@pytest.mark.parametrize("flags", ["", "--max-rules 3", "--max-rules all"])
def test_rules_for_noise_are_said_to_be_worthless(result_of, flags):
    result = result_of(f"rules t.csv --target code --ignore Outcome {flags}")
    assert result["held_out"]["beats_baseline"] is False
    assert "better than the base rate" in result["warnings"][0]


def test_a_regression_is_saved_and_predicts_numbers(result_of, error_of):
    x = np.arange(200) % 10
    write("r.csv", x=x, price=1000 + 250.0 * (x > 6))
    result = result_of("rules r.csv --target price --regression --save m.fsee")
    assert (result["held_out"]["metric"], len(result["rules"])) == ("r2", 1)
    found = result_of("predict m.fsee r.csv")["predictions"]
    assert found == pytest.approx(1000 + 250.0 * (x > 6), abs=3)
    assert "predicts a number" in error_of("predict m.fsee r.csv --probabilities")


def test_probabilities_are_the_models(result_of):
    result_of("rules t.csv --target Outcome --save m.fsee")
    result = result_of("predict m.fsee t.csv --probabilities --output p.csv")
    assert result["classes"] == ["<script>", "=1+1"]
    assert (
        np.take(result["classes"], np.argmax(result["probabilities"], 1)).tolist()
        == result["predictions"]
    )
    written = pd.read_csv("p.csv")[["probability <script>", "probability =1+1"]]
    np.testing.assert_allclose(written, result["probabilities"], atol=1e-12)


def test_predictions_match_and_export_as_text(result_of, labels):
    result_of("rules t.csv --target Outcome --save m.fsee")
    assert result_of("predict m.fsee t.csv --output p.csv")["predictions"] == labels
    expected = [f"{i},{label.replace('=', chr(39) + '=')}" for i, label in enumerate(labels, 1)]
    assert Path("p.csv").read_text().splitlines() == ["row,prediction", *expected]


def test_columns_keep_their_kind_from_training(result_of, error_of):
    result_of("rules t.csv --target Outcome --save m.fsee")
    write("new.csv", noise=[0, 0, 0], CODE=["007", "7", "8"], size=[3, 3, 0], extra="abc")
    result = result_of("predict m.fsee new.csv")
    assert result["predictions"] == ["=1+1", "<script>", "<script>"]
    assert "never saw, such as '8'" in result["warnings"][0]
    write("new.csv", noise=[0], code=["7"], size=["big"])
    assert "'size' held numbers in training, but row 1" in error_of("predict m.fsee new.csv")
    write("new.csv", noise=[0], code=["7"])
    assert "no column 'size'" in error_of("predict m.fsee new.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("select t.csv --target outcom", "did you mean 'Outcome'?"),
        ("select t*.csv --target Outcome", "There is no file"),
        ("select t.csv --target Outcome --encoding klingon", "not a known encoding"),
        ("select t.csv --target Outcome --separator ab", "--separator takes one character"),
        ("select t.csv --target Outcome --ignore outcome", "cannot be ignored"),
        ("rules t.csv --target Outcome --missing ? --missing =1+1", "only one class"),
        ("rules t.csv --target Outcome --save t.csv", "this command reads it"),
        ("rules t.csv --target Outcome --max-rules 0", "a number from 1, all or auto"),
        ("rules t.csv --target Outcome --regression", "not numbers"),
        ("predict t.csv t.csv", "Cannot load"),
    ],
)
def test_bad_input_gets_one_line(error_of, line, message):
    assert message in error_of(line)


def test_a_target_that_fits_two_columns_is_refused(error_of):
    write("two.csv", Ab=[0, 1], aB=[1, 0])
    assert "did you mean 'Ab' or 'aB'?" in error_of("select two.csv --target ab")


def test_a_model_keeps_the_flags_that_change_values(result_of):
    write("gaps.csv", x=[-999, 1, 2, 3] * 50, y=["gap", "low", "high", "high"] * 50)
    result_of("rules gaps.csv --target y --missing -999 --save m.fsee")
    write("new.csv", x=[-999, 1, 3])
    assert result_of("predict m.fsee new.csv")["predictions"] == ["gap", "low", "high"]
    write("new.csv", x=[-999, "none"])
    assert result_of("predict m.fsee new.csv --missing none")["predictions"] == ["gap", "gap"]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("i.csv", lambda frame, name: frame.to_csv(name)),
        ("i.csv", lambda frame, name: frame.to_csv(name, index_label=False, sep=" ")),
        ("i.csv", lambda frame, name: frame.reset_index().to_csv(name, index=False)),
        ("i.csv", lambda frame, name: frame.to_csv(name, index_label="Unnamed: 0")),
        ("i.xlsx", lambda frame, name: frame.to_excel(name)),
        ("i.parquet", lambda frame, name: frame.to_parquet(name)),
        ("i.feather", lambda frame, name: frame.rename_axis("id").to_feather(name)),
    ],
)
def test_an_index_is_named_and_never_a_feature(result_of, name, write):
    rows = np.random.default_rng(0).choice(1000, 200, replace=False)
    write(pd.DataFrame({"x": rows % 3, "y": np.where(rows > 500, "high", "low")}, rows), name)
    result = result_of(f"select {name} --target y")
    assert [column["name"] for column in result["columns"]] == ["x"]
    assert result["read_as"][1].startswith("Left out")


def test_plink_has_unknown_phenotypes_and_names_for_people(result_of):
    rows = [f"f{i // 4} p{i} 0 0 1 {(1, 2, -9, 0)[i % 4]} {i % 2} NA" for i in range(80)]
    Path("s.raw").write_text("\n".join(["FID IID PAT MAT SEX PHENOTYPE a_A b_C", *rows]))
    result = result_of("select s.raw --target phenotype")
    assert (result["rows_without_target"], result["target"]["values"]) == (40, ["1", "2"])
    assert [column["name"] for column in result["columns"]] == ["SEX", "a_A", "b_C"]


@pytest.mark.parametrize(
    "pair",
    [
        ["NA", "EU"],
        [10**18, 10**18 + 1],
        pd.to_timedelta([90, 200_000], "s"),
        pd.to_datetime(["2024-02-01T03:00+02:00", "2024-02-01T03:01+02:00"]).as_unit("ns"),
        pd.to_datetime(["9:00", "17:30"], format="%H:%M").time,
        pd.Categorical(["small", "large"], ["small", "large"], ordered=True),
    ],
)
@pytest.mark.parametrize("trained_on", ["a file", "a frame"])
def test_types_keep_their_identity_from_training_to_prediction(result_of, pair, trained_on):
    frame = pd.concat([pd.DataFrame({"x": pair, "y": ["a", "b"]})] * 50, ignore_index=True)
    frame.to_parquet("p.parquet")
    frame.to_csv("p.csv", index=False)
    if trained_on == "a file":
        result_of("rules p.parquet --target y --save m.fsee")
    else:
        fsee.save(fsee.TsetlinClassifier(random_state=0).fit(frame[["x"]], frame.y), "m.fsee")
    for name in ("p.parquet", "p.csv"):
        result = result_of(f"predict m.fsee {name}")
        assert (result["predictions"], result["warnings"]) == (frame.y.tolist(), [])
    assert fsee.load("m.fsee").predict(frame[["x"]]).tolist() == frame.y.tolist()


def test_float32_predicts_as_the_decimals_that_it_stands_for(result_of):
    frame = pd.DataFrame({"x": np.float32([0.1, 0.2, 0.3] * 20), "y": list("pqr") * 20})
    frame.to_csv("f.csv", index=False)
    frame.to_parquet("f.parquet")
    result_of("rules f.csv --target y --save m.fsee")
    assert result_of("predict m.fsee f.parquet")["predictions"] == frame.y.tolist()


def test_codes_that_merge_as_numbers_are_named(result_of):
    write("z.csv", code=["007", "7", "8"] * 9, y=list("abb") * 9)
    assert "007 and 7 are one value" in result_of("select z.csv --target y")["read_as"][1]


def test_select_scores_on_held_out_rows_unless_told_not_to(result_of):
    result = result_of("select t.csv --target outcome")
    assert result["held_out"]["beats_baseline"]
    assert all(item["effect"] and item["loss"] > 0 for item in result["evidence"] if item["kept"])
    assert result_of("select t.csv --target outcome --no-held-out")["held_out"] is None


def test_select_counts_groups_and_not_rows(result_of):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    traits = {f"trait{i}": rng.normal(size=60).round(3)[patient] for i in range(8)}
    write(
        "visits.csv", id=[f"p{i}" for i in patient], ill=rng.integers(2, size=60)[patient], **traits
    )
    found = result_of("select visits.csv --target ill")
    assert not found["selected_features"]
    assert "540 of 600 are copies" in found["relation"]
    assert result_of("select visits.csv --target ill --independent")["selected_features"]
    assert "60 given groups" in result_of("rules visits.csv --target ill --group id")["relation"]
    grouped = result_of("select visits.csv --target ill --group id")
    assert (grouped["selected_features"], grouped["warnings"]) == ([], [])


def test_spellings_that_are_read_as_one_are_named(result_of):
    soil = np.random.default_rng(0).choice(["clay", "Clay", "sand"], 90)
    write("plots.csv", soil=soil, crop=np.arange(90) % 2)
    read = result_of("select plots.csv --target crop")["read_as"]
    assert "In 'soil', 'Clay' and 'clay' are one label" in read


def test_a_time_a_weight_and_a_size_are_heeded(result_of):
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, 400))
    is_counted = np.arange(400) % 2
    y = np.where(is_counted, a, 5 * b) + rng.normal(size=400)
    write("t.csv", a=a, b=b, c=c, at=rng.permutation(400), w=is_counted, y=y)
    found = result_of("select t.csv --target y --time at --weight w --max-features 1")
    assert found["selected_features"] == ["a"]
    assert "in the order of the given time" in found["relation"]
    assert found["held_out"]["rows"] == 200
