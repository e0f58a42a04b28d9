#include "earscore/models.h"

#include "earscore/error.h"
#include "hearing/activations.h"
#include "inference/vocabulary.h"
#include "melody/melody_features.h"
#include "players/player_heads.h"
#include "posix/installation.h"
#include "runtime/onnx_network.h"

namespace earscore {

Models::Models() : Models(data_folder() / "models") {}

Models::Models(const std::filesystem::path& folder) {
    using Precision = OnnxNetwork::Precision;
    int own = 0;
    const auto network = [&](const char* name, Precision precision, int width) {
        const bool is_there = std::filesystem::exists(folder / name);
        own += is_there ? 1 : 0;
        return std::make_shared<const OnnxNetwork>((is_there ? folder : data_folder() / "models") / name, precision,
                                                   width);
    };
    hearing_ = network("hearing.onnx", Precision::fastest, activation_width);
    players_ = network("players.onnx", Precision::fastest, player_heads::width);
    beats_ = network("beats.onnx", Precision::fine, beat_heads::all.back().end());
    notes_ = network("notes.onnx", Precision::fastest, note_heads::all.back().end());
    melody_ = network("melody.onnx", Precision::fine, prominences);
    if (own == 0)
        throw Error("the folder " + folder.string() +
                    " holds no hearing.onnx, players.onnx, beats.onnx, notes.onnx or melody.onnx");
}

}  // namespace earscore
