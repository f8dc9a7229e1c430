#pragma once

#include <ockham/compare/markers.hpp>

namespace ockham::detail {

template <Real T>
List<T> customary_markers() {
    std::vector<double> all = {-9.9,  -9.99,  -9.999, -999.25, -6999,
                               -7999, -32767, -32768, 32767,   65535};
    std::vector<double> sizes = {1e20, 1e30, 9.96921e36, 9.9e37, 9.91e37, 3.40282e38};
    for (const double whole : {1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10}) {
        for (const double parts : {1, 10, 100, 1000, 10'000})
            sizes.push_back((whole * parts - 1) / parts);
    }
    for (const double ones : {111, 1111, 11'111, 111'111})
        sizes.insert(sizes.end(), {6 * ones, 7 * ones, 8 * ones, 9 * ones - 2, 9 * ones - 1});
    for (const double size : sizes) all.insert(all.end(), {-size, size});
    std::ranges::sort(all);
    return {all.begin(), all.end()};
}

OCKHAM_INLINE bool is_far_outside(double marker, double low, double high) {
    const double range = high - low;
    if (marker < 0)
        return (low >= 0 && marker <= -99) || (marker < 2 * low && low - marker > 0.75 * range);
    return marker > 2 * std::abs(high) && marker - high > 5 * range &&
           !shortest(high).ends_with(".99");
}

}  // namespace ockham::detail
