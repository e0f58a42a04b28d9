"""`review` and `follow`, on a tune whose score and takes are made here."""

import json
import re
import subprocess
import zipfile

import mido
import numpy as np
import pytest

NAMES = "CCDDEFFGGAAB"
# Twelve bars of quarters, over a whole note in the left hand.
TUNE = [
    ([64, 64, 65, 67], 48),
    ([67, 65, 64, 62], 47),
    ([60, 62, 64, 60], 45),
    ([62, 67, 71, 67], 43),
    ([72, 71, 69, 67], 52),
    ([69, 65, 62, 65], 53),
    ([67, 64, 60, 64], 48),
    ([62, 59, 55, 59], 43),
    ([60, 64, 69, 72], 45),
    ([74, 72, 71, 69], 50),
    ([71, 74, 77, 71], 55),
    ([72, 67, 64, 60], 36),
]
BEAT = 0.6  # seconds
EVERY_BAR = range(1, len(TUNE) + 1)


def note_xml(pitch, quarters, staff, signs=""):
    return (
        f"<note><pitch><step>{NAMES[pitch % 12]}</step><octave>{pitch // 12 - 1}</octave></pitch>"
        f"<duration>{quarters}</duration><voice>{staff}</voice><type>{'quarter' if quarters == 1 else 'whole'}</type>"
        f"<staff>{staff}</staff><notations>{signs}</notations></note>"
    )


@pytest.fixture
def write_score(tmp_path):
    """`signs` go on the second note of their bars, and `endings` at the ends of theirs."""

    def write(signs=None, endings=None, title="Study"):
        head = (
            "<attributes><divisions>1</divisions><key><fifths>0</fifths></key>"
            "<time><beats>4</beats><beat-type>4</beat-type></time><staves>2</staves>"
            '<clef number="1"><sign>G</sign><line>2</line></clef><clef number="2"><sign>F</sign><line>4</line></clef>'
            "</attributes>"
        )
        bars = [
            f'<measure number="{bar}">{head * (bar == 1)}'
            + "".join(note_xml(pitch, 1, 1, (signs or {}).get(bar, "") * (at == 1)) for at, pitch in enumerate(right))
            + f"<backup><duration>4</duration></backup>{note_xml(left, 4, 2)}{(endings or {}).get(bar, '')}</measure>"
            for bar, (right, left) in enumerate(TUNE, 1)
        ]
        (tmp_path / "study.musicxml").write_text(
            f"<score-partwise><work><work-title>{title}</work-title></work><part-list><score-part id='P'>"
            f"<part-name>Piano</part-name></score-part></part-list><part id='P'>{''.join(bars)}</part></score-partwise>"
        )

    write()
    return write


def playing(bars=EVERY_BAR, start=1.0, hands="rl"):
    """Pairs of a time and a pitch."""
    notes = []
    for index, bar in enumerate(bars):
        right, left = TUNE[bar - 1]
        time = start + 4 * BEAT * index
        notes += [(time, left)] * ("l" in hands)
        notes += [(time + BEAT * beat, pitch) for beat, pitch in enumerate(right)] * ("r" in hands)
    return notes


def at(bar, beat):
    return 1 + BEAT * (4 * (bar - 1) + beat - 1)


def without(notes, time, pitch):
    kept = [note for note in notes if note != (pytest.approx(time), pitch)]
    assert len(kept) == len(notes) - 1
    return kept


def delayed(notes, since, seconds):
    return [(time + seconds * (time > since - 0.01), pitch) for time, pitch in notes]


def write_midi(path, notes):
    """At a quarter to each `BEAT`."""
    events = sorted([(time, 64, pitch) for time, pitch in notes] + [(time + 0.05, 0, pitch) for time, pitch in notes])
    track, now = mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=round(BEAT * 1e6))]), 0
    for time, velocity, pitch in events:
        track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=round(time / BEAT * 480) - now))
        now += track[-1].time
    mido.MidiFile(tracks=[track]).save(path)
    return path


@pytest.fixture
def reviewed(earscore, write_score, tmp_path):
    def run(*takes, score="study.musicxml"):
        paths = [write_midi(tmp_path / f"take{index}.mid", take) for index, take in enumerate(takes)]
        earscore("review", *paths, score, "-fo", "review.json")
        return json.loads((tmp_path / "review.json").read_text())

    return run


def brief(review):
    return [(finding["kind"], finding["bar"], finding["beat"]) for finding in review["findings"]]


def with_slips():
    notes = without(without(playing(), at(6, 2), 65), at(9, 3), 69)
    return [*notes, (at(6, 2), 66), (at(11, 1), 53)]


def test_each_slip_is_one_finding_with_its_place(reviewed):
    findings = reviewed(with_slips())["findings"]
    assert [finding.pop("time") for finding in findings] == pytest.approx([at(6, 2), at(9, 3), at(11, 1)], abs=0.01)
    assert findings == [
        {"kind": "wrong", "bar": "6", "beat": 2, "written": 65, "played": 66, "text": "bar 6, beat 2: F♯ for F"},
        {"kind": "missed", "bar": "9", "beat": 3, "written": 69, "text": "bar 9, beat 3: A missed"},
        {"kind": "extra", "bar": "11", "beat": 1, "played": 53, "text": "bar 11, beat 1: an extra F"},
    ]


def test_a_right_note_that_comes_late_is_no_fault(reviewed):
    assert brief(reviewed([*without(playing(), at(5, 1), 52), (at(5, 2) - 0.1, 52)])) == []


def test_a_second_key_under_one_finger_is_extra_in_the_bar_of_its_chord(reviewed, write_score):
    write_score({2: "<ornaments><trill-mark/></ornaments>"})
    trill = [(at(2, 2) + 0.1 * stroke, 65 + 2 * (stroke % 2)) for stroke in range(1, 6)]
    notes = [*without(playing(), at(7, 1), 67), (at(7, 1) - 0.15, 67), (at(7, 1) - 0.15, 69), (at(2, 2), 66), *trill]
    assert brief(reviewed(notes)) == [("extra", "2", 2), ("extra", "7", 1)]


def test_small_notes_count_once_they_are_played(reviewed, tmp_path):
    score = tmp_path / "study.musicxml"
    score.write_text(re.sub(r"<note>(?=<pitch>.{40,45}<duration>1<)", "<note><cue/>", score.read_text()))
    assert brief(reviewed(playing(hands="l"))) == []
    assert brief(reviewed(with_slips())) == [("wrong", "6", 2), ("missed", "9", 3), ("extra", "11", 1)]


def test_a_hesitation_a_restart_and_a_skip(reviewed):
    notes = delayed(playing([1, 2, 3, 4]), at(3, 2), 1) + playing([3, 4, 5, 6], 13) + playing([9, 10, 11, 12], 24)
    review = reviewed(notes)
    assert brief(review) == [("hesitation", "3", 2), ("restart", "3", 1), ("skip", "7", 1)]
    assert [finding.get("last_bar") for finding in review["findings"]] == [None, "4", "8"]
    assert review["findings"][0]["delay"] == pytest.approx(1, abs=0.02)
    assert {bar["tempo"] for bar in review["bars"]} == {100, None}


def test_what_the_signs_ask_for_is_no_fault(reviewed, write_score):
    trill = [(at(2, 2) + 0.1 * stroke, 65 + 2 * (stroke % 2)) for stroke in range(1, 6)]
    turn = [(at(5, 2) + 0.1 * stroke, pitch) for stroke, pitch in enumerate([72, 71, 69, 71], 1)]
    rolled = [*without(playing(), at(7, 1), 48), (at(7, 1) - 0.25, 48)]
    notes = delayed(rolled + trill + turn, at(10, 3), 1.5)
    assert {finding["bar"] for finding in reviewed(notes)["findings"]} == {"2", "5", "10"}
    write_score({2: "<ornaments><trill-mark/></ornaments>", 5: "<ornaments><turn/></ornaments>", 10: "<fermata/>"})
    assert brief(reviewed(notes)) == []


@pytest.mark.parametrize("times", [1, 2])
def test_a_repeat_may_be_taken_or_not(reviewed, write_score, times):
    write_score(endings={4: '<barline><repeat direction="backward"/></barline>'})
    review = reviewed(playing([1, 2, 3, 4] * times + list(range(5, 13))))
    assert (brief(review), review["takes"][0]["notes_right"]) == ([], 40 + 20 * times)


def test_a_midi_score_is_counted_in_its_own_bars_and_its_written_out_repeat_may_be_left_out(reviewed, tmp_path):
    write_midi(tmp_path / "study.mid", playing([1, 2, 3, 4, *EVERY_BAR], 0))
    assert brief(reviewed(with_slips(), score="study.mid")) == [
        ("wrong", "10", 2),
        ("missed", "13", 3),
        ("extra", "15", 1),
    ]


@pytest.mark.parametrize(("hands", "name"), [("r", "right hand"), ("l", "left hand")])
def test_one_hand_alone_misses_nothing(reviewed, hands, name):
    review = reviewed(playing(hands=hands))
    assert (brief(review), review["takes"][0]["alone"]) == ([], [name])


def test_an_excerpt_in_another_key_is_no_fault(reviewed):
    review = reviewed([(time, pitch + 2) for time, pitch in playing(range(5, 11))])
    assert review["findings"] == []
    assert review["takes"][0]["text"].startswith("bars 5–10, 2 semitones higher than written, 30 of 30 notes right")


def test_several_takes_show_what_improves_and_what_always_fails(reviewed):
    review = reviewed(with_slips(), without(playing(), at(9, 3), 69))
    assert review["trends"] == [
        {"bar": "6", "trend": "improves", "faults": [1, 0]},
        {"bar": "9", "trend": "always-fails", "faults": [1, 1]},
        {"bar": "11", "trend": "improves", "faults": [1, 0]},
    ]
    assert [passage["text"] for passage in review["passages"]] == ["bar 9: 2 missed notes in 2 takes"]


def test_the_pages_have_a_shape_for_each_kind_and_keep_text_as_text(earscore, write_score, tmp_path):
    write_score(title="&lt;b&gt; &amp; Co")
    with zipfile.ZipFile(tmp_path / "study.mxl", "w") as archive:
        listing = '<container><rootfiles><rootfile full-path="s.xml"/></rootfiles></container>'
        archive.writestr("META-INF/container.xml", listing)
        archive.write(tmp_path / "study.musicxml", "s.xml")
    take = write_midi(tmp_path / "take.mid", with_slips())
    assert "bar 6, beat 2: F♯ for F\n" in earscore("review", take, "study.mxl").stdout
    printed = subprocess.check_output(["pdftotext", tmp_path / "take.review.pdf", "-"], text=True)
    assert all(words in printed for words in ("<b> & Co", "no A", "Tempo in each bar", "Work on bars"))
    assert "exists" in earscore("review", take, "study.mxl", status=1).stderr
    earscore("review", take, "study.mxl", "-o", "marked.svg")
    shapes = re.findall(r'class="finding".*?<path [^>]* d="([^"]+)"', (tmp_path / "marked.svg").read_text(), re.S)
    assert len(set(shapes)) == len(shapes) == 3


def test_from_sound_only_what_was_clearly_heard_counts(earscore, audio, score, tmp_path):
    def findings():
        earscore("review", audio, score, "-fo", "review.json")
        return json.loads((tmp_path / "review.json").read_text())["findings"]

    assert findings() == []
    head, tail = score.read_text().split('<measure number="5">')
    score.write_text(f'{head}<measure number="5">' + tail.replace("<step>C</step>", "<step>D</step>", 1))
    assert [finding["text"] for finding in findings()] == ["bar 5, beat 1: C for D"]


def test_refusals_name_their_cause(earscore, ffmpeg, write_score, midi, tmp_path):
    def refusal(*files, status=1):
        return earscore("review", *files, "-o", "a.pdf", status=status).stderr

    ffmpeg("-f", "lavfi", "-i", "anullsrc=d=2", "silence.wav")
    assert "silence.wav: no pitched notes" in refusal("silence.wav", "study.musicxml")
    assert "study.musicxml: is not the piece that is played in" in refusal(midi, "study.musicxml")
    assert "give the take first" in refusal("study.musicxml", "silence.wav")
    assert "and then the score" in refusal(midi, status=2)
    assert not (tmp_path / "a.pdf").exists()


def places_in(printed):
    return [(float(time), bar, float(beat)) for time, bar, beat, _ in map(str.split, printed.splitlines()[1:])]


def test_the_follower_waits_at_a_stop_and_finds_a_jump(earscore, write_score, tmp_path):
    take = write_midi(tmp_path / "take.mid", delayed(playing([1, 2, 3]), at(3, 1), 5) + playing([9, 10], 15))
    places = places_in(earscore("follow", "study.musicxml", "--take", take).stdout)
    assert places[7:9] == [(pytest.approx(at(2, 4), abs=0.01), "2", 4), (pytest.approx(at(3, 1) + 5, abs=0.01), "3", 1)]
    assert [place[1:] for place in places if place[0] > 16.5] == [("9", 4), ("10", 1), ("10", 2), ("10", 3), ("10", 4)]


def test_the_follower_counts_the_beats_on_which_nothing_is_struck(earscore, write_score, tmp_path):
    take = write_midi(tmp_path / "take.mid", playing(hands="l"))
    times = {place[1:]: place[0] for place in places_in(earscore("follow", "study.musicxml", "--take", take).stdout)}
    assert [times["8", beat] for beat in (1, 2, 3, 4)] == pytest.approx([at(8, beat) for beat in (1, 2, 3, 4)], abs=0.1)


def test_sound_on_standard_input_is_followed_within_300_ms(earscore, audio, midi, score, tmp_path):
    earscore("align", midi, score, "-o", "true.json")
    with audio.open("rb") as sound:
        times = {place[1:]: place[0] for place in places_in(earscore("follow", score, stdin=sound).stdout)[::-1]}
    beats = json.loads((tmp_path / "true.json").read_text())["beats"]
    assert np.mean([abs(times.get((beat["bar"], beat["beat"]), -1) - beat["time"]) < 0.3 for beat in beats]) > 0.9
