// The numbers of the fields are those of onnx.proto.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <protozero/pbf_reader.hpp>

#include "numeric/indices.h"
#include "runtime/graph.h"

namespace earscore::runtime {
namespace {

using protozero::pbf_reader;
using protozero::tag_and_type;

constexpr const char* not_onnx = "it is not an ONNX file";
constexpr int float32_type = 1, int64_type = 7, float16_type = 10;

constexpr auto number_field(int tag) { return tag_and_type(tag, protozero::pbf_wire_type::varint); }
constexpr auto float_field(int tag) { return tag_and_type(tag, protozero::pbf_wire_type::fixed32); }
constexpr auto bytes_field(int tag) { return tag_and_type(tag, protozero::pbf_wire_type::length_delimited); }

/// Every message or text in a field.
std::vector<protozero::data_view> all_in(protozero::data_view message, int tag) {
    std::vector<protozero::data_view> found;
    for (pbf_reader reader(message); reader.next(tag, protozero::pbf_wire_type::length_delimited);)
        found.push_back(reader.get_view());
    return found;
}

protozero::data_view last_in(protozero::data_view message, int tag) {
    const std::vector<protozero::data_view> found = all_in(message, tag);
    return found.empty() ? protozero::data_view("") : found.back();
}

float from_float16(std::uint16_t bits) {
    const std::uint32_t wide = bits;
    const float size = std::bit_cast<float>((wide & 0x7FFFU) << 13U) * 0x1p112F;
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(size) | (wide & 0x8000U) << 16U);
}

template <class Stored>
Tensor from_raw(const Shape& shape, protozero::data_view raw, auto to_float) {
    Tensor tensor(shape);
    need(raw.size() == tensor.size() * sizeof(Stored), "some of its weights are missing");
    const char* next = raw.data();
    for (float& value : tensor.values()) {
        Stored stored{};
        std::memcpy(&stored, next, sizeof stored);
        value = to_float(stored);
        next += sizeof stored;
    }
    return tensor;
}

Tensor read_tensor(protozero::data_view message) {
    Shape shape;
    int type = 0;
    for (pbf_reader reader(message); reader.next();) {
        switch (reader.tag_and_type()) {
            case number_field(1): shape.push_back(reader.get_int32()); break;
            case number_field(2): type = reader.get_int32(); break;
            default: reader.skip();
        }
    }
    const protozero::data_view raw = last_in(message, 9);
    if (type == float16_type) return from_raw<std::uint16_t>(shape, raw, [](auto bits) { return from_float16(bits); });
    if (type == float32_type) return from_raw<float>(shape, raw, std::identity{});
    need(type == int64_type, "it holds numbers of a kind that earscore does not know");
    Tensor integers = from_raw<std::int64_t>(shape, raw, [](auto value) { return static_cast<float>(value); });
    integers.is_integer = true;
    return integers;
}

void read_attribute(protozero::data_view message, Node& node) {
    const std::string name(last_in(message, 1));
    std::vector<float> numbers;
    for (pbf_reader reader(message); reader.next();) {
        switch (reader.tag_and_type()) {
            case float_field(2): numbers.push_back(reader.get_float()); break;
            case number_field(3):
            case number_field(8): numbers.push_back(static_cast<float>(reader.get_int64())); break;
            case bytes_field(4): node.words[name] = reader.get_string(); break;
            case bytes_field(5): node.numbers[name] = read_tensor(reader.get_view()); break;
            default: reader.skip();
        }
    }
    if (!numbers.empty()) node.numbers[name] = Tensor({count(numbers)}, numbers);
}

Node read_node(protozero::data_view message) {
    Node node{.kind = std::string(last_in(message, 4))};
    for (const auto name : all_in(message, 1)) node.inputs.emplace_back(name);
    for (const auto name : all_in(message, 2)) node.outputs.emplace_back(name);
    for (const auto attribute : all_in(message, 5)) read_attribute(attribute, node);
    need(!node.outputs.empty(), not_onnx);
    return node;
}

int last_size_of(protozero::data_view value) {
    const protozero::data_view shape = last_in(last_in(last_in(value, 2), 1), 2);
    pbf_reader dimension(last_in(shape, 1));
    return dimension.next(1, protozero::pbf_wire_type::varint) ? dimension.get_int32() : 0;
}

}  // namespace

Graph read_onnx(std::string_view bytes) {
    try {
        const protozero::data_view message = last_in({bytes.data(), bytes.size()}, 7);
        const std::vector<protozero::data_view> inputs = all_in(message, 11);
        const std::vector<protozero::data_view> outputs = all_in(message, 12);
        need(inputs.size() == 1 && outputs.size() == 1, not_onnx);
        Graph graph{.input = std::string(last_in(inputs.front(), 1)),
                    .output = std::string(last_in(outputs.front(), 1)),
                    .input_width = last_size_of(inputs.front())};
        for (const auto node : all_in(message, 1)) graph.nodes.push_back(read_node(node));
        for (const auto weights : all_in(message, 5))
            graph.constants[std::string(last_in(weights, 8))] = read_tensor(weights);
        return graph;
    } catch (const protozero::exception&) {
        throw Unfit(not_onnx);
    }
}

}  // namespace earscore::runtime
