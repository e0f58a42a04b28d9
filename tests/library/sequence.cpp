#include "sequence.h"

#include <bit>

#include "pieces.h"
#include "posix/scratch_file.h"

namespace earscore {
namespace {

std::string text_of(const std::vector<int>& bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace

SequenceTrack& SequenceTrack::send(int tick, const std::vector<int>& bytes) {
    events_.emplace_back(tick, text_of(bytes));
    return *this;
}

SequenceTrack& SequenceTrack::meta(int tick, int type, const std::string& data) {
    events_.emplace_back(tick, text_of({0xFF, type, count(data)}) + data);
    return *this;
}

SequenceTrack& SequenceTrack::exclusive(int tick, std::vector<int> data) {
    data.push_back(0xF7);
    data.insert(data.begin(), {0xF0, count(data)});
    return send(tick, data);
}

SequenceTrack& SequenceTrack::signature(int tick, TimeSignature signature) {
    return meta(tick, 0x58,
                text_of({signature.numerator, std::countr_zero(static_cast<unsigned>(signature.denominator)), 24, 8}));
}

SequenceTrack& SequenceTrack::note(int tick, int length, int pitch, int channel) {
    return send(tick, {0x90 + channel, pitch, 80}).send(tick + length, {0x80 + channel, pitch, 0});
}

SequenceTrack& SequenceTrack::scale(int tick, int channel, int tonic) {
    for (int index = 0; const int step : {0, 2, 4, 5, 7, 9, 11, 12})
        note(tick + quarter * index++, quarter, tonic + step, channel);
    return *this;
}

std::string SequenceTrack::bytes() const {
    auto events = events_;
    std::ranges::stable_sort(events, {}, &std::pair<int, std::string>::first);
    std::string body;
    for (int now = 0; const auto& [tick, event] : events) {
        const int delta = tick - std::exchange(now, tick);
        body += text_of({0x80 | delta >> 21, 0x80 | delta >> 14, 0x80 | delta >> 7, delta & 0x7F}) + event;
    }
    return "MTrk" + text_of({0, count(body) >> 16, count(body) >> 8, count(body)}) + body;
}

std::string sequence(const std::vector<SequenceTrack>& tracks, int type) {
    std::string bytes = "MThd" + text_of({0, 0, 0, 6, 0, type, 0, count(tracks), quarter >> 8, quarter});
    for (const SequenceTrack& track : tracks) bytes += track.bytes();
    return bytes;
}

Transcription transcribed(const std::string& bytes, const TranscribeOptions& options) {
    ScratchFile file;
    file.append(bytes);
    return transcribe(file.path(), models(), options);
}

}  // namespace earscore
