#pragma once

// A Gaussian process in C: a sum over a table of its points. Each helper is written as C, and line
// for line as C++ in the same precision, to measure it.

#include <ockham/family/traits.hpp>
#include <ockham/smooth/detail/gp_process.hpp>

namespace ockham::detail::kriging {

/// A deviation needs a triangle of a number for each pair of points, and a pass over it.
inline constexpr Index most_points_in_c = 1000;

/// Held-out errors take over where there are enough of them to show how the error's size varies,
/// and where they can follow groups or time.
OCKHAM_INLINE IntervalMethod interval_method(const Process& process) {
    return process.independent && process.size() <= most_points_in_c ? IntervalMethod::posterior
                                                                     : IntervalMethod::band;
}

/// The coordinates z.
inline c::Cells place_in_c(c::Program& code, const Prior& prior, const c::Cells& cells) {
    c::Cells u;
    for (const Axis& axis : prior.axes) {
        if (u.size() >= prior.numeric) {
            u.push_back(cells[axis.column]);
            continue;
        }
        c::Expr t = centred(cells[axis.column], axis.centre, axis.spread) / axis.spread;
        if (axis.tail > 0)
            t = call("asinh", t * axis.tail, [](auto v) { return std::asinh(v); }) / axis.tail;
        c::Expr sum = t = code.let(t);
        for (const auto& [centre, width, height] : axis.warp) {
            const c::Expr v = code.let((t - centre) / width);
            sum = sum + v / call("sqrt", v * v + 1.0, [](auto x) { return std::sqrt(x); }) * height;
        }
        u.push_back(code.let(sum));
    }
    c::Cells z = u;
    for (const auto& [to, from, amount] : prior.shears) z[to] = z[to] + u[from] * amount;
    for (Index j = 0; j < prior.numeric; ++j) z[j] = code.let(z[j] * prior.axes[j].scale);
    return z;
}

/// The C functions `$_square(z, i)`, which is r² from z to point i, and `$_kernel` and `$_slope` of
/// that.
class KernelInC {
public:
    KernelInC(c::Program& code, const Process& process)
        : prior_(process.prior), points_(code.table("points", process.coordinates()).values) {
        List<double> apart;
        for (Index j = prior_.numeric; j < prior_.size(); ++j)
            apart.push_back(prior_.axes[j].scale * prior_.axes[j].scale);
        apart_ = code.table("apart", apart).values;
        const std::string labels = concatenated(
            "    for (long j = ", prior_.numeric, "; j < ", prior_.size(), "; ++j)\n",
            "        if (z[j] != point[j]) square += $_apart[j - ", prior_.numeric, "];\n");
        code.helper("square",
                    concatenated("static @ $_square(const @ z[], long i) {\n",
                                 "    const @ *point = $_points + i * ", prior_.size(), ";\n",
                                 "    @ square = 0;\n", "    for (long j = 0; j < ", prior_.numeric,
                                 "; ++j) ", "square += (z[j] - point[j]) * (z[j] - point[j]);\n",
                                 apart.empty() ? "" : labels,
                                 "    return square > 10000 ? 10000 : square;\n}\n"));
        constexpr const char* forms[][3] = {
            {"sqrt#(square)", "exp#(-s)", "s * 1000000000 > 1 ? -exp#(-s) / (2 * s) : 0"},
            {"sqrt#(3 * square)", "(1 + s) * exp#(-s)", "-3 * exp#(-s) / 2"},
            {"sqrt#(5 * square)", "(1 + s + s * s / 3) * exp#(-s)", "-5 * (1 + s) * exp#(-s) / 6"},
            {"square / 2", "exp#(-s)", "-exp#(-s) / 2"}};
        const auto& [s, value, slope] = forms[static_cast<int>(prior_.kernel)];
        for (const auto& [name, result] : {std::pair{"kernel", value}, std::pair{"slope", slope}})
            code.helper(name, concatenated("static @ $_", name, "(@ square) {\n    const @ s = ", s,
                                           ";\n    return ", result, ";\n}\n"));
    }

    double coordinate(Index i, Index j) const { return points_[i * prior_.size() + j]; }

    /// The kernel from z to point i, and its slope.
    template <Real R>
    std::pair<R, R> at(const List<double>& z, Index i) const {
        R square = 0;
        for (Index j = 0; j < prior_.numeric; ++j) {
            const R gap = static_cast<R>(z[j]) - static_cast<R>(coordinate(i, j));
            square += gap * gap;
        }
        for (Index j = prior_.numeric; j < prior_.size(); ++j) {
            if (z[j] != coordinate(i, j)) square += static_cast<R>(apart_[j - prior_.numeric]);
        }
        if (square > 10000) square = 10000;
        const auto kind = static_cast<int>(prior_.kernel);
        const R s = prior_.kernel == GpKernel::squared_exponential
                        ? square / 2
                        : std::sqrt(static_cast<R>(2 * kind + 1) * square);
        const R decay = std::exp(-s);
        switch (prior_.kernel) {
            case GpKernel::matern12: return {decay, s * R{1e9F} > 1 ? -decay / (2 * s) : 0};
            case GpKernel::matern32: return {(1 + s) * decay, -3 * decay / 2};
            case GpKernel::matern52: return {(1 + s + s * s / 3) * decay, -5 * (1 + s) * decay / 6};
            default: return {decay, -decay / 2};
        }
    }

private:
    const Prior& prior_;
    List<double> points_;
    List<double> apart_;
};

inline List<double> row_of(const c::Cells& cells, Index i) {
    List<double> row;
    for (const c::Expr& cell : cells) row.push_back(cell.values[i]);
    return row;
}

/// The call `name(z)`, whose value at a row is `value(R{}, z)` in the code's precision R.
template <class Value>
c::Expr call_on(c::Program& code, const std::string& name, const c::Cells& z, const Value& value) {
    c::Expr result =
        code.constant(0).with(name + "(" + code.array(z) + ")", [](Index) { return 0.0; });
    parallel_for(result.values.size(), [&](Index i) {
        result.values[i] = code.single() ? value(0.0F, row_of(z, i)) : value(0.0, row_of(z, i));
    });
    return result;
}

/// The expansion's derivatives by z. Only the first rows are test vectors, and need their values.
inline c::Cells slopes_in_c(c::Program& code, const Prior& prior, const KernelInC& kernel,
                            const List<double>& alpha, const c::Cells& z) {
    const std::string name = code.helper(
        "slopes",
        concatenated("static void $_slopes(const @ z[], @ out[]) {\n", "    for (long j = 0; j < ",
                     prior.size(), "; ++j) out[j] = 0;\n", "    for (long i = 0; i < ",
                     alpha.size(), "; ++i) {\n",
                     "        const @ factor = 2 * $_coefficients[i] * $_slope($_square(z, i));\n",
                     "        for (long j = 0; j < ", prior.numeric, "; ++j) ",
                     "out[j] += factor * (z[j] - $_points[i * ", prior.size(),
                     " + j]);\n    }\n}\n"));
    const Index rows = z[0].values.size();
    List<List<double>> values(prior.size(), List<double>(rows, 0.0));
    const auto fill = [&]<Real R>(R /*zero*/, Index row) {
        const List<double> at = row_of(z, row);
        for (Index i = 0; i < alpha.size(); ++i) {
            const R factor = 2 * static_cast<R>(alpha[i]) * kernel.at<R>(at, i).second;
            for (Index j = 0; j < prior.numeric; ++j)
                values[j][row] = static_cast<R>(values[j][row]) +
                                 factor * static_cast<R>(at[j] - kernel.coordinate(i, j));
        }
    };
    for (Index row = 0; row < std::min<Index>(rows, 8); ++row)
        code.single() ? fill(0.0F, row) : fill(0.0, row);
    return code.call_for_array(name, z, values);
}

OCKHAM_INLINE c::Expr mean_to_c(c::Program& code, const Process& process, const c::Cells& cells) {
    const Prior& prior = process.prior;
    const KernelInC kernel(code, process);
    const List<double> alpha = code.table("coefficients", process.alpha()).values;
    const std::string name = code.helper(
        "expansion", concatenated("static @ $_expansion(const @ z[]) {\n    @ sum = 0;\n",
                                  "    for (long i = 0; i < ", process.size(), "; ++i) ",
                                  "sum += $_coefficients[i] * $_kernel($_square(z, i));\n",
                                  "    return sum;\n}\n"));
    const auto expansion = [&]<Real R>(R sum, const List<double>& z) -> double {
        for (Index i = 0; i < alpha.size(); ++i)
            sum += static_cast<R>(alpha[i]) * kernel.at<R>(z, i).first;
        return sum;
    };
    const c::Cells z = place_in_c(code, prior, cells);
    c::Expr sum = call_on(code, name, z, expansion);
    if (code.differentiates())
        sum = prior.numeric == 0
                  ? flat(sum)
                  : with_partials(sum, z, slopes_in_c(code, prior, kernel, alpha, z));
    return code.let(sum) * prior.unit + prior.mean;
}

OCKHAM_INLINE c::Expr half_width_to_c(c::Program& code, const Process& process,
                                      const c::Cells& cells, double level) {
    const Prior& prior = process.prior;
    const Index size = process.size();
    require(
        size <= most_points_in_c, "a Gaussian process on ", size, " points has too large a ",
        "covariance matrix for intervals in C: give it held-out errors, or export no intervals");
    const KernelInC kernel(code, process);
    List<double> triangle;
    const PanelMatrix& upper = process.factor();
    for (Index i = 0; i < size; ++i) {
        for (Index k = 0; k <= i; ++k) triangle.push_back(upper(k, i));
    }
    triangle = code.table("factor", triangle).values;
    const std::string name = code.helper(
        "unexplained",
        concatenated("/* The share of the function's variance that the points leave, by forward "
                     "substitution. */\n",
                     "static @ $_unexplained(const @ z[]) {\n    enum { n = ", size, R"( };
    const @ *factor = $_factor;
    @ v[n], left = 1;
    for (long i = 0; i < n; ++i) {
        @ sum = $_kernel($_square(z, i));
        for (long k = 0; k < i; ++k) sum -= *factor++ * v[k];
        v[i] = sum / *factor++;
        left -= v[i] * v[i];
    }
    return left < 0 ? 0 : left;
}
)"));
    const auto unexplained = [&]<Real R>(R /*zero*/, const List<double>& z) -> double {
        const double* factor = triangle.data();
        List<R> v(size);
        R left = 1;
        for (Index i = 0; i < size; ++i) {
            R sum = kernel.at<R>(z, i).first;
            for (Index k = 0; k < i; ++k) sum -= static_cast<R>(*factor++) * v[k];
            v[i] = sum / static_cast<R>(*factor++);
            left -= v[i] * v[i];
        }
        return left < 0 ? 0 : left;
    };
    const c::Expr share = call_on(code, name, place_in_c(code, prior, cells), unexplained);
    return code.let(call("sqrt", share + prior.noise_ratio, [](auto x) { return std::sqrt(x); }) *
                    (reach(process, level, true) * prior.unit * std::sqrt(process.variance)));
}

}  // namespace ockham::detail::kriging
