#pragma once

// Puts an exported file together, and measures it against the model.

#include <ockham/io/c/gradient.hpp>
#include <ockham/io/c/interface.hpp>
#include <ockham/io/c/interval.hpp>
#include <ockham/io/c/probes.hpp>
#include <ockham/io/c_export.hpp>

namespace ockham::detail::c {

inline constexpr Index most_given_rows = 4096;
inline constexpr Index test_vectors = 8;

inline void require_prefix(const std::string& name) {
    require(!name.empty() && name.size() <= 48 && std::ranges::all_of(name, in_identifier) &&
                name[0] > '9' && name[0] != '_',
            "the name of the C code is '", name,
            "', but must be a letter and then at most 47 letters, digits and underscores");
}

inline std::string opening_comment(const COptions& options, const CSource& measured,
                                   const std::string& inputs) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(3);
    text << "/* A model exported by Ockham, in C99. It uses no heap and keeps no state.\n *\n";
    if (!options.target.empty()) text << " * Predicts " << string_literal(options.target) << '\n';
    if (!options.description.empty())
        text << " * Model: " << string_literal(options.description) << '\n';
    text << " * Inputs:\n"
         << inputs << " *\n * On " << measured.rows << " rows it differs from the model by at most "
         << measured.largest_difference << ", where predictions span " << measured.prediction_range
         << ".\n */\n";
    return text.str();
}

/// Exports, and measures at `probes`, which have the columns of `forecaster`.
template <Real T>
CSource export_measured(const AnyModel<T>& model, const COptions& options,
                        const Forecaster<T>& forecaster, const RowMatrix<T>& probes) {
    require_prefix(options.name);
    const RowsView<T> narrow(probes.data(), probes.rows(), probes.cols());
    const Forecast forecast = forecaster.predict_aligned(narrow, options.level);
    const Eigen::VectorXd& expected = forecast.estimate;
    List<Index> defined;
    for (Index i = 0; i < expected.size(); ++i) {
        if (!std::isnan(expected[i])) defined.push_back(i);
    }
    require(!defined.empty(), "the model predicts none of the ", expected.size(),
            " rows that the C code would be measured on: give it others");
    const RowMatrix<T> rows = forecaster.widened(narrow, defined);

    Program code(options.name, options.use_float, rows.rows());
    const Schema& schema = model.schema();
    const Index tested = std::min(test_vectors, rows.rows());
    code.differentiate_first(tested);
    Cells inputs = input_cells(code, schema, rows);
    const bool smooth = model.has_gradient();
    for (Index j = 0; smooth && j < inputs.size(); ++j) {
        if (!schema.column(j).categorical()) inputs[j] = code.independent(std::move(inputs[j]));
    }
    const Expr result = translate_model(code, model, inputs);
    const GradientCode gradient = translate_gradient(code, model, result, inputs, rows, tested);
    List<Index> read;
    for (const std::string& name : forecaster.columns().names()) read.push_back(schema.find(name));
    std::sort(read.begin(), read.end());
    const std::string in_range = range_check(code, schema, read);
    const Program::Finished done = code.finish(result, in_range);

    const IntervalCode interval =
        options.level ? translate_interval(options.name, options.use_float, model, forecaster,
                                           *options.level, rows, done.results)
                      : IntervalCode{};

    CSource source{.table_bytes = done.table_bytes + interval.table_bytes,
                   .rows = rows.rows(),
                   .gradient_difference = gradient.difference};
    double low = infinity, high = -infinity, vector_difference = 0;
    double bound_difference = 0, largest_bound = 0;
    List<double> vectors;
    for (Index i = 0; i < rows.rows(); ++i) {
        const double wanted = expected[defined[i]], difference = std::abs(done.results[i] - wanted);
        require(std::isfinite(difference), "the C code gives ", done.results[i],
                " where the model gives ", wanted,
                options.use_float ? ": export it in double" : "");
        source.largest_difference = std::max(source.largest_difference, difference);
        low = std::min(low, wanted);
        high = std::max(high, wanted);
        if (i >= test_vectors) continue;
        vector_difference = std::max(vector_difference, difference);
        for (Index j = 0; j < rows.cols(); ++j) vectors.push_back(rows(i, j));
        vectors.push_back(wanted);
        if (!options.level) continue;
        const double lower = forecast.lower[defined[i]], upper = forecast.upper[defined[i]];
        vectors.insert(vectors.end(), {lower, upper});
        bound_difference = std::max({bound_difference, std::abs(interval.lower[i] - lower),
                                     std::abs(interval.upper[i] - upper)});
        largest_bound = std::max({largest_bound, -lower, upper});
    }
    source.prediction_range = high - low;

    // Another compiler may fuse operations, and another <math.h> may round differently.
    const double unit = options.use_float ? std::numeric_limits<float>::epsilon()
                                          : std::numeric_limits<double>::epsilon();
    const double tolerance = 4 * vector_difference + 64 * unit * std::max(-low, high);
    std::optional<double> bound_tolerance;
    if (options.level)
        bound_tolerance = tolerance + 4 * bound_difference + 64 * unit * largest_bound;
    source.text =
        opening_comment(options, source, describe_inputs(schema, read, sizeof(T) == 4)) +
        "\n#include <math.h>\n\n" + finite_math_guard + '\n' +
        prototypes(code, schema, options.level, !gradient.text.empty()) + '\n' + done.globals +
        code.spell("@ $_predict(const @ x[]) {\n") + done.body + "}\n\n" + gradient.text +
        interval.text + in_range + '\n' +
        (schema.has_categories() ? label_lookup(code, schema) + '\n' : "") +
        self_test(code, vectors, schema.size(), tolerance, bound_tolerance, gradient.check);
    return source;
}

template <Real T>
CSource export_model(const AnyModel<T>& model, const COptions& options, const Dataset<T>* data) {
    const Forecaster<T> forecaster(model, options.level ? options.held_out : Conformal());
    if (data == nullptr)
        return export_measured(model, options, forecaster, draw_rows<T>(forecaster.columns()));
    List<Index> spaced(std::min(data->rows(), most_given_rows));
    for (Index i = 0; i < spaced.size(); ++i)
        spaced[i] = static_cast<Index>(std::int64_t{i} * data->rows() / spaced.size());
    const RowMatrix<T> rows = to_rows<T>(
        align<T>(forecaster.columns(), data->select_rows(spaced), Missing::allow).view());
    return export_measured(model, options, forecaster, rows);
}

}  // namespace ockham::detail::c
