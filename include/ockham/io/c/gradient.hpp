#pragma once

// The gradient in an exported file.

#include <ockham/core/any_model.hpp>
#include <ockham/family/c_program.hpp>

namespace ockham::detail::c {

/// The function NAME_gradient, and its part of the self-test.
struct GradientCode {
    std::string text = {};
    /// Statements for `spell`, which check it at `vectors[k]`.
    std::string check = {};
    /// As `CSource::gradient_difference`.
    std::optional<double> difference = {};
};

/// Compares the derivatives of `result` with the model's at the first `count` rows. There is no
/// function unless both have them.
template <Real T>
GradientCode translate_gradient(Program& code, const AnyModel<T>& model, const Expr& result,
                                const Cells& inputs, const RowMatrix<T>& rows, Index count) {
    if (!model.has_gradient() || inputs.empty()) return {};
    const auto function = code.gradient_function(result, inputs);
    if (!function) return {};
    const double unit = code.single() ? std::numeric_limits<float>::epsilon()
                                      : std::numeric_limits<double>::epsilon();
    const Index width = inputs.size();
    List<double> expected, tolerances(width, 0.0);
    double largest_difference = 0;
    for (Index i = 0; i < count; ++i) {
        const Eigen::VectorXd wanted = model.gradient(RowsView<T>(&rows(i, 0), 1, width));
        for (Index j = 0; j < width; ++j) {
            const double difference = std::abs(function->values[j][i] - wanted[j]);
            // At a singularity, or beyond the range of float, there is nothing to compare.
            expected.push_back(std::isfinite(difference) ? wanted[j] : not_a_number);
            if (!std::isfinite(difference)) continue;
            const double range = model.schema().summary(j).high - model.schema().summary(j).low;
            // A derivative may be what is left of terms as large as prediction / range.
            const double size =
                std::abs(wanted[j]) + (range > 0 ? std::abs(result.values[i]) / range : 0);
            tolerances[j] = std::max(tolerances[j], 4 * difference + 256 * unit * size);
            largest_difference = std::fmax(largest_difference, difference * range);
        }
    }
    const auto table = [&](const char* name, const List<double>& values) {
        const auto item = [&](Index k) { return literal(values[k], code.single()); };
        return std::string("        static const @ ") + name + "[] = {\n" +
               wrapped(values.size(), "            ", item) + "};\n";
    };
    return {code.spell("@ $_gradient(const @ x[], @ gradient[]) {\n") + function->body + "}\n\n",
            table("slopes", expected) + table("tolerances", tolerances) +
                R"(        @ gradient[$_inputs];
        $_gradient(vectors[k], gradient);
        for (long j = 0; j < $_inputs; ++j) {
            const @ slope = slopes[(long)k * $_inputs + j];
            right = right && (isnan(slope) || fabs#(gradient[j] - slope) <= tolerances[j]);
        }
)",
            largest_difference};
}

}  // namespace ockham::detail::c
