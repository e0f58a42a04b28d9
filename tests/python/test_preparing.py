"""The manifests, and script/prepare-data on a source of our own making."""

import csv
import re
import subprocess
import tarfile
from collections import Counter

import mido
import pytest
from conftest import ROOT

PIECE_COLUMNS = {"asap": "piece", "pop909": "song", "recordings": "piece", "rooms": "name", "scores": "name"}
COMPANIONS = {"pop909-cl": ("pop909", "song"), "recordings-pedal": ("recordings", "name")}
COMMIT = "0123456789" * 4

MATCH = """info(matchFileVersion,5.0).
meta(timeSignature,6/8,1,-1.0).
snote(n1-1,[B,b],3,1:1,0,1/8,-1.0,0.0,[])-note(n0,[A,#],3,0,480,480,64).
snote(n2-1,[F,n],4,2:1,0,3/8,0.0,3.0,[])-note(n2,[F,n],4,480,960,960,64).
snote(n3-1,[D,n],3,2:2,0,1/4,1.0,3.0,[])-deletion.
insertion-note(n1,[E,n],4,480,960,960,64).
"""
SCORE = """<score-partwise><part id="P1">
<measure><attributes><divisions>2</divisions><key><fifths>-2</fifths></key>
<time><beats>6</beats><beat-type>8</beat-type></time></attributes>
<note id="n1"><duration>1</duration><voice>5</voice><staff>2</staff></note></measure>
<measure><note id="n2"><duration>3</duration><voice>1</voice><staff>1</staff></note></measure>
</part></score-partwise>"""


def manifest(name):
    with (ROOT / f"manifests/{name}.tsv").open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("name", [*PIECE_COLUMNS, *COMPANIONS])
def test_each_row_names_one_file_at_its_source_s_only_commit(name):
    rows = manifest(name)
    assert len({(row["source"], row["path"]) for row in rows}) == len(rows)
    assert len({(row["source"], row["commit"]) for row in rows}) == len({row["source"] for row in rows})
    for row in rows:
        assert all(row.values())
        assert re.fullmatch("[0-9a-f]{40}", row["commit"])
        assert not row["path"].startswith("/") and ".." not in row["path"].split("/")


@pytest.mark.parametrize(("name", "column"), PIECE_COLUMNS.items())
def test_no_piece_is_in_two_splits(name, column):
    placed = {(row[column], row["split"]) for row in manifest(name)}
    assert len(placed) == len(dict(placed))


def test_the_splits_are_those_of_the_published_figures():
    sizes = {name: Counter(row["split"] for row in manifest(name)) for name in PIECE_COLUMNS}
    assert sizes == {
        "asap": {"train": 729, "validation": 90, "test": 247},
        "pop909": {"train": 703, "validation": 88, "test": 88},
        "recordings": {"train": 62, "test": 30},
        "rooms": {"train": 17},
        "scores": {"train": 2844},
    }


@pytest.mark.parametrize("name", COMPANIONS)
def test_labels_from_a_second_source_keep_their_piece_s_split(name):
    main, column = COMPANIONS[name]
    labelled, pieces = ({(row[column], row["split"]) for row in manifest(table)} for table in (name, main))
    assert labelled <= pieces


def test_no_two_sources_need_the_same_folder():
    sources = {row["source"] for path in ROOT.glob("manifests/*.tsv") for row in manifest(path.stem)}
    assert len({source.rpartition("/")[2] for source in sources}) == len(sources)


@pytest.fixture
def prepare(tmp_path):
    """Runs the command on a manifest of one performance."""
    (tmp_path / "asap.tsv").write_text(
        "source\tcommit\tpath\tsplit\tpiece\trobust\tlabelled\twith_score\n"
        f"someone/playing\t{COMMIT}\tJig/Anna.mid\ttest\tJig\t1\t0.667\t1\n"
    )
    command = [ROOT / "script/prepare-data", tmp_path, tmp_path / "out", "--only", "asap", "--manifests", tmp_path]
    return lambda: subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def checkout(tmp_path):
    (folder := tmp_path / "playing/Jig").mkdir(parents=True)
    file = mido.MidiFile(ticks_per_beat=480)
    file.add_track().extend(mido.Message("note_on", note=key, time=wait) for key, wait in ((58, 0), (65, 480), (64, 0)))
    file.save(folder / "Anna.mid")
    (folder / "Anna.match").write_text(MATCH)
    (folder / "xml_score.musicxml").write_text(SCORE)
    return folder.parent


def test_played_notes_get_their_places_in_the_score(prepare, checkout, tmp_path):
    assert prepare().returncode == 0
    with tarfile.open(tmp_path / "out/data/asap/asap_test.tar.xz") as archive:
        assert archive.getnames() == ["Jig/Anna.mid", "Jig/Anna_notes.tsv", "Jig/xml_score.musicxml"]
        lines = archive.extractfile("Jig/Anna_notes.tsv").read().decode().splitlines()
    assert [line.split() for line in lines[1:]] == [
        ["58", "n1-1", "-0.5", "0.5", "2", "5", "Bb3", "-2", "6/8", "0"],
        ["64"],
        ["65", "n2-1", "0", "1.5", "1", "1", "F4", "-2", "6/8", "0"],
    ]
    assert "is there already" in prepare().stdout


def test_a_missing_source_is_named_with_its_commit(prepare, tmp_path):
    refused = prepare()
    assert refused.returncode == 1
    assert f"someone/playing at commit {COMMIT}" in refused.stderr
    assert not (tmp_path / "out").exists()


def test_a_checkout_of_another_commit_is_refused(prepare, checkout):
    git = ["git", "-C", checkout, "-c", "user.name=Anna", "-c", "user.email=anna@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Begin"], check=True)
    assert f"{checkout} is at " in prepare().stderr


def test_a_set_that_fails_leaves_no_folder_to_be_taken_for_whole(prepare, checkout, tmp_path):
    (checkout / "Jig/Anna.match").unlink()
    refused = prepare()
    assert "Anna.match" in refused.stderr and "Traceback" not in refused.stderr
    assert not (tmp_path / "out/data/asap").exists()
