#pragma once

#include <ockham/core/detail/inputs.hpp>
#include <ockham/core/parallel.hpp>
#include <ockham/trees/decision_tree.hpp>
#include <ockham/trees/shapley_values.hpp>

#include <array>
#include <numbers>
#include <span>

namespace ockham::detail {

/// A point t of a Gauss-Legendre rule on [0, 1].
struct QuadraturePoint {
    double t, weight;
};

/// The rule of `count` points, which is exact for polynomials of degree below 2 × `count`. The
/// points are the roots of the Legendre polynomial Pₙ, found by Newton's method.
inline List<QuadraturePoint> gauss_legendre(Index count) {
    List<QuadraturePoint> points;
    const auto n = static_cast<double>(count);
    for (Index root = 0; root < count; ++root) {
        double x = std::cos(std::numbers::pi * (static_cast<double>(root) + 0.75) / (n + 0.5)),
               slope = 0;
        for (int step = 0; step < 8; ++step) {
            double before = 1, value = x;
            for (Index degree = 2; degree <= count; ++degree) {
                const auto k = static_cast<double>(degree);
                before = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * before) / k);
            }
            slope = n * (x * value - before) / (x * x - 1);
            x -= value / slope;
        }
        points.push_back({(1 - x) / 2, 1 / ((1 - x * x) * slope * slope)});
    }
    return points;
}

/// The Shapley values of one tree, where a row goes both ways at a split on a column that is not
/// known, in proportion to the training weight (Lundberg et al., 2020).
///
/// For a leaf of value v and a column j, let zⱼ be the product of the weight's shares at its splits
/// on j, and sⱼ be 1 if the row follows all of those and 0 if not. With Fⱼ(t) = zⱼ (1 - t) + sⱼ t,
/// the leaf adds to the effect of j (Owen, 1972)
///
///     ∫₀¹ v Πₖ Fₖ(t) αⱼ(t) dt,  where αⱼ = (sⱼ - zⱼ) / Fⱼ
///
/// The integrand is a polynomial, so a few points give it exactly. The products are built from the
/// root down and summed from the leaves up, and each edge takes the change that it makes in αⱼ.
class TreeShapley {
public:
    static constexpr Index block = 16;
    using Block = std::array<double, block>;

    /// For each node and row of a block: s, and the product or the sum of products.
    struct Scratch {
        List<Block> follows, terms;
    };

    /// `weights` has an entry for each node, of which only the leaves' are read.
    TreeShapley(const DecisionTree& tree, List<double> weights)
        : tree_(tree), edges_(tree.nodes.size()) {
        const List<TreeNode>& nodes = tree.nodes;
        for (Index i = nodes.size() - 1; i >= 0; --i) {
            if (nodes[i].is_split) weights[i] = weights[nodes[i].left] + weights[nodes[i].left + 1];
        }
        List<Index> parents(nodes.size(), 0), columns(nodes.size(), 0);
        for (Index i = 0; i < nodes.size(); ++i) {
            if (!nodes[i].is_split) {
                mean_ += weights[i] / weights[0] * nodes[i].value;
                continue;
            }
            Index earlier = i;
            while (earlier > 0 && nodes[parents[earlier]].column != nodes[i].column)
                earlier = parents[earlier];
            for (const Index child : {Index{nodes[i].left}, Index{nodes[i].left} + 1}) {
                const double share = weights[child] / weights[i];
                edges_[child] = {share, share * edges_[earlier].z, earlier};
                parents[child] = i;
                columns[child] = columns[i] + Index{earlier == 0};
            }
        }
        points_ = gauss_legendre(divide_up(std::ranges::max(columns), 2));
    }

    double mean() const { return mean_; }

    /// Adds to the effects of a block of rows. Both are given by column.
    void add(const List<Block>& cells, List<Block>& effects, Scratch& scratch) const {
        const Index size = edges_.size();
        scratch.follows.resize(std::max(size, scratch.follows.size()));
        scratch.terms.resize(scratch.follows.size());
        scratch.follows[0].fill(1);
        for (Index i = 0; i < size; ++i) {
            const TreeNode& node = tree_.nodes[i];
            if (!node.is_split) continue;
            const Block& before = scratch.follows[edges_[node.left].earlier];
            for (std::size_t r = 0; r < block; ++r) {
                const double right = tree_.next(node, cells[node.column][r]) - node.left;
                scratch.follows[node.left][r] = before[r] * (1 - right);
                scratch.follows[node.left + 1][r] = before[r] * right;
            }
        }
        for (const QuadraturePoint& point : points_) {
            multiply_down(point, scratch);
            sum_up(point.t, effects, scratch);
        }
    }

private:
    /// The edge into a node. The root's stands for a column that has had no split.
    struct Edge {
        double share = 1, z = 1;
        /// The nearest edge above with the same column.
        Index earlier = 0;
    };

    void multiply_down(const QuadraturePoint& point, Scratch& scratch) const {
        const double t = point.t;
        scratch.terms[0].fill(point.weight);
        for (Index i = 0; i < edges_.size(); ++i) {
            const TreeNode& node = tree_.nodes[i];
            if (!node.is_split) continue;
            const Index earlier = edges_[node.left].earlier;
            const Block above = scratch.terms[i], before = scratch.follows[earlier];
            // An edge multiplies by F / F', and F' = z' (1 - t) + s' t is that of the earlier edge.
            const double part = t / (edges_[earlier].z * (1 - t) + t);
            for (const Index child : {Index{node.left}, Index{node.left} + 1}) {
                const double share = edges_[child].share;
                const double leaf = tree_.nodes[child].is_split ? 1 : tree_.nodes[child].value;
                Block product = scratch.follows[child];
                for (std::size_t r = 0; r < block; ++r)
                    product[r] =
                        leaf * above[r] * (share + part * (product[r] - share * before[r]));
                scratch.terms[child] = product;
            }
        }
    }

    void sum_up(double t, List<Block>& effects, Scratch& scratch) const {
        // α = (s / F - 1) / (1 - t), and s / F = s / (z (1 - t) + t).
        const auto rise = [&](Index edge) {
            return 1 / ((edges_[edge].z * (1 - t) + t) * (1 - t));
        };
        for (Index i = edges_.size() - 1; i >= 0; --i) {
            const TreeNode& node = tree_.nodes[i];
            if (!node.is_split) continue;
            const Index left = node.left, right = left + 1, earlier = edges_[left].earlier;
            const double to_left = rise(left), to_right = rise(right), before = rise(earlier);
            const List<Block>&follows = scratch.follows, &terms = scratch.terms;
            Block sum, effect = effects[node.column];
            for (std::size_t r = 0; r < block; ++r) {
                sum[r] = terms[left][r] + terms[right][r];
                effect[r] += terms[left][r] * follows[left][r] * to_left +
                             terms[right][r] * follows[right][r] * to_right -
                             sum[r] * follows[earlier][r] * before;
            }
            scratch.terms[i] = sum;
            effects[node.column] = effect;
        }
    }

    const DecisionTree& tree_;
    List<Edge> edges_;
    List<QuadraturePoint> points_;
    double mean_ = 0;
};

/// The Shapley values of `base` plus a sum of trees.
template <Real T>
ShapleyValues shapley_values_of(const List<TreeShapley>& trees, double base,
                                const RowsView<T>& rows) {
    constexpr Index block = TreeShapley::block;
    ShapleyValues values{base, RowMatrix<double>(rows.rows(), rows.cols())};
    for (const TreeShapley& tree : trees) values.base += tree.mean();
    parallel_chunks(rows.rows(), 4 * block, [&](Index begin, Index end) {
        TreeShapley::Scratch scratch;
        for (Index first = begin; first < end; first += block) {
            const Index count = std::min(block, end - first);
            List<TreeShapley::Block> cells(rows.cols()), effects(rows.cols());
            for (Index j = 0; j < rows.cols(); ++j) {
                for (Index r = 0; r < count; ++r) cells[j].data()[r] = rows(first + r, j);
            }
            for (const TreeShapley& tree : trees) tree.add(cells, effects, scratch);
            for (Index j = 0; j < rows.cols(); ++j) {
                for (Index r = 0; r < count; ++r)
                    values.effects(first + r, j) = effects[j].data()[r];
            }
        }
    });
    return values;
}

}  // namespace ockham::detail
