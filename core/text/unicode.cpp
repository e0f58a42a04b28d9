#include "text/unicode.h"

#include <iconv.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

namespace earscore {

std::string clean_text(std::string_view text) {
    using Json = nlohmann::json;
    std::string clean = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
    std::ranges::replace_if(clean, [](unsigned char letter) { return letter < ' '; }, ' ');
    return clean;
}

std::string as_utf8(std::string_view bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    std::string text(2 * bytes.size(), '\0');
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    return text.substr(0, text.size() - room);
}

}  // namespace earscore
