#include <cairo-pdf.h>
#include <librsvg/rsvg.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "earscore/error.h"
#include "engraving/engraver.h"
#include "engraving/verovio/fonts.h"

namespace earscore {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

constexpr double points_a_unit = 72 / 254.0;

cairo_status_t append(void* file, const unsigned char* bytes, unsigned size) {
    static_cast<std::string*>(file)->append(reinterpret_cast<const char*>(bytes), size);
    return CAIRO_STATUS_SUCCESS;
}

class Drawing {
public:
    explicit Drawing(const std::string& svg) : handle_(nullptr, g_object_unref) {
        const std::string text = with_drawable_letters(svg);
        handle_.reset(rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(text.data()), text.size(), nullptr));
        if (!handle_) throw Error("a page cannot be drawn");
    }

    RsvgRectangle own_size() const {
        RsvgRectangle size{};
        rsvg_handle_get_intrinsic_size_in_pixels(handle_.get(), &size.width, &size.height);
        return size;
    }

    void paint(const Surface& surface, RsvgRectangle place) const {
        const std::unique_ptr<cairo_t, void (*)(cairo_t*)> canvas(cairo_create(surface.get()), cairo_destroy);
        if (rsvg_handle_render_document(handle_.get(), canvas.get(), &place, nullptr) == FALSE)
            throw Error("a page cannot be drawn");
    }

private:
    std::unique_ptr<RsvgHandle, void (*)(void*)> handle_;
};

std::string png_of(const Surface& surface) {
    std::string png;
    if (cairo_surface_write_to_png_stream(surface.get(), append, &png) != CAIRO_STATUS_SUCCESS)
        throw Error("the picture cannot be made");
    return png;
}

/// Verovio's SVG as librsvg needs it.
std::string for_librsvg(std::string page) {
    // It takes the list of families for one name, and drops the spaces in a tempo mark.
    constexpr std::string_view families = R"("Times, serif")";
    if (const std::size_t at = page.find(families); at != std::string::npos)
        page.replace(at, families.size(), R"("Times" xml:space="preserve")");
    return page;
}

}  // namespace

void earscore_draw_pdf(const std::vector<std::string>& drawings, std::optional<PaperSize> paper, std::string& pdf) {
    const Surface surface(cairo_pdf_surface_create_for_stream(append, &pdf, 1, 1), cairo_surface_destroy);
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATOR, "earscore");
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE,
                                   "");  // the same score, the same bytes
    for (const std::string& svg : drawings) {
        const Drawing drawing(paper ? for_librsvg(svg) : svg);
        const RsvgRectangle page =
            paper ? RsvgRectangle{0, 0, paper->width * points_a_unit, paper->height * points_a_unit}
                  : drawing.own_size();
        cairo_pdf_surface_set_size(surface.get(), page.width, page.height);
        drawing.paint(surface, page);
        cairo_surface_show_page(surface.get());
    }
    cairo_surface_finish(surface.get());
    if (cairo_surface_status(surface.get()) != CAIRO_STATUS_SUCCESS) throw Error("the PDF cannot be made");
}

void earscore_draw_png(const std::string& svg, std::string& png) {
    constexpr double tallest = 32000;  // pixels: cairo's limit
    const Drawing drawing(svg);
    RsvgRectangle size = drawing.own_size();
    const double scale = std::min(1.0, tallest / size.height);
    size = {0, 0, std::round(size.width * scale), std::round(size.height * scale)};
    const Surface surface(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(size.width), static_cast<int>(size.height)),
        cairo_surface_destroy);
    drawing.paint(surface, size);
    png = png_of(surface);
}

void earscore_encode_image(std::span<const unsigned char> shades, int columns, std::string& uri) {
    // cairo writes a surface of alpha alone as a grey PNG.
    const int rows = static_cast<int>(shades.size()) / columns;
    const Surface surface(cairo_image_surface_create(CAIRO_FORMAT_A8, columns, rows), cairo_surface_destroy);
    for (std::ptrdiff_t row = 0; row < rows; ++row) {
        std::copy_n(shades.begin() + row * columns, columns,
                    cairo_image_surface_get_data(surface.get()) + row * cairo_image_surface_get_stride(surface.get()));
    }
    cairo_surface_mark_dirty(surface.get());
    const std::string png = png_of(surface);
    const std::unique_ptr<char, void (*)(void*)> text(
        g_base64_encode(reinterpret_cast<const guchar*>(png.data()), png.size()), g_free);
    uri = std::string("data:image/png;base64,") + text.get();
}

}  // namespace earscore
