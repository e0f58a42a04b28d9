#include "drawing/piano_roll.h"

#include <fmt/format.h>

#include "earscore/formats.h"
#include "earscore/hearing.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int most_rows = 40;

void draw_spectrogram(Picture& picture, const Axes& axes, const Frames& frames) {
    const int lowest = nearest(3 * (axes.least.y + 0.5 - Frames::lowest_pitch));
    const int bands = nearest(3 * (axes.most.y - axes.least.y));
    const int columns = nearest(axes.box.width);
    std::vector<unsigned char> shades(static_cast<std::size_t>(bands) * columns, 255);
    for (int column = 0; column < columns; ++column) {
        const Seconds time = std::lerp(axes.least.x, axes.most.x, (column + 0.5) / columns);
        const int frame = nearest((time - frames.start) / frame_period);
        if (frame < 0 || frame >= std::ssize(frames.spectrum) / Frames::bands) continue;
        for (int band = std::max(0, lowest); band < std::min(Frames::bands, lowest + bands); ++band) {
            const double strength = frames.spectrum[static_cast<std::size_t>(frame) * Frames::bands + band] / 255.0;
            shades[static_cast<std::size_t>(lowest + bands - 1 - band) * columns + column] =
                static_cast<unsigned char>(255 - 200 * strength * strength);
        }
    }
    picture.image(axes.box, shades, columns);
}

void draw_bar_lines(Picture& picture, const Axes& axes, const Transcription& transcription,
                    const std::vector<BarSpan>& bars) {
    int number = first_bar_number(transcription, bars);
    double free_from = 0;
    for (const BarSpan& bar : bars) {
        const double x = axes.x(transcription.grid.time_at(bar.first_beat));
        if (x >= std::max(free_from, axes.box.left) && x < axes.box.right()) {
            picture.line({x, axes.box.top}, {x, axes.box.bottom()}, colours::grey, 0.5);
            picture.text({x + 3, axes.box.top + 11}, std::to_string(number), {.size = 10, .colour = colours::grey});
            free_from = x + 26;
        }
        ++number;
    }
}

void draw_note(Picture& picture, const Axes& axes, const RollNote& drawn) {
    const double left = axes.x(std::max(drawn.note.onset, axes.least.x));
    const double right = axes.x(std::min(drawn.note.offset, axes.most.x));
    const double top = axes.y(drawn.note.pitch + 0.5);
    const Box box{left, top, std::max(2.5, right - left - 0.5), axes.y(drawn.note.pitch - 0.5) - top};
    picture.fill(box, drawn.colour);
    if (drawn.marked)
        picture.outline({box.left - 1.5, box.top - 1.5, box.width + 3, box.height + 3}, colours::ink, 1.2);
    if (!drawn.label.empty() && drawn.note.onset >= axes.least.x)
        picture.text({left, top - 1.5}, drawn.label, {.size = 8});
}

}  // namespace

Colour colour_of(Hand hand) { return hand == Hand::right ? colours::blue : colours::orange; }

void draw_piano_roll(Picture& picture, const std::vector<RollNote>& notes, const RollLayout& layout) {
    if (notes.empty()) return;
    Point least{notes.front().note.onset, 127};
    Point most;
    for (const auto& drawn : notes) {
        least = {std::min(least.x, drawn.note.onset), std::min<double>(least.y, drawn.note.pitch)};
        most = {std::max(most.x, std::min(drawn.note.offset, drawn.note.onset + 5)),
                std::max<double>(most.y, drawn.note.pitch)};
    }
    least.x = std::max(0.0, least.x - 0.2);
    const Seconds whole = most.x + 0.2 - least.x;
    const int rows = std::clamp(nearest(whole / layout.row_length), 1, most_rows);
    const bool has_spectrum = layout.behind && !layout.behind->frames.spectrum.empty();
    const std::vector<BarSpan> bars = layout.behind ? bars_of(*layout.behind) : std::vector<BarSpan>();
    for (int row = 0; row < rows; ++row) {
        Axes axes{.least = {least.x + whole * row / rows, least.y - 2.5},
                  .most = {least.x + whole * (row + 1) / rows, most.y + (has_spectrum ? 12.5 : 4.5)}};
        axes.box = picture.add_row(layout.key_height * (axes.most.y - axes.least.y), row == 0 ? 46 : 34);
        if (row == 0) picture.text({axes.box.left, axes.box.top - 8}, layout.heading, {.size = 13});
        if (has_spectrum) draw_spectrogram(picture, axes, layout.behind->frames);
        for (int pitch = 12 * static_cast<int>(axes.least.y / 12 + 1); pitch < axes.most.y; pitch += 12) {
            if (!has_spectrum)
                picture.line({axes.box.left, axes.y(pitch)}, {axes.box.right(), axes.y(pitch)}, colours::faint);
            picture.text({axes.box.left - 6, axes.y(pitch) + 4}, note_name(pitch, 0), {11, Lettering::end});
        }
        if (layout.behind) draw_bar_lines(picture, axes, *layout.behind, bars);
        for (const RollNote& drawn : notes) {
            if (drawn.note.offset >= axes.least.x && drawn.note.onset < axes.most.x) draw_note(picture, axes, drawn);
        }
        axes.draw_times(picture);
    }
}

std::string to_piano_roll(const Transcription& transcription) {
    check_complete(transcription);
    Picture picture(
        transcription.title,
        "Blue is the right hand and orange the left; the paler a note, the less sure. Upright lines are bar lines.");
    std::vector<RollNote> notes;
    for (int index = 0; index < count(transcription.performance.notes); ++index) {
        const Note& note = transcription.performance.notes[index];
        notes.push_back({note, blend(colours::white, colour_of(transcription.notes[index].staff.hand),
                                     0.2 + 0.8 * note.confidence)});
    }
    draw_piano_roll(picture, notes, {.behind = &transcription});
    return picture.svg();
}

}  // namespace earscore
