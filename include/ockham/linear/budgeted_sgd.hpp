#pragma once

#include <ockham/linear/sgd.hpp>

namespace ockham {

/// Stochastic gradient descent for about ten million cells' worth of epochs, and at least 100.
/// Left to itself, it spends long on digits that no comparison can see.
struct BudgetedSgd {
    std::uint64_t seed = 0;

    template <Real T>
    SgdModel<T> fit(const Dataset<T>& data) const {
        const double cells =
            detail::encoded_width(data.schema()) * static_cast<double>(data.rows());
        const double epochs = std::clamp(1e7 / (cells + 1), 100.0, 10'000.0);
        return Sgd{.epochs = static_cast<Index>(epochs), .seed = seed}.fit(data);
    }
};

}  // namespace ockham
