#pragma once

#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/symbolic/detail/derivatives.hpp>
#include <ockham/symbolic/detail/sample.hpp>

namespace ockham::detail::symbolic {

/// How a list of trees predicts the target.
enum class Form {
    terms,  ///< As a sum, with the coefficients of least squares.
    whole   ///< There is one tree, and it is the prediction.
};

/// A fitted number: its node, its tree, and its place among the parameters.
struct FittedNumber {
    Index node;
    Index tree;
    Index parameter;
};

inline List<FittedNumber> fitted_numbers_of(const Expression& forest) {
    List<FittedNumber> unknowns;
    if (count_fitted(forest) == 0) return unknowns;
    Index parameters = 0, tree = 0;
    for (const Nodes nodes : trees_of(forest)) {
        for (const Node& node : nodes) {
            if (!node.fitted) continue;
            const Index same = find_if(unknowns, [&](const FittedNumber& other) {
                return node.index >= 0 && forest[other.node].index == node.index;
            });
            const Index parameter =
                same < unknowns.size() ? unknowns[same].parameter : parameters++;
            unknowns.push_back({&node - forest.data(), tree, parameter});
        }
        ++tree;
    }
    return unknowns;
}

inline Index parameters_in(const List<FittedNumber>& unknowns) {
    Index count = 0;
    for (const FittedNumber& unknown : unknowns) count = std::max(count, unknown.parameter + 1);
    return count;
}

/// The weighted Gram matrix of the columns [terms, derivatives by the parameters, target] over a
/// sample: the normal equations of one Gauss-Newton step. With `Form::whole` there are no terms,
/// and the residual takes the place of the target.
template <Real S>
class GramMatrix {
public:
    explicit GramMatrix(const Customs& customs) : forward_(customs) {}

    Square<double> operator()(const Expression& forest, const List<FittedNumber>& unknowns,
                              const Sample<S>& sample, Form form) {
        const Index rows = sample.rows();
        if (rows < 2 * least_share) return over(forest, unknowns, sample, form, 0, rows);
        const Index share = std::max(least_share, round_up(rows / 64, block_rows));
        List<Square<double>> parts(divide_up(rows, share));
        List<double> works(parts.size());
        parallel_chunks(rows, share, [&](Index begin, Index end) {
            GramMatrix own(forward_.customs());
            parts[begin / share] = own.over(forest, unknowns, sample, form, begin, end);
            works[begin / share] = own.work_;
        });
        Square<double> sums(parts[0].size());
        for (Index p = 0; p < parts.size(); ++p) {
            subtract_multiple(sums[0], -1, parts[p][0], sums.size() * sums.size());
            work_ += works[p];
        }
        return sums;
    }

    /// An estimate of the nanoseconds spent so far. It is counted, so it is the same on every run.
    double work() const { return work_; }

private:
    static constexpr Index tile = 4;
    static constexpr Index stride = block_rows + 8;  // so that columns fall in different cache sets
    static constexpr Index least_share = 16 * block_rows;  // of the rows, for a thread

    Square<double> over(const Expression& forest, const List<FittedNumber>& unknowns,
                        const Sample<S>& sample, Form form, Index begin, Index end) {
        roots_.clear();
        for (Index root = forest.size() - 1; form == Form::terms && root >= 0;
             root -= forest[root].size) {
            roots_.insert(roots_.begin(), root);
        }
        const Index width = roots_.size() + parameters_in(unknowns) + 1;
        if (width > room_) {
            room_ = 2 * width;
            columns_ = AlignedArray<double>((room_ + tile) * stride);
            std::fill_n(columns_.data(), (room_ + tile) * stride, 0.0);
        }
        forward_.start(forest, sample.count(0), !unknowns.empty());
        if (!unknowns.empty()) backward_.start(forward_);
        Square<double> sums(width);
        for (Index first = begin; first < end; first += block_rows) {
            const Index count = sample.count(first);
            forward_.run(sample.block(first), count);
            if (!unknowns.empty()) backward_.run(forward_, count);
            dispatch<Accumulate, 32>(*this, sums, unknowns, sample.target().data() + first,
                                     sample.root_weight().data() + first, count, form);
        }
        count_work(forest, end - begin, width, unknowns.empty() ? 1 : 2);
        return sums;
    }

    void count_work(const Expression& forest, Index rows, Index width, double sweeps) {
        constexpr bool single = std::same_as<S, float>;
        double per_row = 0;
        for (const Node& node : forest) {
            const bool function =
                node.operation == Operation::power ||
                (node.operation > Operation::sqrt && node.operation != Operation::abs);
            const bool scalar = is_custom(node.operation) || (function && !single);
            per_row += scalar ? 10 : function ? 0.5 : single ? 0.03 : 0.08;
        }
        const auto columns = static_cast<double>(width);
        work_ += 500 + 12 * columns * columns +
                 static_cast<double>(rows) * (sweeps * per_row + (0.2 + 0.025 * columns) * columns);
    }

    struct Accumulate {
        using V = Pack<double, 4>;

        /// column = weight × values, changed by `step(value, row)` in between.
        template <class Value, class Step>
        [[OCKHAM_ALWAYS_INLINE]] static void weigh(double* column, const Value* values,
                                                   const double* weights, Index count,
                                                   const Step& step) {
            for (Index i = 0; i < count; i += 16) {
                OCKHAM_UNROLL
                for (Index k = 0; k < 16; k += 4) {
                    V value, weight;
                    load(value, values + i + k);
                    load(weight, weights + i + k);
                    step(value, i + k);
                    store(column + i + k, value * weight);
                }
            }
        }

        /// Adds the products of columns j and j + 1 with columns k to k + 3.
        [[OCKHAM_ALWAYS_INLINE]] static void add_tile(Square<double>& sums, const double* columns,
                                                      Index j, Index k, Index count) {
            V totals[2][tile] = {};
            for (Index i = 0; i < count; i += 4) {
                V upper, lower, other;
                load(upper, columns + j * stride + i);
                load(lower, columns + (j + 1) * stride + i);
                OCKHAM_UNROLL
                for (Index c = 0; c < tile; ++c) {
                    load(other, columns + (k + c) * stride + i);
                    totals[0][c] += upper * other;
                    totals[1][c] += lower * other;
                }
            }
            OCKHAM_UNROLL
            for (Index r = 0; r < 2; ++r) {
                V four;
                sum_each(four, totals[r][0], totals[r][1], totals[r][2], totals[r][3]);
                for (Index c = 0; j + r < sums.size() && c < tile && k + c <= j + r; ++c) {
                    sums[j + r][k + c] += four[c];
                }
            }
        }

        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(GramMatrix& self, Square<double>& sums,
                                                 const List<FittedNumber>& unknowns,
                                                 const double* target, const double* weights,
                                                 Index count, Form form) {
            double* const columns = self.columns_.data();
            const auto unchanged = [](V&, Index) {};
            Index filled = 0;
            for (const Index root : self.roots_) {
                weigh(columns + filled++ * stride, self.forward_.values(root), weights, count,
                      unchanged);
            }
            for (const FittedNumber& unknown : unknowns) {
                const Index place = self.roots_.size() + unknown.parameter;
                const bool again = place < filled;
                double* column = columns + (again ? filled : filled++) * stride;
                // A row where the derivative does not exist, as for x^c at 0, has no say in a step.
                weigh(column, self.backward_.by(unknown.node), weights, count,
                      [](V& x, Index) { x = OCKHAM_SELECT(x * 0 == 0, x, V{}); });
                for (Index i = 0; again && i < count; ++i) columns[place * stride + i] += column[i];
            }
            if (form == Form::terms) {
                weigh(columns + filled * stride, target, weights, count, unchanged);
            } else {
                weigh(columns + filled * stride, self.forward_.result(), weights, count,
                      [&](V& x, Index i) {
                          V wanted;
                          load(wanted, target + i);
                          x = wanted - x;
                      });
            }
            for (Index j = 0; j < sums.size(); j += 2) {
                for (Index k = 0; k <= j; k += tile) add_tile(sums, columns, j, k, count);
            }
        }
    };

    Evaluator<S> forward_;
    Derivatives<S> backward_;
    List<Index> roots_;
    AlignedArray<double> columns_;
    Index room_ = 0;
    double work_ = 0;
};

}  // namespace ockham::detail::symbolic
