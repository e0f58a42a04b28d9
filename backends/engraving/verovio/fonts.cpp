#include "engraving/verovio/fonts.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <map>
#include <memory>

#include "earscore/error.h"
#include "posix/installation.h"

namespace earscore {
namespace {

constexpr int em = 100 * PANGO_SCALE;

/// The note in a tempo mark is text in the music font, which librsvg does not take from the SVG itself. The text font
/// is for a system that has none.
bool add_own_fonts() {
    const auto text = [](const char* letters) { return reinterpret_cast<const FcChar8*>(letters); };
    const std::unique_ptr<FcConfig, void (*)(FcConfig*)> empty(FcConfigCreate(), FcConfigDestroy);
    if (!std::unique_ptr<FcChar8, void (*)(FcChar8*)>(FcConfigGetFilename(empty.get(), nullptr), FcStrFree)) {
        FcConfig* own = empty.get();
        FcConfigParseAndLoadFromMemory(
            own, text(R"(<fontconfig><match><edit name="family" mode="append"><string>Liberation Serif</string></edit>
                         </match></fontconfig>)"),
            FcTrue);
        FcConfigSetCurrent(own);
    }
    std::error_code only_the_wheel_has_them;
    for (const auto& font : std::filesystem::directory_iterator(data_folder() / "fonts", only_the_wheel_has_them))
        FcConfigAppFontAddFile(nullptr, text(font.path().c_str()));
    if (FcConfigAppFontAddFile(nullptr, text((data_folder() / "verovio/Leipzig.ttf").c_str())) == FcFalse)
        throw Error("the music font in " + data_folder().string() + " is missing or damaged");
    return true;
}

/// Text as Pango sets it, which is how librsvg will.
class Typesetter {
public:
    Typesetter() {
        [[maybe_unused]] static const bool are_added = add_own_fonts();
        PangoContext* context = pango_font_map_create_context(pango_cairo_font_map_get_default());
        layout_.reset(pango_layout_new(context));
        g_object_unref(context);
        PangoFontDescription* font = pango_font_description_new();
        pango_font_description_set_family_static(font, "Times");
        pango_font_description_set_absolute_size(font, em);
        pango_layout_set_font_description(layout_.get(), font);
        pango_font_description_free(font);
        pango_layout_set_wrap(layout_.get(), PANGO_WRAP_WORD_CHAR);
    }

    bool can_draw(std::string_view letter) {
        pango_layout_set_text(layout_.get(), letter.data(), static_cast<int>(letter.size()));
        return pango_layout_get_unknown_glyphs_count(layout_.get()) == 0;
    }

    std::vector<std::string> lines_of(const std::string& text, double ems) {
        pango_layout_set_text(layout_.get(), text.c_str(), -1);
        pango_layout_set_width(layout_.get(), static_cast<int>(ems * em));
        std::vector<std::string> lines;
        for (const GSList* entry = pango_layout_get_lines_readonly(layout_.get()); entry; entry = entry->next) {
            const auto& line = *static_cast<const PangoLayoutLine*>(entry->data);
            lines.push_back(text.substr(line.start_index, line.length));
        }
        return lines;
    }

private:
    std::unique_ptr<PangoLayout, void (*)(void*)> layout_{nullptr, g_object_unref};
};

}  // namespace

std::string with_drawable_letters(const std::string& svg) {
    Typesetter typesetter;
    std::map<std::string_view, bool> is_drawable;
    std::string drawable;
    for (std::string_view rest = svg; !rest.empty();) {
        const std::string_view letter = rest.substr(0, g_utf8_skip[static_cast<unsigned char>(rest.front())]);
        rest.remove_prefix(letter.size());
        if (letter.size() > 1 && !is_drawable.contains(letter)) is_drawable[letter] = typesetter.can_draw(letter);
        drawable += letter.size() == 1 || is_drawable[letter] ? letter : "□";
    }
    return drawable;
}

std::vector<std::string> filled_lines(const std::string& text, double ems) { return Typesetter().lines_of(text, ems); }

}  // namespace earscore
