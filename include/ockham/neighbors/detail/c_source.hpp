#pragma once

// Nearest neighbours in C: a scan over a table of the points, with the k nearest on the stack.

#include <ockham/neighbors/detail/distance.hpp>
#include <ockham/neighbors/knn_model.hpp>
#include <ockham/prepare/detail/c_source.hpp>

namespace ockham::detail::c {

/// The search as C, and line for line as C++, to measure it.
struct NeighborScan {
    List<double> points = {};
    List<double> scales = {};
    List<double> targets = {};
    List<double> weights = {};
    Index k = 1;
    bool euclidean = true;
    bool by_distance = false;
    /// A point must be nearer by this factor to pass an earlier one.
    double tie = 1;

    std::string source(bool single) const {
        using std::to_string;
        return R"(static @ $_nearest(const @ x[]) {
    enum { k = )" +
               to_string(k) + ", width = " + to_string(scales.size()) + R"( };
    @ distances[k] = {0}, sum = 0, total = 0;
    long rows[k] = {0}, found = 0;
    for (long row = 0; row < )" +
               to_string(targets.size()) + R"(; ++row) {
        @ distance = 0;
        long at = found;
        for (long j = 0; j < width; ++j) {
            const @ gap = ($_points[row * width + j] - x[j]) * $_scales[j];
            distance += )" +
               (euclidean ? "gap * gap;\n        }\n        distance = sqrt#(distance);"
                          : "fabs#(gap);\n        }") +
               R"(
        if (isnan(distance)) return distance;
        /* Of points that tie, the earlier stays ahead. */
        for (; at > 0 && distance * )" +
               literal(tie, single) + R"( < distances[at - 1]; --at) {
            if (at == k) continue;
            distances[at] = distances[at - 1];
            rows[at] = rows[at - 1];
        }
        if (at == k) continue;
        distances[at] = distance;
        rows[at] = row;
        if (found < k) ++found;
    }
    for (long at = 0; at < k; ++at) {
        @ weight = )" +
               (weights.empty() ? "1" : "$_weights[rows[at]]") + ";\n" +
               (by_distance ? "        if (distances[at] > distances[0]) weight *= distances[0] / "
                              "distances[at];\n"
                            : "") +
               R"(        sum += weight * ($_targets[rows[at]] - $_targets[rows[0]]);
        total += weight;
    }
    return $_targets[rows[0]] + sum / total;
}
)";
    }

    template <Real R>
    double run(const List<double>& x) const {
        const auto real = [](double value) { return static_cast<R>(value); };
        List<std::pair<R, Index>> nearest;
        for (Index row = 0; row < targets.size(); ++row) {
            R distance = 0;
            for (Index j = 0; j < x.size(); ++j) {
                const R gap = (real(points[row * x.size() + j]) - real(x[j])) * real(scales[j]);
                distance += euclidean ? gap * gap : std::abs(gap);
            }
            if (euclidean) distance = std::sqrt(distance);
            if (std::isnan(distance)) return distance;
            Index at = nearest.size();
            while (at > 0 && distance * real(tie) < nearest[at - 1].first) --at;
            if (at == k) continue;
            nearest.emplace(nearest.begin() + at, distance, row);
            if (nearest.size() > k) nearest.pop_back();
        }
        const auto [least, first] = nearest[0];
        R sum = 0, total = 0;
        for (const auto& [distance, row] : nearest) {
            R weight = weights.empty() ? 1 : real(weights[row]);
            if (by_distance && distance > least) weight *= least / distance;
            sum += weight * (real(targets[row]) - real(targets[first]));
            total += weight;
        }
        return real(targets[first]) + sum / total;
    }
};

template <Real T>
Expr translate(Program& code, const KnnModel<T>& model, const Cells& cells) {
    const Cells terms = translate(code, model.encoding(), cells);
    const IndexOptions& options = model.index().options();
    const RowMatrix<T> points = model.index().points();
    // The library's own unit, a power of two, keeps the squares in range.
    const ScaledDistance<T> metric({points.data(), points.rows(), points.cols()}, options.scales,
                                   options.distance, options.tolerance);
    const auto list = [](const auto& values) {
        return List<double>(values.data(), values.data() + values.size());
    };
    const double float_tolerance = 32 * std::numeric_limits<float>::epsilon();
    const NeighborScan scan{list(points),
                            metric.factors,
                            list(model.targets()),
                            list(model.weights()),
                            model.k(),
                            options.distance == Distance::euclidean,
                            model.weighting() == Weighting::inverse_distance,
                            1 + (code.single() ? float_tolerance : options.tolerance)};
    code.table("points", scan.points);
    code.table("scales", scan.scales);
    code.table("targets", scan.targets);
    code.table("weights", scan.weights);

    Expr result = code.constant(0);
    result.text =
        code.helper("nearest", scan.source(code.single())) + "(" + code.array(terms) + ")";
    parallel_for(result.values.size(), [&](Index i) {
        List<double> query;
        for (const Expr& term : terms) query.push_back(term.values[i]);
        result.values[i] = code.single() ? scan.run<float>(query) : scan.run<double>(query);
    });
    return result;
}

}  // namespace ockham::detail::c
