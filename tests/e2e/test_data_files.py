"""--data: files as they lie on disk, and what the client says of them."""

import json
import time

import numpy as np
import pytest

SUM = "param y[]; sum(i in 1:len(y), y[i])"


def add_up(client, source):
    return client.run("integrate", SUM, "--data", f"y={source}", "--json")


def total(client, source):
    return client.json("integrate", SUM, "--data", f"y={source}")["results"][0]["value"]


def refusal(client, source):
    done = add_up(client, source)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr


def test_data_comes_from_any_column_of_any_file_and_the_client_says_which(server, tmp_path):
    (tmp_path / "a:b.csv").write_bytes("\ufeffSurvey\r\n\r\nid;at 12:00\r\n1;1,5\r\n;\r\n2;2,25\r\n".encode())
    (tmp_path / "long.csv").write_text("0.5\n" * 100_000)
    model = "param a[]; param b[]; a[2] + sum(i in 1:len(b), b[i])"
    data = ["--data", "a=a:b.csv:at 12:00", "--data", "b=long.csv"]
    done = server.client.run("integrate", model, *data, "--json", cwd=tmp_path)
    assert done.stderr.splitlines() == [
        'mcpi-client: read a from a:b.csv: 2 values in column 2 ("at 12:00"), rows 4 to 6; '
        "first 1.5, last 2.25",
        "mcpi-client: read b from long.csv: 100,000 values in column 1, rows 1 to 100000; "
        "first 0.5, last 0.5",
    ]
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert replies[-1]["results"][0]["value"] == 50_002.25


def test_a_header_that_may_be_a_value_is_pointed_out(server, tmp_path):
    csv = tmp_path / "y.csv"
    csv.write_text("2024\n1.5\n2.5\n3\n")
    account, doubt = add_up(server.client, csv).stderr.splitlines()
    assert account.endswith("4 values in column 1, rows 1 to 4; first 2024, last 3")
    assert "row 1 was read as a value" in doubt
    assert total(server.client, f"{csv}:2024") == 7


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";"])
def test_numpy_saves_a_file_that_is_read(server, tmp_path, delimiter):
    path = tmp_path / "y.txt"
    np.savetxt(path, [[10, 1.5], [20, 2.5], [30, 3]], delimiter=delimiter, header="x y", footer="the end")
    assert total(server.client, f"{path}:y") == 7


def test_an_encoding_that_would_change_the_values_is_refused_with_its_cure(server, tmp_path):
    csv = tmp_path / "y.csv"
    csv.write_text("Gr\u00f6\u00dfe\n1.5\n2.5\n", encoding="cp1252")
    assert total(server.client, csv) == 4
    assert "as UTF-8" in refusal(server.client, f"{csv}:Gr\u00f6\u00dfe")
    csv.write_text("\u20131.5\n2.5\n", encoding="cp1252")
    assert "as UTF-8" in refusal(server.client, csv)
    csv.write_text("1.5\n2.5\n", encoding="utf-16")
    assert "as UTF-8" in refusal(server.client, csv)


def test_names_reach_the_terminal_as_text(server, tmp_path):
    csv = tmp_path / "\x1b[1m.csv"
    csv.write_text("y\x1b[2J\u009b\n1\n")
    said = add_up(server.client, csv).stderr
    assert r'/\x1b[1m.csv: 1 value in column 1 ("y\x1b[2J\x9b")' in said
    assert said.rstrip("\n").isprintable()
    assert refusal(server.client, f"{csv}:z").rstrip("\n").isprintable()


def test_bad_data_is_refused_quickly_with_its_place(server, tmp_path):
    csv = tmp_path / "y.csv"
    csv.write_text("x,y\n1,2\n3,\x1b[2J\n")
    assert f'{csv}: row 3, column 2 ("y"): "\\x1b[2J" is not' in refusal(server.client, f"{csv}:y")
    csv.write_text("y\n" + "1\n" * 5_000_000)
    began = time.monotonic()
    assert "limit of 250,000 values" in refusal(server.client, f"{csv}:y")
    assert time.monotonic() - began < 10


PORTFOLIO = "asset,a,b,holding\na,4,1.5,10\nb,0.5,9,-3\n"


def values_of(client, model, *data, **options):
    flags = [word for source in data for word in ("--data", source)]
    done = client.run("integrate", model, *flags, "--json", **options)
    assert done.returncode == 0, done.stderr
    return [result["value"] for result in json.loads(done.stdout.splitlines()[-1])["results"]], done.stderr


def test_a_range_of_one_row_or_column_fills_a_vector_unless_a_column_has_its_name(server, tmp_path):
    csv = tmp_path / "p.csv"
    csv.write_text(PORTFOLIO)
    assert total(server.client, f"{csv}:D2:D3") == 7
    assert total(server.client, f"{csv}:B2:D2") == 15.5
    assert "2 rows and 2 columns; give one row or one column" in refusal(server.client, f"{csv}:B2:C3")
    assert f"cannot read {tmp_path}/q.csv: " in refusal(server.client, f"{tmp_path}/q.csv:B2:C3")
    csv.write_text("x,A2:A3\n1,10\n2,20\n")
    assert total(server.client, f"{csv}:A2:A3") == 30


def test_a_bare_file_gives_each_table_the_column_of_its_name(server, tmp_path):
    (tmp_path / "at 2=3.csv").write_text("X,y,z\n1,20,300\n")
    (tmp_path / "more.csv").write_text("z,w\n4000,50000\n")
    model = "param x[]; param y[] # param no[]\nparam z[]; x[1] + y[1] + z[1]"
    assert values_of(server.client, model, "at 2=3.csv", cwd=tmp_path)[0] == [321]
    assert values_of(server.client, model, "at 2=3.csv", "z=more.csv:z", cwd=tmp_path)[0] == [4021]
    both = ["at 2=3.csv", "more.csv"]
    assert values_of(server.client, "param x[]; param w[]; x[1] + w[1]", *both, cwd=tmp_path)[0] == [50001]

    for text, data, cause in [
        (model, both, "both at 2=3.csv and more.csv have a column z"),
        (model, ["more.csv"], 'more.csv: it has no column "x"; row 1 has "z", "w"'),
        ("param m[,]; m[1, 1]", ["more.csv"], "write --data NAME=more.csv"),
        ("param m[,]; m[1, 1]", ["m=more.csv:z"], "the whole file or a range such as B2:F6"),
        (model, ["more.csv:z"], "write --data NAME=FILE.csv"),
    ]:
        done = server.client.run("integrate", text, *(f"--data={source}" for source in data), cwd=tmp_path)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr


@pytest.mark.parametrize(
    ("part", "cells"), [("", [[4, 1.5, 10], [0.5, 9, -3]]), (":C2:D3", [[1.5, 10], [9, -3]])]
)
def test_a_matrix_reaches_the_model_row_by_row(server, tmp_path, part, cells):
    (tmp_path / "p.csv").write_text(PORTFOLIO)
    model = "param m[,]; out same = m; out turned = transpose(m)"
    values, said = values_of(server.client, model, f"m=p.csv{part}", cwd=tmp_path)
    assert values == [*np.ravel(cells), *np.transpose(cells).ravel()]
    assert f"read m from p.csv: 2 by {len(cells[0])} values in " in said


def test_the_largest_matrix_is_read_and_multiplied(server, tmp_path):
    matrix = np.random.default_rng(1).integers(-9, 10, (500, 500))
    np.savetxt(tmp_path / "m.csv", matrix, fmt="%d", delimiter=",")
    model = "param m[,]; out y = m @ cumsum(zeros(500) + 1)"
    assert values_of(server.client, model, "m=m.csv", cwd=tmp_path)[0] == list(matrix @ np.arange(1, 501))


def test_a_checkpoint_knows_the_shape_of_a_matrix(server, tmp_path):
    model = "param m[,]; t = 0; while t < m[2, 1] limit 200 { t = t + exponential(1) }; t"
    job = ["integrate", model, "--data", f"m={tmp_path}/m.csv", "--seed", 1, "--device", "cpu"]
    saving = ["--checkpoint", tmp_path / "run.json"]
    (tmp_path / "m.csv").write_text("1,2,3\n4,5,6\n")
    server.client.json(*job, "--samples", 50_000, *saving)
    resumed, unbroken = (server.client.json(*job, "--samples", 100_000, *flags) for flags in (saving, []))
    assert resumed["results"] == unbroken["results"]
    (tmp_path / "m.csv").write_text("1,2\n3,4\n5,6\n")
    assert "cannot continue from" in server.client.run(*job, *saving).stderr
