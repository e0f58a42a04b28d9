#pragma once

// FFmpeg and the engraver take longer to load than a MIDI file takes to transcribe. So the code that uses each is
// a module beside the library, loaded when it is first needed.

#include <string>

namespace earscore {

/// The address of a symbol in a module. Throws `Error` if the module cannot be loaded.
void* module_symbol(const std::string& module, const char* name);

template <class Function>
Function& module_function(const std::string& module, const char* name) {
    return *reinterpret_cast<Function*>(module_symbol(module, name));
}

}  // namespace earscore
