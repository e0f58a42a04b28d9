#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <numeric>

namespace earscore {

/// Exact score time, always in lowest terms. It never converts to or from a floating-point number on its own,
/// so that it cannot be mixed up with seconds.
class Fraction {
public:
    constexpr Fraction() = default;
    constexpr Fraction(std::integral auto whole) : numerator_(static_cast<std::int64_t>(whole)) {}
    constexpr Fraction(std::int64_t numerator, std::int64_t denominator) {
        // Nearly every length is a half, a quarter and so on, which needs no division.
        if (denominator > 0 && std::has_single_bit(static_cast<std::uint64_t>(denominator))) {
            const int twos = std::countr_zero(static_cast<std::uint64_t>(numerator | denominator));
            numerator_ = numerator >> twos;
            denominator_ = denominator >> twos;
            return;
        }
        const std::int64_t divisor = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
        numerator_ = numerator / divisor;
        denominator_ = denominator / divisor;
    }

    constexpr std::int64_t numerator() const { return numerator_; }
    constexpr std::int64_t denominator() const { return denominator_; }
    constexpr bool is_whole() const { return denominator_ == 1; }
    constexpr double to_double() const { return static_cast<double>(numerator_) / static_cast<double>(denominator_); }
    constexpr std::int64_t floor() const { return numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0); }
    constexpr std::int64_t ceil() const { return floor() + (is_whole() ? 0 : 1); }

    friend constexpr Fraction operator+(Fraction a, Fraction b) {
        return {a.numerator_ * b.denominator_ + b.numerator_ * a.denominator_, a.denominator_ * b.denominator_};
    }
    friend constexpr Fraction operator-(Fraction a, Fraction b) {
        return {a.numerator_ * b.denominator_ - b.numerator_ * a.denominator_, a.denominator_ * b.denominator_};
    }
    friend constexpr Fraction operator*(Fraction a, Fraction b) {
        return {a.numerator_ * b.numerator_, a.denominator_ * b.denominator_};
    }
    friend constexpr Fraction operator/(Fraction a, Fraction b) {
        return {a.numerator_ * b.denominator_, a.denominator_ * b.numerator_};
    }
    friend constexpr bool operator==(Fraction, Fraction) = default;
    friend constexpr std::strong_ordering operator<=>(Fraction a, Fraction b) {
        return a.numerator_ * b.denominator_ <=> b.numerator_ * a.denominator_;
    }

private:
    std::int64_t numerator_ = 0;
    std::int64_t denominator_ = 1;
};

}  // namespace earscore
