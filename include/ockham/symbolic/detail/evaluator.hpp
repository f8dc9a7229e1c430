#pragma once

// Evaluates postfix expressions one block of rows at a time, so that each node's values stay in
// the first-level cache and the cost of interpreting it is shared by the block.

#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/detail/vector_math.hpp>

namespace ockham::detail::symbolic {

inline constexpr Index block_rows = 256;
/// A block's rows are a multiple of this, so that no loop has a tail.
inline constexpr Index row_step = 32;

/// out = a, changed in place by `step(value, b)`, a vector at a time.
template <int Bytes, Real S, class Step>
[[OCKHAM_ALWAYS_INLINE]] inline void map_rows(S* out, const S* a, const S* b, Index count,
                                              const Step& step) {
    constexpr int lanes = lanes_in<S, Bytes>;
    for (Index i = 0; i < count; i += 4 * lanes) {
        OCKHAM_UNROLL
        for (Index k = 0; k < 4; ++k) {
            Pack<S, lanes> x, y;
            load(x, a + i + k * lanes);
            load(y, b + i + k * lanes);
            step(x, y);
            store(out + i + k * lanes, x);
        }
    }
}

/// One elementary function on a block of floats. It is a kernel of its own, so that the registers
/// of the arithmetic loop are not spilled for it.
struct FunctionKernel {
    static bool covers(Operation operation) {
        return operation == Operation::power ||
               (operation >= Operation::sqrt && operation <= Operation::abs);
    }

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(Operation operation, float* out, const float* a,
                                             const float* b, Index count) {
        using V = Pack<float, lanes_in<float, Bytes>>;
        const auto map = [&](const auto& step) {
            for (Index i = 0; i < count; i += lane_count<V>) {
                V x, y;
                load(x, a + i);
                load(y, b + i);
                step(x, y);
                store(out + i, x);
            }
        };
        switch (operation) {
            case Operation::power: return map([](V& x, const V& y) { take_power(x, y); });
            case Operation::sqrt: return map([](V& x, const V&) { take_roots(x); });
            case Operation::exp: return map([](V& x, const V&) { take_exp(x); });
            case Operation::log: return map([](V& x, const V&) { take_log(x); });
            case Operation::sin: return map([](V& x, const V&) { take_wave<0>(x); });
            case Operation::cos: return map([](V& x, const V&) { take_wave<1>(x); });
            case Operation::tanh: return map([](V& x, const V&) { take_tanh(x); });
            case Operation::asin: return map([](V& x, const V&) { take_asin(x); });
            default: return map([](V& x, const V&) { take_abs(x); });
        }
    }
};

/// An operation other than arithmetic on a block.
template <Real S>
[[OCKHAM_NEVER_INLINE]] void apply_function(const Node& node, S* out, const S* a, const S* b,
                                            Index count, const Customs& customs) {
    if constexpr (std::same_as<S, float>) {
        if (FunctionKernel::covers(node.operation)) {
            return dispatch<FunctionKernel, 32>(node.operation, out, a, b, count);
        }
    }
    for (Index i = 0; i < count; ++i) out[i] = static_cast<S>(apply(node, a[i], b[i], customs));
}

/// One operation on a block. In double, the result is that of `apply`, bit for bit.
template <int Bytes, Real S>
[[OCKHAM_ALWAYS_INLINE]] inline void apply_rows(const Node& node, S* out, const S* a, const S* b,
                                                Index count, const Customs& customs) {
    using V = Pack<S, lanes_in<S, Bytes>>;
    const auto map = [&](const auto& step) { map_rows<Bytes>(out, a, b, count, step); };
    switch (node.operation) {
        case Operation::add: return map([](V& x, const V& y) { x += y; });
        case Operation::subtract: return map([](V& x, const V& y) { x -= y; });
        case Operation::square:
        case Operation::multiply: return map([](V& x, const V& y) { x *= y; });
        case Operation::divide: return map([](V& x, const V& y) { x /= y; });
        case Operation::negate: return map([](V& x, const V&) { x = -x; });
        default: return apply_function(node, out, a, b, count, customs);
    }
}

/// Evaluates one expression, or several in a row, on block after block. Not for two threads.
template <Real S>
class Evaluator {
public:
    explicit Evaluator(const Customs& functions) : customs_(functions) {}

    /// Prepares for blocks of up to `count` rows. With `keep`, every node's values stay readable,
    /// and not only the roots'. `expression` must outlive the calls of `run`.
    void start(Nodes expression, Index count, bool keep) {
        nodes_ = expression;
        const Index size = std::ssize(expression);
        if (size > values_.size()) {
            storage_ = AlignedArray<S>(4 * size * block_rows);
            values_.resize(2 * size);
        }
        S* const slots = storage_.data();
        Index numbers = 0, pending = 0;
        for (Index i = 0; i < size; ++i) {
            const Node& node = expression.data()[i];
            pending += 1 - arity(node.operation);
            const bool number = node.operation == Operation::number;
            values_[i] = slots + (keep ? i : number ? size + numbers++ : pending - 1) * block_rows;
        }
        dispatch<Fill, 32>(*this, count);
    }

    /// Variable j of the block is at `block + j * block_rows`, and is read in place.
    void run(const S* block, Index count) { dispatch<Forward, 32>(*this, block, count); }

    /// The values of node i on the last block.
    const S* values(Index i) const { return values_[i]; }
    const S* result() const { return values_[std::ssize(nodes_) - 1]; }
    Nodes nodes() const { return nodes_; }
    const Customs& customs() const { return customs_; }

private:
    /// A node that is no variable owns the slot that its values are in.
    S* slot(Index i) { return const_cast<S*>(values_[i]); }

    struct Fill {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(Evaluator& self, Index count) {
            using V = Pack<S, lanes_in<S, Bytes>>;
            for (Index i = 0; i < std::ssize(self.nodes_); ++i) {
                const Node& node = self.nodes_.data()[i];
                if (node.operation != Operation::number) continue;
                const V value = static_cast<S>(node.value) - V{};
                S* out = self.slot(i);
                map_rows<Bytes>(out, out, out, count, [&](V& x, const V&) { x = value; });
            }
        }
    };

    struct Forward {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(Evaluator& self, const S* block, Index count) {
            const Node* nodes = self.nodes_.data();
            const S** values = self.values_.data();
            for (Index i = 0, size = std::ssize(self.nodes_); i < size; ++i) {
                if (nodes[i].operation == Operation::variable) {
                    values[i] = block + nodes[i].index * block_rows;
                } else if (nodes[i].operation != Operation::number) {
                    apply_rows<Bytes>(nodes[i], const_cast<S*>(values[i]),
                                      values[first_operand(nodes, i)], values[i - 1], count,
                                      self.customs_);
                }
            }
        }
    };

    const Customs& customs_;
    Nodes nodes_;
    AlignedArray<S> storage_;
    List<const S*> values_;
};

}  // namespace ockham::detail::symbolic
