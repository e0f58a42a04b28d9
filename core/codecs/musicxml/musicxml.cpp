#include <fmt/format.h>

#include <array>
#include <sstream>

#include "earscore/formats.h"
#include "musicxml/musicxml_header.h"
#include "musicxml/musicxml_notes.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "text/unicode.h"

namespace earscore {
namespace {

std::int64_t divisions_of(const ScorePart& part) {
    std::int64_t divisions = 1;
    for (const Bar& bar : part.bars) {
        for (const Mark& mark : bar.marks) divisions = std::lcm(divisions, mark.onset.denominator());
        for (const StaffBar& staff : bar.staves) {
            for (const Voice& voice : staff.voices) {
                for (const Event& event : voice) divisions = std::lcm(divisions, event.duration.denominator());
            }
        }
    }
    return divisions;
}

class PartWriter {
public:
    PartWriter(const Score& score, const ScorePart& part, int* heads)
        : score_(score), part_(part), heads_(heads), divisions_(divisions_of(part)) {}

    void write_bar(XmlElement parent, int index) const {
        const Bar& bar = part_.bars[index];
        XmlElement measure = parent.add("measure").with("number", bar.number);
        if (bar.number == 0) measure.with("implicit", "yes");
        if (bar.before != Break::none)
            measure.add("print").with(bar.before == Break::page ? "new-page" : "new-system", "yes");
        write_left_bar_line(measure, index);
        write_attributes(measure, bar, index > 0 ? &part_.bars[index - 1] : nullptr);
        write_marks(measure, bar);
        if (bar.number <= 1 && index == 0 && part_.capo > 0) {
            XmlElement direction = measure.add("direction").with("placement", "above");
            direction.add("direction-type").add("words", fmt::format("Capo {}", part_.capo));
            direction.add("staff", 2);
        }
        // A sound holds only for its own part, and the words stand above the first.
        if (&part_ != &score_.parts.front()) {
            for (const Mark& mark : score_.parts.front().bars.at(index).marks) {
                if (sets_feel(mark)) write_feel(measure.add("sound"), mark);
            }
        }
        for (int staff = 0; staff < count(bar.staves); ++staff) {
            const int shift = shift_at(index, staff);
            for (int voice = 0; voice < count(bar.staves[staff].voices); ++voice) {
                if (bar.staves[staff].voices[voice].empty()) continue;
                if (staff + voice > 0)
                    measure.add("backup").add("duration", duration(bar.signature.bar_length() - bar.start));
                if (voice == 0 && shift != 0 && shift != shift_at(index - 1, staff))
                    write_octave_shift(measure, staff, shift > 0 ? "down" : "up");
                write_voice(measure, bar.staves[staff].voices[voice],
                            {divisions_, staff + 1, staff * voices_a_staff + voice + 1, heads_});
            }
            if (shift != 0 && shift != shift_at(index + 1, staff)) write_octave_shift(measure, staff, "stop");
        }
        write_right_bar_line(measure, index);
    }

private:
    int ending_at(int bar) const { return bar >= 0 && bar < count(part_.bars) ? part_.bars[bar].ending : 0; }

    void write_left_bar_line(XmlElement measure, int index) const {
        const Bar& bar = part_.bars[index];
        const bool ending_begins = bar.ending != 0 && bar.ending != ending_at(index - 1);
        if (!bar.repeat_begins && !ending_begins) return;
        XmlElement line = measure.add("barline").with("location", "left");
        if (bar.repeat_begins) line.add("bar-style", "heavy-light");
        if (ending_begins) line.add("ending").with("number", bar.ending).with("type", "start");
        if (bar.repeat_begins) line.add("repeat").with("direction", "forward");
    }

    void write_right_bar_line(XmlElement measure, int index) const {
        const Bar& bar = part_.bars[index];
        const bool is_heavy = bar.repeat_ends || index + 1 == count(part_.bars);
        const bool is_double = !is_heavy && part_.bars[index + 1].key.fifths != bar.key.fifths;
        const bool ending_ends = bar.ending != 0 && bar.ending != ending_at(index + 1);
        if (!is_heavy && !is_double && !ending_ends) return;
        XmlElement line = measure.add("barline").with("location", "right");
        if (is_heavy || is_double) line.add("bar-style", is_heavy ? "light-heavy" : "light-light");
        if (ending_ends) line.add("ending").with("number", bar.ending).with("type", is_heavy ? "stop" : "discontinue");
        if (bar.repeat_ends) line.add("repeat").with("direction", "backward");
    }

    std::int64_t duration(Fraction quarters) const { return (quarters * divisions_).numerator(); }
    int shift_at(int bar, int staff) const {
        return bar >= 0 && bar < count(part_.bars) ? part_.bars[bar].staves[staff].octave_shift : 0;
    }

    static void write_octave_shift(XmlElement measure, int staff, const char* type) {
        XmlElement direction = measure.add("direction").with("placement", staff == 0 ? "above" : "below");
        direction.add("direction-type")
            .add("octave-shift")
            .with("type", type)
            .with("size", 8)
            .with("number", staff + 1);
        direction.add("staff", staff + 1);
    }

    static void write_clef(XmlElement attributes, int staff, Clef clef) {
        constexpr auto signs =
            std::to_array<std::pair<const char*, int>>({{"G", 2}, {"F", 4}, {"C", 3}, {"C", 4}, {"G", 2}});
        XmlElement element = attributes.add("clef").with("number", staff + 1);
        element.add("sign", signs.at(static_cast<std::size_t>(clef)).first);
        element.add("line", signs.at(static_cast<std::size_t>(clef)).second);
        if (clef == Clef::treble_octave_down) element.add("clef-octave-change", -1);
    }

    bool is_tablature(int staff) const { return !part_.tuning.empty() && staff == 1; }

    void write_tablature(XmlElement attributes, int staff) const {
        XmlElement clef = attributes.add("clef").with("number", staff + 1);
        clef.add("sign", "TAB");
        clef.add("line", 5);
        XmlElement details = attributes.add("staff-details").with("number", staff + 1);
        details.add("staff-lines", count(part_.tuning));
        for (int line = 1; const int pitch : part_.tuning) {
            const int spelling = nearest_spelling(pitch, 1);
            XmlElement string = details.add("staff-tuning").with("line", line++);
            string.add("tuning-step", std::string(1, letter_of(spelling)));
            if (alteration_of(spelling) != 0) string.add("tuning-alter", alteration_of(spelling));
            string.add("tuning-octave", octave_of(pitch, spelling));
        }
        if (part_.capo > 0) details.add("capo", part_.capo);
    }

    void write_attributes(XmlElement measure, const Bar& bar, const Bar* before) const {
        if (!before) measure.child("attributes").add("divisions", divisions_);
        if (!before || before->key.fifths != bar.key.fifths) {
            XmlElement key = measure.child("attributes").add("key");
            key.add("fifths", bar.key.fifths);
            key.add("mode", bar.key.minor ? "minor" : "major");
        }
        if (!before || before->signature != bar.signature) {
            XmlElement time = measure.child("attributes").add("time");
            time.add("beats", bar.signature.numerator);
            time.add("beat-type", bar.signature.denominator);
        }
        if (!before) measure.child("attributes").add("staves", count(bar.staves));
        if (!before && !part_.tuning.empty()) measure.child("attributes").add("part-symbol", "bracket");
        for (int staff = 0; staff < count(bar.staves); ++staff) {
            if (is_tablature(staff)) {
                if (!before) write_tablature(measure.child("attributes"), staff);
            } else if (!before || before->staves[staff].clef != bar.staves[staff].clef)
                write_clef(measure.child("attributes"), staff, bar.staves[staff].clef);
        }
        if (const int semitones = part_.transposition.semitones;
            semitones != 0 && (!before || before->enharmonic != bar.enharmonic)) {
            XmlElement transpose = measure.child("attributes").add("transpose");
            transpose.add("diatonic",
                          (7 * (semitones % 12) - part_.transposition.fifths) / 12 - (bar.enharmonic ? 1 : 0));
            transpose.add("chromatic", semitones % 12);
            if (semitones / 12 != 0) transpose.add("octave-change", semitones / 12);
        }
        if (bar.rest_bars > 0) measure.child("attributes").add("measure-style").add("multiple-rest", bar.rest_bars);
    }

    static void write_chord_symbol(XmlElement measure, const Mark& mark) {
        XmlElement harmony = measure.add("harmony");
        const auto write_note = [&](const std::string& role, int spelling) {
            XmlElement note = harmony.add(role.c_str());
            note.add((role + "-step").c_str(), std::string(1, letter_of(spelling)));
            if (alteration_of(spelling) != 0) note.add((role + "-alter").c_str(), alteration_of(spelling));
        };
        write_note("root", mark.number);
        harmony.add("kind", mark.text);
        if (mark.bass) write_note("bass", *mark.bass);
    }

    static void write_tempo(XmlElement direction, Fraction beat, const Mark& mark) {
        if (!mark.text.empty())
            direction.add("direction-type").add("words", mark.text + " ").with("font-weight", "bold");
        XmlElement metronome = direction.add("direction-type").add("metronome");
        const bool dotted = beat.numerator() == 3 || beat.numerator() == 6;
        metronome.add("beat-unit", value_name(dotted ? beat * Fraction(2, 3) : beat));
        if (dotted) metronome.add("beat-unit-dot");
        metronome.add("per-minute", mark.number);
    }

    bool sets_feel(const Mark& mark) const {
        return score_.swing && (mark.kind == Mark::Kind::tempo || mark.kind == Mark::Kind::swing) && !mark.text.empty();
    }

    void write_feel(XmlElement sound, const Mark& mark) const {
        XmlElement swing = sound.add("swing");
        if (mark.text == "Straight") return static_cast<void>(swing.add("straight"));
        swing.add("first", score_.swing->numerator());
        swing.add("second", score_.swing->denominator());
        swing.add("swing-type", "eighth");
    }

    /// Each is reached by <forward>, because MuseScore 3 ignores the <offset> of a pedal mark.
    void write_marks(XmlElement measure, const Bar& bar) const {
        Fraction now = bar.start;
        for (const Mark& mark : bar.marks) {
            if (mark.onset > now) measure.add("forward").add("duration", duration(mark.onset - now));
            now = mark.onset;
            write_mark(measure, bar, mark);
        }
        if (now > bar.start) measure.add("backup").add("duration", duration(now - bar.start));
    }

    void write_mark(XmlElement measure, const Bar& bar, const Mark& mark) const {
        using enum Mark::Kind;
        if (mark.kind == chord_symbol) return write_chord_symbol(measure, mark);
        XmlElement direction =
            measure.add("direction").with("placement", mark.kind == tempo || mark.kind == swing ? "above" : "below");
        const bool pedal = mark.kind == pedal_down || mark.kind == pedal_up;
        if (mark.kind == swing) direction.add("direction-type").add("words", mark.text).with("font-weight", "bold");
        if (mark.kind == crescendo || mark.kind == diminuendo || mark.kind == hairpin_end) {
            const char* type = mark.kind == crescendo ? "crescendo" : mark.kind == diminuendo ? "diminuendo" : "stop";
            direction.add("direction-type").add("wedge").with("type", type);
        }
        if (mark.kind == tempo) write_tempo(direction, bar.signature.beat_length(), mark);
        if (mark.kind == dynamic) direction.add("direction-type").add("dynamics").add(mark.text.c_str());
        if (pedal) {
            const char* type = mark.kind == pedal_down ? "start" : "stop";
            direction.add("direction-type").add("pedal").with("type", type).with("line", "yes");
        }

        direction.add("staff", pedal ? count(bar.staves) : 1);
        if (mark.kind == swing && sets_feel(mark)) write_feel(direction.add("sound"), mark);
        if (mark.kind != tempo) return;
        const int quarters = std::max(1, nearest(mark.number * bar.signature.beat_length().to_double()));
        const XmlElement sound = direction.add("sound").with("tempo", quarters);
        if (sets_feel(mark)) write_feel(sound, mark);
    }

    const Score& score_;
    const ScorePart& part_;
    int* heads_;
    std::int64_t divisions_;
};

}  // namespace

std::string to_musicxml(const Score& score, NoteIds ids) {
    int heads = 0;
    pugi::xml_document document;
    XmlElement(document.append_child(pugi::node_declaration)).with("version", "1.0").with("encoding", "UTF-8");
    document.append_child(pugi::node_doctype)
        .set_value(
            R"(score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd")");
    XmlElement root = XmlElement(document).add("score-partwise").with("version", "4.0");
    write_header(root, score);
    for (int index = 0; index < count(score.parts); ++index) {
        const XmlElement part = root.add("part").with("id", part_id(index));
        const PartWriter writer(score, score.parts[index], ids == NoteIds::with ? &heads : nullptr);
        for (int bar = 0; bar < count(score.parts[index].bars); ++bar) writer.write_bar(part, bar);
    }
    std::ostringstream text;
    document.save(text, " ");
    return std::move(text).str();
}

}  // namespace earscore
