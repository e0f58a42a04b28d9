#pragma once

#include <clocale>
#include <memory>
#include <mutex>
#include <string>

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

/// A score in Verovio. There is one at a time, since Verovio does not promise that two can be worked on at once.
class Toolkit {
public:
    /// Lays the score out, under options in JSON. Throws `Error` if it cannot.
    Toolkit(const std::string& musicxml, const std::string& options);
    Toolkit(const Toolkit&) = delete;
    Toolkit& operator=(const Toolkit&) = delete;
    ~Toolkit();

    int pages() const;
    /// From 1.
    std::string draw(int page) const;

private:
    std::unique_lock<std::mutex> turn_;
    DecimalPoints points_;
    void* verovio_;
    bool is_large_ = false;
};

}  // namespace earscore
