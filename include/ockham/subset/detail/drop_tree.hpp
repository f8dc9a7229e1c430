#pragma once

#include <ockham/detail/linalg/sweep_operator.hpp>

#include <bit>

namespace ockham::detail {

/// Branch and bound for least squares on well-conditioned terms. Each node of the tree drops one
/// more term (Gatu and Kontoghiorghes, 2006), and a branch is cut if none of its subsets can have a
/// residual sum of squares (RSS) under the limit for its size. At every node the terms are ordered
/// so that the largest branches drop the strongest terms, and so are the likeliest to be cut
/// (Hofmann, Gatu and Kontoghiorghes, 2007).
///
/// A node holds V = (XᵀX)⁻¹ and the slopes b of the terms that it may still drop, as in Furnival
/// and Wilson (1974). Dropping term j raises the RSS by r_j = b_j² / V_jj, its rise. So ordering
/// costs little, and a child's RSS is known before the child is built.
///
/// Dropping a set D raises the RSS by b_Dᵀ V_DD⁻¹ b_D, which is at least 2 bᵀz - zᵀ V z for any z
/// that is 0 outside D. With z_j = θ b_j / V_jj, that bound is
///
///     θ (2 - θ) Σ_j r_j - Σ_(j ≠ l) z_j V_jl z_l  ≥  Σ_j s_j
///     s_j = θ (2 - θ) r_j - Σ_(l ≠ j) max(z_j V_jl z_l, 0)
///
/// If l runs over all terms that may be dropped, s_j does not depend on D: it is a lower bound on
/// what j adds to any set. Sums of these cut a branch many levels before a single rise would.
class DropTree {
public:
    /// What the walk reports to. Both return false to end it.
    struct Visitor {
        /// Gets the positions of the terms that a subset under its limit keeps. May lower limits.
        std::function<bool(const std::vector<Index>& kept)> offer;
        /// Gets the work done since its last call, in nodes of 32 terms.
        std::function<bool(Index work)> count_work;
    };
    static constexpr Index report_interval = 1 << 14;
    static constexpr Index most_terms = 256;

    /// `terms` are inside `fit`. Only a subset of k of them with residual squares under
    /// `limits[k]` is of interest.
    DropTree(const SweepOperator<double>& fit, const List<Index>& terms, const List<double>& limits,
             Visitor visitor)
        : count_(terms.size()),
          limits_(limits),
          visitor_(std::move(visitor)),
          levels_(count_ + 2),
          dropped_(count_ + 1, 0),
          root_squares_(fit.residual_squares()) {
        // The root is made by dropping a last term that is unrelated to all others.
        Level& top = levels_[0];
        top.allocate(count_ + 1);
        for (Index a = 0; a < count_; ++a) {
            top.terms[a] = {0, fit.slope(terms[a]), fit.inverse(terms[a], terms[a]), a, a};
            for (Index b = 0; b < a; ++b)
                top.row(a)[b] = top.row(b)[a] = fit.inverse(terms[a], terms[b]);
        }
        top.terms[count_] = {0, 0, 1, count_, count_};
    }

    /// Returns false if the visitor ended the walk.
    bool walk() { return drop(0, count_, root_squares_) && report_work(); }

private:
    /// θ. It loses 2% of each rise, and takes over a quarter off the cross terms z_j V_jl z_l.
    static constexpr double damping = 0.85;

    struct Term {
        double rise;
        double slope;
        double variance;
        Index position;
        Index in_parent;
    };

    /// The node at one depth of the current branch, with its terms from weakest to strongest.
    struct Level {
        List<Term> terms;
        List<double> inverse;  // V without its diagonal
        List<Index> children;
        Index width = 0;

        void allocate(Index size) {
            width = size;
            terms.resize(size);
            inverse.resize(size * size);
            children.resize(size);
        }
        double* row(Index a) { return inverse.data() + a * width; }
        const double* row(Index a) const { return inverse.data() + a * width; }
    };

    /// Enters the child of `levels_[depth]` that drops its term `free`, may drop the weaker ones,
    /// and keeps the rest.
    bool drop(Index depth, Index free, double squares) {
        const Level& parent = levels_[depth];
        const Index size = count_ - depth;
        dropped_[depth] = parent.terms[free].position;
        if (squares < limits_[size] && !offer(depth)) return false;
        work_ += 1 + free * free / 1024;
        if (work_ >= report_interval && !report_work()) return false;
        if (free == 0) return true;

        Level& node = levels_[depth + 1];
        if (node.width == 0) node.allocate(size);
        order_terms(parent, free, node);
        const Index children = find_children(parent, free, node, &limits_[size - 1], squares);
        if (children == 0) return true;
        update_inverse(parent, free, node, node.children[children - 1]);
        for (Index c = 0; c < children; ++c) {
            const Index i = node.children[c];
            if (!drop(depth + 1, i, squares + node.terms[i].rise)) return false;
        }
        return true;
    }

    // The steps of a node stay out of line, so that their buffers are not stacked by the recursion.

    /// Gives `node` the terms that are left free, updated and in order.
    [[OCKHAM_NEVER_INLINE]] static void order_terms(const Level& parent, Index free, Level& node) {
        const double* row = parent.row(free);
        const Term* before = parent.terms.data();
        const double precision = 1 / before[free].variance, slope = before[free].slope;
        Term updated[most_terms];
        // Insertion sort on keys: the bits of a rise, which order as the number does, with the
        // lowest byte replaced by the term's position.
        std::uint64_t keys[most_terms + 1];
        keys[0] = 0;
        for (Index a = 0; a < free; ++a) {
            const double b = before[a].slope - row[a] * precision * slope;
            const double v = before[a].variance - row[a] * precision * row[a];
            updated[a] = {b * b / v, b, v, before[a].position, a};
            const std::uint64_t key = (std::bit_cast<std::uint64_t>(updated[a].rise) & ~0xffULL) |
                                      static_cast<std::uint64_t>(a);
            std::uint64_t* place = keys + a + 1;  // the parent's order is nearly right
            for (; place[-1] > key; --place) place[0] = place[-1];
            *place = key;
        }
        for (Index a = 0; a < free; ++a) node.terms[a] = updated[keys[a + 1] & 0xff];
    }

    /// Lists the children that may hold a subset under its limit, and returns their number. Child i
    /// drops term i and t ≤ i weaker ones, which leaves the size whose limit is `limits[-t]`.
    [[OCKHAM_NEVER_INLINE]] static Index find_children(const Level& parent, Index free, Level& node,
                                                       const double* limits, double squares) {
        const Term* terms = node.terms.data();
        const double* dropped = parent.row(free);
        const double precision = 1 / parent.terms[free].variance;
        // For much weaker terms the cross terms would outweigh the rise, so their z is set to 0.
        const double weak = terms[free - 1].rise / 32;
        double z[most_terms], bounds[most_terms];
        double headroom = -infinity;  // the largest limit - RSS that dropping weak terms can reach
        Index children = 0, first = 0;
        for (; first < free && terms[first].rise < weak; ++first) {
            headroom = std::max(headroom, limits[-first] - squares);
            if (terms[first].rise < headroom) node.children[children++] = first;
        }
        for (Index i = first; i < free; ++i) {
            const double* row = parent.row(terms[i].in_parent);
            const double factor = dropped[terms[i].in_parent] * precision;
            z[i] = damping * terms[i].slope / terms[i].variance;
            double own = damping * (2 - damping) * terms[i].rise;
            for (Index j = first; j < i; ++j) {
                const Index k = terms[j].in_parent;
                const double product = z[i] * z[j] * (row[k] - factor * dropped[k]);
                const double cross_term = (product + std::abs(product)) / 2;
                bounds[j] -= cross_term;
                own -= cross_term;
            }
            bounds[i] = own;
            if (terms[i].rise < headroom ||
                may_reach(terms[i].rise, bounds + first, i - first, limits - first, squares)) {
                node.children[children++] = i;
            }
        }
        return children;
    }

    /// Whether the RSS may stay under `limits[-t]` for some t, after dropping the term at `count`,
    /// whose rise is `rise`, and t of those before it. `bounds` holds their s_j. A negative one
    /// counts as 0, by taking z_j = 0. The suffix minima of s ascend and lie below s, so any t
    /// terms add at least the first t of them.
    static bool may_reach(double rise, const double* bounds, Index count, const double* limits,
                          double squares) {
        double least[most_terms + 1];
        least[count] = infinity;
        for (Index j = count; j-- > 0;) least[j] = std::min(least[j + 1], bounds[j]);
        double total = std::max(bounds[count], 0.0);
        for (Index t = 0; t <= count; ++t) {
            if (squares + std::max(rise, total) < limits[-t]) return true;
            total += std::max(least[t], 0.0);
        }
        return false;
    }

    /// V - v vᵀ / V_jj for the dropped term's column v, in the node's order up to its term `last`.
    [[OCKHAM_NEVER_INLINE]] static void update_inverse(const Level& parent, Index free, Level& node,
                                                       Index last) {
        const double* dropped = parent.row(free);
        const double precision = 1 / parent.terms[free].variance;
        const Index width = node.width;
        Index sources[most_terms];
        double v[most_terms];
        for (Index a = 0; a <= last; ++a) {
            sources[a] = node.terms[a].in_parent;
            v[a] = dropped[sources[a]];
            const double *from = parent.row(sources[a]), factor = v[a] * precision;
            double *across = node.row(a), *down = node.row(0) + a;
            for (Index b = 0; b < a; ++b, down += width)
                across[b] = *down = from[sources[b]] - factor * v[b];
        }
    }

    bool offer(Index depth) const {
        std::vector<Index> kept = first_indices(count_);
        for (Index d = 1; d <= depth; ++d) std::erase(kept, dropped_[d]);
        return visitor_.offer(kept);
    }

    bool report_work() { return visitor_.count_work(std::exchange(work_, 0)); }

    Index count_;
    const List<double>& limits_;
    Visitor visitor_;
    List<Level> levels_;
    List<Index> dropped_;
    double root_squares_;
    Index work_ = 0;
};

}  // namespace ockham::detail
