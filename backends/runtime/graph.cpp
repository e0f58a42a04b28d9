#include "runtime/graph.h"

namespace earscore::runtime {

std::vector<int> Node::integers(const std::string& name, const std::vector<int>& otherwise) const {
    if (!numbers.contains(name)) return otherwise;
    std::vector<int> values = numbers.at(name).integers();
    need(otherwise.empty() || values.size() == otherwise.size());
    return values;
}

float Node::real(const std::string& name, float otherwise) const {
    if (!numbers.contains(name)) return otherwise;
    need(numbers.at(name).size() == 1);
    return *numbers.at(name).data();
}

std::string Node::word(const std::string& name, const std::string& otherwise) const {
    return words.contains(name) ? words.at(name) : otherwise;
}

Tensor Graph::constant(const std::string& name) const {
    return constants.contains(name) ? constants.at(name).row_major() : Tensor();
}

}  // namespace earscore::runtime
