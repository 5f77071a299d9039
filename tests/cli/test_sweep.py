from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fsee
from fsee._cli import main
from genotypes import write_bed

PEOPLE, SNPS = 801, 70


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    """Writes g.csv and g.bed, in which rs3 and rs66 matter only together."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    X = rng.binomial(2, 0.5, (PEOPLE, SNPS))
    y = (X[:, 3] + X[:, 66] + (rng.random(PEOPLE) < 0.25)) % 2
    pd.DataFrame(X).add_prefix("rs").assign(y=y).to_csv("g.csv", index=False)
    write_bed(X, y + 1)
    return X, y


def test_a_pair_is_ranked_with_its_corrected_p(result_of):
    result = result_of("sweep g.csv --target y --top 3")
    best, second, _ = result["sets"]
    assert best["features"] == ["rs3", "rs66"]
    assert (result["n_subsets"], result["strong_features"], best["freedom"]) == (2415, [], 4)
    assert best["log_p"] + np.log(2415) == pytest.approx(np.log(best["corrected_p"]))
    assert best["log_p"] < -60
    assert second["corrected_p"] > 0.05


def test_a_bed_file_gives_what_its_table_does(study, result_of):
    X, y = study
    X[:, 10:30] = np.maximum(X[:, 10:30], 1)
    X[:, 30:35] = 2
    pd.DataFrame(X).add_prefix("rs").assign(y=y).to_csv("g.csv", index=False)
    write_bed(X, y + 1)
    bed, table = result_of("sweep g.bed"), result_of("sweep g.csv --target y")
    assert bed["n_subsets"] == 65 * 64 // 2
    for key in ("features", "statistic", "log_p", "effect"):
        assert [s[key] for s in bed["sets"]] == [pytest.approx(s[key]) for s in table["sets"]]


def test_a_rare_genotype_does_not_hide_a_set_among_fuller_tables(result_of):
    rng = np.random.default_rng(1)
    X = rng.binomial(2, 0.4, (2000, 300))
    X[:, :3] = rng.random((2000, 3)) < 0.3
    y = rng.random(2000) < 0.5 + 0.07 * (2 * (X[:, :3].sum(axis=1) % 2) - 1)
    X[[0, 1, 2], [0, 1, 2]] = 2
    write_bed(X, y + 1)
    assert [0, 1, 2] not in fsee.sweep(X, y, 3, rank_by="statistic").subsets.tolist()
    assert result_of("sweep g.bed --order 3")["sets"][0]["features"] == ["rs0", "rs1", "rs2"]


def test_a_pair_is_tested_on_its_complete_cases(study, result_of):
    X, y = study
    X[::7, ::3] = 3
    write_bed(X, [-9, 0, "NA", *(y[3:] + 1)])
    result = result_of("sweep g.bed")
    complete = (X[:, 3] < 3) & (np.arange(PEOPLE) >= 3)
    write_bed(X[complete], y[complete] + 1)
    assert result["rows_without_target"] == 3
    best, expected = result["sets"][0], result_of("sweep g.bed")["sets"][0]
    assert best["complete_rows"] == complete.sum()
    assert best["statistic"] == pytest.approx(expected["statistic"], rel=0.005)


@pytest.mark.parametrize("source", ["g.bed", "g.csv --target y"])
def test_columns_can_be_given_or_ignored(source, result_of):
    result = result_of(f"sweep {source} --order 1 --given rs3 --ignore rs0")
    assert (result["sets"][0]["features"], result["n_subsets"]) == (["rs66"], SNPS - 2)


def test_noise_is_called_noise(capsys):
    main(["sweep", "g.bed", "--ignore", "rs3"])
    assert "None is significant" in capsys.readouterr().out


def test_a_strong_column_does_not_make_its_partners_interactions(study, result_of):
    X, y = study
    write_bed(X, 1 + ((X[:, 5] > 0) & (y == 1)))
    result = result_of("sweep g.bed --ignore rs3")
    assert result["strong_features"] == ["rs5"]
    assert min(found["corrected_p"] for found in result["sets"]) > 0.05


@pytest.mark.parametrize("options", ["", "--cache kept"])
def test_strong_columns_do_not_hide_a_faint_pair(options, result_of):
    rng = np.random.default_rng(0)
    X = rng.binomial(2, 0.5, (4000, 40))
    log_odds = X[:, :5].sum(axis=1) - 5 + 0.9 * ((X[:, 8] + X[:, 9]) % 2)
    write_bed(X, 1 + (log_odds > rng.logistic(size=4000)))
    result = result_of(f"sweep g.bed --top 3 {options}")
    assert sorted(result["strong_features"]) == [f"rs{snp}" for snp in range(5)]
    assert [s["features"] for s in result["sets"] if s["corrected_p"] < 0.05] == [["rs8", "rs9"]]


def test_too_few_rows_are_named(study, result_of):
    X, y = study
    write_bed(X[:40], y[:40] + 1)
    assert "only a very strong effect" in result_of("sweep g.bed --ignore rs3")["warnings"][0]


def test_repeated_names_are_told_apart(result_of):
    Path("g.bim").write_text(Path("g.bim").read_text().replace("rs66", "rs3"))
    assert result_of("sweep g.bed")["sets"][0]["features"] == ["rs3#4", "rs3#67"]


def test_a_cached_sweep_resumes_on_other_threads(result_of):
    expected = result_of("sweep g.bed --order 3")
    assert result_of("sweep g.bed --order 3 --cache kept --jobs 1") == expected
    lost, *others = sorted(Path("kept").iterdir())
    written = [path.stat().st_mtime_ns for path in others]
    lost.unlink()
    assert result_of("sweep g.bed --order 3 --cache kept --jobs 2") == expected
    assert lost.exists()
    assert [path.stat().st_mtime_ns for path in others] == written


def test_the_report_keeps_names_as_text():
    Path("g.bim").write_text(Path("g.bim").read_text().replace("rs66", "<b>"))
    main(["sweep", "g.bed", "--report", "r.html"])
    assert "rs3, &lt;b&gt;" in Path("r.html").read_text()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("g.bed", lambda old: old[:-1], "bytes of genotypes"),
        ("g.bed", lambda _: b"chr1\t10\t20\n", "not a PLINK"),
        ("g.bed", lambda old: old[:2] + b"\0" + old[3:], "ordered by person"),
        ("g.bim", lambda old: old.replace(b"\tA\tG", b"", 1), "Line 1 of"),
        ("g.fam", lambda old: old.replace(b" 2\n", b" 1\n"), "do not vary"),
        ("g.fam", lambda old: old.replace(b" 1\n", b" 0\n"), "do not vary"),
        ("g.fam", lambda _: b"", "is empty"),
    ],
)
def test_a_damaged_set_is_named(name, change, message, error_of):
    Path(name).write_bytes(change(Path(name).read_bytes()))
    assert message in error_of("sweep g.bed")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep g.csv", "--target"),
        ("sweep g.bed --target rs3", "takes no --target"),
        ("sweep g.bed --given rs99", "no SNP 'rs99'"),
        ("sweep g.csv --target y --given y", "cannot be --given"),
        ("sweep g.bed --given rs1 --ignore rs1", "cannot be --given"),
        ("sweep g.bed --covariate age", "of the --covar file"),
        ("sweep g.csv --target y --maf 0.1", "for a .bed file"),
        ("sweep g.csv --target y --covariate y", "cannot be --covariate"),
        ("sweep g.bed --group family", "takes no"),
        ("sweep g.bed --output g.fam", "reads it"),
        ("sweep g.vcf.gz", "plink2 --vcf g.vcf.gz --max-alleles 2 --make-bed --out g"),
        ("sweep g.pgen --target y", "plink2 --pfile g "),
        ("sweep none.bed", "There is no file"),
        ("sweep g.bed --order 16", "past the limit"),
        ("select g.bed --target y", "fsee sweep"),
    ],
)
def test_a_wrong_call_is_explained(line, message, error_of):
    assert message in error_of(line)
