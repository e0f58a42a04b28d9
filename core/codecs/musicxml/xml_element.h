#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>

namespace earscore {

/// An element of a document that is being built.
class XmlElement {
public:
    explicit XmlElement(pugi::xml_node node) : node_(node) {}

    XmlElement add(const char* name) { return XmlElement(node_.append_child(name)); }
    XmlElement add(const char* name, const std::string& text) {
        pugi::xml_node child = node_.append_child(name);
        child.text() = text.c_str();
        return XmlElement(child);
    }
    XmlElement add(const char* name, std::int64_t number) { return add(name, std::to_string(number)); }
    /// The child of this name, added if there is none.
    XmlElement child(const char* name) { return node_.child(name).empty() ? add(name) : XmlElement(node_.child(name)); }

    XmlElement with(const char* attribute, const std::string& value) {
        node_.append_attribute(attribute) = value.c_str();
        return *this;
    }
    XmlElement with(const char* attribute, std::int64_t value) { return with(attribute, std::to_string(value)); }

private:
    pugi::xml_node node_;
};

}  // namespace earscore
