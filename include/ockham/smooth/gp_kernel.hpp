#pragma once

#include <string_view>

namespace ockham {

/// How a Gaussian process's correlation falls with the distance r, from rough to smooth.
enum class GpKernel {
    matern12,            ///< exp(−r), the Laplace kernel
    matern32,            ///< (1 + s) exp(−s), for s = √3 r
    matern52,            ///< (1 + s + s² / 3) exp(−s), for s = √5 r
    squared_exponential  ///< exp(−r² / 2)
};

/// The kernel's name, such as "Matern 5/2".
constexpr std::string_view describe(GpKernel kernel) {
    constexpr std::string_view names[] = {"Matern 1/2", "Matern 3/2", "Matern 5/2",
                                          "squared exponential"};
    return names[static_cast<int>(kernel)];
}

}  // namespace ockham
