#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/linear/detail/indicators.hpp>
#include <ockham/prepare/detail/chebyshev.hpp>

namespace ockham::detail {

/// A polynomial's terms: the Chebyshev basis of the numeric columns, then the others' indicators.
template <Real T>
class PolynomialTerms {
public:
    PolynomialTerms(OneHotModel<T> levels, Index degree, bool interactions, Index rows = 0)
        : encoding_(std::move(levels)), basis_(schema(), {schema(), degree, interactions, 0}) {
        for (Index j = 0; j < schema().size(); ++j) {
            for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k) {
                if (schema().column(j).categorical()) indicators_.emplace_back(j, k);
            }
        }
        // The terms are never stored for all rows, but many of both would take hours.
        require_basis_fits(static_cast<double>(size()), size() > 512 ? rows : 0);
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

    /// Calls `solve` with the design of `data`, which computes the basis as it is needed.
    template <std::invocable<const Design<double>&> Solve>
    auto with_design(const Dataset<T>& data, const Solve& solve) const {
        const List<double> target(data.target().data(), data.target().data() + data.rows()),
            weights(data.weights().data(), data.weights().data() + data.weights().size());
        const auto compute = [&](Index row, auto* out) {
            basis_.evaluate(
                [cells = data.features().data() + row * data.cols()](Index j) { return cells[j]; },
                out);
        };
        // Centres only need to be near the means, so some of the rows will do.
        const Index sampled = std::min<Index>(data.rows(), 256), spacing = data.rows() / sampled;
        List<ColumnSummary> seen(basis_.size(), {0, 1, 0, 1});
        List<double> values(basis_.size());
        for (Index i = 0; i < sampled; ++i) {
            compute(i * spacing, values.data());
            for (Index k = 0; k < seen.size(); ++k) seen[k].mean += values[k];
        }
        for (ColumnSummary& term : seen) term.mean /= static_cast<double>(sampled);

        Design<double> design(nullptr, target, frame_of<double>(seen, data.target_summary(), true));
        if (data.has_weights()) design.weights = weights.data();
        design.compute = compute;
        design.compute_exactly = compute;
        set_rounding(design.frame);
        add_indicators(design, encoding_, data, Placement::last);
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
