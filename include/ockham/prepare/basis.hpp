#pragma once

#include <ockham/prepare/detail/monomials.hpp>
#include <ockham/prepare/transformer.hpp>

#include <array>

namespace ockham {

/// A named function of some columns.
struct Term {
    static constexpr Index max_columns = 16;

    /// Which of the functions below made the term. Only those can be saved and exported.
    enum class Form { custom, log, root, reciprocal, power, product, ratio };

    std::string name = {};
    std::vector<std::string> columns = {};
    /// Gets the values of `columns`, on many threads at once. If empty, the one column is copied.
    std::function<double(std::span<const double>)> function = {};
    Form form = Form::custom;
    /// Of `Form::power`.
    double exponent = 1;

    /// A function with one argument a column: `Term::of("area", std::multiplies{}, "w", "h")`.
    template <class Function, std::convertible_to<std::string>... Names>
        requires std::invocable<const Function&, std::conditional_t<true, double, Names>...>
    static Term of(std::string label, Function body, const Names&... names) {
        return {std::move(label), {std::string(names)...}, [body](std::span<const double> values) {
                    std::array<double, sizeof...(Names)> arguments;
                    std::copy_n(values.begin(), arguments.size(), arguments.begin());
                    return static_cast<double>(std::apply(body, arguments));
                }};
    }

    /// The column as it is, which may be categorical.
    static Term column(const std::string& x) { return {x, {x}}; }
    /// The natural logarithm, named `log(x)`.
    static Term log(const std::string& x) { return known("log(" + x + ")", {x}, Form::log); }
    /// The square root, named `sqrt(x)`.
    static Term root(const std::string& x) { return known("sqrt(" + x + ")", {x}, Form::root); }
    /// Named `1/x`.
    static Term reciprocal(const std::string& x) { return known("1/" + x, {x}, Form::reciprocal); }
    /// Named as `x^1.5` is.
    static Term power(const std::string& x, double to) {
        std::ostringstream label;
        label.imbue(std::locale::classic());
        label << x << '^' << to;
        return known(label.str(), {x}, Form::power, to);
    }
    /// Named `a*b`.
    static Term product(const std::string& a, const std::string& b) {
        return known(a + "*" + b, {a, b}, Form::product);
    }
    /// Named `a/b`.
    static Term ratio(const std::string& a, const std::string& b) {
        return known(a + "/" + b, {a, b}, Form::ratio);
    }

private:
    template <Real T>
    friend class BasisModel;

    /// The function of a form. A model finds it inside `function`, and so can inline it.
    struct Known {
        Form form;
        double exponent;

        double operator()(std::span<const double> x) const { return at(x.front(), x.back()); }
        double at(double a, double b) const {
            switch (form) {
                case Form::log: return std::log(a);
                case Form::root: return std::sqrt(a);
                case Form::reciprocal: return 1 / a;
                case Form::power: return std::isnan(a) ? a : std::pow(a, exponent);
                case Form::product: return a * b;
                default: return a / b;
            }
        }

        /// The derivative by a, or by b if `second`.
        double slope(double a, double b, bool second) const {
            switch (form) {
                case Form::log: return 1 / a;
                case Form::root: return 0.5 / std::sqrt(a);
                case Form::reciprocal: return -1 / a / a;
                case Form::power: return exponent == 0 ? 0 : exponent * std::pow(a, exponent - 1);
                case Form::product: return second ? a : b;
                default: return second ? -a / b / b : 1 / b;
            }
        }
    };

    static Term known(std::string label, std::vector<std::string> names, Form how, double to = 1) {
        return {std::move(label), std::move(names), Known{how, to}, how, to};
    }
};

/// Terms bound to a table's columns. A term is missing where one of its columns is.
template <Real T>
class BasisModel : public Transformer<BasisModel<T>, T> {
    using Base = Transformer<BasisModel, T>;
    friend Base;

public:
    /// Checks that each term's columns exist, and hold numbers if it needs them.
    BasisModel(const Schema& columns, std::vector<Term> functions)
        : Base(columns, outputs(columns, functions)), terms_(std::move(functions)) {
        for (const Term& term : terms_) {
            detail::List<Index>& positions = sources_.emplace_back();
            for (const std::string& name : term.columns) positions.push_back(columns.find(name));
        }
    }

    /// One for each output.
    const std::vector<Term>& terms() const { return terms_; }

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(this->schema().size());
        for (Index k = 0; k < terms_.size(); ++k) {
            std::vector<double> values;
            for (const Index j : sources_[k]) values.push_back(in[j]);
            // A term that was missing and then filled in has no effect, but its slope is NaN.
            for (Index a = 0; by_output[k] != 0 && a < sources_[k].size(); ++a)
                slopes[sources_[k][a]] += by_output[k] * slope_of(k, values, a);
        }
        return slopes;
    }

private:
    static Schema outputs(const Schema& columns, const std::vector<Term>& functions) {
        std::vector<Column> made;
        for (const Term& term : functions) {
            const Index count = std::ssize(term.columns),
                        most = term.function ? Term::max_columns : 1;
            detail::require(count >= 1 && count <= most, "the term '", term.name, "' has ", count,
                            " columns, but must have from 1 to ", most);
            made.push_back({term.name});
            for (const std::string& name : term.columns) {
                made.back().levels = columns.column(columns.find(name)).levels;
                detail::require(!term.function || !made.back().categorical(), "the term '",
                                term.name, "' needs numbers, but column '", name,
                                "' is categorical: put OneHot before the Basis");
            }
        }
        return Schema(std::move(made));
    }

    void transform_rows(const RowsView<T>& rows, T* out) const {
        const Index count = rows.rows(), cols = rows.cols(), width = terms_.size();
        Index kept = 0;  // the leading columns that stay as they are
        while (kept < width && !terms_[kept].function && sources_[kept][0] == kept) ++kept;
        for (Index i = 0; i < count && kept > 0; ++i)
            std::copy_n(rows.data() + i * cols, kept, out + i * width);
        for (Index k = kept; k < width; ++k) {
            const auto* known = terms_[k].function.template target<Term::Known>();
            const Index a = sources_[k].front(), b = sources_[k].back();
            for (Index i = 0; i < count; ++i) {
                const T* row = rows.data() + i * cols;
                const T quick = known != nullptr ? static_cast<T>(known->at(row[a], row[b])) : 0;
                out[i * width + k] =
                    known != nullptr && std::isfinite(quick) ? quick : checked(k, row);
            }
        }
    }

    /// The derivative of term k by its argument `a`. A user's function gets a central difference.
    double slope_of(Index k, std::vector<double> values, Index a) const {
        const Term& term = terms_[k];
        if (!term.function) return 1;
        if (const auto* known = term.function.template target<Term::Known>())
            return known->slope(values.front(), values.back(), a == 1);
        double& moved = values.data()[a];
        const double x = moved, deviation = this->schema().summary(sources_[k][a]).deviation;
        // On the scale of the column, unless x is smaller and so perhaps near a singularity.
        const double scale =
            x != 0          ? std::fmin(std::abs(x), deviation > 0 ? deviation : detail::infinity)
            : deviation > 0 ? deviation
                            : 1;
        const double step = 6e-6 * std::max(scale, 1e-6 * std::abs(x));
        moved = x + step;
        const double above = term.function(values);
        moved = x - step;
        return (above - term.function(values)) / ((x + step) - moved);
    }

    /// Term k of one row.
    T checked(Index k, const T* row) const {
        const Term& term = terms_[k];
        std::array<double, Term::max_columns> values;
        const std::span<double> arguments(values.data(), term.columns.size());
        for (std::size_t a = 0; const Index j : sources_[k]) {
            if (std::isnan(row[j]) || !term.function) return row[j];
            values[a++] = row[j];
        }
        const auto value = static_cast<T>(term.function(arguments));
        detail::require(std::isfinite(value), "the term '", term.name, "' is ", value, " where '",
                        term.columns.back(), "' is ", arguments.back(), ", but must be finite");
        return value;
    }

    detail::List<Term> terms_;
    detail::List<detail::List<Index>> sources_;
};

/// Replaces a table's columns by functions of them:
/// `Pipeline{Basis{{Term::log("weight"), Term::column("year")}}, LeastSquares{}}`.
struct Basis {
    std::vector<Term> terms = {};
    /// Whether the table's own columns stay, before the terms.
    bool keep_columns = false;

    /// Binds the terms to the table's columns.
    template <Real T>
    BasisModel<T> fit(const Dataset<T>& data) const {
        const Schema columns = detail::step_rows(data).schema();
        std::vector<Term> all;
        for (Index j = 0; keep_columns && j < columns.size(); ++j)
            all.push_back(Term::column(columns.column(j).name));
        all.insert(all.end(), terms.begin(), terms.end());
        detail::require_basis_fits(static_cast<double>(all.size()), data.rows());
        return {columns, std::move(all)};
    }
};

}  // namespace ockham
