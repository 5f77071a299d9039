"""What `fsee sweep` finds in genomes, where much but interactions can make a pair look real."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fsee._cli import main
from genotypes import linked_genotypes, write_bed

PEOPLE, LOCI = 1500, 44
SNPS = np.arange(5 * LOCI)
PLACES = {
    "chromosomes": SNPS // 10 + 1,
    "positions": 50_000_000 * (1 + SNPS // 5 % 2) + 900 * (SNPS % 5),
}


@pytest.fixture
def rng(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return np.random.default_rng(0)


@pytest.fixture
def X(rng):
    return linked_genotypes(rng, PEOPLE, LOCI)


def planted(X, *snps):
    some = X[:, list(snps or (12, 152))]
    return (some - some.mean(axis=0)).prod(axis=1)


def disease(rng, log_odds):
    return 1 + (log_odds - log_odds.mean() > rng.logistic(size=len(log_odds)))


def loci(sets):
    return [
        [int(name[2:]) // 5 for name in each["features"]]
        for each in sets
        if each["corrected_p"] <= 0.05
    ]


def test_snps_that_add_up_are_single_effects(rng, X, result_of):
    write_bed(X, disease(rng, 1.2 * planted(X) + X[:, [30, 60, 90, 120]].sum(axis=1)), **PLACES)
    result = result_of("sweep g.bed")
    assert loci(result["sets"]) == [[2, 30]]
    assert sorted(loci(result["single_effects"])) == sorted([[6], [12], [18], [24]] * 5)
    assert result["null_model"] == {
        "covariates": [],
        "components": 0,
        "leads": 4,
        "mixed_model": False,
        "scale": None,
    }


@pytest.mark.parametrize("is_disease", [False, True])
def test_a_pair_has_its_places_effect_and_repeats(is_disease, rng, X, result_of):
    signal = -1.5 * planted(X)
    write_bed(
        X,
        disease(rng, signal + 0) if is_disease else 170 + signal + 2 * rng.normal(size=PEOPLE),
        **PLACES,
    )
    best = result_of("sweep g.bed --output found.tsv")["sets"][0]
    assert (best["features"], best["chromosomes"]) == (["rs12", "rs152"], ["2", "16"])
    assert best["positions"] == [50_001_800, 50_001_800]
    assert best["effect"] == pytest.approx(-1.5, abs=0.35)
    assert best["standard_error"] == pytest.approx(0.15 if is_disease else 0.107, rel=0.15)
    assert best["repeats"] == 24
    row = pd.read_csv("found.tsv", sep="\t").iloc[0]
    assert row[["KIND", "ID1", "CHR2", "POS2", "REPEATS"]].tolist() == [
        "sets",
        "rs12",
        16,
        50_001_800,
        24,
    ]
    assert pytest.approx([best["effect"], np.exp(best["log_p"])], rel=1e-5, abs=0) == [
        row.EFFECT,
        row.P,
    ]


def test_ancestry_is_allowed_for(rng, result_of):
    group = rng.integers(2, size=PEOPLE) - 0.5
    X = linked_genotypes(rng, PEOPLE, LOCI, np.outer(group, rng.normal(0, 0.6, LOCI)))
    write_bed(X, disease(rng, 1.2 * planted(X) + 2 * group), **PLACES)
    result = result_of("sweep g.bed")
    assert (loci(result["sets"]), result["null_model"]["components"]) == ([[2, 30]], 1)


def test_a_snp_on_x_does_not_stand_in_for_sex(rng, X, result_of):
    sexes = rng.integers(1, 3, PEOPLE)
    X[sexes == 1, 210:] = 2 * (X[sexes == 1, 210:] > 0)
    trait = (sexes == 1) * 2 * X[:, 70] + rng.normal(size=PEOPLE)
    write_bed(X, trait, sexes, np.where(SNPS < 210, PLACES["chromosomes"], 23), PLACES["positions"])
    assert loci(result_of("sweep g.bed")["sets"]) == []
    write_bed(X, trait, **PLACES)
    assert loci(result_of("sweep g.bed")["sets"])


def test_calls_that_fail_in_cases_are_no_finding(rng, X, result_of):
    y = disease(rng, 1.2 * planted(X))
    X[:, ::20][np.outer((y == 2) & (rng.random(PEOPLE) < 0.4), [True] * 11)] = 3
    write_bed(X, y, **PLACES)
    result = result_of("sweep g.bed")
    assert (loci(result["sets"]), result["single_effects"]) == ([[2, 30]], [])


def test_neighbours_are_listed_apart(rng, X, result_of):
    alleles = rng.random((2, 2, PEOPLE)) < 0.4
    X[:, 100], X[:, 101] = alleles.sum(axis=1)
    write_bed(X, 2 * (alleles[0] & alleles[1]).sum(axis=0) + rng.normal(size=PEOPLE), **PLACES)
    result = result_of("sweep g.bed")
    assert (loci(result["sets"]), loci(result["linked_sets"])) == ([], [[20, 20]])


def test_relatives_get_a_mixed_model(rng, result_of):
    X = linked_genotypes(rng, PEOPLE, LOCI, family=15)
    home = 2 * rng.normal(size=PEOPLE)[np.arange(PEOPLE) // 15]
    write_bed(X, 1.3 * planted(X) + home + rng.normal(size=PEOPLE), **PLACES)
    result = result_of("sweep g.bed")
    assert (loci(result["sets"]), result["null_model"]["mixed_model"]) == ([[2, 30]], True)


def test_people_who_are_listed_twice_count_once(rng, X, result_of):
    twice = np.arange(PEOPLE) // 2
    write_bed(X[twice], (planted(X) + rng.normal(size=PEOPLE))[twice], **PLACES)
    assert loci(result_of("sweep g.bed")["sets"]) == [[2, 30]]


def test_effects_that_multiply_are_fitted_on_the_log_scale(rng, X, result_of):
    write_bed(
        X, np.exp(0.6 * X[:, [30, 60, 90]].sum(axis=1) + 0.4 * rng.normal(size=PEOPLE)), **PLACES
    )
    result = result_of("sweep g.bed")
    assert (loci(result["sets"]), result["null_model"]["scale"]) == ([], "logarithm")


def test_counts_whose_effects_multiply_have_no_interaction(rng, X, result_of):
    write_bed(X, rng.poisson(np.exp(0.7 * X[:, [30, 60]].sum(axis=1) - 1)), **PLACES)
    result = result_of("sweep g.bed")
    assert (loci(result["sets"]), result["null_model"]["scale"]) == ([], "log link")


def test_a_wild_phenotype_hides_nothing(rng, X, result_of):
    trait = 0.6 * planted(X) + rng.normal(size=PEOPLE)
    trait[5] = 1e6
    write_bed(X, trait, **PLACES)
    assert loci(result_of("sweep g.bed")["sets"]) == [[2, 30]]


def test_a_pair_is_not_carried_into_triples(rng, X, result_of):
    write_bed(X, planted(X) + 1.5 * planted(X, 40, 80, 200) + rng.normal(size=PEOPLE), **PLACES)
    result = result_of("sweep g.bed --order 3")
    assert (loci(result["sets"]), loci(result["smaller_sets"])) == ([[8, 16, 40]], [[2, 30]])


@pytest.mark.parametrize(
    ("name", "header", "separator"),
    [
        ("t.txt", "FID IID", " "),
        ("t.txt", "#FID\tIID", "\t"),
        ("t.csv", "FID,IID", ","),
        ("t.txt", "#IID", " "),
    ],
)
def test_phenotypes_and_covariates_are_matched_by_name(name, header, separator, rng, X, result_of):
    age, site = rng.normal(size=PEOPLE), rng.choice(["north", "south", "west"], PEOPLE)
    height = 9 * age + 20 * (site == "south") + 0.6 * planted(X) + rng.normal(size=PEOPLE)
    write_bed(X, [-9] * PEOPLE, **PLACES)
    rows = [["f", f"p{i}", age[i], site[i], height[i]] for i in range(2, PEOPLE)]
    rows[0][2], rows[1][3] = -9, "NA"
    lines = [separator.join(map(str, row[header == "#IID" :])) for row in reversed(rows)]
    Path(name).write_text("\n".join([separator.join([header, "age", "site", "height"]), *lines]))
    result = result_of(f"sweep g.bed --pheno {name} --target height --covar {name}")
    assert (loci(result["sets"]), result["null_model"]["covariates"]) == (
        [[2, 30]],
        ["age", "site"],
    )
    assert (result["rows_without_target"], result["rows_used"]) == (2, PEOPLE - 4)
    assert (
        loci(
            result_of(
                f"sweep g.bed --pheno {name} --target height --covar {name} --covariate site"
            )["sets"]
        )
        == []
    )


def test_a_spreadsheet_of_traits_is_read_as_a_clean_file(rng, X, result_of):
    site = rng.choice(["north", "south", "west"], PEOPLE)
    trait = 3 * (site == "south") + planted(X) + rng.normal(size=PEOPLE)
    write_bed(X, [-9] * PEOPLE, **PLACES)
    rows = list(enumerate(zip(trait, site, strict=True)))
    clean = "".join(f"f p{i} {y} {place}\n" for i, (y, place) in rows)
    saved = "".join(
        f"{place.title() if i % 3 else place}, {y}, p{i}, f,\r\n" for i, (y, place) in rows
    )
    Path("t.txt").write_text("FID IID y site\n" + clean)
    Path("t.csv").write_text("Study of 2026,,,,\r\nsite, y, IID, FID,\r\n" + saved)
    expected, found = (
        result_of(f"sweep g.bed --pheno {name} --target y --covar {name}")["sets"]
        for name in ("t.txt", "t.csv")
    )
    assert found == expected
    assert loci(found) == [[2, 30]]


def test_a_phenotype_with_no_name_is_not_its_own_covariate(rng, X, result_of):
    write_bed(X, [-9] * PEOPLE, **PLACES)
    trait = planted(X) + rng.normal(size=PEOPLE)
    Path("t.txt").write_text("".join(f"f p{i} {y} {i % 7}\n" for i, y in enumerate(trait)))
    result = result_of("sweep g.bed --pheno t.txt --covar t.txt")
    assert (loci(result["sets"]), result["null_model"]["covariates"]) == (
        [[2, 30]],
        ["covariate 2"],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f p0 1\nf p0 2", "two lines for 'f p0'"),
        ("g p0 1", "none of the people"),
        ("f p0 1\nf p1", "Line 2"),
        ("f,p0,1", "needs the columns"),
        ("f p0 1.5\nf p1 2\nf p2 1,5", "'1,5', which is not a number"),
        ("f p0 ill\nf p1 well", "holds text"),
    ],
)
def test_a_faulty_phenotype_file_is_named(text, message, rng, X, error_of):
    write_bed(X, [-9] * PEOPLE)
    Path("t.txt").write_text(text)
    assert message in error_of("sweep g.bed --pheno t.txt")


def test_snps_are_filtered_as_in_plink(rng, X, result_of):
    X[:, 0], X[:150, 1], X[:151, 2] = np.arange(PEOPLE) < 29, 3, 3
    X[:, 3] = 2 - (np.arange(PEOPLE) < 30)
    write_bed(X, disease(rng, planted(X)), positions=np.where(SNPS == 4, -5, SNPS + 1))
    result = result_of("sweep g.bed --order 1 --maf 0.01 --geno 0.1")
    assert result["n_subsets"] == len(SNPS) - 3


def test_comments_five_columns_and_unnamed_variants_are_read(rng, X, result_of):
    write_bed(X[:-1], disease(rng, 1.2 * planted(X))[:-1], **PLACES)
    expected = result_of("sweep g.bed")["sets"]
    Path("g.fam").write_text("#FID IID PAT MAT SEX PHENO1\n# a note\n" + Path("g.fam").read_text())
    Path("g.bim").write_text(
        Path("g.bim").read_text().replace("\t0\t", "\t").replace("rs12\t", ".\t")
    )
    expected[0]["features"][0] = "2:50001800"
    assert result_of("sweep g.bed")["sets"][0] == expected[0]


def test_a_raw_file_is_a_genome(rng, X, result_of):
    sexes = rng.integers(1, 3, PEOPLE)
    people = {
        "FID": "f",
        "IID": range(PEOPLE),
        "PAT": 0,
        "MAT": 0,
        "SEX": sexes,
        "PHENOTYPE": disease(rng, 1.2 * planted(X)),
    }
    frame = pd.concat([pd.DataFrame(people), pd.DataFrame(X, columns=["._A"] * len(SNPS))], axis=1)
    frame.to_csv("g.raw", sep=" ", index=False)
    result = result_of("sweep g.raw --target PHENOTYPE")
    [best] = [each for each in result["sets"] if each["corrected_p"] <= 0.05]
    assert (best["features"], result["null_model"]["covariates"]) == (
        ["._A#19", "._A#159"],
        ["SEX"],
    )


def test_the_report_maps_the_pairs_and_the_export_keeps_text(rng, X):
    write_bed(X, planted(X) + X[:, 30] + rng.normal(size=PEOPLE), **PLACES)
    Path("g.bim").write_text(Path("g.bim").read_text().replace("rs12\t", "=1+1\t"))
    main(["sweep", "g.bed", "--report", "r.html", "--output", "r.tsv"])
    assert all(
        title in Path("r.html").read_text() for title in ("Along the genome", "Single tests")
    )
    assert "\t'=1+1\t" in Path("r.tsv").read_text()
