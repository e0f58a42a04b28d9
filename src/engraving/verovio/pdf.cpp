#include <cairo-pdf.h>
#include <fontconfig/fontconfig.h>
#include <librsvg/rsvg.h>

#include <memory>

#include "earscore/error.h"
#include "engraving/engraver.h"
#include "platform/installation.h"

namespace earscore {
namespace {

constexpr double points_a_unit = 72 / 254.0;
constexpr RsvgRectangle sheet{0, 0, page_width* points_a_unit, page_height* points_a_unit};

cairo_status_t append(void* pdf, const unsigned char* bytes, unsigned size) {
    static_cast<std::string*>(pdf)->append(reinterpret_cast<const char*>(bytes), size);
    return CAIRO_STATUS_SUCCESS;
}

/// The note in a tempo mark is text in the music font, which librsvg does not take from the SVG itself.
void register_music_font() {
    static const FcBool registered = FcConfigAppFontAddFile(
        nullptr, reinterpret_cast<const FcChar8*>((data_folder() / "verovio/Leipzig.ttf").c_str()));
    if (registered == FcFalse) throw Error("the music font in " + data_folder().string() + " is missing or damaged");
}

}  // namespace

void earscore_engrave_pdf(const std::string& musicxml, std::string& pdf) {
    register_music_font();
    const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
        cairo_pdf_surface_create_for_stream(append, &pdf, sheet.width, sheet.height), cairo_surface_destroy);
    const std::unique_ptr<cairo_t, void (*)(cairo_t*)> canvas(cairo_create(surface.get()), cairo_destroy);
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATOR, "earscore");
    for (std::string& page : engrave_pages(musicxml)) {
        // librsvg takes the list of families for one name, and drops the spaces in a tempo mark.
        constexpr std::string_view families = R"("Times, serif")";
        if (const std::size_t at = page.find(families); at != std::string::npos)
            page.replace(at, families.size(), R"("Times" xml:space="preserve")");
        const std::unique_ptr<RsvgHandle, void (*)(void*)> drawing(
            rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(page.data()), page.size(), nullptr),
            g_object_unref);
        if (!drawing || rsvg_handle_render_document(drawing.get(), canvas.get(), &sheet, nullptr) == FALSE)
            throw Error("a page cannot be drawn");
        cairo_show_page(canvas.get());
    }
    cairo_surface_finish(surface.get());
    if (cairo_surface_status(surface.get()) != CAIRO_STATUS_SUCCESS) throw Error("the PDF cannot be made");
}

}  // namespace earscore
