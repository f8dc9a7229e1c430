#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/symbolic/detail/evaluator.hpp>
#include <ockham/symbolic/detail/slopes.hpp>

namespace ockham::detail::symbolic {

/// Reverse-mode automatic differentiation: one sweep from the roots gives the derivative of each
/// tree by each of its fitted numbers. Subtrees without one are skipped.
template <Real S>
class Derivatives {
public:
    /// Prepares for the expression of `forward`, which keeps its values.
    void start(const Evaluator<S>& forward) {
        const Nodes nodes = forward.nodes();
        const Index size = std::ssize(nodes);
        if (size > adjoints_.size()) {
            storage_ = AlignedArray<S>((2 * size + 1) * block_rows);
            std::fill_n(storage_.data(), block_rows, S{1});
            adjoints_.resize(2 * size);
        }
        fitted_before_.resize(size + 1);
        for (Index i = 0; i < size; ++i) {
            fitted_before_[i + 1] = fitted_before_[i] + (nodes.data()[i].fitted ? 1 : 0);
        }
        for (Index root = size - 1; root >= 0; root -= nodes.data()[root].size) {
            adjoints_[root] = storage_.data();
        }
    }

    void run(const Evaluator<S>& forward, Index count) {
        dispatch<Backward, 32>(*this, forward, count);
    }

    /// The derivative by the fitted number at node i, on the last block.
    const S* by(Index i) const { return adjoints_[i]; }

private:
    /// The rows of one node's operands and result.
    struct Operands {
        const S* a;
        const S* b;
        const S* result;
        Index count;
    };

    /// For the functions that have no vector kernel.
    [[OCKHAM_NEVER_INLINE]] static void slopes(const Node& node, bool second, S* out,
                                               const Operands& at, const Customs& customs) {
        for (Index i = 0; i < at.count; ++i)
            out[i] = static_cast<S>(slope(node, second, at.a[i], at.b[i], at.result[i], customs));
    }

    struct Backward {
        /// The derivative of `node` by its first or second operand, in `out` unless it is at hand.
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static const S* partial(const Node& node, bool second, S* out,
                                                         const Operands& at,
                                                         const Customs& customs) {
            using V = Pack<S, lanes_in<S, Bytes>>;
            const auto map = [&](const S* x, const S* y, const auto& step) {
                map_rows<Bytes>(out, x, y, at.count, step);
                return out;
            };
            const auto function = [&](Operation operation, const S* x) {
                apply_function({operation}, out, x, x, at.count, customs);
                return out;
            };
            const S *a = at.a, *b = at.b, *f = at.result;
            switch (node.operation) {
                case Operation::subtract:
                case Operation::negate: return map(a, a, [](V& x, const V&) { x = V{} - 1; });
                case Operation::multiply: return second ? a : b;
                case Operation::divide:
                    if (second) return map(f, b, [](V& x, const V& y) { x = -x / y; });
                    [[fallthrough]];
                case Operation::log: return map(b, b, [](V& x, const V&) { x = 1 / x; });
                case Operation::power:
                    return map(second ? function(Operation::log, a)
                                      : map(b, a, [](V& x, const V& y) { x /= y; }),
                               f, [](V& x, const V& y) { x *= y; });
                case Operation::square: return map(a, a, [](V& x, const V& y) { x += y; });
                case Operation::sqrt: return map(f, f, [](V& x, const V&) { x = S{0.5} / x; });
                case Operation::exp: return f;
                case Operation::sin: return function(Operation::cos, a);
                case Operation::cos:
                    return map(function(Operation::sin, a), a, [](V& x, const V&) { x = -x; });
                case Operation::tanh: return map(f, f, [](V& x, const V& y) { x = 1 - x * y; });
                case Operation::asin:
                    return map(function(Operation::cos, f), a, [](V& x, const V&) { x = 1 / x; });
                case Operation::abs:
                    return map(a, a,
                               [](V& x, const V&) { x = OCKHAM_SELECT(x < 0, V{} - 1, V{} + 1); });
                default: slopes(node, second, out, at, customs); return out;
            }
        }

        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(Derivatives& self, const Evaluator<S>& forward,
                                                 Index count) {
            using V = Pack<S, lanes_in<S, Bytes>>;
            const Node* nodes = forward.nodes().data();
            for (Index i = std::ssize(forward.nodes()) - 1; i > 0; --i) {
                const Operation operation = nodes[i].operation;
                for (int k = 0; k < arity(operation); ++k) {
                    const Index first = first_operand(nodes, i), operand = k == 0 ? first : i - 1;
                    if (self.fitted_before_[operand + 1] ==
                        self.fitted_before_[operand + 1 - nodes[operand].size]) {
                        continue;
                    }
                    self.adjoints_[operand] = self.adjoints_[i];
                    if (operation == Operation::add) continue;
                    if (operation == Operation::subtract && k == 0) continue;
                    S* out = self.storage_.data() + (operand + 1) * block_rows;
                    const Operands at{forward.values(first), forward.values(i - 1),
                                      forward.values(i), count};
                    map_rows<Bytes>(out,
                                    partial<Bytes>(nodes[i], k == 1, out, at, forward.customs()),
                                    self.adjoints_[i], count, [](V& x, const V& y) { x *= y; });
                    self.adjoints_[operand] = out;
                }
            }
        }
    };

    AlignedArray<S> storage_;  // a block of ones, then one for each node
    List<const S*> adjoints_;
    List<Index> fitted_before_;
};

}  // namespace ockham::detail::symbolic
