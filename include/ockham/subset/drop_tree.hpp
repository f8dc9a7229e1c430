#pragma once

#include <ockham/subset/sweep.hpp>

namespace ockham::detail {

/// Walks the subsets of some well-conditioned terms by dropping one at a time, and cuts each branch
/// that can beat no size's limit (Gatu and Kontoghiorghes, 2006). Terms are ordered at every node
/// so that the largest branches lack the strongest terms (Hofmann, Gatu and Kontoghiorghes, 2007).
///
/// A node holds V = (XᵀX)⁻¹ and the slopes b of the terms that it may still drop, as in Furnival
/// and Wilson (1974). Dropping term j adds b_j² / V_jj to the residual squares, so ordering is free
/// and a child is judged before it is built. Dropping a set D adds b_Dᵀ V_DD⁻¹ b_D, which is at
/// least Σ b_j² / (λ V⁰_jj), for the root's V⁰ and the largest eigenvalue λ of its correlation
/// matrix: dropping only shrinks V. That cuts branches several levels before single terms would.
class DropTree {
public:
    /// What the walk reports to. Both return false to end it.
    struct Visitor {
        /// Gets the positions of the terms that a subset under its limit keeps. May lower limits.
        std::function<bool(const std::vector<Index>& kept)> offer;
        /// Called after every `pulse` nodes.
        std::function<bool()> go_on;
    };
    static constexpr Index pulse = 1 << 14;

    /// `terms` are inside `fit`. Only a subset of k of them with residual squares under
    /// `limits[k]` is of interest.
    DropTree(const Sweep& fit, const List<Index>& terms, const List<double>& limits,
             Visitor visitor)
        : count_(terms.size()),
          limits_(limits),
          visitor_(std::move(visitor)),
          levels_(count_ + 2),
          dropped_(count_ + 1, 0),
          root_squares_(fit.residual_squares()) {
        // The root is made by dropping a last term that is unrelated to all others.
        Level& top = levels_[0];
        top.inverse = List<double>(cell(count_ + 1, 0), 0.0);
        Eigen::MatrixXd correlations(count_, count_);
        for (Index a = 0; a < count_; ++a) {
            const double variance = fit.inverse(terms[a], terms[a]);
            top.terms.push_back({0, fit.slope(terms[a]), variance, a, a});
            for (Index b = 0; b <= a; ++b) {
                top.inverse[cell(a, b)] = fit.inverse(terms[a], terms[b]);
                correlations(a, b) = correlations(b, a) =
                    top.inverse[cell(a, b)] / std::sqrt(variance * top.terms[b].variance);
            }
        }
        const double largest = eigenvalue_bound(std::move(correlations));
        for (const Term& term : top.terms) precisions_.push_back(1 / (largest * term.variance));
        top.terms.push_back({0, 0, 1, count_, count_});
    }

    /// Returns false if the visitor ended the walk.
    bool walk() { return drop(0, count_, root_squares_); }

    Index nodes() const { return nodes_; }

private:
    struct Term {
        double rise;  // of the residual squares, if it is dropped
        double slope;
        double variance;
        Index position;
        Index in_parent;
    };

    /// The node at one depth of the current branch, with its terms from weakest to strongest.
    struct Level {
        List<Term> terms;
        List<double> inverse;  // the lower triangle, row by row
        List<Index> children;
    };

    static Index cell(Index row, Index column) { return (row * (row + 1) >> 1) + column; }

    /// ‖C^32‖^(1/32) in the Frobenius norm: at least the largest eigenvalue, and close to it.
    static double eigenvalue_bound(Eigen::MatrixXd power) {
        double bound = 1;
        for (int exponent = 1;; exponent *= 2) {
            const double norm = power.norm();
            bound *= std::pow(norm, 1.0 / exponent);
            if (exponent == 32) return bound;
            power = (power.lazyProduct(power) / (norm * norm)).eval();
        }
    }

    /// Enters the child of `levels_[depth]` that drops its term `free`, may drop the weaker ones,
    /// and keeps the rest.
    bool drop(Index depth, Index free, double squares) {
        const Level& parent = levels_[depth];
        const Index size = count_ - depth;
        dropped_[depth] = parent.terms[free].position;
        if (squares < limits_[size] && !offer(depth)) return false;
        if (++nodes_ % pulse == 0 && !visitor_.go_on()) return false;
        if (free == 0) return true;

        Level& node = levels_[depth + 1];
        if (node.terms.empty())
            node = {List<Term>(size), List<double>(cell(size, 0)), List<Index>(size)};
        const double share = order_terms(parent, free, node.terms.data());

        // Child i drops term i and up to i weaker ones; `room` is the largest rise that it may
        // have.
        Index children = 0;
        double room = -infinity, weaker = 0;
        const double stretch = 1 / share;
        for (Index i = 0; i < free; ++i) {
            const double spare = limits_[size - 1 - i] - squares;
            room = std::max(room, std::min(spare, spare * stretch - weaker));
            node.children[children] = i;
            children += node.terms[i].rise < room ? 1 : 0;
            weaker += node.terms[i].rise;
        }
        if (children == 0) return true;

        update_inverse(parent, free, node, node.children[children - 1]);
        for (Index c = 0; c < children; ++c) {
            const Index i = node.children[c];
            if (!drop(depth + 1, i, squares + node.terms[i].rise)) return false;
        }
        return true;
    }

    /// Fills `terms` with the child's, in order. Returns a share of their summed rises that
    /// dropping any set of them is sure to add.
    double order_terms(const Level& parent, Index free, Term* terms) const {
        const double* row = parent.inverse.data() + cell(free, 0);
        const double precision = 1 / parent.terms[free].variance;
        const double slope = parent.terms[free].slope;
        double share = 1;
        for (Index a = 0; a < free; ++a) {
            Term term = parent.terms[a];
            term.slope -= row[a] * precision * slope;
            term.variance -= row[a] * precision * row[a];
            term.rise = term.slope * term.slope / term.variance;
            term.in_parent = a;
            share = std::min(share, term.variance * precisions_[term.position]);
            Index place = a;  // the parent's order is nearly right
            for (; place > 0 && terms[place - 1].rise > term.rise; --place)
                terms[place] = terms[place - 1];
            terms[place] = term;
        }
        return share;
    }

    /// V - v vᵀ / V_jj for the dropped term's column v, in the child's order up to its term `last`.
    static void update_inverse(const Level& parent, Index free, Level& node, Index last) {
        const double* from = parent.inverse.data();
        const double* row = from + cell(free, 0);
        const double precision = 1 / parent.terms[free].variance;
        const Term* terms = node.terms.data();
        for (Index a = 1; a <= last; ++a) {
            const Index i = terms[a].in_parent;
            const double factor = row[i] * precision;
            double* to = node.inverse.data() + cell(a, 0);
            for (Index b = 0; b < a; ++b) {
                const Index j = terms[b].in_parent;
                to[b] = from[cell(std::max(i, j), std::min(i, j))] - factor * row[j];
            }
        }
    }

    bool offer(Index depth) const {
        std::vector<Index> kept = first_indices(count_);
        for (Index d = 1; d <= depth; ++d) std::erase(kept, dropped_[d]);
        return visitor_.offer(kept);
    }

    Index count_;
    const List<double>& limits_;
    Visitor visitor_;
    List<Level> levels_;
    List<Index> dropped_;
    List<double> precisions_;  // 1 / (λ V⁰_jj)
    double root_squares_;
    Index nodes_ = 0;
};

}  // namespace ockham::detail
