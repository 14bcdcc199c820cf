def test_counts_from_the_command_line_or_a_file(cli, tmp_path):
    path = tmp_path / "shells.csv"
    path.write_text("shell,count\ndomed,3\nsaddle,1\nflat,0\n")
    typed = cli("categories", "domed=3,saddle=1,flat=0", "-N", 10, "--exact", "--json").json()
    assert [row["next"] for row in typed["categories"]] == ["4/7", "2/7", "1/7"]
    assert typed["no_new_category"] == "1/2"
    assert cli("categories", path, "-N", 10, "--exact", "--json").json() == typed


def test_prediction_names_its_event(cli):
    out = cli("categories", "3,1,0", "-N", "inf", "--next", "1,0,0", "--exact").out
    assert "Pr(the next unseen items have the counts 1, 0, 0): 4/7" in out


def test_a_name_given_twice_is_refused(cli):
    assert cli("categories", "a=1,a=2", "-N", 10).status == 2
