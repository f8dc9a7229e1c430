#pragma once

// A Gaussian process in C: a sum over a table of its points. Each helper is written as C, and line
// for line as C++ in the same precision, to measure it.

#include <ockham/family/traits.hpp>
#include <ockham/smooth/detail/gp_process.hpp>

namespace ockham::detail::kriging {

/// A deviation needs a triangle of a number for each pair of points, and a pass over it.
inline constexpr Index most_points_in_c = 1000;

OCKHAM_INLINE IntervalMethod interval_method(const Process&) { return IntervalMethod::band; }

/// The coordinates z.
inline c::Cells place_in_c(c::Program& code, const Prior& prior, const c::Cells& cells) {
    c::Cells u;
    for (const Axis& axis : prior.axes) {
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

/// The C function `$_kernel(z, i)`, the correlation of z with point i.
class KernelInC {
public:
    KernelInC(c::Program& code, const Process& process)
        : prior_(process.prior), points_(code.table("points", process.coordinates()).values) {
        List<double> apart;
        for (Index j = prior_.numeric; j < prior_.size(); ++j)
            apart.push_back(prior_.axes[j].scale * prior_.axes[j].scale);
        apart_ = code.table("apart", apart).values;
        constexpr const char* endings[] = {
            "return exp#(-sqrt#(square));",
            "const @ s = sqrt#(3 * square);\n    return (1 + s) * exp#(-s);",
            "const @ s = sqrt#(5 * square);\n    return (1 + s + s * s / 3) * exp#(-s);",
            "return exp#(-square / 2);"};
        const std::string labels = concatenated(
            "    for (long j = ", prior_.numeric, "; j < ", prior_.size(), "; ++j)\n",
            "        if (z[j] != point[j]) square += $_apart[j - ", prior_.numeric, "];\n");
        code.helper(
            "kernel",
            concatenated("static @ $_kernel(const @ z[], long i) {\n",
                         "    const @ *point = $_points + i * ", prior_.size(), ";\n",
                         "    @ square = 0;\n", "    for (long j = 0; j < ", prior_.numeric,
                         "; ++j) ", "square += (z[j] - point[j]) * (z[j] - point[j]);\n",
                         apart.empty() ? "" : labels, "    if (square > 10000) return 0;\n    ",
                         endings[static_cast<int>(prior_.kernel)], "\n}\n"));
    }

    template <Real R>
    R at(const List<double>& z, Index i) const {
        const double* point = points_.data() + i * prior_.size();
        R square = 0;
        for (Index j = 0; j < prior_.numeric; ++j) {
            const R gap = static_cast<R>(z[j]) - static_cast<R>(point[j]);
            square += gap * gap;
        }
        for (Index j = prior_.numeric; j < prior_.size(); ++j) {
            if (z[j] != point[j]) square += static_cast<R>(apart_[j - prior_.numeric]);
        }
        if (square > 10000) return 0;
        if (prior_.kernel == GpKernel::matern12) return std::exp(-std::sqrt(square));
        if (prior_.kernel == GpKernel::squared_exponential) return std::exp(-square / 2);
        const bool rougher = prior_.kernel == GpKernel::matern32;
        const R s = std::sqrt((rougher ? R{3} : R{5}) * square);
        return (rougher ? 1 + s : 1 + s + s * s / 3) * std::exp(-s);
    }

private:
    const Prior& prior_;
    List<double> points_;
    List<double> apart_;
};

/// The call `name(z)`, whose value at a row is `value(R{}, z)` in the code's precision R.
template <class Value>
c::Expr call_on(c::Program& code, const std::string& name, const c::Cells& z, const Value& value) {
    c::Expr result = code.constant(0);
    result.text = name + "(" + code.array(z) + ")";
    parallel_for(result.values.size(), [&](Index i) {
        List<double> row;
        for (const c::Expr& cell : z) row.push_back(cell.values[i]);
        result.values[i] = code.single() ? value(0.0F, row) : value(0.0, row);
    });
    return code.let(result);
}

OCKHAM_INLINE c::Expr mean_to_c(c::Program& code, const Process& process, const c::Cells& cells) {
    const Prior& prior = process.prior;
    const KernelInC kernel(code, process);
    const List<double> alpha = code.table("coefficients", process.alpha()).values;
    const std::string name = code.helper(
        "expansion",
        concatenated("static @ $_expansion(const @ z[]) {\n    @ sum = 0;\n",
                     "    for (long i = 0; i < ", process.size(), "; ++i) ",
                     "sum += $_coefficients[i] * $_kernel(z, i);\n", "    return sum;\n}\n"));
    const auto expansion = [&]<Real R>(R sum, const List<double>& z) -> double {
        for (Index i = 0; i < alpha.size(); ++i)
            sum += static_cast<R>(alpha[i]) * kernel.at<R>(z, i);
        return sum;
    };
    return call_on(code, name, place_in_c(code, prior, cells), expansion) * prior.unit + prior.mean;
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
        @ sum = $_kernel(z, i);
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
            R sum = kernel.at<R>(z, i);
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
