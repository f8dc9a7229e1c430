#pragma once

#include <ockham/core/types.hpp>

#include <functional>
#include <span>

namespace ockham {

/// How the differences between coordinates add up to a distance.
enum class Distance {
    euclidean,  ///< The root of the sum of their squares.
    manhattan   ///< The sum of their magnitudes.
};

/// How an index searches. The answers are the same.
enum class SearchMethod {
    automatic,  ///< Whichever suits the points, the queries and k.
    kd_tree,    ///< Best for few dimensions, or points near a surface of few.
    scan        ///< Best for many.
};

/// One point that a search found.
struct Neighbor {
    Index row;
    double distance;
    bool operator==(const Neighbor&) const = default;
};

namespace detail {

/// What a search looks for: the k nearest points within a radius.
struct Request {
    Index k;
    double radius = infinity;
};

/// Takes a query's position and its answer. It is called from several threads, in any order.
using AnswerSink = std::function<void(Index, std::span<Neighbor>)>;

/// Puts neighbours nearest first. The nearest one left, and all that tie with it, go in the order
/// of their rows; so the first k are the same however many more there are.
void order_neighbors(std::span<Neighbor> list, double tolerance);

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/neighbors/detail/ranking.hpp>
#endif
