#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham::detail::kriging {

/// Floats or doubles, read as doubles, so that one compiled process serves both.
class Numbers {
public:
    Numbers() = default;
    Numbers(const float* values) : floats_(values) {}
    Numbers(const double* values) : doubles_(values) {}

    bool empty() const { return floats_ == nullptr && doubles_ == nullptr; }
    double operator[](Index i) const { return floats_ != nullptr ? floats_[i] : doubles_[i]; }

private:
    const float* floats_ = nullptr;
    const double* doubles_ = nullptr;
};

/// A view of checked rows in the schema's order. Rows to predict have no targets.
struct Rows {
    Index count = 0;
    Index width = 0;
    Numbers cells = {};
    Numbers targets = {};
    Numbers weights = {};
    /// Null if they have none.
    const Index* groups = nullptr;
    const double* times = nullptr;

    template <Real T>
    static Rows of(const RowsView<T>& features) {
        return {features.rows(), features.cols(), features.data()};
    }

    template <Real T>
    static Rows of(const RowsView<T>& features, const Dataset<T>& data) {
        return {features.rows(),
                features.cols(),
                features.data(),
                data.target().data(),
                data.has_weights() ? data.weights().data() : nullptr,
                data.groups().empty() ? nullptr : data.groups().data(),
                data.times().empty() ? nullptr : data.times().data()};
    }

    bool independent() const { return groups == nullptr && times == nullptr; }
    double operator()(Index i, Index j) const { return cells[i * width + j]; }
    /// The row's weight in `unit`s. An unweighted row has 1.
    double weight(Index i, double unit) const { return weights.empty() ? 1 : weights[i] / unit; }
};

}  // namespace ockham::detail::kriging
