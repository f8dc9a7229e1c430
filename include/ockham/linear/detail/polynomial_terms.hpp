#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/linalg/design.hpp>
#include <ockham/prepare/detail/chebyshev.hpp>
#include <ockham/prepare/one_hot.hpp>

namespace ockham::detail {

/// A polynomial's terms: the Chebyshev basis of the numeric columns, then the others' indicators.
template <Real T>
class PolynomialTerms {
public:
    PolynomialTerms(OneHotModel<T> levels, Index degree, bool interactions, Index rows = 0)
        : encoding_(std::move(levels)), basis_(schema(), {schema(), degree, interactions, rows}) {
        for (Index j = 0; j < schema().size(); ++j) {
            for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k) {
                if (schema().column(j).categorical()) indicators_.emplace_back(j, k);
            }
        }
        require_basis_fits(static_cast<double>(size()), rows);
    }

    const Schema& schema() const { return encoding_.schema(); }
    const OneHotModel<T>& encoding() const { return encoding_; }
    const ChebyshevBasis& basis() const { return basis_; }
    Index size() const { return basis_.size() + indicators_.size(); }

    std::vector<std::string> names() const {
        List<std::string> all;
        all.reserve(size());
        for (Index k = 0; k < basis_.size(); ++k)
            all.push_back(basis_.monomials().name(k, schema()));
        for (const auto& [j, k] : indicators_)
            all.push_back(encoding_.output_schema().column(k).name);
        return all;
    }

    template <class Row>
    void evaluate(const Row& row, double* out) const {
        basis_.evaluate(row, out);
        out += basis_.size();
        for (const auto& [j, k] : indicators_) {
            const Index level = encoding_.level(k);
            *out++ = schema().covers(j, row(j))
                         ? static_cast<double>(static_cast<Index>(row(j)) == level)
                         : schema().summary(j).shares[level];
        }
    }

    RowMatrix<double> evaluate(const RowsView<T>& rows) const {
        RowMatrix<double> values = allocate_rows<double>(rows.rows(), size());
        parallel_chunks(rows.rows(), rows_per_chunk(size()), [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) evaluate(rows.row(i), values.data() + i * size());
        });
        return values;
    }

    /// Calls `solve` with the design of `data`, which knows its terms to full precision.
    template <std::invocable<const Design<double>&> Solve>
    auto with_design(const Dataset<T>& data, const Solve& solve) const {
        Dataset<double> expanded(evaluate(data.features()), data.target());
        if (data.has_weights()) expanded = expanded.with_weights(data.weights());
        Design design(expanded);
        design.exact_terms = [&](Index row, DoubleDouble* out) {
            basis_.evaluate(data.features().row(row), out);
        };
        set_rounding(design.frame);
        return solve(design);
    }

    /// The terms are worked out exactly, but from columns that were rounded.
    void set_rounding(Frame& frame) const {
        for (Index k = 0; k < basis_.size(); ++k) {
            frame.rounding[k] =
                std::numeric_limits<T>::epsilon() / 2 * basis_.sensitivity(k) * frame.scale[k];
        }
    }

private:
    OneHotModel<T> encoding_;
    ChebyshevBasis basis_;
    List<std::pair<Index, Index>> indicators_;  // a column, and an output of the encoding
};

}  // namespace ockham::detail
