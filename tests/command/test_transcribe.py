import json
import os
import pty
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
import zipfile

import mido
import pytest
from conftest import COMMAND, ROOT

FORMATS = ["musicxml", "mxl", "pdf", "svg", "mid", "json", "tsv"]


def pdf_text(path):
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("source", ["midi", "audio"])
def test_default_outputs_lie_beside_the_input_and_one_line_sums_up(earscore, source, request):
    path = request.getfixturevalue(source)
    done = earscore("transcribe", path.name)
    assert re.fullmatch(
        rf"{path.name}: G major, 3/4, 1\d\d beats a minute, 16 bars -> {path.stem}.musicxml, {path.stem}.pdf\n",
        done.stderr,
    )
    assert done.stdout == ""
    assert len(ET.parse(path.with_suffix(".musicxml")).findall("part/measure")) == 16
    assert path.stem in pdf_text(path.with_suffix(".pdf"))


def test_every_format_holds_every_note(earscore, midi, tmp_path):
    earscore("transcribe", midi, "--out-dir", "out", "--format", ",".join(FORMATS))
    out = tmp_path / "out"

    def strikes(path):
        return sum(message.type == "note_on" and message.velocity > 0 for message in mido.MidiFile(path))

    notes = strikes(midi)
    assert sorted(path.name for path in out.iterdir()) == sorted(f"take.{name}" for name in FORMATS)
    assert strikes(out / "take.mid") == notes
    assert len(json.loads((out / "take.json").read_text())["notes"]) == notes
    assert len((out / "take.tsv").read_text().splitlines()) == notes + 1
    assert len(ET.parse(out / "take.musicxml").findall(".//pitch")) == notes
    assert len(ET.parse(out / "take.svg").findall(".//{*}g[@class='notehead']")) == notes
    assert zipfile.ZipFile(out / "take.mxl").read("score.musicxml") == (out / "take.musicxml").read_bytes()


def test_content_not_the_extension_tells_audio_from_midi(transcribed, midi, audio):
    for path, wrong in ((midi, "a.mp3"), (audio, "b.mid")):
        assert transcribed(path.rename(path.with_name(wrong)))["keys"][0]["fifths"] == 1


def test_an_existing_file_is_replaced_only_with_force_and_an_input_never(earscore, midi, tmp_path):
    played = midi.read_bytes()
    (tmp_path / "take.pdf").write_text("mine")
    assert "take.pdf exists" in earscore("transcribe", "take.mid", status=1).stderr
    assert not (tmp_path / "take.musicxml").exists()
    assert (tmp_path / "take.pdf").read_text() == "mine"
    earscore("transcribe", "take.mid", "--force")
    assert (tmp_path / "take.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "link.mid").symlink_to(midi)
    for output in ("./take.mid", "link.mid"):
        assert "is an input" in earscore("transcribe", "take.mid", "-f", "-o", output, status=1).stderr
    assert midi.read_bytes() == played


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"a shopping list\n" * 20, "not audio"),
        (b"MThd\0\0", "header"),
        (b'{"notes": [', "JSON"),
        (b'{"notes": [{"onset": 1, "offset": 2, "pitch": 300}]}', "pitch"),
        (b'{"format": 99, "notes": []}', "format 99"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_earlier_outputs(earscore, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    (tmp_path / "bad.pdf").write_text("earlier")
    (line,) = earscore("transcribe", "bad.wav", "--force", status=1).stderr.splitlines()
    assert "bad.wav" in line and cause in line
    assert (tmp_path / "bad.pdf").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} <= {"bad.wav", "bad.pdf"}


def test_silence_and_drums_have_no_pitched_notes(earscore, ffmpeg, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "3", "silence.wav")
    hits = "aevalsrc='(random(0)-0.5)*exp(-30*mod(t,0.25))+sin(500*sqrt(mod(t,0.5))/3)*exp(-25*mod(t,0.5))/2'"
    ffmpeg("-f", "lavfi", "-i", hits, "-t", "8", "drums.wav")
    mido.MidiFile(tracks=[mido.MidiTrack([mido.Message("note_on", channel=9, note=38)])]).save(tmp_path / "kit.mid")
    for name in ("silence.wav", "drums.wav", "kit.mid"):
        assert earscore("transcribe", name, status=1).stderr == f"earscore: {name}: no pitched notes were found\n"


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["transcribe"],
        ["transcribe", "a", "-o", "a.doc"],
        ["transcribe", "a", "b", "-o", "a.pdf"],
        ["transcribe", "a", "--key", "H"],
        ["transcribe", "a", "--from", "9", "--to", "3"],
    ],
)
def test_a_wrong_call_exits_with_2(earscore, arguments):
    assert len(earscore(*arguments, status=2).stderr.splitlines()) == 1


def test_a_folder_is_mirrored_and_one_bad_file_stops_nothing(earscore, midi, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in ("in/a.mid", "in/a.midi", "in/deep/a.mid"):
        shutil.copy(midi, tmp_path / name)
    (tmp_path / "in/0.mp3").write_text("broken")
    (tmp_path / "in/notes.txt").write_text("not music")
    done = earscore("transcribe", "in", "--out-dir", "out", "--format", "json", "-q", status=1)
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == ["in/0.mp3"]
    written = {str(path.relative_to(tmp_path / "out")) for path in (tmp_path / "out").rglob("*.json")}
    assert written == {"a.mid.json", "a.midi.json", "deep/a.json"}


def test_a_title_stays_text(earscore, midi, tmp_path):
    title = 'Für <b>"Élise"</b> & Co'
    earscore("transcribe", midi, "--title", title + "\x01", "--format", "musicxml,svg,pdf")
    assert ET.parse(tmp_path / "take.musicxml").findtext("work/work-title").strip() == title
    assert title in "".join(ET.parse(tmp_path / "take.svg").getroot().itertext())
    assert title in pdf_text(tmp_path / "take.pdf")


def test_json_is_redone_with_other_hints_and_keeps_edits(transcribed, midi, tmp_path):
    first = transcribed(midi)
    first["notes"][0]["hand"] = {"left": "right", "right": "left"}[first["notes"][0]["hand"]]
    (tmp_path / "edited.json").write_text("\ufeff" + json.dumps(first), newline="\r\n")
    again = transcribed("edited.json", "--time-signature", "6/8", "--key", "D")
    assert again["time_signatures"] == [{"time": 0, "numerator": 6, "denominator": 8}]
    assert again["keys"][0]["fifths"] == 2
    assert [note["hand"] for note in again["notes"]] == [note["hand"] for note in first["notes"]]


def test_json_of_format_1_opens_whole(transcribed):
    stored = ROOT / "tests/command/format-1.json"
    before, now = json.loads(stored.read_text()), transcribed(stored)
    now["notes"] = [{key: note[key] for key in note.keys() - {"id", "voice"}} for note in now["notes"]]
    assert {key: now[key] for key in before} == before


@pytest.mark.parametrize("source", ["midi", "audio"])
def test_an_excerpt_keeps_the_inputs_times(transcribed, source, request):
    path = request.getfixturevalue(source)
    wanted = [note["onset"] for note in transcribed(path)["notes"] if 13 <= note["onset"] < 20]
    assert [note["onset"] for note in transcribed(path, "--from", "13", "--to", "0:20")["notes"]] == pytest.approx(
        wanted, abs=0.01
    )


@pytest.mark.parametrize(
    "row",
    [
        "{time}\t{flag}\n",
        "{time},{flag}\r\n",
        "{comma};{count}\r\n\r\n",
        "{time} {count}\n",
        "{time}\t{time}\t{word}\n",
        '"{comma}","{flag}"\n',
    ],
)
def test_tapped_beats_read_alike_however_they_were_saved(transcribed, midi, tmp_path, row):
    times = [beat["time"] for beat in transcribed(midi)["beats"]]
    counts = [(index + 2) % 3 + 1 for index in range(len(times))]
    lines = [
        row.format(
            time=time,
            comma=str(time).replace(".", ","),
            flag=int(count == 1),
            count=count,
            word="db" if count == 1 else "b",
        )
        for time, count in zip(times, counts, strict=True)
    ]
    (tmp_path / "taps.txt").write_text("\ufeffTap times\n" + "".join(lines), newline="")
    beats = transcribed(midi, "--beats", "taps.txt")["beats"]
    assert [(beat["time"], beat["downbeat"]) for beat in beats] == [
        (time, count == 1) for time, count in zip(times, counts, strict=True)
    ]


def test_a_sequenced_file_keeps_its_grid_and_its_parts(transcribed, tmp_path):
    conductor = [
        mido.MetaMessage("time_signature", numerator=5, denominator=4),
        mido.MetaMessage("key_signature", key="Eb"),
    ]
    tracks = [mido.MidiTrack(conductor)]
    for channel, (program, pitches) in enumerate([(40, [75, 77, 79, 80, 82]), (42, [51, 46, 48, 44, 46])]):
        tracks.append(mido.MidiTrack([mido.Message("program_change", channel=channel, program=program)]))
        for pitch in pitches * 4:
            tracks[-1] += [
                mido.Message("note_on", channel=channel, note=pitch),
                mido.Message("note_off", channel=channel, note=pitch, time=480),
            ]
    mido.MidiFile(tracks=tracks).save(tmp_path / "duet.mid")
    result = transcribed("duet.mid", "-o", "duet.musicxml")
    assert [beat["time"] for beat in result["beats"]] == [beat / 2 for beat in range(20)]
    assert (result["time_signatures"][0]["numerator"], result["keys"][0]["fifths"]) == (5, -3)
    score = ET.parse(tmp_path / "duet.musicxml")
    assert [name.text for name in score.iter("part-name")] == ["Violin", "Cello"]
    assert [sign.text for sign in score.iter("sign")] == ["G", "F"]


def test_a_terminal_gets_a_progress_bar(ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "once.wav")
    ffmpeg("-stream_loop", "15", "-i", "once.wav", "-ar", "16000", "long.wav")
    reader, writer = pty.openpty()
    subprocess.run([COMMAND, "transcribe", "long.wav", "-o", "a.mid"], cwd=tmp_path, stderr=writer, check=True)
    assert re.search(rb"\[#*-+\] +\d+%", os.read(reader, 1 << 16))


def test_a_damaged_model_is_named(earscore, midi, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.onnx").write_bytes((ROOT / "models/notes.onnx").read_bytes()[:5000])
    (line,) = earscore("transcribe", midi, "--model", "mine", status=1).stderr.splitlines()
    assert "mine/notes.onnx is damaged" in line


def test_an_installation_works_after_it_is_moved(audio, tmp_path):
    subprocess.run(
        ["cmake", "--install", ROOT / "build", "--prefix", tmp_path / "first"], check=True, capture_output=True
    )
    moved = (tmp_path / "first").rename(tmp_path / "second place")
    done = subprocess.run(
        [moved / "bin/earscore", "transcribe", audio],
        env={"LD_DEBUG": "files"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert audio.with_suffix(".pdf").exists()
    assert str(ROOT / "build") not in done.stderr


def test_the_librarys_example_builds_outside_the_tree(midi, tmp_path):
    source = shutil.copytree(ROOT / "examples/library", tmp_path / "source")
    for command in (
        ["cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix"],
        ["cmake", "-G", "Ninja", "-S", source, "-B", tmp_path / "built", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"],
        ["cmake", "--build", tmp_path / "built"],
        [tmp_path / "built/to_pdf", midi, tmp_path / "out.pdf"],
    ):
        subprocess.run(command, check=True)
    assert "take" in pdf_text(tmp_path / "out.pdf")
