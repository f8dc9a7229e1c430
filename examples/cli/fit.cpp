#include "fit.hpp"

#include "destination.hpp"
#include "families.hpp"
#include "held_out.hpp"
#include "memory_cap.hpp"
#include "save.hpp"
#include "stream.hpp"

#include <ockham/io/csv_reader.hpp>
#include <ockham/io/model_view.hpp>
#include <ockham/stats/metrics.hpp>

#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

FitOutcome fit_in_memory(const FitCommand& command, const Candidate<>& candidate) {
    Table table = load_table(command.input, {.idle_columns = false});
    if (!candidate.takes_missing) note_gaps(table, filled_in);
    const Dataset<>& data = table.data;
    detail::require_scorable(data.target_summary(), data.target_name());
    const AnyLearner<> learner = candidate.learner_for(data);
    const AnyModel<> fitted = learner.fit(data);
    Conformal held_out;
    if (command.save)
        held_out = held_out_errors(learner, data, command.input.seed, table.notes,
                                   candidate.settled ? &fitted : nullptr);
    const Eigen::VectorXd predictions = fitted.predict(data);
    return {table, fitted, rmse(data.target(), predictions), r2(data.target(), predictions),
            std::move(held_out)};
}

/// The bytes of a file's table, and those that a fit to it in memory takes with its copies.
struct TableBytes {
    double matrix = 0;
    double fit = 0;
};

/// Judges by the start of the file.
TableBytes estimate_bytes(const FitCommand& command) {
    const Input& input = command.input;
    const auto size = static_cast<double>(std::filesystem::file_size(input.file));
    if (size < 1e6) return {};
    const ByteSource file = open_input(input);
    std::size_t sampled = 0;
    const auto read = [&](char* buffer, std::size_t room) {
        const std::size_t got = file.read(buffer, room);
        sampled += got;
        return got;
    };
    const std::optional<Dataset<>> start =
        CsvReader<>({file.name, read}, options_to_read(input)).next();
    if (!start) return {};
    const double rows = static_cast<double>(start->rows()) * size / static_cast<double>(sampled);
    const auto cells = static_cast<double>(start->cols() + 1);
    double terms = command.model == "polynomial" ? 300 : 0;
    for (const Column& column : start->schema().columns()) {
        const Index levels = column.level_count();
        terms += 2 * levels > start->rows() ? 16 : static_cast<double>(levels);  // an identifier
    }
    return {8 * rows * cells, 8 * rows * (4 * cells + 2 * terms + 12)};
}

/// Streams the table if the command asks for that, or if the table is too large for the memory.
FitOutcome fit_within_memory(const FitCommand& command, const Candidate<>& candidate) {
    save_address_space();
    const bool can_stream = std::ranges::contains(streaming_models, command.model);
    const std::string advice = fmt::format("only {} can stream", fmt::join(streaming_models, ", "));
    if (command.stream.value_or(command.folds.has_value())) {
        detail::require(can_stream, "--stream does not take '", command.model, "': ", advice);
        return fit_streamed(command, candidate);
    }
    detail::require(!command.folds, "--folds is for a streamed fit, not for --no-stream");
    const std::string& file = command.input.file;
    const bool choose = !command.stream && file != "-" && std::filesystem::is_regular_file(file);
    if (choose) {
        const TableBytes bytes = estimate_bytes(command);
        const double cap = memory_cap();
        if (can_stream && bytes.fit > 0.7 * cap) return fit_streamed(command, candidate);
        detail::require(bytes.matrix < cap, "the table needs about ",
                        std::round(bytes.matrix / 1e6), " MB of memory, but there are ",
                        std::round(cap / 1e6), " MB: ", advice);
    }
    try {
        return fit_in_memory(command, candidate);
    } catch (const std::bad_alloc&) {
        detail::require(choose && can_stream,
                        "the fit ran out of memory: ", can_stream ? "use --stream" : advice);
    }
    return fit_streamed(command, candidate);
}

}  // namespace

void FitCommand::run() const {
    const std::vector<Candidate<>> families = all_families(input.seed);
    const Candidate<>& family = find_family(families, model);
    if (save) require_output_path(*save, input.file);
    const FitOutcome fit = fit_within_memory(*this, family);
    const TableFacts& table = fit.table;
    const std::string description = describe_fit(family, fit.model);
    if (save) save_fit(*save, {fit.model, table.target, description, fit.held_out}, table.format);
    const ModelView view = view_of(fit.model, true);
    const double error = fit.training_rmse, explained = fit.training_r2;

    if (input.json) {
        Json fields = table_facts(table);
        fields.update(Json{{"model", model}, {"training_rmse", error}, {"training_r2", explained}});
        fields["settings"] = family.settings_of(fit.model);
        fields["streamed"] = fit.streamed;
        if (fit.cv_rmse) fields["cv_rmse"] = *fit.cv_rmse;
        fields.update(as_json(view.fields));
        print_json(fields);
        return;
    }
    print_table_facts(table);
    if (fit.streamed) fmt::print("  - The table was read a chunk at a time.\n");
    print_text("\nModel: {}\n", description);
    if (!view.fills.empty()) print_text("  - {}\n", view.fills);
    fmt::print("\n{}", view.text);
    fmt::print(
        "\nOn its own rows the RMSE is {} and R² is {}; `ockham compare` tests on new ones.\n",
        figure(error), share(explained));
    if (fit.cv_rmse) fmt::print("On held-out folds the RMSE is {}.\n", figure(*fit.cv_rmse));
    if (save) print_text("Saved it to {}.\n", *save);
}

}  // namespace ockham::cli
