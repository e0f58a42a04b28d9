#include <zip.h>

#include <array>
#include <memory>
#include <pugixml.hpp>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "musicxml/printed_score.h"
#include "text/unicode.h"

namespace earscore {

std::string unpack_mxl(std::string_view bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(source, ZIP_RDONLY, nullptr),
                                                           zip_discard);
    if (!archive) {
        zip_source_free(source);
        throw Error("the archive is damaged");
    }
    const auto member = [&](const char* name) {
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive.get(), name, 0), zip_fclose);
        if (!file) throw Error("the archive is not compressed MusicXML: it lacks \"" + clean_text(name) + "\"");
        std::string text;
        std::array<char, 65536> block{};
        for (zip_int64_t size = 1; size > 0; text.append(block.data(), size)) {
            size = zip_fread(file.get(), block.data(), block.size());
            if (size < 0) throw Error("the archive is damaged");
            if (text.size() > largest_file)
                throw Error("the archive unpacks to more than " + std::to_string(largest_file / 1'000'000) + " MB");
        }
        return text;
    };
    pugi::xml_document container;
    const std::string listing = member("META-INF/container.xml");
    container.load_buffer(listing.data(), listing.size());
    return member(container.first_element_by_path("container/rootfiles/rootfile").attribute("full-path").value());
}

std::string to_mxl(const std::string& musicxml) {
    const auto check = [](bool succeeded) {
        if (!succeeded) throw Error("the score cannot be compressed");
    };
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    zip_t* archive = zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr);
    check(archive != nullptr);
    zip_source_keep(buffer.get());
    const auto add = [&](const char* name, std::string_view text, zip_int32_t method) {
        const zip_int64_t index =
            zip_file_add(archive, name, zip_source_buffer(archive, text.data(), text.size(), 0), 0);
        check(index >= 0 && zip_set_file_compression(archive, index, method, 6) == 0);
    };
    add("mimetype", "application/vnd.recordare.musicxml",
        ZIP_CM_STORE);  // first and uncompressed, as the standard asks
    add("META-INF/container.xml",
        R"(<?xml version="1.0" encoding="UTF-8"?>)"
        R"(<container><rootfiles><rootfile full-path="score.musicxml" media-type="application/vnd.recordare.musicxml+xml"/>)"
        "</rootfiles></container>",
        ZIP_CM_DEFLATE);
    add("score.musicxml", musicxml, ZIP_CM_DEFLATE);
    zip_stat_t written;
    check(zip_close(archive) == 0 && zip_source_stat(buffer.get(), &written) == 0 &&
          zip_source_open(buffer.get()) == 0);
    std::string bytes(written.size, '\0');
    check(zip_source_read(buffer.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    return bytes;
}

}  // namespace earscore
