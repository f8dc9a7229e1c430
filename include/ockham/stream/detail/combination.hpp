#pragma once

#include <ockham/detail/linalg/cross_products.hpp>

namespace ockham::detail {

/// An affine function, constant + Σ factor × z_k, of the variables z = [terms, target] of some
/// cross products.
struct Combination {
    DoubleDouble constant = 0;
    List<std::pair<Index, DoubleDouble>> parts = {};

    /// Adds `factor` times `other`.
    void add(const Combination& other, DoubleDouble factor) {
        if (factor.high == 0) return;
        constant += other.constant * factor;
        for (const auto& [k, own] : other.parts) parts.emplace_back(k, own * factor);
    }

    /// (this - centre) × scale.
    Combination framed(double centre, double scale) const {
        Combination shifted = *this, result;
        shifted.constant -= centre;
        result.add(shifted, scale);
        return result;
    }

    /// constant × `one` + Σ factor × z[k].
    DoubleDouble at(const DoubleDouble* z, DoubleDouble one) const {
        DoubleDouble sum = constant * one;
        for (const auto& [k, factor] : parts) sum += z[k] * factor;
        return sum;
    }
};

/// Writes Σ w c z_j over the rows of `products`, for each z_j of [terms, target, 1]. That is G m,
/// where G is the Gram matrix and m holds the factors of c.
inline void products_with(const CrossProducts<DoubleDouble>& products, const Combination& c,
                          DoubleDouble* out) {
    const Index one = products.terms + 1;
    for (Index j = 0; j <= one; ++j) {
        out[j] = c.constant * products.sums[one][j];
        for (const auto& [k, factor] : c.parts) {
            out[j] += factor * products.sums[std::max(j, k)][std::min(j, k)];
        }
    }
}

/// Σ w c² over the rows of `products`.
inline double squares_of(const CrossProducts<DoubleDouble>& products, const Combination& c) {
    List<DoubleDouble> with(products.terms + 2);
    products_with(products, c, with.data());
    return std::max(0.0, c.at(with.data(), with.back()).high);
}

/// A change of variables: the cross products M G Mᵀ of the same rows, where each row of the sparse
/// matrix M is one of the new `variables`.
inline CrossProducts<DoubleDouble> recombined(const CrossProducts<DoubleDouble>& products,
                                              const List<Combination>& variables) {
    const Index one = variables.size();
    CrossProducts<DoubleDouble> result(one - 1);
    result.rows = products.rows;
    result.sums[one][one] = products.weight();
    parallel_chunks(one, 32, [&](Index begin, Index end) {
        List<DoubleDouble> with(products.terms + 2);
        for (Index j = begin; j < end; ++j) {
            products_with(products, variables[j], with.data());
            result.sums[one][j] = with.back();
            for (Index k = 0; k <= j; ++k)
                result.sums[j][k] = variables[k].at(with.data(), with.back());
        }
    });
    return result;
}

/// The same sums in another precision.
template <class To, class From>
CrossProducts<To> converted(const CrossProducts<From>& products) {
    CrossProducts<To> result(products.terms);
    result.rows = products.rows;
    for (Index j = 0; j < products.terms + 2; ++j) {
        for (Index k = 0; k <= j; ++k) result.sums[j][k] = static_cast<To>(products.sums[j][k]);
    }
    return result;
}

}  // namespace ockham::detail
