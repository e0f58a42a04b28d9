#pragma once

#include <clocale>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace earscore {

/// Verovio reads and writes numbers by the locale, which a host program may have set to one with decimal commas.
/// Its own remedy changes the locale of every thread.
class DecimalPoints {
public:
    DecimalPoints() = default;
    DecimalPoints(const DecimalPoints&) = delete;
    DecimalPoints& operator=(const DecimalPoints&) = delete;
    ~DecimalPoints() { freelocale(uselocale(before_)); }

private:
    locale_t before_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

/// Verovio, with its fonts read. The ids in what it draws depend on what it has drawn before.
class Toolkit {
public:
    /// Throws `Error` if the fonts cannot be read.
    Toolkit();

    /// Lays a score out under options in JSON, and draws its pages; or `only` one, counted from 1.
    /// Verovio does not promise that two can be worked on at once, so calls take turns.
    std::vector<std::string> engrave(const std::string& musicxml, const std::string& options,
                                     std::optional<int> only = {});

private:
    std::unique_ptr<void, void (*)(void*)> verovio_;
};

}  // namespace earscore
