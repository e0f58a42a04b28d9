#include "musicxml/musicxml_notes.h"

#include <algorithm>
#include <array>

#include "model/names.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

void write_pitch(XmlElement note, const NoteHead& head, const VoiceContext& context) {
    if (context.heads) note.with("id", "n" + std::to_string(head.note) + "-" + std::to_string(++*context.heads));
    XmlElement pitch = note.add("pitch");
    pitch.add("step", std::string(1, letter_of(head.spelling)));
    if (const int alteration = alteration_of(head.spelling); alteration != 0) pitch.add("alter", alteration);
    pitch.add("octave", octave_of(head.pitch, head.spelling));
}

void write_accidental(XmlElement note, const NoteHead& head) {
    constexpr std::array names{"flat-flat", "flat", "natural", "sharp", "double-sharp"};
    if (head.accidental != Accidental::none) note.add("accidental", names.at(alteration_of(head.spelling) + 2));
}

void write_graces(XmlElement measure, const Event& event, const VoiceContext& context) {
    const int size = count(event.graces);
    for (int i = 0; i < size; ++i) {
        XmlElement note = measure.add("note");
        XmlElement grace = note.add("grace");
        if (size == 1) grace.with("slash", "yes");
        write_pitch(note, event.graces[i], context);
        note.add("voice", context.voice);
        note.add("type", size == 1 ? "eighth" : "16th");
        write_accidental(note, event.graces[i]);
        note.add("stem", event.stem == Stem::down ? "down" : "up");
        note.add("staff", context.staff);
        for (int level = 1; size > 1 && level <= 2; ++level)
            note.add("beam", i == 0 ? "begin" : i + 1 == size ? "end" : "continue").with("number", level);
    }
}

/// What stands once for a whole chord.
void write_chord_marks(XmlElement note, const Event& event, int staff, bool under_one_beam) {
    constexpr std::array beam_names{"begin", "continue", "end", "forward hook", "backward hook"};
    for (int level = 0; level < count(event.beams); ++level) {
        note.add("beam", beam_names.at(static_cast<std::size_t>(event.beams[level]))).with("number", level + 1);
    }
    if (event.tuplet && event.tuplet->first) {
        XmlElement tuplet =
            note.child("notations").add("tuplet").with("type", "start").with("bracket", under_one_beam ? "no" : "yes");
        if (!event.tuplet->numbered) tuplet.with("show-number", "none");
    }
    if (event.tuplet && event.tuplet->last) note.child("notations").add("tuplet").with("type", "stop");
    const Articulation& marks = event.articulation;
    if (marks.slur_ends) note.child("notations").add("slur").with("type", "stop").with("number", staff);
    if (marks.slur_begins) note.child("notations").add("slur").with("type", "start").with("number", staff);
    if (marks.staccato) note.child("notations").add("articulations").add("staccato");
    if (marks.fermata) note.child("notations").add("fermata");
    if (marks.ornament != Ornament::none) {
        note.child("notations")
            .add("ornaments")
            .add(marks.ornament == Ornament::trill ? "trill-mark" : name_of(marks.ornament).c_str());
    }
}

/// `head` is null for a rest.
XmlElement write_note(XmlElement measure, const Event& event, const NoteHead* head, const VoiceContext& context) {
    XmlElement note = measure.add("note");
    if (event.hidden) note.with("print-object", "no");
    if (head && head != event.heads.data()) note.add("chord");
    if (head) {
        write_pitch(note, *head, context);
    } else if (XmlElement rest = note.add("rest"); event.value == 0) {
        rest.with("measure", "yes");
    }
    note.add("duration", (event.duration * context.divisions).numerator());
    if (head && head->tied_back) note.add("tie").with("type", "stop");
    if (head && head->tied_on) note.add("tie").with("type", "start");
    note.add("voice", context.voice);
    if (event.value != 0) note.add("type", value_name(event.value));
    for (int dot = 0; dot < event.dots; ++dot) note.add("dot");
    if (head) write_accidental(note, *head);
    if (event.tuplet) {
        XmlElement modification = note.add("time-modification");
        modification.add("actual-notes", event.tuplet->actual);
        modification.add("normal-notes", event.tuplet->normal);
        if (event.tuplet->unit != event.value) modification.add("normal-type", value_name(event.tuplet->unit));
    }
    if (head && head->string > 0) note.add("stem", "none");
    if (event.stem != Stem::free) note.add("stem", event.stem == Stem::up ? "up" : "down");
    note.add("staff", context.staff);
    return note;
}

void write_technique(XmlElement note, const NoteHead& head, int staff) {
    if (head.finger > 0)
        note.child("notations")
            .add("technical")
            .add("fingering", head.finger)
            .with("placement", staff == 1 ? "above" : "below");
    if (head.string == 0) return;
    XmlElement technical = note.child("notations").add("technical");
    technical.add("string", head.string);
    technical.add("fret", head.fret);
}

void write_lyric(XmlElement note, const Event& event) {
    XmlElement lyric = note.add("lyric").with("number", 1);
    lyric.add("syllabic", event.lyric_came_on ? (event.lyric_goes_on ? "middle" : "end")
                                              : (event.lyric_goes_on ? "begin" : "single"));
    lyric.add("text", clean_text(event.lyric));
}

bool starts_beamed_tuplet(Voice::const_iterator first, Voice::const_iterator end) {
    for (auto event = first; event != end && event->tuplet && !event->beams.empty(); ++event) {
        if (event->tuplet->last) return true;
    }
    return false;
}

}  // namespace

std::string value_name(Fraction value) {
    if (value >= Fraction(1, 2))
        return value == 8 ? "breve" : value == 4 ? "whole" : value == 2 ? "half" : value == 1 ? "quarter" : "eighth";
    const std::int64_t parts = 4 * value.denominator();
    return std::to_string(parts) + (parts == 32 ? "nd" : "th");
}

void write_voice(XmlElement measure, const Voice& voice, const VoiceContext& context) {
    for (auto event = voice.begin(); event != voice.end(); ++event) {
        write_graces(measure, *event, context);
        if (event->heads.empty())
            write_chord_marks(write_note(measure, *event, nullptr, context), *event, context.staff, false);
        for (const NoteHead& head : event->heads) {
            XmlElement note = write_note(measure, *event, &head, context);
            if (&head == event->heads.data())
                write_chord_marks(note, *event, context.staff, starts_beamed_tuplet(event, voice.end()));
            if (head.tied_back) note.child("notations").add("tied").with("type", "stop");
            if (head.tied_on) note.child("notations").add("tied").with("type", "start");
            if (event->articulation.arpeggio)
                note.child("notations")
                    .add("arpeggiate")
                    .with("number", context.staff)
                    .with("direction", "up");  // MuseScore 3 wants one
            write_technique(note, head, context.staff);
            if (&head == event->heads.data() && !event->lyric.empty()) write_lyric(note, *event);
        }
    }
}

}  // namespace earscore
